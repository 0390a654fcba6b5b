"""`overrides.csv`: what a person decides. The judge reads it, and never rewrites it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from judge.classroom.gradebook.records import Adjustment, Decision
from judge.classroom.guessed_encoding import warn_of_guess
from judge.classroom.tables import Table, heading_key, number_in, read_table, signed_number_in
from judge.errors import UsageError, suggestion

OVERRIDES_FILE = "overrides.csv"
_FIRST_COLUMNS = ("student", "problem", "score", "extension_days", "file", "reason")
_COLUMNS = (*_FIRST_COLUMNS, "adjust", "comment")


def ensure_overrides_file(out: Path) -> None:
    if not (out / OVERRIDES_FILE).exists():
        (out / OVERRIDES_FILE).write_text(",".join(_COLUMNS) + "\n")


def read_overrides(
    out: Path,
    maxima: Mapping[str | None, float],
    warn: Callable[[str], None],
    encoding: str | None = None,
) -> Iterator[Decision]:
    """`maxima` has each problem's, and under None the total's."""
    path = out / OVERRIDES_FILE
    if not path.exists() or not path.stat().st_size:
        return
    table = read_table(
        path, lambda cells, _: "student" in map(heading_key, cells), "student", encoding
    )
    warn_of_guess(path, table.guessed_encoding, warn)
    absent = [name for name in _COLUMNS if table.column(name) is None]
    for title in filter(None, table.header) if absent else ():  # it may be one of them, misspelt
        if heading_key(title) not in map(heading_key, _COLUMNS):
            text = f"{path}: unknown column '{title}'. {suggestion(title, absent)}"
            if set(absent) & set(_FIRST_COLUMNS):
                raise UsageError(text)
            warn(f"{text} It is left alone")  # as judge 0.1 did, beside all of its own columns
    for line, cells in table.rows:
        try:
            row = _adjustment(_cells(table, cells), maxima)
            if table.guessed_encoding and not row.comment.isascii():
                raise UsageError(
                    "this comment would reach a student, and the file's encoding could only be "
                    "guessed. Save it as CSV UTF-8, or give judge grade --encoding."
                )
        except UsageError as error:
            raise UsageError(f"{path}, line {line}: {error}") from None
        yield Decision(
            row, f"{path}, line {line}", tuple(_inner_cells(cells, table.column("student") or 0))
        )
        if row.score is not None and row.score > maxima[row.problem]:
            warn(
                f"{path}, line {line}: {row.score:g} is a bonus, "
                f"above the {maxima[row.problem]:g} to earn"
            )


def _inner_cells(cells: Sequence[str], place: int) -> Iterator[str]:
    """What would stand at that place in each further line of these cells, if it were a row."""
    for line in (line for cell in cells for line in cell.splitlines()[1:]):
        for parts in (line.split(mark) for mark in ",;\t|" if mark in line):
            yield from filter(None, (part.strip(' "') for part in parts[place : place + 1]))


def _cells(table: Table, cells: list[str]) -> dict[str, str]:
    return {name: "" if (i := table.column(name)) is None else cells[i] for name in _COLUMNS}


def _adjustment(row: dict[str, str], maxima: Mapping[str | None, float]) -> Adjustment:
    problems = [name for name in maxima if name]
    problem = next((name for name in problems if name.lower() == row["problem"].lower()), None)
    if row["problem"] and not problem:
        raise UsageError(
            f"'{row['problem']}' is not graded here. {suggestion(row['problem'], problems)}"
        )
    score, days = (_number(row, column) for column in ("score", "extension_days"))
    adjust = signed_number_in(row["adjust"])
    if row["adjust"] and adjust is None:
        raise UsageError(f"adjust must be a number, such as -5, not '{row['adjust']}'.")
    if (score, days, adjust) == (None,) * 3 and not (row["file"] or row["comment"]):
        raise UsageError(
            "this row changes nothing. Give a score, adjust, comment, extension_days or file."
        )
    for points in (score, adjust):
        refuse_a_slip(points or 0, maxima[problem], problem)
    if row["file"] and not problem and len(problems) > 1:
        raise UsageError("a file needs its problem. Fill in that column.")
    file = row["file"].replace("\\", "/") or None
    return Adjustment(
        row["student"], problem, score, days, file, row["reason"], adjust, row["comment"]
    )


def _number(row: dict[str, str], column: str) -> float | None:
    number = number_in(row[column])
    if row[column] and number is None:
        is_deduction = column == "score" and signed_number_in(row[column])
        advice = " To take off points, use the column adjust." if is_deduction else ""
        raise UsageError(f"{column} must be a number, 0 or more, not '{row[column]}'.{advice}")
    return number


def refuse_a_slip(points: float, maximum: float, problem: str | None) -> None:
    if abs(points) > 2 * maximum:
        raise UsageError(
            f"{points:g} is more than twice the {maximum:g} points of "
            f"{problem or 'the assignment'}. Correct it."
        )
