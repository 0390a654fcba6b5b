"""Helpers for a problem's generator, validator and checker (docs/setting-problems.md).

They are copied into the sandbox beside the program that imports them: Python 3.8, standard
library only, and few imports, because each one is paid for on every case.
"""
