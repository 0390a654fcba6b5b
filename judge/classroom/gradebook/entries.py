"""What a person can decide. `decisions.sqlite` stores it under these names.

An entry has a *subject*. A later entry on the same subject replaces it.
"""

import json
from typing import Literal

from msgspec import Struct

from judge.classroom.gradebook.flags import Flag
from judge.model.blame import Obstacle

Kind = Literal["score", "extension_days", "days_late", "file", "owner"]


class Excerpt:
    """The start of a file. It is no record, so that the journal can store each text only once."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Excerpt) and other.content == self.content

    def __hash__(self) -> int:
        return hash(self.content)


class SeenFile(Struct, frozen=True):
    name: str
    excerpt: Excerpt | None
    """None if the file is no text, or could not be read."""
    is_cut: bool = False


class Facts(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What there was to see of one student's work on one problem."""

    uploads: tuple[str, ...] | None
    """As in `Work`."""
    score: float | None
    """What the tests gave."""
    other_scores: tuple[float, ...] = ()
    """What they gave other candidates, and second runs."""
    max_score: float
    """For a total, it is weighted."""
    hand_ins: tuple[str, ...] = ()
    """The keys of the hand-ins that were the student's."""
    files: tuple[SeenFile, ...] = ()
    """These are only for showing."""
    old_digest: str = ""
    """It stands in for `uploads` where judge 0.2 made the gradebook."""


Basis = dict[str, Facts]
"""What a decision rests on, by problem."""


class StudentEntry(Struct, frozen=True, kw_only=True):
    student: str
    problem: str | None
    """None is the whole assignment."""
    basis: Basis | None = None
    """None if it rests on no upload, or before the student is first graded."""
    row: str = ""
    """A digest of what its row in `overrides.csv` says. An entry from the review page has none."""
    is_set_aside: bool = False
    """True once a person has said that it does not hold for today's files or score."""


class RowValue(Struct, frozen=True, omit_defaults=True):
    """A number in `overrides.csv` that does not mean what the same number on the page means."""

    number: float
    problem: str | None = None
    """The row is for this problem only, and the page's setting is for the whole assignment."""
    is_total: bool = False
    """The row sets the total, and the page's setting is for one problem."""
    keeps_lateness: bool | None = None
    """The row says this about the late penalty, and the page's setting says the opposite."""


class Setting(StudentEntry, frozen=True, kw_only=True, tag="setting"):
    """A value that a person has set for a student."""

    kind: Kind
    value: float | str
    """For `owner`, the key of a hand-in that fitted nobody on the roster."""
    reason: str = ""
    keeps_lateness: bool | None = False
    """Whether the late penalty reduces this score. None if its row does not say."""
    is_for_team: bool = False
    """True if its row names the team. A row for the member alone beats that."""
    overrules: tuple[float | str | RowValue, ...] = ()
    """Values in `overrides.csv` that the person has seen, and decided against."""

    @property
    def subject(self) -> str:
        if self.row:
            return _subject("row", self.student, self.row)
        if self.kind == "owner":  # a student may own several hand-ins
            return _subject(self.kind, self.student, self.value)
        return _subject(self.kind, self.student, self.problem)


class Wording(Struct, frozen=True, kw_only=True, tag="wording"):
    """A comment's text and points, for all who are given it."""

    number: int
    text: str
    points: float

    @property
    def subject(self) -> str:
        return _subject("wording", self.number)


class Given(StudentEntry, frozen=True, kw_only=True, tag="given"):
    """One place where a student has a comment from the review page."""

    wording: int
    file: str = ""
    line: int = 0
    code: str = ""
    """That line, as it was."""
    source: str = ""
    """The `source_version` that it was about."""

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
    """A doubt about a problem that a person has dismissed; with no problem, a note that they read.

    A note about the whole class has an empty `student`.
    """

    flag: Flag

    @property
    def subject(self) -> str:
        return _subject("settled", self.student or None, self.problem, self.flag.key)


class ClassLeniency(Struct, frozen=True, kw_only=True, tag="leniency"):
    """It holds for every program that meets the obstacle, whenever that is handed in."""

    obstacle: Obstacle
    leniency: Literal["accept", "refuse"]

    @property
    def subject(self) -> str:
        return _subject("leniency", self.obstacle)


class ClassLateness(Struct, frozen=True, kw_only=True, tag="lateness"):
    """How late work counts where the site says only that it is late."""

    days: int

    @property
    def subject(self) -> str:
        return _subject("lateness")


Personal = Setting | Given | RowComment | Dismissal
Entry = Personal | Wording | ClassLeniency | ClassLateness


def chooses_files(entry: Entry | None) -> bool:
    """Unlike other decisions, such an entry changes what is judged."""
    return isinstance(entry, Setting) and entry.kind in ("file", "owner")


def _subject(*parts: object) -> str:
    return json.dumps(parts)
