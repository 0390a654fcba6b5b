"""The list of students, and joining hand-ins to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.classroom.intake.layouts import HandIn
from judge.classroom.records import Student
from judge.classroom.tables import Table, heading_key, read_table
from judge.errors import UsageError

Site = Literal["Canvas", "Moodle", "Blackboard"]

_IDS = (
    *("id", "student id", "student number", "student no", "sid", "学号", "id number", "user id"),
    *("username", "login", "netid", "sis user id", "sis login id", "identifier"),
    *("email", "email address"),
)
_NAMES = ("name", "full name", "student name", "姓名", "student")
_GIVEN, _FAMILY = ("first name", "given name"), ("last name", "surname", "family name")


class Entry(Struct, frozen=True):
    key: str
    name: str
    ids: tuple[str, ...]
    cells: list[str]
    days_late: float = 0.0


class Roster(Struct, frozen=True):
    table: Table
    site: Site | None
    entries: tuple[Entry, ...]


def read_roster(path: Path) -> Roster:
    known = set(map(heading_key, _IDS + _NAMES + _FAMILY))
    wanted = "a column such as id, username, email or name (in English, for Moodle)"
    table = read_table(path, lambda keys: bool(keys & known), wanted)
    site = _site(table)
    first = {"Moodle": ("identifier",), "Blackboard": ("username",)}.get(site or "", ())
    headings = (*first, *_IDS, *(() if site or table.column("name") is None else ("student",)))
    id_columns = [i for i in dict.fromkeys(map(table.column, headings)) if i is not None]
    entries: dict[str, Entry] = {}
    for line, cells in table.rows:
        name, ids = _name(table, cells), [_id(cells[index]) for index in id_columns]
        if site == "Canvas" and (not ids[0] or name == "Student, Test"):
            continue  # Points Possible, posting policy, and the student that Canvas invents
        if site == "Moodle":
            ids[0] = re.sub(r"^\D+", "", ids[0])
        if ids and re.fullmatch(r"\d[.,]\d+E\+\d+", ids[0], re.I):
            raise UsageError(
                f"{path}, line {line}: a spreadsheet has rounded the ID to {ids[0]}. "
                "Use the file as it was downloaded, or format that column as text."
            )
        key = next(filter(None, (*ids, name)), "")
        if key in entries and entries[key].cells != cells:
            raise UsageError(
                f"{path}, line {line}: '{key}' stands for two students. Give each their own ID."
            )
        if heading_key(key):
            entries[key] = Entry(
                key, name, tuple(filter(None, ids)), cells, _lateness(table, cells)
            )
    if not entries:
        raise UsageError(f"{path} lists no students. Export it again.")
    return Roster(table, site, tuple(entries.values()))


def _id(cell: str) -> str:
    """A tool that took the ID for a number may have written 4001.0."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell)


def _site(table: Table) -> Site | None:
    def has(*names: str) -> bool:
        return all(table.column(name) is not None for name in names)

    if has("id", "section") and (has("student") or has("lastname", "firstname")):
        return "Canvas"
    if has("identifier", "grade"):
        return "Moodle"
    is_blackboard = has("username") and any(re.search(r"\|\d+$", title) for title in table.header)
    return "Blackboard" if is_blackboard else None


def _name(table: Table, cells: list[str]) -> str:
    if (whole := table.column(*_NAMES)) is not None:
        return cells[whole]
    parts = (table.column(*_GIVEN), table.column(*_FAMILY))
    return " ".join(cells[index] for index in parts if index is not None).strip()


def _lateness(table: Table, cells: list[str]) -> float:
    """Moodle says it in prose: `Submitted for grading - 1 day 3 hours late`."""
    status = table.column("status")
    if status is None or not (late := re.search(r"((\d+ [a-z]+ )+)late\b", cells[status])):
        return 0.0
    days = {"year": 365, "day": 1, "hour": 1 / 24, "min": 1 / 1440, "sec": 1 / 86400}
    return sum(int(n) * days[unit] for n, unit in re.findall(rf"(\d+) ({'|'.join(days)})", late[1]))


