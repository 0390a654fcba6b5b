"""The records that pass between layers: frozen, and declared only here."""

import math
from enum import StrEnum
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

MIB = 1 << 20

Files = tuple[tuple[str, bytes], ...]
"""A program's files: (relative path, content)."""

Scoring = Literal["all", "cases", "prefix", "least"]
"""A group earns all or nothing; by each case; by each up to the first failure; by its worst."""

Text = Annotated[str, Meta(description="text")]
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
    scratch_mb: int = 32
    patience: float = 1.5
    """A run goes on to this many limits, so that a near miss can be told from a hopeless one."""
    compile_seconds: float = 20.0
    sums_streams: bool = False
    """Whether the output limit is for stdout and stderr together, rather than for each."""

    def for_language(self, language: "Language") -> "Limits":
        seconds, memory = (
            self.cpu_seconds * language.time_factor,
            self.memory_mb + language.extra_memory_mb,
        )
        return replace(self, cpu_seconds=seconds, memory_mb=memory)

    @property
    def stop_cpu_seconds(self) -> float:
        return self.patience * self.cpu_seconds

    @property
    def wall_seconds(self) -> float:
        return 2 * self.stop_cpu_seconds + 1

    @property
    def output_bytes(self) -> int:
        return int(self.output_mb * MIB)


class LanguageSettings(Struct, frozen=True):
    """A language as `judge.yaml` describes it."""

    extensions: tuple[Text, ...] = ()
    compile: Text | None = None
    run: Text | None = None
    time_factor: Annotated[float, Meta(gt=0, le=100, description="a number above 0")] | None = None
    extra_memory: Annotated[float, Meta(ge=0, le=1e6, description="a number of MiB")] | None = None
    readable: tuple[Text, ...] = ()
    package: Text | None = None
    is_python: Annotated[bool, Meta(description="true or false")] | None = None


class Language(Struct, frozen=True):
    """A toolchain as found on this machine."""

    name: str
    version: str
    run: tuple[str, ...]
    """The command, with the placeholders of docs/languages.md."""
    compile: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    """What the toolchain needs to read besides the system's libraries."""
    packages: tuple[str, ...] = ()
    """Where its users install things that a program may need."""
    environment: tuple[tuple[str, str], ...] = ()
    time_factor: float = 1.0
    extra_memory_mb: float = 0.0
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
    units: tuple[str, ...] = ()
    """The files to give the compiler, if not all that are in the language."""
    main: str = ""
    """The class to start, where the entry has several that could be."""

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
    main: str = ""
    workdir: str = ""
    """The subfolder of its own files in which a folder's program starts."""


class Comparison(Struct, frozen=True):
    mode: CompareMode = "lines"
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    ignore_case: bool = False
    spacing_counts: bool = False
    """Under `tokens`: other spacing is a wrong answer."""


class ScoreRule(Struct, frozen=True):
    """What a checker's `score.txt` or `score_multiplier.txt` may give a case."""

    is_allowed: bool = True
    max_points: float | None = None
    """None where only the sum of its group has a bound."""
    default_points: float | None = None
    """For an accepted case that it gives no score, if not the maximum."""


class Case(Struct, frozen=True):
    name: str
    input: Path
    answer: Path
    comparison: Comparison | None = None
    """In place of the problem's."""
    arguments: tuple[str, ...] = ()
    checker_arguments: tuple[str, ...] = ()
    validator_arguments: tuple[str, ...] = ()
    score_rule: ScoreRule | None = None
    """None where a checker's scores are not read."""

    @property
    def is_raw(self) -> bool:
        """Whether its files count byte for byte, line ends included."""
        return self.comparison is not None and self.comparison.spacing_counts


class Group(Struct, frozen=True):
    name: str
    cases: tuple[Case, ...]
    points: float = 0.0
    scoring: Scoring = "all"
    is_sample: bool = False
    requires: tuple[str, ...] = ()
    """It earns nothing unless these groups pass."""
    scale: float = 1.0
    """For the points that a checker gives a case."""
    ranges: tuple[tuple[str, float], ...] = ()
    """(folder, the most that its groups may earn together), for the folders that hold it."""


class Recipe(Struct, frozen=True):
    """How a generator makes one case."""

    name: str
    seed: int
    arguments: tuple[str, ...] = ()


class TimeRule(Struct, frozen=True):
    """The limit is the slowest of `submissions` times `multiplier`, rounded up to a step."""

    multiplier: float
    step_seconds: float
    submissions: tuple[Path, ...]


class IgnoredProgram(Struct, frozen=True):
    """One of a problem's programs that nothing would run, because of its name or language."""

    role: str
    complaint: str
    decides_verdicts: bool = False
    """Whether judging without it could give wrong verdicts."""


