"""`overrides.csv`: what a person decides. The judge reads it, and never rewrites it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from judge.classroom.gradebook.records import Adjustment, Student
from judge.classroom.intake.archive import Item
from judge.classroom.intake.uploads import called, open_uploads
from judge.classroom.owners import Ownership
from judge.classroom.tables import Table, heading_key, number_in, read_table
from judge.errors import UsageError, suggestion

OVERRIDES_FILE = "overrides.csv"
_COLUMNS = ("student", "problem", "score", "extension_days", "file", "reason")


def ensure_overrides_file(out: Path) -> None:
    if not (out / OVERRIDES_FILE).exists():
        (out / OVERRIDES_FILE).write_text(",".join(_COLUMNS) + "\n")


def apply_overrides(
    out: Path, ownership: Ownership, maxima: Mapping[str | None, float], warn: Callable[[str], None]
) -> None:
    """`maxima` has each problem's, and under None the total's."""
    path = out / OVERRIDES_FILE
    if not path.exists() or not path.stat().st_size:
        return
    needed = {"student", "reason"}
    table = read_table(
        path, lambda cells, _: needed <= set(map(heading_key, cells)), ", ".join(_COLUMNS)
    )
    absent = [name for name in _COLUMNS if table.column(name) is None]
    for title in filter(None, table.header) if absent else ():  # it may be one of them, misspelt
        if heading_key(title) not in map(heading_key, _COLUMNS):
            raise UsageError(f"{path}: unknown column '{title}'. {suggestion(title, absent)}")
    for line, cells in table.rows:
        try:
            if _swallows_a_row(cells):
                raise UsageError("a quote is left open, and takes in the rows below. Close it.")
            row = _adjustment(_cells(table, cells), maxima)
            _apply(row, ownership, [name for name in maxima if name])
        except UsageError as error:
            raise UsageError(f"{path}, line {line}: {error}") from None
        if row.score is not None and row.score > maxima[row.problem]:
            warn(
                f"{path}, line {line}: {row.score:g} is a bonus, "
                f"above the {maxima[row.problem]:g} to earn"
            )


def chosen_files(students: Sequence[Student], problems: Sequence[str]) -> dict[str, str]:
    rows = (row for student in students for row in student.adjustments)
    return {row.problem or problems[0]: row.file for row in rows if row.file}


def _swallows_a_row(cells: Sequence[str]) -> bool:
    lines = (line for cell in cells for line in cell.splitlines()[1:])
    return any(line.count(mark) >= len(cells) - 1 > 1 for line in lines for mark in ",;\t")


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
    if score is None and days is None and not row["file"]:
        raise UsageError("this row changes nothing. Give a score, extension_days or a file.")
    if score is not None and score > 2 * maxima[problem]:
        raise UsageError(
            f"{score:g} is more than twice the {maxima[problem]:g} points of "
            f"{problem or 'the assignment'}. Correct it."
        )
    if not row["reason"]:
        raise UsageError("the reason is empty. Say why; the report shows it.")
    if row["file"] and not problem and len(problems) > 1:
        raise UsageError("a file needs its problem. Fill in that column.")
    file = row["file"].replace("\\", "/") or None
    return Adjustment(row["student"], problem, score, days, file, row["reason"])


def _apply(row: Adjustment, ownership: Ownership, problems: Sequence[str]) -> None:
    students = _students(row.student, list(ownership.hand_ins))
    team = [s for s in ownership.hand_ins if s.team and s.team == students[0].team] or students
    if row.file:
        _require_file(row.file, team, ownership)
        known = chosen_files(team, problems).get(row.problem or problems[0], row.file)
        if known != row.file:
            raise UsageError(f"an earlier row decides the same for {row.student}. Keep one.")
    is_teams = len(students) > 1
    for student in students:
        own = replace(row, student=student.team if is_teams else student.key)
        if row.score is not None and any(
            old.score is not None and (old.student, old.problem) == (own.student, own.problem)
            for old in student.adjustments
        ):
            raise UsageError(f"an earlier row decides the same for {own.student}. Keep one.")
        # The last score counts, so a member's own beats their team's.
        student.adjustments.insert(0 if is_teams else len(student.adjustments), own)
    for student in team if row.file else ():  # a team has one program
        if student not in students:
            student.adjustments.append(replace(row, score=None, extension_days=None))


def _require_file(name: str, team: Sequence[Student], ownership: Ownership) -> None:
    """A file of a hand-in that is nobody's makes that hand-in theirs."""

    def files_of(student: Student) -> list[Item]:
        with ExitStack() as stack:
            hand_ins = ownership.hand_ins[student]
            return [item for hand_in in hand_ins for item in open_uploads(hand_in, stack).files]

    own = [item for student in team for item in files_of(student)]
    if called(own, name)[0]:
        return
    holders = [s for s in ownership.unmatched if any(item.path == name for item in files_of(s))]
    if holders:
        ownership.transfer(holders[0], team)
        return
    maybe = [s for s in ownership.unmatched if any(s.key in member.may_own for member in team)]
    known = [item.name for item in own] + [item.path for s in maybe for item in files_of(s)]
    advice = suggestion(name, known) if known else "They handed in nothing."
    raise UsageError(f"{team[0].team or team[0].key} has no file '{name}'. {advice}")


def _students(text: str, students: Sequence[Student]) -> list[Student]:
    """By key; else, as a spreadsheet may have dropped leading zeros, loosely or by name or team."""
    loose = text.casefold().lstrip("0")
    found = [student for student in students if student.key == text] or [
        student
        for student in students
        if loose and loose in (student.key.casefold().lstrip("0"), student.name.casefold())
    ]
    if len(found) > 1:
        raise UsageError(
            f"'{text}' could be {' or '.join(s.key for s in found)}. Write that instead."
        )
    wanted = text.casefold()
    team = [s for s in students if s.team and wanted in (t := s.team.casefold(), f"team {t}")]
    if found and team and found != team:
        raise UsageError(
            f"'{text}' is a student and a team. Write 'student {text}' or 'team {text}'."
        )
    found = found or team or [s for s in students if wanted == f"student {s.key.casefold()}"]
    if not found:
        raise UsageError(f"no student '{text}'. {suggestion(text, (s.key for s in students))}")
    return found


def _number(row: dict[str, str], column: str) -> float | None:
    number = number_in(row[column])
    if row[column] and number is None:
        raise UsageError(f"{column} must be a number, 0 or more, not '{row[column]}'.")
    return number
