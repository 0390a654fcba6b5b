"""Read Moodle's grading worksheet, which is in the language of whoever downloaded it."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from enum import Enum, auto

from msgspec import Struct

from judge.classroom.tables import Rows, Table

_ID = r"(\D+?)\s*(\d+)"  # such as "Participant 12"


class State(Enum):
    SUBMITTED = auto()
    DRAFT = auto()
    ABSENT = auto()


class _Words(Struct, frozen=True):
    """The words of a worksheet in one language."""

    titles: tuple[str, ...]
    """The titles of name, status, group, grade, maximum, the grade's date and comments."""
    late: str
    states: dict[str, State]
    """The state that each beginning of a status means."""
    unit_seconds: dict[str, int]
    """The length of each unit of time, by the beginning of its word."""


_LANGUAGES = (
    _Words(
        titles=(
            *("Full name", "Status", "Group", "Grade", "Maximum grade"),
            *("Last modified (grade)", "Feedback comments"),
        ),
        late="late",
        states={"Submitted": State.SUBMITTED, "Draft": State.DRAFT, "No submission": State.ABSENT},
        unit_seconds={"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1},
    ),
    _Words(
        titles=(
            *("Vollständiger Name", "Status", "Gruppe", "Bewertung", "Bestwertung"),
            *("Zuletzt geändert (Bewertung)", "Feedback als Kommentar"),
        ),
        late="zu spät",
        states={
            "Zur Bewertung": State.SUBMITTED,
            "Entwurf": State.DRAFT,
            "Keine Abgabe": State.ABSENT,
        },
        unit_seconds={"jahr": 365 * 86400, "tag": 86400, "stunde": 3600, "min": 60, "sek": 1},
    ),
)


class Participant(Struct, frozen=True):
    """The two parts of an identifier such as `Participant 12`."""

    title: str
    number: str


class Status(Struct, frozen=True):
    """The facts in a student's Status cell."""

    late_by: timedelta = timedelta()
    state: State | None = None
    has_extension: bool = False
    unread: str = ""
    """The text of a status in an unknown language, if it may say that the work is late."""


class Worksheet(Struct, frozen=True):
    """The index of each column of a worksheet, or None for a column that it lacks."""

    identifier: int
    name: int | None
    status: int | None
    group: int | None
    grade: int
    maximum: int | None
    modified: int | None
    words: _Words | None
    """The words of the worksheet's language, or None if the language is unknown."""
    comments: int | None = None

    def participant(self, cells: Sequence[str]) -> Participant:
        found = re.fullmatch(_ID, cells[self.identifier])
        return Participant(found[1], found[2]) if found else Participant("", cells[self.identifier])

    def status_of(self, cells: Sequence[str]) -> Status:
        """Read a row's status, such as `Submitted for grading - 1 day 3 hours late`."""
        if self.words:
            return _parse_status("" if self.status is None else cells[self.status], self.words)
        texts = cells[1 : self.grade]
        return Status(unread=next((text for text in texts if re.search(r" - .*\d", text)), ""))


def _parse_status(text: str, words: _Words) -> Status:
    state = next((state for start, state in words.states.items() if text.startswith(start)), None)
    late = re.search(rf"((?:\d+ [^\W\d]+\.? )+){words.late}\b", text)
    if not late:
        return Status(state=state)
    seconds = 0
    for number, word in re.findall(r"(\d{1,6}) (\w+)", late[1]):
        for unit, length in words.unit_seconds.items():
            if word.lower().startswith(unit):
                seconds += int(number) * length
    has_extension = bool(re.search(r"\d", text[late.end() :]))  # the extension's date follows
    return Status(timedelta(seconds=seconds), state, has_extension)


def find_worksheet(table: Table) -> Worksheet | None:
    """Return the table's columns if it is a worksheet, and otherwise None."""
    identifier = table.column("Identifier")
    if identifier is None and not _starts_with_participants(table.rows):
        return None
    for words in _LANGUAGES:
        name, status, group, grade, maximum, modified, comments = map(table.column, words.titles)
        if grade is not None and (identifier, modified) != (None, None):
            return Worksheet(
                identifier or 0, name, status, group, grade, maximum, modified, words, comments
            )
    return by_position(table.header, table.rows)


def by_position(header: Sequence[str], rows: Rows) -> Worksheet | None:
    """Find the columns of a worksheet in an unknown language by their order.

    In every language, the column of the maximum follows that of the grade. Two later columns hold
    dates, and their titles end in `(...)`.
    """
    titles = [unicodedata.normalize("NFKC", title) for title in header]
    dates = [index for index, title in enumerate(titles) if re.fullmatch(r".+\(.+\)", title)]
    if len(dates) < 2 or not _starts_with_participants(rows):
        return None
    maxima = [column for column in range(2, dates[-2]) if _may_be_maximum(rows, column)]
    if not maxima:
        return None
    maximum = maxima[-1]
    has_names = maximum > 3 and 2 * len(_values_in(rows, 1)) > len(rows)
    return Worksheet(
        identifier=0,
        name=1 if has_names else None,
        status=None,
        group=None,
        grade=maximum - 1,
        maximum=maximum,
        modified=dates[-1],
        words=None,
    )


def _may_be_maximum(rows: Rows, column: int) -> bool:
    """True if every row has the same number in this column, with two decimals."""
    values = _values_in(rows, column)
    return len(values) == 1 and bool(re.fullmatch(r"\d+[.,]\d\d", values.pop()))


def _values_in(rows: Rows, column: int) -> set[str]:
    return {cells[column] if column < len(cells) else "" for _, cells in rows}


def _starts_with_participants(rows: Rows) -> bool:
    """True if every row starts with the same word and a number, such as `Participant 12`."""
    found = [re.fullmatch(_ID, cells[0]) for _, cells in rows]
    return all(found) and len({match[1] for match in found if match}) == 1
