"""Lay out a program so that DOMjudge, Kattis and judge all build and start the same thing.

DOMjudge flattens a validator's folder and builds one source file of it, whichever it finds first.
Kattis builds them all, and starts `main.*`. So a validator's folder gets only one source file, and
no subfolders if possible.
"""

from judge.authoring.icpc_export.languages.c import CPacker
from judge.authoring.icpc_export.languages.java import JavaPacker
from judge.authoring.icpc_export.languages.packer import Packer
from judge.authoring.icpc_export.languages.python import PythonPacker
from judge.model.program import Program

_PACKERS = (PythonPacker(), CPacker(), JavaPacker())


def packer_of(program: Program) -> Packer:
    return next((p for p in _PACKERS if p.family == program.language.family), Packer())
