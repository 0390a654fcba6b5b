"""The records of a graded class."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from judge.model.program import Source
from judge.model.result import RunResult, Verdict

Fate = Literal["graded", "ignored", "flagged"]
Status = Literal["graded", "missing", "flagged", "judge error"]


class FileNote(Struct, frozen=True):
    """What became of one file of the source."""

    path: str
    fate: Fate
    reason: str
    student: str | None = None


class Adjustment(Struct, frozen=True):
    """What a person has decided for a student or a team."""

    student: str
    problem: str | None
    score: float | None
    extension_days: float | None
    file: str | None
    reason: str


class Decision(Struct, frozen=True):
    """An adjustment whose `student` is still as the person wrote it."""

    adjustment: Adjustment
    place: str
    """Where it stands, for messages."""


class ReadingScore(Struct, frozen=True):
    file: str
    verdict: Verdict
    score: float | None


class Work(Struct, frozen=True, kw_only=True):
    """What a hand-in comes to on one problem. With no source and no doubt, it was left out."""

    source: Source | None = None
    """Only the files that the program is made of."""
    result: RunResult | None = None
    readings: tuple[ReadingScore, ...] = ()
    doubts: tuple[str, ...] = ()
    """Why a person must decide. While there is one, there is no grade."""
    error: str | None = None
    """Why the judge failed."""
    notes: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    """What a person should know of a grade that stands."""
    is_chosen: bool = False
    """A person has named the file."""
    submitted_at: datetime | None = None
    is_late: bool = False
    hand_in_digest: str = ""

    @property
    def score(self) -> float | None:
        if self.doubts or self.error:
            return None
        return self.result.score if self.result else 0.0


class Student(Struct, frozen=True):
    """What the roster, the source and the judge say of someone. No decision is part of it."""

    key: str
    name: str = ""
    handed_in: bool = False
    team: str = ""
    late_by: timedelta = timedelta()
    """Where the roster says so."""
    has_own_due: bool = False
    """`late_by` counts from an extension that the site has granted."""
    notes: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    """What a person should know of a grade that stands."""
    doubts: tuple[str, ...] = ()
    """Why a person must decide, whatever the work earns."""
    may_own: tuple[str, ...] = ()
    """The keys of hand-ins that may be theirs, and so keep a low score from being final."""
    work: dict[str, Work] = field(default_factory=dict)

    def with_remarks(
        self, *, notes: Iterable[str] = (), checks: Iterable[str] = (), doubts: Iterable[str] = ()
    ) -> "Student":
        return replace(
            self,
            notes=(*self.notes, *notes),
            checks=(*self.checks, *checks),
            doubts=(*self.doubts, *doubts),
        )

    @property
    def results(self) -> dict[str, RunResult]:
        """Those that count."""
        return {name: w.result for name, w in self.work.items() if w.result and not w.doubts}


class Part(Struct, frozen=True):
    """One problem's share in a grade."""

    score: float | None
    """Before weight and lateness. None is no grade, which is not a zero."""
    is_by_hand: bool = False
    days_late: int = 0
    late_percent: float = 0.0


class Grade(Struct, frozen=True):
    student: Student
    parts: dict[str, Part]
    total: float | None
    is_by_hand: bool
    """The total is, whatever the parts say."""
    status: Status
    doubts: tuple[str, ...]
    """Those that no person has settled."""
    notes: tuple[str, ...]
    adjustments: tuple[Adjustment, ...]

    @property
    def late_percent(self) -> float:
        return max(part.late_percent for part in self.parts.values())
