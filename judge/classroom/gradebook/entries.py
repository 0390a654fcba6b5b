"""The entries of the journal: one record for each thing that a person can decide.

`decisions.sqlite` stores them under these field names and tags, which must not change.

An entry has a *subject*, a text that names what is decided, such as one student's score on one
problem. A later entry on the same subject replaces the earlier one.
"""

import json
from typing import Literal

from msgspec import Struct

from judge.classroom.gradebook.flags import Flag
from judge.model.blame import Obstacle

Kind = Literal["score", "extension_days", "days_late", "file", "owner"]


class Excerpt:
    """The start of a file. It is not a `Struct`, so that the journal can store each text once."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Excerpt) and other.content == self.content

    def __hash__(self) -> int:
        return hash(self.content)


class SeenFile(Struct, frozen=True):
    name: str
    excerpt: Excerpt | None
    """The excerpt is None if the file is not text, or could not be read."""
    is_cut: bool = False


class Facts(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The facts of one student's work on one problem, at the time of a decision."""

    uploads: tuple[str, ...] | None
    """These are the digests of `Work.uploads`."""
    score: float | None
    """The tests gave this score."""
    other_scores: tuple[float, ...] = ()
    """The tests gave these scores to other candidates and to second runs."""
    max_score: float
    """If the decision is about the total, the maximum is multiplied by the problem's weight."""
    hand_ins: tuple[str, ...] = ()
    """The hand-ins with these keys were the student's."""
    files: tuple[SeenFile, ...] = ()
    """The files are kept only to be shown, and are never compared."""
    old_digest: str = ""
    """This digest is compared instead of `uploads` if judge 0.2 made the gradebook."""


Basis = dict[str, Facts]
"""A basis has the facts that a decision rests on, by problem."""


class StudentEntry(Struct, frozen=True, kw_only=True):
    student: str
    problem: str | None
    """None means the whole assignment."""
    basis: Basis | None = None
    """The basis is None if the entry rests on no upload, or the student is not graded yet."""
    row: str = ""
    """This is a digest of the entry's row in `overrides.csv`, or empty for one from the page."""
    is_set_aside: bool = False
    """True once a person has said that the entry does not hold for today's files or score."""


class RowValue(Struct, frozen=True, omit_defaults=True):
    """A number in `overrides.csv` that does not mean what the same number on the page means."""

    number: float
    problem: str | None = None
    """The row is for this problem only, and the page's setting is for the whole assignment."""
    is_total: bool = False
    """The row sets the total, and the page's setting is for one problem."""
    keeps_lateness: bool | None = None
    """Whether the late penalty reduces the row's score, if the page's setting says the opposite."""


class Setting(StudentEntry, frozen=True, kw_only=True, tag="setting"):
    """A value that a person has set for a student."""

    kind: Kind
    value: float | str
    """For the kind `owner`, the value is the key of a hand-in that fitted nobody on the roster."""
    reason: str = ""
    keeps_lateness: bool | None = False
    """True if the late penalty reduces this score, and None if the score's row does not say."""
    is_for_team: bool = False
    """True if the setting's row names a team. A row for one member wins over such a row."""
    overrules: tuple[float | str | RowValue, ...] = ()
    """The person has seen these values in `overrides.csv`, and has decided against them."""
    is_assumed: bool = False
    """True if an earlier release assumed this value, and no person has set it."""

    @property
    def subject(self) -> str:
        if self.row:
            return _subject("row", self.student, self.row)
        if self.kind == "owner":  # a student may own several hand-ins
            return _subject(self.kind, self.student, self.value)
        return _subject(self.kind, self.student, self.problem)


class Wording(Struct, frozen=True, kw_only=True, tag="wording"):
    """The text and points of a comment, shared by all students who are given that comment."""

    number: int
    text: str
    points: float

    @property
    def subject(self) -> str:
        return _subject("wording", self.number)


class Given(StudentEntry, frozen=True, kw_only=True, tag="given"):
    """One use of a `Wording`: a comment from the review page, given to one student at one place."""

    wording: int
    file: str = ""
    line: int = 0
    code: str = ""
    """This is the text that the line had when the comment was given."""
    source: str = ""
    """This is the `source_version` of the file that the comment was about."""

    @property
    def subject(self) -> str:
        return _subject("given", self.student, self.problem, self.wording, self.file, self.line)


class RowComment(StudentEntry, frozen=True, kw_only=True, tag="row comment"):
    """The columns `comment` and `adjust` of a row."""

    text: str
    points: float
    reason: str = ""

    @property
    def subject(self) -> str:
        return _subject("row", self.student, self.row)


class Dismissal(StudentEntry, frozen=True, kw_only=True, tag="settled"):
    """A flag that a person has dismissed.

    `problem` is None if the flag held no grade back. `student` is empty if the flag is about the
    whole class.
    """

    flag: Flag

    @property
    def subject(self) -> str:
        return _subject("settled", self.student or None, self.problem, self.flag.key)


class ClassLeniency(Struct, frozen=True, kw_only=True, tag="leniency"):
    """A decision for every program that meets the obstacle, also for those handed in later."""

    obstacle: Obstacle
    leniency: Literal["accept", "refuse"]

    @property
    def subject(self) -> str:
        return _subject("leniency", self.obstacle)


class ClassLateness(Struct, frozen=True, kw_only=True, tag="lateness"):
    """A decision on the late days of all work that the course site marks as late without a time."""

    days: int

    @property
    def subject(self) -> str:
        return _subject("lateness")


Personal = Setting | Given | RowComment | Dismissal
Entry = Personal | Wording | ClassLeniency | ClassLateness


def chooses_files(entry: Entry | None) -> bool:
    """Return whether the entry chooses a file or an owner, and so changes what is judged."""
    return isinstance(entry, Setting) and entry.kind in ("file", "owner")


def _subject(*parts: object) -> str:
    return json.dumps(parts)
