"""The records of a graded class."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from judge.classroom.gradebook.entries import Personal, RowComment, RowValue, Setting
from judge.classroom.gradebook.flags import Flag
from judge.classroom.gradebook.phrases import ChangedFacts, Decided, Disagreement, UnjudgedChoice
from judge.model.blame import Obstacle
from judge.model.diagnosis import Place
from judge.model.program import Files, Source
from judge.model.result import RunResult, SecondRun, Verdict

FileStatus = Literal["graded", "ignored", "flagged"]
Status = Literal["graded", "missing", "flagged", "judge error"]
LatenessQuestion = Literal["days", "penalty"]
"""How many days late the work is, or whether the penalty reduces a score from `overrides.csv`."""


class FileNote(Struct, frozen=True):
    """What became of one file of the source."""

    path: str
    fate: FileStatus
    reason: str
    student: str | None = None


class Comment(Struct, frozen=True):
    """Words or points, or both, that the student sees."""

    text: str
    points: float
    problem: str | None
    place: Place | None = None
    is_outdated: bool = False
    """Its file was since replaced."""
    subject: str = ""
    wording: int = 0
    """With `subject`, its name on the review page. One from `overrides.csv` has neither."""

    @property
    def sentence(self) -> str:
        where = f"{self.place.file}, line {self.place.line}" if self.place else self.problem or ""
        if self.is_outdated:
            where += " (of a file that was since replaced)"
        points = f" ({self.points:+g})" if self.points else ""
        return f"{where}{': ' * bool(where)}{self.text or 'Adjusted by your teacher'}{points}"


class Conflict(Struct, frozen=True):
    """A setting that does not count, and holds the grade back."""

    setting: Setting
    problem: str | None
    reason: Disagreement | UnjudgedChoice
    contested: frozenset[str | None] = frozenset()
    """The problems of the rows that disagree with the setting."""

    @property
    def theirs(self) -> tuple[float | str | RowValue, ...]:
        """The values that `overrides.csv` has instead of the setting's, if it disagrees."""
        return self.reason.in_rows if isinstance(self.reason, Disagreement) else ()


class Outdated(Struct, frozen=True):
    """The decisions on one problem whose facts have changed. They hold the grade back."""

    problem: str | None
    entries: tuple[Personal, ...]
    reason: ChangedFacts


class Overrides(Struct, frozen=True, kw_only=True):
    """All that people have decided for one student."""

    settings: tuple[Setting, ...] = ()
    """Those that count. Of two scores the last does."""
    comments: tuple[Comment, ...] = ()
    adjustments: tuple[RowComment, ...] = ()
    """The rows of `overrides.csv` whose points are among `comments`."""
    conflicts: tuple[Conflict, ...] = ()
    outdated: tuple[Outdated, ...] = ()
    set_aside: tuple[Setting | RowComment, ...] = ()
    """Rows that a person took back on the page, though they still stand in `overrides.csv`."""
    dismissed: frozenset[tuple[str | None, str]] = frozenset()
    """Each is (problem, key of a flag). The problem is None for a flag that holds no grade back."""

    @property
    def decided(self) -> list[Decided]:
        """A summary of each decision that can move the grade."""
        found = [*map(Decided.of, self.settings), *map(Decided.of, self.adjustments)]
        for comment in self.comments:
            if comment.points and comment.subject:
                found.append(Decided("comment", comment.points, comment.problem))
        problems = sorted({problem for problem, _ in self.dismissed if problem})
        return found + [Decided("dismissal", problem=problem) for problem in problems]


class FileToReview(Struct, frozen=True):
    """A file that a person must see to settle a doubt."""

    path: str
    """In the source."""
    label: str
    """What a person would write to choose it."""
    start: bytes | None
    """Of its content. None if that is no text, or could not be read."""
    is_cut: bool = False
    verdict: Verdict | None = None
    score: float | None = None
    submitted_at: datetime | None = None
    is_late: bool = False


class CandidateScore(Struct, frozen=True):
    file: str
    verdict: Verdict
    score: float | None


