"""Stop a command if a problem has a program, such as a second checker, that would be ignored.

This file also lists the endings by which a file is recognised as a program.
"""

from collections.abc import Iterable, Sequence

from judge.errors import UsageError
from judge.model.problem import IgnoredProgram

# This includes languages that judge cannot run, so that their programs are reported too.
PROGRAM_ENDINGS = """py py2 py3 pyw pypy c cc cpp cxx c++ java class jar kt scala cs fs vb go rs
    swift d zig nim pas dpr pp hs ml lisp scm rkt clj erl ex js mjs ts rb pl php lua r jl dart f90
    m asm sb3 sh bash bat cmd ps1 exe ctd viva"""


def refuse_ignored(programs: Sequence[IgnoredProgram]) -> None:
    if programs:
        raise UsageError(complaints(programs))


def complaints(programs: Iterable[IgnoredProgram]) -> str:
    """Return one message that says, a line for each program, why it would be ignored."""
    return "\n".join(f"{program.complaint}." for program in programs)
