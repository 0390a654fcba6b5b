"""The interface through which judge builds, runs and examines the programs of a language.

Each method imports what it needs, to keep start-up short.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from judge.languages.compiler_rules import CompilerRules
from judge.model.blame import Obstacle
from judge.model.diagnosis import CompileError
from judge.model.program import Language, LanguageSettings, Limits, Program, Runnable, Source
from judge.model.result import RunOutcome
from judge.sandbox import Runner

if TYPE_CHECKING:
    from judge.languages.crash import Ending
    from judge.languages.examination import Examination, Failure
    from judge.languages.forbidden import Uses
    from judge.languages.inspector import Inspector
    from judge.syntax.code import Code


class Dependencies(Struct, frozen=True):
    """The files that a source may refer to, by their paths from its program's folder."""

    included: Sequence[str] = ()
    """The files whose text the source takes in, such as headers and Python modules."""
    compiled: Sequence[str] = ()
    """The sources that must be compiled along with this one."""
    texts: Sequence[str] = ()
    """The source's strings, any of which may name a file that the program opens."""
    companion_endings: tuple[str, ...] = ()
    """The extensions of a source that belongs to an included file, as `a.cpp` does to `a.h`."""
    has_main: bool = False


class Family:
    """A family is a set of languages that are handled alike, such as C and C++.

    The methods here need to know only a language's commands. A subclass overrides those for which
    it knows more.
    """

    name = "commands"
    """The family's name, which each of its languages holds as `Language.family`."""
    compiler_rules = CompilerRules()
    languages: tuple[tuple[str, LanguageSettings], ...] = ()
    compiles_in_own_runner = False
    """True if compiling needs no runner that may start processes."""
    has_inspector = False
    may_read_forever = True
    """True if a program that waits for Enter can loop at the end of its input without a crash."""

    # Finding the toolchain

    def claims(self, name: str, settings: LanguageSettings) -> bool:
        """True if the language with this name and these settings belongs to the family."""
        return name in dict(self.languages)

    def locate(self, name: str, settings: LanguageSettings, python: str | None) -> Language:
        """Find the language's tools on this machine. Raise JudgeError if one is missing.

        `python` is the interpreter that the user has chosen.
        """
        from judge.languages.installation import locate_tools

        return locate_tools(name, self.name, settings)

    def describe(self, language: Language) -> str:
        """Return a line that tells a person which toolchain is used."""
        return os.path.realpath((language.compile or language.run)[0])

    def self_test(self, language: Language, compiler: Runner, runner: Runner) -> None:
        """Raise JudgeError if the toolchain fails even on a trivial program."""
        from judge.languages.building import require_working_toolchain

        require_working_toolchain(self.compiler_rules, language, compiler, runner)

    # Reading a source

    def language_stated_in(self, text: bytes, extension: str) -> str | None:
        """Return the language that a source's text asks for in place of its extension's."""
        return None

    def decodes(self, content: bytes) -> bool:
        """True if the toolchain decodes this source itself, so judge must not convert it."""
        return False

    def dependencies(self, name: str, text: bytes) -> Dependencies:
        return Dependencies()

    def read_code(self, text: str, deadline: float) -> Code:
        """Return the source's tokens. Raise TooSlow once `time.thread_time()` passes `deadline`."""
        from judge.syntax.code_from_tree import read_code

        return read_code(text, deadline)

    # Building a program

    def compile(self, program: Program, runner: Runner, seconds: float) -> Runnable | CompileError:
        from judge.languages.building import compile_with_tool

        return compile_with_tool(self.compiler_rules, program, runner, seconds)

    def preloads(self, program: Program) -> tuple[str, ...]:
        """Return the modules to import before the interpreter forks. Use only a few fixed sets."""
        return ()

    def unbuffered(self, program: Program) -> Program | None:
        """Return a form of the program that loses none of its output if it is killed."""
        return None

    def inspector(self, program: Program, compiler: Runner, seconds: float) -> Inspector | None:
        """Return the program's inspector. This is called only if the family `has_inspector`."""
        return None

    def forbidden_uses(self, source: Source, names: Sequence[str]) -> Uses:
        """Find where the source uses the functions, methods and modules with these names."""
        from judge.languages.forbidden import Uses

        return Uses(unchecked=[(source.entry, "judge does not know its language's syntax")])

    # Reading how a run ended

    def read_ending(self, outcome: RunOutcome, source: Source) -> Ending:
        """Find in a run's stderr how and where the program ended."""
        from judge.languages.runtimes import read_ending

        return read_ending(outcome)

    def was_refused_memory(
        self, outcome: RunOutcome, source: Source, runnable: Runnable, limits: Limits
    ) -> bool:
        """True if the program crashed because it could not allocate memory."""
        from judge.languages.runtimes import was_refused_memory

        return was_refused_memory(outcome, runnable, limits)

    # Finding out whether our settings made a program fail

    def settled_by(self, stated: LanguageSettings) -> tuple[Obstacle, ...]:
        """Return the obstacles to keep, because the teacher chose them in `judge.yaml`."""
        return ()

    def other_interpreters(self, language: Language) -> Sequence[Language]:
        """Return the other installations that could run the same programs, the oldest first."""
        return ()

    def has_package(self, language: Language, name: str) -> bool:
        """True if the package that holds the module `name` is installed for the language."""
        return False

    def examine(self, failure: Failure) -> Examination:
        """Find what a failed program lacks, and which variants of it are worth a second run."""
        from judge.languages.examination import Examination

        return Examination()
