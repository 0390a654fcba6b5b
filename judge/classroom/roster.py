"""The list of students."""

import re
from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.classroom import moodle
from judge.classroom.tables import Rows, Table, heading_key, read_table
from judge.errors import UsageError

Site = Literal["Canvas", "Moodle", "Blackboard"]

_IDS = (
    *("id", "student id", "student number", "student no", "sid", "学号", "id number"),
    *("canvas user id", "user id", "username", "login", "login id", "netid"),
    *("sis user id", "sis login id", "identifier", "email", "email address"),
)
_NAMES = ("name", "full name", "student name", "姓名", "student")
_GIVEN, _FAMILY = ("first name", "given name"), ("last name", "surname", "family name")
_GROUPS = ("group", "group name", "group code", "team", "team name", "gruppe", "小组")


class Entry(Struct, frozen=True, eq=False):
    key: str
    name: str
    ids: tuple[str, ...]
    cells: list[str]
    group: str = ""
    status: moodle.Status = moodle.Status()


class Roster(Struct, frozen=True):
    table: Table
    site: Site | None
    entries: tuple[Entry, ...]
    worksheet: moodle.Worksheet | None = None


def read_roster(path: Path) -> Roster:
    table = read_table(path, _is_header, "a column such as id, username, email or name")
    sheet = moodle.find_worksheet(table)
    site = "Moodle" if sheet else _site(table)
    first = ("username",) if site == "Blackboard" else ()
    headings = (*first, *_IDS, *(() if site or table.column("name") is None else ("student",)))
    columns = dict.fromkeys((sheet and sheet.identifier, *map(table.column, headings)))
    id_columns = [index for index in columns if isinstance(index, int)]
    group = sheet.group if sheet else table.column(*_GROUPS)
    entries: dict[str, Entry] = {}
    for line, cells in table.rows:
        name, ids = _name(table, cells), [_id(cells[index]) for index in id_columns]
        if site == "Canvas" and (not ids[0] or name == "Student, Test"):
            continue  # Points Possible, posting policy, and the student that Canvas invents
        if sheet:
            ids[0] = sheet.participant(cells)[1]
            name = name if sheet.name is None else cells[sheet.name]
        team = "" if group is None else _id(cells[group])
        if any(re.search(r"\n.*[,;\t]", text) for text in (name, team, *ids)):
            raise UsageError(f"{path}, line {line}: a quote is left open. Close it.")
        name = name.replace("\n", " ")
        if ids and re.fullmatch(r"\d[.,]\d+E\+\d+", ids[0], re.I):
            raise UsageError(
                f"{path}, line {line}: a spreadsheet has rounded the ID to {ids[0]}. "
                "Use the file as it was downloaded, or format that column as text."
            )
        key = next(filter(None, (*ids, name)), "")
        if key in entries and entries[key].cells != cells:
            raise UsageError(
                f"{path}, line {line}: '{key}' stands for two students, or in two groups. "
                "Give each student one row, and their own ID."
            )
        if heading_key(key):
            status = sheet.status_of(cells) if sheet else moodle.Status()
            team = team if heading_key(team) not in ("", "na", "none") else ""
            entries[key] = Entry(key, name, tuple(filter(None, ids)), cells, team, status)
    if not entries:
        raise UsageError(f"{path} lists no students. Export it again.")
    return Roster(table, site, tuple(entries.values()), sheet)


def _is_header(cells: list[str], below: Rows) -> bool:
    known = set(map(heading_key, _IDS + _NAMES + _FAMILY))
    return bool(known & set(map(heading_key, cells)) or moodle.by_position(cells, below))


def _id(cell: str) -> str:
    """A tool that took the ID for a number may have written 4001.0."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell)


def _site(table: Table) -> Site | None:
    def has(*names: str) -> bool:
        return all(table.column(name) is not None for name in names)

    if has("id", "section") and (has("student") or has("lastname", "firstname")):
        return "Canvas"
    is_blackboard = has("username") and any(re.search(r"\|\d+$", title) for title in table.header)
    return "Blackboard" if is_blackboard else None


def _name(table: Table, cells: list[str]) -> str:
    if (whole := table.column(*_NAMES)) is not None:
        return cells[whole]
    parts = (table.column(*_GIVEN), table.column(*_FAMILY))
    return " ".join(cells[index] for index in parts if index is not None).strip()
