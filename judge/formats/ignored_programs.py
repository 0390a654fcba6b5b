"""Find the programs of a problem in our own format that nothing would run."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from judge.errors import UsageError
from judge.model.problem import IgnoredProgram, Problem
from judge.model.program import LanguageSettings

_ROLES = ("checker", "interactor", "generator", "validator")
# Also languages that are not set up here: their programs are no less ignored.
PROGRAM_ENDINGS = """py py2 py3 pyw pypy c cc cpp cxx c++ java class jar kt scala cs fs vb go rs
    swift d zig nim pas dpr pp hs ml lisp scm rkt clj erl ex js mjs ts rb pl php lua r jl dart f90
    m asm sb3 sh bash bat cmd ps1 exe ctd viva"""
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")  # a script, Linux's and macOS's binaries


def find_ignored_programs(
    problem: Problem,
    solver_folder: Path,
    languages: Mapping[str, LanguageSettings],
    *,
    states_comparison: bool,
) -> Iterator[IgnoredProgram]:
    endings = set(PROGRAM_ENDINGS.split()) | {
        ending.lower().lstrip(".") for entry in languages.values() for ending in entry.extensions
    }
    for name in sorted(os.listdir(problem.folder)):
        role = os.path.splitext(name)[0].lower()
        if role not in _ROLES or not _is_program(path := problem.folder / name, endings):
            continue
        usual = problem.folder / f"{role}.py"
        if role == "interactor":
            advice = "Only an ICPC package can be interactive: make it one, or remove this"
            yield IgnoredProgram(role, f"{path} would be ignored. {advice}", decides_verdicts=True)
        elif not (usual.is_file() and usual.samefile(path)):  # on macOS, Checker.py is checker.py
            yield IgnoredProgram(
                role,
                f"{path} would be ignored: the {role} must be one Python file, {usual.name}. "
                "Make it that, or move it away",
                decides_verdicts=role == "checker" and not (problem.checker or states_comparison),
            )
    for path in sorted(solver_folder.glob("[!.]*")):
        if path not in problem.references and _is_program(path, endings):
            yield IgnoredProgram(
                "solver",
                f"{path} would be ignored: a solver must be one Python file, NAME.py. "
                "Make it that, or move it among the sample submissions",
            )


def refuse_ignored(programs: Sequence[IgnoredProgram]) -> None:
    if programs:
        raise UsageError(complaints(programs))


def complaints(programs: Iterable[IgnoredProgram]) -> str:
    return "\n".join(f"{program.complaint}." for program in programs)


def _is_program(path: Path, endings: set[str]) -> bool:
    if path.is_dir():
        return any(_is_program(inner, endings) for inner in path.rglob("[!.]*") if inner.is_file())
    if path.suffix:
        return path.suffix[1:].lower() in endings
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4).startswith(_PROGRAM_STARTS)
