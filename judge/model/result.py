"""What came of running a program: for one process, one case, one group and one problem."""

import math
from collections.abc import Callable
from enum import StrEnum
from itertools import chain, takewhile
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from judge.model.blame import Blame, Obstacle
from judge.model.diagnosis import (
    Cause,
    CompileError,
    DriverFault,
    Hint,
    Mismatch,
    Notice,
    Printed,
    Puzzle,
    Uncaught,
)
from judge.model.problem import Case, Group, Problem

REFUSED = "the checker refused the output"
"""The message where a checker gives none, or none that a student may see."""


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
    RAN = "RAN"
    """It ended well on an input that has no answer to compare with."""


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
    """Negative for death by that signal, or by what Windows has in its place."""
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
    overflowed_stack: bool = False
    """Known only on Windows, whose stack is smaller than the memory limit."""
    files_used: tuple[str, ...] = ()
    """Of the names that a second run allows: those that proved to be its input, or were written."""


class Check(Struct, frozen=True):
    """What a comparator or checker made of an output."""

    verdict: Verdict
    message: str | None = None
    mismatch: Mismatch | None = None
    points: float | None = None
    share: float | None = None
    team_message: str | None = None


class CaseResult(Struct, frozen=True, omit_defaults=True):
    """Grading databases store it under these names."""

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
    cause: Cause | None = None
    printed: Printed | None = None
    """Kept only for a user who runs their own program."""
    uncaught: Uncaught | None = None
    files_used: tuple[str, ...] = ()
    """As in `RunOutcome`."""

    @property
    def driver_fault(self) -> DriverFault | None:
        return self.uncaught.driver_fault if self.uncaught else None

    @property
    def puzzle(self) -> Puzzle | None:
        """The one whose input it failed on."""
        if at := self.mismatch:
            number, index = at.puzzle, at.puzzle_index
            return None if number is None or index is None else Puzzle(number, index, at.title)
        return self.printed.puzzle if self.printed else None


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
        if self.passed == len(self.cases):
            return Verdict.AC
        return Verdict.RAN if self.cases[0].verdict is Verdict.RAN else Verdict.SKIPPED

    @property
    def hint(self) -> str:
        """The teacher's, if the program ran and failed here. It is not escaped."""
        has_failed = self.failure and self.verdict is not Verdict.JE
        return self.group.hint if has_failed else ""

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
    compiler_warnings: tuple[Notice, ...] = ()
    finding: Notice | None = None
    """What a run with checks, or of a mended copy, found on the first failure."""
    family: str = ""
    """Of the submission's language, where `run` has followed up a failure."""
    obstacles: tuple[tuple[Obstacle, str], ...] = ()
    """What `run` found in the way of its first failure, each with the setting that removed it."""

    @property
    def cases(self) -> tuple[CaseResult, ...]:
        return tuple(chain.from_iterable(group.cases for group in self.groups))

    @property
    def failure(self) -> CaseResult | None:
        failure = _first_failure(self.cases)
        if failure and failure.verdict is Verdict.JE:
            return failure
        return self._score_out_of_range() or failure

    def case_named(self, name: str) -> Case:
        return next(c for group in self.groups for c in group.group.cases if c.name == name)

    def with_cases(self, change: Callable[[CaseResult], CaseResult]) -> Self:
        groups = (replace(group, cases=tuple(map(change, group.cases))) for group in self.groups)
        return replace(self, groups=tuple(groups))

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
        if failure := self.failure:
            return failure.verdict
        is_unjudged = any(group.verdict is Verdict.RAN for group in self.groups)
        return Verdict.RAN if is_unjudged else Verdict.AC

    @property
    def score(self) -> float | None:
        """None when the judge failed: that is never a zero."""
        return None if self.verdict is Verdict.JE else sum(group.score for group in self.groups)

    @property
    def has_full_score(self) -> bool:
        score = self.score
        return score is not None and not is_more(self.max_score, score)

    @property
    def blame(self) -> Blame | None:
        if self.verdict is Verdict.JE:
            return Blame.MACHINE
        if not (self.compile_error or self.failure):
            return None
        return Blame.SETTINGS if self.obstacles else Blame.PROGRAM

    @property
    def missing(self) -> list[str]:
        """What the program lacked, when it was compiled or when it ran."""
        crashes = (case.missing for case in self.cases if case.missing)
        return list(dict.fromkeys(self.compile_error.missing if self.compile_error else crashes))

    @property
    def max_score(self) -> float:
        return sum(result.group.points for result in self.groups)


class SecondRun(Struct, frozen=True):
    """What a program that failed earns once some obstacles are taken out of its way."""

    obstacles: tuple[Obstacle, ...]
    result: RunResult | None
    """None if no run could be made that shows what it would earn."""
    details: tuple[str, ...] = ()
    """For teachers: what it lacked, or the setting that was used instead."""


def is_more(score: float | None, other: float | None) -> bool:
    """By more than the error of adding up floats."""
    return (score or 0) > (other or 0) + 1e-9


def exceeds(score: float, maximum: float) -> bool:
    """By more than rounding: C++ prints six digits, so a sixth of 100 comes as 16.6667."""
    return score > maximum * (1 + 1e-5)


def _first_failure(cases: tuple[CaseResult, ...]) -> CaseResult | None:
    """The first `JE`, else the first failure in case order."""
    harmless = (Verdict.AC, Verdict.SKIPPED, Verdict.RAN)  # looked up once: this is asked often
    failures = [case for case in cases if case.verdict not in harmless]
    return min(failures, key=lambda case: case.verdict is not Verdict.JE, default=None)
