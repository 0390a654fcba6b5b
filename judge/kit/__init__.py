"""Helpers for writing a problem's generator, validator, checker and interactor (docs/kit.md).

These modules are copied into the sandbox, beside the program that imports them. So they use only
Python 3.8 and the standard library. They import little, because each import takes time on every
case.
"""
