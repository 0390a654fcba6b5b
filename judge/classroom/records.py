"""The records of a graded class."""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from judge.model import Problem, RunResult, Source

Fate = Literal["graded", "ignored", "flagged"]
Status = Literal["graded", "missing", "flagged", "judge error"]


class FileNote(Struct, frozen=True):
    """What became of one file of the source."""

    path: str
    fate: Fate
    reason: str
    student: str | None = None


class Adjustment(Struct, frozen=True):
    """A row of the overrides table."""

    student: str
    problem: str | None
    score: float | None
    extension_days: float | None
    file: str | None
    reason: str


class Student(Struct):
    """Filled in step by step: intake, roster, matching, results, scores."""

    key: str
    name: str = ""
    handed_in: bool = True
    submitted_at: datetime | None = None
    days_late: float = 0.0
    sources: dict[str, Source] = field(default_factory=dict)
    undecided: set[str] = field(default_factory=set)
    """Problems for which a person must say which file counts, or what it earns."""
    flags: list[str] = field(default_factory=list)
    """What a person should look at."""
    adjustments: list[Adjustment] = field(default_factory=list)
    results: dict[str, RunResult] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    """For each problem on which the judge failed, why."""


class Grade(Struct, frozen=True):
    student: Student
    scores: dict[str, float | None]
    """For each problem, before weights and lateness. None is no grade, which is not a zero."""
    total: float | None
    late_percent: float
    status: Status
    notes: tuple[str, ...]


class Gradebook(Struct, frozen=True):
    problems: tuple[Problem, ...]
    weights: dict[str, float]
    grades: tuple[Grade, ...]
    files: tuple[FileNote, ...]
    layout: str
    executed: int
    reused: int
    sandboxed: bool

    @property
    def max_total(self) -> float:
        return sum(self.weights[problem.name] * problem.max_score for problem in self.problems)
