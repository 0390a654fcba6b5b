"""What a person can decide on the review page. `decisions.sqlite` stores it under these names.

An entry has a *subject*. A later entry on the same subject replaces it.
"""

import json
from typing import Literal

from msgspec import Struct

from judge.classroom.gradebook.records import Student, Work
from judge.hashing import files_digest, key_of
from judge.model.blame import Obstacle

Kind = Literal["score", "extension_days", "file"]


class Setting(Struct, frozen=True, kw_only=True, tag="setting"):
    """One cell of `overrides.csv`, as it were."""

    student: str
    problem: str | None
    kind: Kind
    value: float | str
    reason: str = ""
    keeps_lateness: bool = False
    hand_in: str = ""
    """The `hand_in_version` that the person had before them; for a file, the `uploads_digest`."""
    overrules: tuple[float | str, ...] = ()
    """Values in `overrides.csv` that the person has seen, and decided against."""

    @property
    def subject(self) -> str:
        return _subject(self.kind, self.student, self.problem)


class Wording(Struct, frozen=True, kw_only=True, tag="wording"):
    """A comment's text and points, for all who are given it."""

    number: int
    text: str
    points: float

    @property
    def subject(self) -> str:
        return _subject("wording", self.number)


class Given(Struct, frozen=True, kw_only=True, tag="given"):
    student: str
    problem: str | None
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


class Settled(Struct, frozen=True, kw_only=True, tag="settled"):
    """A doubt or a concern that the person has read, and that changes nothing."""

    student: str | None
    problem: str | None
    text: str
    hand_in: str = ""

    @property
    def subject(self) -> str:
        return _subject("settled", self.student, self.problem, self.text)


class ClassLeniency(Struct, frozen=True, kw_only=True, tag="leniency"):
    """It holds for every program that meets the obstacle, whenever that is handed in."""

    obstacle: Obstacle
    leniency: Literal["accept", "refuse"]

    @property
    def subject(self) -> str:
        return _subject("leniency", self.obstacle)


Entry = Setting | Wording | Given | Settled | ClassLeniency


def hand_in_version(student: Student, problem: str | None) -> str:
    def of(work: Work) -> tuple[str, str]:
        """A doubt may be about a file that could not be read, and so is in no work's digest."""
        return work.hand_in_digest, student.uploads_digest * bool(work.doubts or not work.source)

    works = [student.work.get(problem, Work())] if problem else student.work.values()
    return key_of(digests=sorted(set(map(of, works)) - {("", "")}))


def source_version(student: Student, problem: str | None, file: str) -> str:
    """Of that file's content, or without one of the whole program's. Names do not count."""
    source = student.work.get(problem or "", Work()).source
    files = (text for name, text in (source.files if source else ()) if file in ("", name))
    return files_digest(("", text) for text in files)


def _subject(*parts: object) -> str:
    return json.dumps(parts)
