"""From the rows of `overrides.csv` to entries, one for each student and each thing decided."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.entries import RowComment, Setting
from judge.classroom.gradebook.overrides import OverrideRow
from judge.classroom.gradebook.records import Student
from judge.errors import UsageError, suggestion
from judge.hashing import key_of

RowEntry = Setting | RowComment


def entries_of_rows(
    rows: Iterable[OverrideRow], students: Sequence[Student], problems: Sequence[str]
) -> dict[RowEntry, str]:
    """Each entry with its row's place. A row that is unclear or contradicts another is refused."""
    entries: dict[RowEntry, str] = {}
    repeats, values = Counter[RowEntry](), dict[object, object]()
    for row in rows:
        try:
            _refuse_swallowed_rows(row, students)
            for entry in _entries(row, students, problems):
                _refuse_contradiction(entry, values)
                # What the row says is its name, so it may move in the file and stay the same row.
                name = key_of(entry=entry, repeat=repeats[entry])[:16]
                repeats[entry] += 1
                entries[replace(entry, row=name)] = row.place
        except UsageError as error:
            raise UsageError(f"{row.place}: {error}") from None
    return entries


def _entries(
    row: OverrideRow, students: Sequence[Student], problems: Sequence[str]
) -> Iterator[RowEntry]:
    named = _students(row.student, students)
    for student in named:
        blank = Setting(
            student=student.key, problem=row.problem, kind="score", value=0, reason=row.reason
        )
        if row.score is not None:
            yield replace(
                blank,
                value=row.score,
                keeps_lateness=row.keeps_lateness,
                is_for_team=len(named) > 1,
            )
        if row.extension_days is not None:
            yield replace(blank, kind="extension_days", value=row.extension_days)
        if row.days_late is not None:
            yield replace(blank, kind="days_late", value=row.days_late)
        if row.comment or row.adjust is not None:
            yield RowComment(
                student=student.key,
                problem=row.problem,
                text=row.comment,
                points=row.adjust or 0.0,
                reason=row.reason,
            )
    if row.file:
        for member in team_of(named[0], students):  # a team has one program
            yield Setting(
                student=member.key,
                problem=row.problem or problems[0],
                kind="file",
                value=row.file,
                reason=row.reason,
            )


def team_of(student: Student, students: Sequence[Student]) -> list[Student]:
    if not student.team:
        return [student]
    return [other for other in students if other.team == student.team]


def _refuse_contradiction(entry: RowEntry, values: dict[object, object]) -> None:
    """Points add up, and the longest extension counts. All else is decided once."""
    if isinstance(entry, RowComment) or entry.kind == "extension_days":
        return
    cell = entry.student, entry.problem, entry.kind, entry.is_for_team
    is_same_file = entry.kind == "file" and values.get(cell) == entry.value
    if cell in values and not is_same_file:
        raise UsageError(f"an earlier row decides the same for {entry.student}. Keep one.")
    values[cell] = entry.value


def _refuse_swallowed_rows(row: OverrideRow, students: Sequence[Student]) -> None:
    for text in row.may_swallow:
        if _meant(text, students):
            raise UsageError(
                f"a quote is left open, and takes in the row of '{text}' below. Close it. "
                "If that line is part of the text, begin it with other words."
            )


def _students(text: str, students: Sequence[Student]) -> list[Student]:
    meant = _meant(text, students)
    if not meant:
        raise UsageError(f"no student '{text}'. {suggestion(text, (s.key for s in students))}")
    if len(found := meant.get("student", [])) > 1:
        raise UsageError(
            f"'{text}' could be {' or '.join(s.key for s in found)}. Write that instead."
        )
    if found and meant.get("team", found) != found:
        raise UsageError(
            f"'{text}' is a student and a team. Write 'student {text}' or 'team {text}'."
        )
    return next(iter(meant.values()))


def _meant(text: str, students: Sequence[Student]) -> dict[str, list[Student]]:
    """By key; else, as a spreadsheet may have dropped leading zeros, loosely or by name or team."""
    wanted, loose = text.casefold(), text.casefold().lstrip("0")
    found = [student for student in students if student.key == text] or [
        student
        for student in students
        if loose and loose in (student.key.casefold().lstrip("0"), student.name.casefold())
    ]
    team = [s for s in students if s.team and wanted in (t := s.team.casefold(), f"team {t}")]
    if not (found or team):
        found = [student for student in students if wanted == f"student {student.key.casefold()}"]
    return {kind: who for kind, who in (("student", found), ("team", team)) if who}
