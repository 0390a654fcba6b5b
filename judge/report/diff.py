"""Lay out the expected and the actual output side by side, with marks that need no colour."""

from collections.abc import Callable, Sequence

from judge.model.diagnosis import DiffRow
from judge.report.style import Style, columns, width

_ABSENT = "(no line)"


def side_by_side(rows: Sequence[DiffRow], style: Style) -> list[str]:
    """Return the lines of the table. If it is too wide, one output stands above the other."""
    any_marks = any(_has_marks(row) for row in rows)
    table = [("", "expected", "your output", "")]
    for row in rows:
        wrong = row.wrong_columns if _has_marks(row) else ()
        spaced = any_marks and bool(row.label)
        left = _marked_line(row.expected, wrong, style.right, spaced=spaced)
        right = _marked_line(row.actual, wrong, style.wrong, spaced=spaced)
        table.append((row.label, left, right, style.wrong("<") if row.differs else ""))
    lines = columns(table, "<<<<", gap=3)
    if max(map(width, lines)) + 2 <= style.columns:
        return lines
    expected = [(label, left, mark) for label, left, _, mark in table]
    actual = [(label, right, mark) for label, _, right, mark in table]
    return columns(expected + actual, "<<<")


def _has_marks(row: DiffRow) -> bool:
    """True if the row's wrong cells get brackets around them.

    Brackets would be confusing in output that has brackets of its own.
    """
    return bool(row.label and row.wrong_columns) and "[" not in f"{row.expected}{row.actual}"


def _marked_line(
    text: str | None, wrong: Sequence[int], paint: Callable[[str], str], *, spaced: bool
) -> str:
    """Put brackets around the `wrong` cells and spaces around the others, if `spaced` is set."""
    if text is None:
        return _ABSENT
    if not spaced:
        return text
    cells = enumerate(text.split(" "))
    return "".join(paint(f"[{cell}]") if index in wrong else f" {cell} " for index, cell in cells)