class Work(Struct, frozen=True, kw_only=True):
    """What a hand-in comes to on one problem. With no source and no doubt, it was left out."""

    source: Source | None = None
    """Only the files that the program is made of."""
    other_sources: Files = ()
    """The files of the hand-in's other candidates for this problem, to compare for similarity."""
    result: RunResult | None = None
    readings: tuple[CandidateScore, ...] = ()
    flags: tuple[Flag, ...] = field(default=(), name="doubts")
    """Why a person must decide. While there is one, there is no grade."""
    error: str | None = None
    """Why the judge failed."""
    notes: tuple[str, ...] = ()
    checks: tuple[Flag, ...] = ()
    """What a person should know of a grade that stands."""
    is_chosen: bool = False
    """A person has named the file."""
    submitted_at: datetime | None = None
    is_late: bool = False
    hand_in_digest: str = ""
    uploads: tuple[str, ...] | None = None
    """A digest for each hand-in, of the content of its files that could be for this problem.

    Judge 0.2 stored none.
    """
    path: str = ""
    """Of the program's entry, in the source."""
    candidates: tuple[FileToReview, ...] = ()
    """Kept only while there is a doubt."""
    second_runs: tuple[SecondRun, ...] = ()
    """Each of them earns more than `result`, or could not be made."""
    rival_scores: tuple[float, ...] = ()
    """Second runs would earn these scores, but only if a certain one of the files is meant."""
    accepted: tuple[Obstacle, ...] = ()
    """Once leniency is applied: those that were gone in the run that is now `result`."""
    question: SecondRun | None = None
    """Once leniency is applied: a second run for which there is no grade until a person decides."""

    @property
    def is_flagged(self) -> bool:
        return bool(self.flags or self.question)

    @property
    def score(self) -> float | None:
        return None if self.is_flagged else self.judged_score

    @property
    def judged_score(self) -> float | None:
        """What counts if a person dismisses the doubts."""
        if self.error:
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
    checks: tuple[Flag, ...] = ()
    """What a person should know of a grade that stands."""
    flags: tuple[Flag, ...] = field(default=(), name="doubts")
    """Why a person must decide, whatever the work earns."""
    may_own: tuple[str, ...] = ()
    """The keys of hand-ins that may be theirs, and so keep a low score from being final."""
    is_unmatched: bool = False
    """They only stand for a hand-in that is nobody's on the roster."""
    feedback_name: str = ""
    """Under which the course site takes their feedback, in a zip. A team has one."""
    feedback_copies: tuple[str, ...] = ()
    """Further names for that file, where a site may deliver each to only one of a team."""
    ids: tuple[str, ...] = ()
    """All that the roster has for them, such as a student number and an address."""
    hand_in_keys: tuple[str, ...] = ()
    """What the source calls their hand-ins."""
    uploads_digest: str = ""
    """Of the names and sizes of all that they handed in, whichever file is chosen."""
    work: dict[str, Work] = field(default_factory=dict)

    def with_remarks(
        self, *, notes: Iterable[str] = (), checks: Iterable[Flag] = (), flags: Iterable[Flag] = ()
    ) -> "Student":
        return replace(
            self,
            notes=(*self.notes, *notes),
            checks=(*self.checks, *checks),
            flags=(*self.flags, *flags),
        )

    @property
    def results(self) -> dict[str, RunResult]:
        """Those that count."""
        return {name: w.result for name, w in self.work.items() if w.result and not w.is_flagged}


class Part(Struct, frozen=True):
    """One problem's share in a grade."""

    score: float | None
    """With comments' points; before weight and lateness. None is no grade, which is no zero."""
    is_score_set_by_hand: bool = False
    days_late: int = 0
    late_percent: float = 0.0
    base: float | None = None
    """The score without comments' points."""
    flags: tuple[Flag, ...] = ()
    """Those that a person can settle by accepting what the judge found."""
    question: SecondRun | None = None
    """The work's, while it is among the doubts."""
    lateness_question: LatenessQuestion | None = None


Reason = Flag | ChangedFacts | Disagreement | UnjudgedChoice
"""Something that keeps a student from a grade until a person decides."""


class OpenFlag(Struct, frozen=True):
    reason: Reason
    problems: tuple[str, ...]
    """The problems that the reason holds back. The tuple is empty if it holds back all of them."""

    @property
    def sentence(self) -> str:
        if not self.problems:
            return self.reason.sentence
        return f"{', '.join(self.problems)}: {self.reason.sentence}"


class Remark(Struct, frozen=True):
    text: str
    is_page_setting: bool = False
    """True if it describes a setting from the review page, which that page shows elsewhere."""


class Grade(Struct, frozen=True):
    student: Student
    parts: dict[str, Part]
    total: float | None
    is_total_set_by_hand: bool
    status: Status
    flags: tuple[OpenFlag, ...]
    remarks: tuple[Remark, ...]
    overrides: Overrides

    @property
    def notes(self) -> tuple[str, ...]:
        """The sentences of the open flags and of the remarks."""
        return (*(flag.sentence for flag in self.flags), *(one.text for one in self.remarks))

    def result_of(self, problem: str) -> RunResult | None:
        """Unless it is in doubt, or a person has settled the doubt by giving another score."""
        work, part = self.student.work.get(problem, Work()), self.parts[problem]
        is_replaced = part.is_score_set_by_hand or part.score is None
        return None if work.is_flagged and is_replaced else work.result

    @property
    def lateness_questions(self) -> set[LatenessQuestion]:
        return {part.lateness_question for part in self.parts.values() if part.lateness_question}

    @property
    def late_percent(self) -> float:
        return max(part.late_percent for part in self.parts.values())
