"""The file to upload to the course site: our grades, and nothing else that it could change."""

import re
from collections.abc import Sequence

from msgspec import Struct

from judge.classroom.gradebook.records import Gradebook
from judge.classroom.roster import Roster
from judge.classroom.tables import heading_key, number_in
from judge.errors import UsageError, suggestion

_NOT_OURS_TO_CHANGE = ("EX", "N/A")  # excused; not assigned


class Upload(Struct, frozen=True):
    roster: Roster
    identity: tuple[int, ...]
    column: int
    maximum: float
    extra_rows: tuple[list[str], ...] = ()
    decimal_mark: str = "."
    is_guessed: bool = False
    """Nothing named the column: it is merely the only one."""

    @property
    def title(self) -> str:
        return self.roster.table.header[self.column]

    def rows(self, book: Gradebook) -> list[list[str]]:
        """Only students with a grade: in Canvas an empty cell erases, and in Moodle a comment's."""
        totals = {grade.student.key: grade.total for grade in book.grades}
        kept = sorted((*self.identity, self.column))
        rows = [self.roster.table.header, *self.extra_rows]
        for entry in self.roster.entries:
            total = totals.get(entry.key)
            if total is not None and entry.cells[self.column].upper() not in _NOT_OURS_TO_CHANGE:
                scaled = total * (self.maximum / book.max_total) if book.max_total else 0
                rows.append([*entry.cells])
                rows[-1][self.column] = f"{scaled:.2f}".replace(".", self.decimal_mark)
        return [[row[index] for index in kept] for row in rows]


def plan_upload(roster: Roster, wanted: str | None, hints: Sequence[str]) -> Upload:
    """`wanted` names the assignment's column; `hints` are titles that it may have."""
    table, header = roster.table, roster.table.header
    extra: list[list[str]] = []
    mark = "."
    if sheet := roster.worksheet:
        identity, column = [sheet.identifier, sheet.name, sheet.modified], sheet.grade
        most = "" if sheet.maximum is None else roster.entries[0].cells[sheet.maximum]
        maximum, mark = number_in(most), "," if most[-3:-2] == "," else "."
        if sheet.modified is None:
            raise UsageError(f"{table.path} lacks 'Last modified (grade)'. Download it again.")
    elif roster.site == "Canvas":
        identity = list(range((table.column("Section") or 0) + 1))
        column = _choose(roster, r" \(\d+\)$", wanted, hints)
        extra = [cells for _, cells in table.rows if heading_key(cells[0]) == "pointspossible"]
        maximum = number_in(extra[0][column]) if extra else None
    else:
        identity = [table.column(name) for name in ("Last Name", "First Name", "Username")]
        column = _choose(roster, r" ?(\[[^\[]*\])? ?\|\d+$", wanted, hints)
        # A column that shows a percentage or a letter would not read a number as points.
        stated = re.search(r"\[Total Pts: (?:up to )?([\d.,]+)( Score)?\]", header[column])
        maximum = number_in(stated[1]) if stated else None
    if not maximum:
        raise UsageError(
            f"{table.path} does not give '{header[column]}' a maximum in points. "
            "Set the assignment to be graded in points, and export the gradebook again."
        )
    title = heading_key(header[column])
    is_guessed = not (wanted or sheet or any(title.startswith(heading_key(h)) for h in hints))
    return Upload(
        roster,
        tuple(i for i in identity if i is not None),
        column,
        maximum,
        tuple(extra),
        mark,
        is_guessed,
    )


def _choose(roster: Roster, suffix: str, wanted: str | None, hints: Sequence[str]) -> int:
    header = roster.table.header
    titles = {
        i: re.sub(suffix, "", text) for i, text in enumerate(header) if re.search(suffix, text)
    }
    for text in [wanted] if wanted else hints:
        key = heading_key(text)
        found = [
            index
            for index, title in titles.items()
            if key in (heading_key(title), heading_key(header[index]))
            or (wanted and key == re.findall(r"\d+", header[index])[-1])
        ]
        if len(found) == 1:
            return found[0]
    if len(titles) == 1 and not wanted:
        return next(iter(titles))
    advice = suggestion(wanted or "", (header[index] for index in titles))
    raise UsageError(f"say which column of {roster.table.path} to fill, with --column. {advice}")
