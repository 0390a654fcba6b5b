"""The records that pass between layers: frozen, and declared only here."""

from enum import StrEnum
from pathlib import Path
from typing import Literal

from msgspec import Struct

MIB = 1 << 20

Files = tuple[tuple[str, bytes], ...]
"""A program's files: (relative path, content)."""

CompareMode = Literal["puzzle", "lines", "tokens", "exact", "checker"]


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    PE = "PE"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIPPED = "SKIPPED"


class Limits(Struct, frozen=True):
    cpu_seconds: float = 2.0
    memory_mb: float = 256.0
    output_mb: float = 8.0

    @property
    def stop_cpu_seconds(self) -> float:
        """A run goes on past its limit, so that a near miss can be told from a hopeless one."""
        return 1.5 * self.cpu_seconds

    @property
    def wall_seconds(self) -> float:
        return 3 * self.cpu_seconds + 1

    @property
    def output_bytes(self) -> int:
        return int(self.output_mb * MIB)


class Language(Struct, frozen=True):
    """A toolchain as found on this machine."""

    name: str
    version: str
    run: tuple[str, ...]
    """The command; `{dir}` is the program's folder and `{entry}` its main file."""
    readable: tuple[str, ...] = ()
    """What the toolchain needs to read besides the system's libraries."""
    environment: tuple[tuple[str, str], ...] = ()
    time_factor: float = 1.0
    is_python: bool = False
    can_fork: bool = False
    """Whether the interpreter can host a fork server."""


class Source(Struct, frozen=True):
    """A submission or a setter's program, as read from disk."""

    name: str
    """The path to show the user."""
    files: Files
    entry: str
    is_folder: bool = False

    @property
    def main_text(self) -> bytes:
        return dict(self.files)[self.entry]


class Program(Struct, frozen=True):
    source: Source
    language: Language
    digest: str
    """Hash of the files and the toolchain's version."""


class Runnable(Struct, frozen=True):
    """A program after compilation: the files to put in the sandbox."""

    digest: str
    files: Files
    entry: str
    language: Language
    is_folder: bool = False


class Case(Struct, frozen=True):
    name: str
    input: Path
    answer: Path


class Group(Struct, frozen=True):
    name: str
    cases: tuple[Case, ...]
    points: float = 0.0
    per_case: bool = False
    is_sample: bool = False


class Comparison(Struct, frozen=True):
    mode: CompareMode = "lines"
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None


class Recipe(Struct, frozen=True):
    """How a generator makes one case."""

    name: str
    seed: int
    arguments: tuple[str, ...] = ()


class Problem(Struct, frozen=True):
    name: str
    title: str
    folder: Path
    format: str
    limits: Limits
    comparison: Comparison
    groups: tuple[Group, ...]
    checker: Path | None = None
    validator: Path | None = None
    references: tuple[Path, ...] = ()
    """The first one writes the answers."""
    reference_groups: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """(file name, groups) for the references that can solve only some groups."""
    generator: Path | None = None
    plan: tuple[Recipe, ...] = ()
    stress_ladder: tuple[tuple[str, ...], ...] = ()
    """Generator arguments, for the smallest inputs first."""
    warnings: tuple[str, ...] = ()

    @property
    def cases(self) -> tuple[Case, ...]:
        return tuple(case for group in self.groups for case in group.cases)

    @property
    def max_score(self) -> float:
        return sum(group.points for group in self.groups)


class Stop(StrEnum):
    """Why the judge ended a run."""

    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    THREADS = "threads"
    SCRATCH = "scratch"


class RunOutcome(Struct, frozen=True):
    exit_code: int
    """Negative for death by that signal."""
    cpu_seconds: float
    wall_seconds: float
    memory_mb: float
    stdout_bytes: int = 0
    stderr_bytes: int = 0
    stderr: bytes = b""
    """Its start and its end, with the program's folder taken out of paths."""
    stopped: Stop | None = None
    waited_for_core: bool = False
    confined: bool = False


class Hint(Struct, frozen=True):
    """Fixed text, so that it gives away nothing of a secret case."""

    label: str
    text: str


class DiffRow(Struct, frozen=True):
    """One line of each side, escaped; None where a side has no such line."""

    label: str
    expected: str | None
    actual: str | None
    differs: bool = False
    wrong_columns: tuple[int, ...] = ()


class Mismatch(Struct, frozen=True):
    line: int
    puzzle: int | None = None
    row: int | None = None
    column: int | None = None
    puzzle_index: int | None = None
    """Its place among the puzzles, from 0, whatever number its header has."""
    puzzles_right: int = 0
    puzzle_count: int = 0
    rows: tuple[DiffRow, ...] = ()


class Check(Struct, frozen=True):
    """What a comparator or checker made of an output."""

    verdict: Verdict
    message: str | None = None
    mismatch: Mismatch | None = None


class CaseResult(Struct, frozen=True, omit_defaults=True):
    name: str
    verdict: Verdict
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    memory_mb: float = 0.0
    message: str | None = None
    hint: Hint | None = None
    mismatch: Mismatch | None = None
    stderr: str = ""
    """The program's own messages and traceback, escaped."""
    doubtful: bool = False
    """A `TLE` that other work on the machine may have caused."""


class CompileError(Struct, frozen=True):
    message: str
    details: str = ""
    hint: Hint | None = None


class GroupResult(Struct, frozen=True):
    group: Group
    cases: tuple[CaseResult, ...]

    @property
    def passed(self) -> int:
        return sum(case.verdict is Verdict.AC for case in self.cases)

    @property
    def failure(self) -> CaseResult | None:
        return _first_failure(self.cases)

    @property
    def verdict(self) -> Verdict:
        if failure := self.failure:
            return failure.verdict
        return Verdict.AC if self.passed == len(self.cases) else Verdict.SKIPPED

    @property
    def score(self) -> float:
        if self.verdict is Verdict.AC:
            return self.group.points
        return self.group.points * self.passed / len(self.cases) if self.group.per_case else 0.0


class RunResult(Struct, frozen=True):
    """One submission on one problem."""

    problem: Problem
    submission: str
    groups: tuple[GroupResult, ...]
    compile_error: CompileError | None = None
    unconfined: str | None = None
    """Why the run was not fully sandboxed, if it was not."""
    input_excerpt: str = ""
    input_caption: str = ""

    @property
    def cases(self) -> tuple[CaseResult, ...]:
        return tuple(case for group in self.groups for case in group.cases)

    @property
    def failure(self) -> CaseResult | None:
        return _first_failure(self.cases)

    @property
    def verdict(self) -> Verdict:
        if self.compile_error:
            return Verdict.CE
        failure = self.failure
        return failure.verdict if failure else Verdict.AC

    @property
    def score(self) -> float | None:
        """None when the judge failed: that is never a zero."""
        return None if self.verdict is Verdict.JE else sum(group.score for group in self.groups)

    @property
    def max_score(self) -> float:
        return sum(result.group.points for result in self.groups)


def _first_failure(cases: tuple[CaseResult, ...]) -> CaseResult | None:
    """The first `JE`, else the first failure in case order."""
    failures = [case for case in cases if case.verdict not in (Verdict.AC, Verdict.SKIPPED)]
    return min(failures, key=lambda case: case.verdict is not Verdict.JE, default=None)
