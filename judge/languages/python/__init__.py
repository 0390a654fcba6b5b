"""The Python family, CPython and PyPy: how its programs are compiled, run and examined.

Most methods import their module only when they are called, to keep start-up short.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.languages.family import Dependencies, Family
from judge.languages.python.compiling import compile_python, is_readable
from judge.languages.python.interpreter import find_python, has_package, other_pythons
from judge.languages.python.preloads import preloads_for
from judge.languages.sources import make_program
from judge.model.blame import Obstacle
from judge.model.diagnosis import CompileError
from judge.model.program import Language, LanguageSettings, Limits, Program, Runnable, Source
from judge.model.result import RunOutcome
from judge.sandbox import Runner

if TYPE_CHECKING:
    from judge.languages.crash import Ending
    from judge.languages.examination import Examination, Failure
    from judge.languages.forbidden import Uses
    from judge.syntax.code import Code


class PythonFamily(Family):
    name = "python"
    languages = (
        ("python", LanguageSettings((".py", ".py3", ".pyw"), is_python=True)),
        ("pypy", LanguageSettings((".pypy",), run="pypy3", package="pypy3", is_python=True)),
    )
    compiles_in_own_runner = True
    may_read_forever = False

    def claims(self, name: str, settings: LanguageSettings) -> bool:
        return bool(settings.is_python)

    def locate(self, name: str, settings: LanguageSettings, python: str | None) -> Language:
        run: tuple[str, ...] = ()
        if settings.run:
            from judge.languages.installation import command_of

            run = command_of(name, settings, settings.run)
        command = run[0] if run else None
        if name == "python" and python:
            command = python
        return find_python(command, run[1:])

    def describe(self, language: Language) -> str:
        return f"{super().describe(language)} ({language.version})"

    def self_test(self, language: Language, compiler: Runner, runner: Runner) -> None:
        """Do nothing, because compiling any program already tests the interpreter."""

    def language_stated_in(self, text: bytes, extension: str) -> str | None:
        first_line = text[:200].partition(b"\n")[0]
        is_pypy = extension == ".py" and first_line.startswith(b"#!") and b"pypy" in first_line
        return "pypy" if is_pypy else None

    def decodes(self, content: bytes) -> bool:
        return b"\0" not in content and is_readable(content)

    def read_code(self, text: str, deadline: float) -> Code:
        from judge.syntax.python.code import read_code

        return read_code(text, deadline)

    def compile(self, program: Program, runner: Runner, seconds: float) -> Runnable | CompileError:
        return compile_python(program, runner)

    def preloads(self, program: Program) -> tuple[str, ...]:
        return preloads_for(program.source) if program.language.can_fork else ()

    def unbuffered(self, program: Program) -> Program:
        python, *arguments = program.language.run
        language = replace(program.language, run=(python, "-u", *arguments), can_fork=False)
        return make_program(program.source, language)

    def dependencies(self, name: str, text: bytes) -> Dependencies:
        from judge.languages.python.dependencies import dependencies_of

        return dependencies_of(name, text)

    def forbidden_uses(self, source: Source, names: Sequence[str]) -> Uses:
        from judge.languages.python.forbidden import uses_in

        return uses_in(source, names)

    def read_ending(self, outcome: RunOutcome, source: Source) -> Ending:
        from judge.languages.python.tracebacks import read_ending

        return read_ending(outcome, source)

    def was_refused_memory(
        self, outcome: RunOutcome, source: Source, runnable: Runnable, limits: Limits
    ) -> bool:
        from judge.languages.python.tracebacks import was_refused_memory

        return was_refused_memory(outcome.stderr, source)

    def settled_by(self, stated: LanguageSettings) -> tuple[Obstacle, ...]:
        return (Obstacle.INTERPRETER, Obstacle.NEWER_VERSION) if stated.run else ()

    def other_interpreters(self, language: Language) -> Sequence[Language]:
        return other_pythons(language)

    def has_package(self, language: Language, name: str) -> bool:
        return has_package(language, name)

    def examine(self, failure: Failure) -> Examination:
        from judge.languages.python.examining import examine

        return examine(failure)
