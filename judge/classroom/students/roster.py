"""Read a roster: a course site's export, or a plain table of students."""

import re
from pathlib import Path

from msgspec.structs import replace

from judge.classroom.personal_names import is_written_without_spaces
from judge.classroom.sites.registry import is_export_header, recognise_roster
from judge.classroom.sites.site import Roster, RosterFormat, RosterRow, Site
from judge.classroom.tables import Rows, Table, heading_key, read_table
from judge.errors import UsageError

_IDS = (
    *("id", "student id", "student number", "student no", "sid", "学号", "id number"),
    *("canvas user id", "user id", "username", "login", "login id", "netid"),
    *("sis user id", "sis login id", "identifier", "email", "email address"),
)
_NAMES = ("name", "full name", "student name", "姓名", "student")
_GIVEN, _FAMILY = ("first name", "given name"), ("last name", "surname", "family name")
_GROUPS = ("group", "group name", "group code", "team", "team name", "gruppe", "小组")


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    table = read_table(path, _is_header, "a column such as id, username, email or name", encoding)
    site, form = recognise_roster(table)
    id_columns = _id_columns(table, site, form)
    group = table.column(*_GROUPS)
    entries: dict[str, RosterRow] = {}
    for line, cells in table.rows:
        ids = tuple(_id(cells[index]) for index in id_columns)
        team = "" if group is None else cells[group]
        if not (row := form.correct(RosterRow("", _name(table, cells), ids, cells, team))):
            continue
        name, ids, team = row.name, row.ids, _id(row.group)
        _refuse_damaged_row(row, f"{path}, line {line}")
        name = name.replace("\n", " ")
        key = next(filter(None, (*ids, name)), "")
        if key in entries and entries[key].cells != cells:
            raise UsageError(
                f"{path}, line {line}: '{key}' stands for two students, or in two groups. "
                "Give each student one row, and their own ID."
            )
        if heading_key(key):
            team = team if heading_key(team) not in ("", "na", "none") else ""
            entries[key] = replace(
                row,
                key=key,
                name=name,
                ids=tuple(filter(None, ids)),
                group=team,
                shown_name=_family_name_first(table, cells, name),
            )
    if not entries:
        raise UsageError(f"{path} lists no students. Export it again.")
    return Roster(table, site, tuple(entries.values()))


def _refuse_damaged_row(row: RosterRow, place: str) -> None:
    if any(re.search(r"\n.*[,;\t]", text) for text in (row.name, row.group, *row.ids)):
        raise UsageError(f"{place}: a quote is left open. Close it.")
    if row.ids and re.fullmatch(r"\d[.,]\d+E\+\d+", row.ids[0], re.I):
        raise UsageError(
            f"{place}: a spreadsheet has rounded the ID to {row.ids[0]}. "
            "Use the file as it was downloaded, or format that column as text."
        )


def _id_columns(table: Table, site: Site, form: RosterFormat) -> list[int]:
    """Return the columns that hold IDs, with the one that gives the student's key first."""
    headings = list(_IDS)
    if not site.name and table.column("name") is not None:
        headings.append("student")  # beside a column of names, this one holds IDs
    columns = dict.fromkeys((form.key_column, *map(table.column, headings)))
    return [index for index in columns if index is not None]


def _is_header(cells: list[str], below: Rows) -> bool:
    known = set(map(heading_key, _IDS + _NAMES + _FAMILY))
    return bool(known & set(map(heading_key, cells)) or is_export_header(cells, below))


def _id(cell: str) -> str:
    """Remove the `.0` that a tool adds if it takes an ID such as 4001 for a number."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell)


def _family_name_first(table: Table, cells: list[str], name: str) -> str:
    """Return 张伟 for the family name 张 and given name 伟, or "" for a script that has spaces."""
    columns = table.column(*_FAMILY), table.column(*_GIVEN)
    parts = [cells[index] for index in columns if index is not None]
    if len(parts) < 2:
        parts = [part.strip() for part in name.split(",")]
    is_joined = len(parts) == 2 and all(map(is_written_without_spaces, parts))
    return "".join(parts) if is_joined else ""


def _name(table: Table, cells: list[str]) -> str:
    if (whole := table.column(*_NAMES)) is not None:
        return cells[whole]
    parts = (table.column(*_GIVEN), table.column(*_FAMILY))
    return " ".join(cells[index] for index in parts if index is not None).strip()
