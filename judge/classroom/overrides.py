"""`overrides.csv`: what a person decides. The judge reads it, and never rewrites it."""

from collections.abc import Sequence
from pathlib import Path

from judge.classroom.records import Adjustment, Student
from judge.classroom.tables import Table, heading_key, number_in, read_table
from judge.errors import UsageError, suggestion
from judge.model import Problem

OVERRIDES_FILE = "overrides.csv"
_COLUMNS = ("student", "problem", "score", "extension_days", "file", "reason")


def ensure_overrides_file(out: Path) -> None:
    if not (out / OVERRIDES_FILE).exists():
        (out / OVERRIDES_FILE).write_text(",".join(_COLUMNS) + "\n")


def apply_overrides(out: Path, students: Sequence[Student], problems: Sequence[Problem]) -> None:
    path = out / OVERRIDES_FILE
    if not path.exists() or not path.stat().st_size:
        return
    table = read_table(path, lambda keys: {"student", "reason"} <= keys, ", ".join(_COLUMNS))
    absent = [name for name in _COLUMNS if table.column(name) is None]
    for title in filter(None, table.header) if absent else ():  # it may be one of them, misspelt
        if heading_key(title) not in map(heading_key, _COLUMNS):
            raise UsageError(f"{path}: unknown column '{title}'. {suggestion(title, absent)}")
    for line, cells in table.rows:
        try:
            _apply(_cells(table, cells), students, [problem.name for problem in problems])
        except UsageError as error:
            raise UsageError(f"{path}, line {line}: {error}") from None


def _cells(table: Table, cells: list[str]) -> dict[str, str]:
    return {name: "" if (i := table.column(name)) is None else cells[i] for name in _COLUMNS}


def _apply(row: dict[str, str], students: Sequence[Student], problems: list[str]) -> None:
    student = _student(row["student"], students)
    problem = next((name for name in problems if name.lower() == row["problem"].lower()), None)
    if row["problem"] and not problem:
        raise UsageError(
            f"'{row['problem']}' is not graded here. {suggestion(row['problem'], problems)}"
        )
    score, days = (_number(row, column) for column in ("score", "extension_days"))
    if score is None and days is None and not row["file"]:
        raise UsageError("this row changes nothing. Give a score, extension_days or a file.")
    if not row["reason"]:
        raise UsageError("the reason is empty. Say why; the report shows it.")
    if row["file"] and not problem and len(problems) > 1:
        raise UsageError("a file needs its problem. Fill in that column.")
    new = Adjustment(student.key, problem, score, days, row["file"] or None, row["reason"])
    for old in student.adjustments:
        twice = (old.score is not None and score is not None) or (old.file and new.file)
        if twice and old.problem == problem:
            raise UsageError(f"an earlier row decides the same for {student.key}. Keep one.")
    student.adjustments.append(new)


def _student(text: str, students: Sequence[Student]) -> Student:
    """By key; else, as a spreadsheet may have dropped leading zeros, loosely or by name."""
    loose = text.casefold().lstrip("0")
    found = [student for student in students if student.key == text] or [
        student
        for student in students
        if loose and loose in (student.key.casefold().lstrip("0"), student.name.casefold())
    ]
    if not found:
        raise UsageError(f"no student '{text}'. {suggestion(text, (s.key for s in students))}")
    if len(found) > 1:
        raise UsageError(
            f"'{text}' could be {' or '.join(s.key for s in found)}. Write that instead."
        )
    return found[0]


def _number(row: dict[str, str], column: str) -> float | None:
    number = number_in(row[column])
    if row[column] and number is None:
        raise UsageError(f"{column} must be a number, 0 or more, not '{row[column]}'.")
    return number