def join(hand_ins: Sequence[HandIn], roster: Roster, layout: str) -> list[Student]:
    """Give each hand-in its roster key and name. Returns the students who handed in nothing."""
    finder = _Finder(roster, layout)
    found = [finder.candidates(hand_in) for hand_in in hand_ins]
    claims = Counter(entries[0].key for entries in found if len(entries) == 1)
    taken = {entry.key for entry in roster.entries}
    maybe: dict[str, str] = {}
    for hand_in, entries in zip(hand_ins, found, strict=True):
        student = hand_in.student
        if len(entries) == 1 and claims[entries[0].key] == 1:
            student.key, student.name = entries[0].key, entries[0].name or student.name
            student.days_late = max(student.days_late, entries[0].days_late)
            continue
        if student.key in taken:  # it must not be uploaded under that student's ID
            student.key += " (unmatched)"
        maybe.update(dict.fromkeys((entry.key for entry in entries), student.key))
        keys = " or ".join(entry.key for entry in entries)
        if len(entries) == 1:
            student.flags.append(f"is one of several hand-ins that fit {keys} on the roster")
        else:
            student.flags.append(
                f"could be {keys} on the roster" if keys else "is not on the roster"
            )
    return [
        Student(
            entry.key,
            entry.name,
            handed_in=False,
            flags=[f"the hand-in {maybe[entry.key]} may be theirs"] if entry.key in maybe else [],
        )
        for entry in roster.entries
        if claims[entry.key] != 1
    ]


class _Finder:
    def __init__(self, roster: Roster, layout: str) -> None:
        # A site's own numbers mean something only in that site's own gradebook.
        self._same_site = layout == roster.site
        self._numbers_are_private = layout in ("Canvas", "Moodle") and not self._same_site
        self._trust_ids = layout == "Canvas"  # Moodle's differ for every assignment
        self._index: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in roster.entries:
            keys = {("key", entry.key.casefold()), *(("name", form) for form in _forms(entry.name))}
            for text in map(str.casefold, entry.ids):
                keys |= {("id", text), ("loose", text.partition("@")[0].lstrip("0"))}
            for key in keys:
                self._index[key].append(entry)

    def candidates(self, hand_in: HandIn) -> list[Entry]:
        student = hand_in.student
        key = student.key.casefold()
        names = [("name", form) for form in _forms(student.name or student.key)]
        if self._same_site:
            return self._index.get(("key", key), [])
        tries = [("key", key), *(("id", text.casefold()) for text in (key, *hand_in.aliases))]
        tries += [("loose", key.lstrip("0")), *names]
        if not student.name:  # such as 20260107_Zhang_San
            tries += [("id", word) for word in re.findall(r"\d{4,}", key)]
        if self._numbers_are_private:
            by_name = next(filter(None, map(self._index.get, names)), [])
            by_id = self._index.get(("id", key), [])
            return (
                [entry for entry in by_id if entry in by_name] or by_name or by_id * self._trust_ids
            )
        return next(filter(None, map(self._index.get, tries)), [])


def _forms(name: str) -> list[str]:
    """A name's letters, with the family name first and last."""
    words = re.findall(r"[^\W_]+", name.casefold())
    orders = (words, words[-1:] + words[:-1], words[1:] + words[:1])
    return list(dict.fromkeys("".join(order) for order in orders if order))


def flag_shared_names(students: Sequence[Student]) -> None:
    namesakes = defaultdict(list)
    for student in students:
        namesakes[heading_key(student.name)].append(student)
    for name, group in namesakes.items():
        for student in group if name and len(group) > 1 else ():
            other = next(other for other in group if other is not student)
            student.flags.append(f"has the same name as {other.key}; they are kept apart by ID")
