"""Expected and actual output side by side, with marks that need no colour."""

from collections.abc import Callable, Sequence

from judge.model.diagnosis import DiffRow
from judge.report.style import Style, columns, width

_ABSENT = "(no line)"


def side_by_side(rows: Sequence[DiffRow], style: Style) -> list[str]:
    # Brackets around a cell would be confusing in output that has brackets of its own.
    marked = any(_has_marks(row) for row in rows)
    table = [("", "expected", "your output", "")]
    for row in rows:
        wrong = row.wrong_columns if _has_marks(row) else ()
        left = _line(row.expected, wrong, style.right, spaced=marked and bool(row.label))
        right = _line(row.actual, wrong, style.wrong, spaced=marked and bool(row.label))
        table.append((row.label, left, right, style.wrong("<") if row.differs else ""))
    lines = columns(table, "<<<<", gap=3)
    if max(map(width, lines)) + 2 <= style.columns:
        return lines
    stacked = [
        (label, text, mark)
        for side in (1, 2)
        for label, text, mark in ((row[0], row[side], row[3]) for row in table)
    ]
    return columns(stacked, "<<<")


def _has_marks(row: DiffRow) -> bool:
    return bool(row.label and row.wrong_columns) and "[" not in f"{row.expected}{row.actual}"


def _line(
    text: str | None, wrong: Sequence[int], paint: Callable[[str], str], *, spaced: bool
) -> str:
    if text is None:
        return _ABSENT
    if not spaced:
        return text
    cells = enumerate(text.split(" "))
    return "".join(paint(f"[{cell}]") if index in wrong else f" {cell} " for index, cell in cells)
