"""What a language is asked about a program that failed, and what it answers."""

from msgspec import Struct

from judge.model.blame import Lack, Obstacle
from judge.model.diagnosis import CompileError
from judge.model.program import Program, Runnable
from judge.model.result import CaseResult
from judge.sandbox import Runner


class Failure(Struct, frozen=True):
    program: Program
    built: Runnable | CompileError
    cases: tuple[CaseResult, ...]
    """The cases that it failed. There are none if it does not compile."""
    compiler: Runner
    """A place in the sandbox for the language's tools."""
    compile_seconds: float


class Variant(Struct, frozen=True):
    """The same program with one obstacle taken away, to be tried in a second run."""

    obstacle: Obstacle
    program: Program
    """Its digest differs from the original's, also where only the compiler's options do."""
    setting: str = ""
    """What was used or supplied, such as `C++17` or `conio.h`. It never comes from a run."""


class Examination(Struct, frozen=True):
    """A variant that fails in a new way is examined in its turn, so obstacles can add up."""

    lacks: tuple[Lack, ...] = ()
    """While one is left, a low score is not final. A variant that supplies it can settle that."""
    variants: tuple[Variant, ...] = ()
    file_names: tuple[str, ...] = ()
    """The files that the program opens by name, perhaps in place of its standard streams."""
