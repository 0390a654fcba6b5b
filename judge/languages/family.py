"""What the judge knows of a language. Each method imports what it needs, to keep start-up short."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from judge.model.blame import Obstacle
from judge.model.diagnosis import CompileError
from judge.model.program import Files, Language, LanguageSettings, Limits, Program, Runnable, Source
from judge.model.result import RunOutcome
from judge.sandbox import Runner

if TYPE_CHECKING:
    from judge.languages.crash import Ending
    from judge.languages.examination import Examination, Failure
    from judge.languages.forbidden import Uses
    from judge.languages.inspector import Inspector
    from judge.syntax.code import Code


class Precompiled(Struct, frozen=True):
    """A file that makes a compiler quicker, and changes nothing in what it makes."""

    source: tuple[str, bytes]
    """Compiling this, with the `options_to_make`, leaves it behind as `made_as`."""
    options_to_make: tuple[str, ...]
    made_as: str
    kept_as: str
    option_to_use: str
    """With {dir} for the folder in which it is kept."""


class Dependencies(Struct, frozen=True):
    """The files that a source may mean, by their paths from its program's folder."""

    included: Sequence[str] = ()
    compiled: Sequence[str] = ()
    texts: Sequence[str] = ()
    """Any of these may be the name of a file that it opens."""
    companion_endings: tuple[str, ...] = ()
    """Of the source that goes with an included file."""
    has_main: bool = False


class Family:
    """Languages that are handled alike. A subclass overrides what it knows better.

    As it stands it serves those that `judge.yaml` adds, of which only the commands are known.
    """

    name = "commands"
    languages: tuple[tuple[str, LanguageSettings], ...] = ()
    probes: tuple[tuple[str, str, bytes], ...] = ()
    """(language, file name, source) of a trivial program that tests the toolchain."""
    compiles_in_own_runner = False
    """Or else in one that may start processes."""
    has_inspector = False
    may_read_forever = True
    """Whether a program that waits for Enter can loop at the end of its input, and not crash."""

    # Finding it

    def claims(self, name: str, settings: LanguageSettings) -> bool:
        return name in dict(self.languages)

    def locate(self, name: str, settings: LanguageSettings, python: str | None) -> Language:
        """`python` is the user's choice of interpreter. Raises JudgeError if a tool is missing."""
        from judge.languages.commands import locate_tools

        return locate_tools(name, self.name, settings)

    def describe(self, language: Language) -> str:
        return os.path.realpath((language.compile or language.run)[0])

    def self_test(self, language: Language, compiler: Runner, runner: Runner) -> None:
        """Raises JudgeError if the toolchain fails whatever it is given."""
        from judge.languages.compiled import require_working_toolchain

        require_working_toolchain(language, compiler, runner)

    # Assembling a program

    def language_stated_in(self, text: bytes, extension: str) -> str | None:
        """One that a source asks for in place of its extension's."""
        return None

    def decodes(self, content: bytes) -> bool:
        """Whether the toolchain must get a source as it is, and not converted to UTF-8."""
        return False

    def dependencies(self, name: str, text: bytes) -> Dependencies:
        return Dependencies()

    def read_code(self, text: str, deadline: float) -> Code:
        """Raises TooSlow once `time.thread_time()` has passed the deadline."""
        from judge.syntax.code_from_tree import read_code

        return read_code(text, deadline)

    # Compiling it

    def compile(self, program: Program, runner: Runner, seconds: float) -> Runnable | CompileError:
        from judge.languages.compiled import compile_with_tool

        return compile_with_tool(program, runner, seconds)

    def as_compiler_needs(self, source: Source) -> Source:
        return source

    def compiler_options(self, program: Program) -> Iterable[str]:
        return ()

    def compiler_files(self, command: Sequence[str]) -> Files:
        """The files of judge's own that this command needs beside the program's."""
        return ()

    def precompiled(self, program: Program) -> Precompiled | None:
        return None

    def main_of(self, source: Source, made: Files) -> str:
        """What stands for `{main}`, once the compiler has `made` these files."""
        return source.entry.rpartition(".")[0]

    def preloads(self, program: Program) -> tuple[str, ...]:
        """Modules for its warm runner to import ahead: one of a few fixed sets."""
        return ()

    def unbuffered(self, program: Program) -> Program | None:
        """The same program, but losing nothing that it has printed if it is killed."""
        return None

    def inspector(self, program: Program, compiler: Runner, seconds: float) -> Inspector | None:
        """Asked only of a family that `has_inspector`."""
        return None

    def forbidden_uses(self, source: Source, names: Sequence[str]) -> Uses:
        """Of these functions, methods and modules."""
        from judge.languages.forbidden import Uses

        return Uses(unchecked=[(source.entry, "judge does not know its language's syntax")])

    # Reading how it ended

    def read_ending(self, outcome: RunOutcome, source: Source) -> Ending:
        from judge.languages.runtimes import read_ending

        return read_ending(outcome, source)

    def was_refused_memory(
        self, outcome: RunOutcome, source: Source, runnable: Runnable, limits: Limits
    ) -> bool:
        from judge.languages.runtimes import was_refused_memory

        return was_refused_memory(outcome, runnable, limits)

    # Finding out whether our settings made it fail

    def settled_by(self, stated: LanguageSettings) -> tuple[Obstacle, ...]:
        """The obstacles that are the teacher's choice, given what `judge.yaml` itself states."""
        return ()

    def other_interpreters(self, language: Language) -> Sequence[Language]:
        """Other installations that could run the same programs, the oldest first."""
        return ()

    def has_package(self, language: Language, name: str) -> bool:
        """Whether the package that a `Lack` names, or names a part of, is installed for it."""
        return False

    def examine(self, failure: Failure) -> Examination:
        from judge.languages.examination import Examination

        return Examination()