class Problem(Struct, frozen=True):
    name: str
    title: str
    folder: Path
    format: str
    limits: Limits
    comparison: Comparison
    groups: tuple[Group, ...]
    checker: Path | None = None
    checker_seconds: float = 5.0
    checker_memory_mb: float = 2048.0
    interactive: bool = False
    validator: Path | None = None
    references: tuple[Path, ...] = ()
    """The first one writes the answers."""
    reference_groups: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """(file name, groups) for the references that can solve only some groups."""
    generator: Path | None = None
    plan: tuple[Recipe, ...] = ()
    stress_ladder: tuple[tuple[str, ...], ...] = ()
    """Generator arguments, for the smallest inputs first."""
    time_rule: TimeRule | None = None
    """While the time limit is still to be derived."""
    slow_margin: float | None = None
    """How many time limits a submission that is meant to be too slow must need."""
    constants: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    ignored_programs: tuple[IgnoredProgram, ...] = ()

    @property
    def ignored_judges(self) -> list[IgnoredProgram]:
        return [program for program in self.ignored_programs if program.decides_verdicts]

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
    ABANDONED = "abandoned"
    """The interactor had already refused it."""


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
    points: float | None = None
    share: float | None = None
    team_message: str | None = None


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
    missing: str | None = None
    """The module, symbol or file for lack of which the program crashed."""
    transcript: str = ""
    """The last lines of an interaction."""
    points: float | None = None
    """What a checker gave an accepted case: so many points, or this `share` of its own."""
    share: float | None = None
    worker: str | None = None
    """The cluster's worker that ran it; None is the judge's own machine."""
    doubtful: bool = False
    """So near the time limit that load, or the choice of machine, may have decided it."""
    team_message: str | None = None
    """What a checker wrote for the student. Its `message` may be for teachers only."""


class CompileError(Struct, frozen=True):
    message: str
    details: str = ""
    hint: Hint | None = None
    missing: tuple[str, ...] = ()
    """The symbols, classes and headers that the compiler says it could not find."""


class GroupResult(Struct, frozen=True):
    group: Group
    cases: tuple[CaseResult, ...]
    blocked: bool = False
    """A group that it requires has failed."""

    @property
    def passed(self) -> int:
        return [case.verdict for case in self.cases].count(Verdict.AC)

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
        group = self.group
        whole = group.scoring in ("all", "least")
        if self.blocked or (whole and self.verdict is not Verdict.AC):
            return 0.0
        if group.scoring == "all":
            return group.points
        most = group.points if whole else group.points / len(self.cases)
        counting = [case for case in self.cases if case.verdict is Verdict.AC]
        if group.scoring == "prefix":
            counting = list(takewhile(lambda case: case.verdict is Verdict.AC, self.cases))
        earned = [
            most * (1 if case.share is None else case.share)
            if case.points is None
            else case.points * group.scale
            for case in counting
        ]
        return min(earned) if whole else math.fsum(earned)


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
        failure = _first_failure(self.cases)
        if failure and failure.verdict is Verdict.JE:
            return failure
        return self._score_out_of_range() or failure

    def _score_out_of_range(self) -> CaseResult | None:
        """No one case is at fault, so the last that added to the score stands for it."""
        totals: dict[str, float] = {}
        for result in self.groups:
            for folder, top in result.group.ranges:
                totals[folder] = totals.get(folder, 0) + result.score
                if exceeds(totals[folder], top):
                    last = [case for case in result.cases if case.verdict is Verdict.AC][-1]
                    said = (
                        f"the checker's scores in {folder} add up to more than its `range` allows"
                    )
                    return replace(last, verdict=Verdict.JE, message=said)
        return None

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
    def missing(self) -> list[str]:
        """What the program lacked, when it was compiled or when it ran."""
        crashes = (case.missing for case in self.cases if case.missing)
        return list(dict.fromkeys(self.compile_error.missing if self.compile_error else crashes))

    @property
    def max_score(self) -> float:
        return sum(result.group.points for result in self.groups)


def exceeds(score: float, maximum: float) -> bool:
    """By more than rounding: C++ prints six digits, so a sixth of 100 comes as 16.6667."""
    return score > maximum * (1 + 1e-5)


def _first_failure(cases: tuple[CaseResult, ...]) -> CaseResult | None:
    """The first `JE`, else the first failure in case order."""
    harmless = (Verdict.AC, Verdict.SKIPPED)  # looked up once: a class asks this very often
    failures = [case for case in cases if case.verdict not in harmless]
    return min(failures, key=lambda case: case.verdict is not Verdict.JE, default=None)
