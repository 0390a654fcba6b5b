"""Read and check `overrides.csv`, in which a person writes decisions. Judge never rewrites it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from judge.classroom.guessed_encoding import warn_of_guess
from judge.classroom.tables import Table, heading_key, number_in, read_table, signed_number_in
from judge.errors import UsageError, suggestion

OVERRIDES_FILE = "overrides.csv"
_FIRST_COLUMNS = ("student", "problem", "score", "extension_days", "file", "reason")
_COLUMNS = (*_FIRST_COLUMNS, "adjust", "comment", "late_penalty", "days_late")
_YES, _NO = ("yes", "y", "true"), ("no", "n", "false")


class OverrideRow(Struct, frozen=True, kw_only=True):
    place: str
    """The place names the file and the line, for messages."""
    student: str
    """This is a key, a name or a team, as the person wrote it."""
    problem: str | None = None
    score: float | None = None
    keeps_lateness: bool | None = None
    extension_days: float | None = None
    days_late: float | None = None
    file: str | None = None
    adjust: float | None = None
    comment: str = ""
    reason: str = ""
    may_swallow: tuple[str, ...] = ()
    """These are what the column `student` would hold if each further line of a cell were a row.

    If one names a student, a quote was left open and has made that student's row part of the cell.
    """


def ensure_overrides_file(out: Path) -> None:
    if not has_overrides_file(out):
        (out / OVERRIDES_FILE).write_text(",".join(_COLUMNS) + "\n")


def has_overrides_file(out: Path) -> bool:
    path = out / OVERRIDES_FILE
    return path.exists() and path.stat().st_size > 0


def read_overrides(
    out: Path,
    maxima: Mapping[str | None, float],
    warn: Callable[[str], None],
    encoding: str | None = None,
) -> Iterator[OverrideRow]:
    """Yield the rows. `maxima` has the points of each problem, and under None the total."""
    if not has_overrides_file(out):
        return
    path = out / OVERRIDES_FILE
    table = read_table(
        path, lambda cells, _: "student" in map(heading_key, cells), "student", encoding
    )
    warn_of_guess(path, table.guessed_encoding, warn)
    _check_titles(table, warn)
    for line, cells in table.rows:
        place = f"{path}, line {line}"
        swallowed = tuple(_inner_cells(cells, table.column("student") or 0))
        try:
            row = _row(_cells(table, cells), maxima, place, swallowed)
            if table.guessed_encoding and not row.comment.isascii():
                raise UsageError(
                    "this comment would reach a student, and the file's encoding could only be "
                    "guessed. Save it as CSV UTF-8, or give judge grade --encoding."
                )
        except UsageError as error:
            raise UsageError(f"{place}: {error}") from None
        yield row
        if row.score is not None and row.score > maxima[row.problem]:
            warn(f"{place}: {row.score:g} is a bonus, above the {maxima[row.problem]:g} to earn")


def _check_titles(table: Table, warn: Callable[[str], None]) -> None:
    """Refuse or warn of an unknown column, which may be one of ours with a spelling mistake.

    A file from judge 0.1 has only the first six columns, and a person may have added others.
    """
    absent = [name for name in _COLUMNS if table.column(name) is None]
    for title in filter(None, table.header):
        if absent and heading_key(title) not in map(heading_key, _COLUMNS):
            text = f"{table.path}: unknown column '{title}'. {suggestion(title, absent)}"
            if set(absent) & set(_FIRST_COLUMNS):
                raise UsageError(text)
            warn(f"{text} It is left alone")


def _inner_cells(cells: Sequence[str], place: int) -> Iterator[str]:
    """Read each further line within these cells as a row, and yield its cell at `place`."""
    for line in (line for cell in cells for line in cell.splitlines()[1:]):
        for parts in (line.split(mark) for mark in ",;\t|" if mark in line):
            yield from filter(None, (part.strip(' "') for part in parts[place : place + 1]))


def _cells(table: Table, cells: list[str]) -> dict[str, str]:
    return {name: "" if (i := table.column(name)) is None else cells[i] for name in _COLUMNS}


def _row(
    row: dict[str, str], maxima: Mapping[str | None, float], place: str, swallowed: tuple[str, ...]
) -> OverrideRow:
    problems = [name for name in maxima if name]
    problem = _problem(row["problem"], problems)
    score, extension = _number(row, "score"), _number(row, "extension_days")
    days_late = _number(row, "days_late")
    adjust = signed_number_in(row["adjust"])
    if row["adjust"] and adjust is None:
        raise UsageError(f"adjust must be a number, such as -5, not '{row['adjust']}'.")
    if (score, extension, days_late, adjust) == (None,) * 4 and not (row["file"] or row["comment"]):
        raise UsageError(
            "this row changes nothing. Give a score, adjust, comment, extension_days or file."
        )
    for points in (score, adjust):
        refuse_a_slip(points or 0, maxima[problem], problem)
    if row["file"] and not problem and len(problems) > 1:
        raise UsageError("a file needs its problem. Fill in that column.")
    return OverrideRow(
        place=place,
        student=row["student"],
        problem=problem,
        score=score,
        keeps_lateness=_keeps_lateness(row),
        extension_days=extension,
        days_late=days_late,
        file=row["file"].replace("\\", "/") or None,
        adjust=adjust,
        comment=row["comment"],
        reason=row["reason"],
        may_swallow=swallowed,
    )


def _problem(text: str, problems: Sequence[str]) -> str | None:
    problem = next((name for name in problems if name.lower() == text.lower()), None)
    if text and not problem:
        raise UsageError(f"'{text}' is not graded here. {suggestion(text, problems)}")
    return problem


def _keeps_lateness(row: dict[str, str]) -> bool | None:
    answer = row["late_penalty"].lower()
    if not answer:
        return None
    if answer not in (*_YES, *_NO) or not row["score"]:
        raise UsageError(
            "late_penalty says whether lateness reduces this row's score. Write yes or no beside "
            f"a score, not '{row['late_penalty']}'. To excuse lateness, use extension_days."
        )
    return answer in _YES


def _number(row: dict[str, str], column: str) -> float | None:
    number = number_in(row[column])
    if row[column] and number is None:
        is_deduction = column == "score" and signed_number_in(row[column])
        advice = " To take off points, use the column adjust." if is_deduction else ""
        raise UsageError(f"{column} must be a number, 0 or more, not '{row[column]}'.{advice}")
    return number


def refuse_a_slip(points: float, maximum: float, problem: str | None) -> None:
    """Refuse a number of points that is so large that it must be a typing mistake."""
    if abs(points) > 2 * maximum:
        raise UsageError(
            f"{points:g} is more than twice the {maximum:g} points of "
            f"{problem or 'the assignment'}. Correct it."
        )
