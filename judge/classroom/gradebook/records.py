"""The records of a graded class: students, their work, their overrides and their grades."""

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
"""A person is asked how many days late work is, or whether the penalty reduces a row's score."""


class FileNote(Struct, frozen=True):
    """The status of one file of the class's download, with the reason."""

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
    """True if the comment's file has been replaced since."""
    subject: str = ""
    wording: int = 0
    """`subject` and `wording` name a comment from the review page. A row's comment has neither."""

    @property
    def sentence(self) -> str:
        where = f"{self.place.file}, line {self.place.line}" if self.place else self.problem or ""
        if self.is_outdated:
            where += " (of a file that was since replaced)"
        points = f" ({self.points:+g})" if self.points else ""
        words = f"{self.text or 'Adjusted by your teacher'}{points}"
        return f"{where}: {words}" if where else words


class Conflict(Struct, frozen=True):
    """A setting that does not count, and holds the grade back."""

    setting: Setting
    problem: str | None
    reason: Disagreement | UnjudgedChoice
    contested: frozenset[str | None] = frozenset()
    """The rows for these problems disagree with the setting."""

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
    """Only the settings that count are here. Of two scores for one problem, the last counts."""
    comments: tuple[Comment, ...] = ()
    adjustments: tuple[RowComment, ...] = ()
    """The points of these rows of `overrides.csv` are among `comments`."""
    conflicts: tuple[Conflict, ...] = ()
    outdated: tuple[Outdated, ...] = ()
    set_aside: tuple[Setting | RowComment, ...] = ()
    """A person took these rows back on the page, though they still stand in `overrides.csv`."""
    dismissed: frozenset[tuple[str | None, Flag]] = frozenset()
    """Each is (problem, flag). The problem is None for a flag that holds no grade back."""

    def dismisses(self, problem: str, flag: Flag) -> bool:
        return any(name == problem and seen.covers(flag) for name, seen in self.dismissed)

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
    """A file that a person must see to settle a flag."""

    path: str
    """The path is relative to the class's download."""
    label: str
    """A person would write this label to choose the file."""
    start: bytes | None
    """This is the start of the content, or None if the file is not text or could not be read."""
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
    """A student's work on one problem. With no source and no flag, nothing was handed in."""

    source: Source | None = None
    """The source has only the files that the program is made of."""
    other_sources: Files = ()
    """The files of the other candidates for this problem are kept to compare for similarity."""
    result: RunResult | None = None
    readings: tuple[CandidateScore, ...] = ()
    flags: tuple[Flag, ...] = field(default=(), name="doubts")
    """There is no grade until a person has settled each of these flags."""
    error: str | None = None
    """The error says why the judge itself failed."""
    notes: tuple[str, ...] = ()
    checks: tuple[Flag, ...] = ()
    """These flags are worth a look, but hold no grade back."""
    is_chosen: bool = False
    """True if a person has chosen the file."""
    submitted_at: datetime | None = None
    is_late: bool = False
    hand_in_digest: str = ""
    uploads: tuple[str, ...] | None = None
    """Each hand-in has one digest, of the content of its files that could be for this problem.

    Judge 0.2 stored none.
    """
    path: str = ""
    """This is the path of the program's main file in the class's download."""
    candidates: tuple[FileToReview, ...] = ()
    """These files are kept only while a person may have to choose among them."""
    second_runs: tuple[SecondRun, ...] = ()
    """Each of these runs earns more than `result`, or could not be made."""
    rival_scores: tuple[float, ...] = ()
    """Second runs earn these scores, but each counts only if the student meant that candidate."""
    accepted: tuple[Obstacle, ...] = ()
    """These obstacles were removed for the run that is now `result`. `leniency.py` sets this."""
    question: SecondRun | None = None
    """There is no grade until a person accepts or refuses this run. `leniency.py` sets this."""

    @property
    def is_flagged(self) -> bool:
        return bool(self.flags or self.question)

    @property
    def score(self) -> float | None:
        return None if self.is_flagged else self.judged_score

    @property
    def judged_score(self) -> float | None:
        """This score counts if a person dismisses the flags."""
        if self.error:
            return None
        return self.result.score if self.result else 0.0


class Student(Struct, frozen=True):
    """A student as the roster, the download and the judge know them, without any decision."""

    key: str
    name: str = ""
    handed_in: bool = False
    team: str = ""
    late_by: timedelta = timedelta()
    """This is zero unless the roster says how late the student is."""
    has_own_due: bool = False
    """True if `late_by` counts from an extension that the site has granted."""
    notes: tuple[str, ...] = ()
    checks: tuple[Flag, ...] = ()
    """These flags are worth a look, but hold no grade back."""
    flags: tuple[Flag, ...] = field(default=(), name="doubts")
    """These flags hold the grade back, whatever the work earns."""
    may_own: tuple[str, ...] = ()
    """The hand-ins with these keys may be this student's, so a low score is not final."""
    is_unmatched: bool = False
    """True for a stand-in: a made-up student who holds a hand-in that fits nobody on the roster."""
    feedback_name: str = ""
    """The course site takes the feedback under this name in a zip. A team shares one name."""
    feedback_copies: tuple[str, ...] = ()
    """The feedback is copied under these names too, as a site may give each to one member."""
    ids: tuple[str, ...] = ()
    """These are all the IDs that the roster has, such as a student number and an address."""
    hand_in_keys: tuple[str, ...] = ()
    """These are the keys that the student's hand-ins have in the download."""
    uploads_digest: str = ""
    """This digest covers the names and sizes of all the student's files, whichever is chosen."""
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
        """These are the results that count, by problem. Flagged work has none."""
        return {name: w.result for name, w in self.work.items() if w.result and not w.is_flagged}


class Part(Struct, frozen=True):
    """The part of a student's grade that comes from one problem."""

    score: float | None
    """The score includes comments' points, but not weight or lateness. None means no grade."""
    is_score_set_by_hand: bool = False
    days_late: int = 0
    late_percent: float = 0.0
    base: float | None = None
    """This is the score without the comments' points."""
    flags: tuple[Flag, ...] = ()
    """A person can settle these flags by accepting what the judge found."""
    question: SecondRun | None = None
    """This is `Work.question`, or None once a person has dismissed the flag about it."""
    lateness_question: LatenessQuestion | None = None


Reason = Flag | ChangedFacts | Disagreement | UnjudgedChoice
"""A reason keeps a student from a grade until a person decides."""


class OpenFlag(Struct, frozen=True):
    reason: Reason
    problems: tuple[str, ...]
    """The reason holds back these problems. The tuple is empty if it holds back all of them."""

    @property
    def sentence(self) -> str:
        if not self.problems:
            return self.reason.sentence
        return f"{', '.join(self.problems)}: {self.reason.sentence}"


class Remark(Struct, frozen=True):
    text: str
    is_page_setting: bool = False
    """True if the text describes a setting from the review page. That page lists it elsewhere."""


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
        """Return the result. Flagged work has one only after a person has dismissed its flags."""
        work, part = self.student.work.get(problem, Work()), self.parts[problem]
        is_replaced = part.is_score_set_by_hand or part.score is None
        return None if work.is_flagged and is_replaced else work.result

    @property
    def lateness_questions(self) -> set[LatenessQuestion]:
        return {part.lateness_question for part in self.parts.values() if part.lateness_question}

    @property
    def late_percent(self) -> float:
        return max(part.late_percent for part in self.parts.values())
