"""Turn the rows of `overrides.csv` into entries, one for each student and each thing decided."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.entries import RowComment, Setting
from judge.classroom.gradebook.overrides_csv import OverrideRow
from judge.classroom.gradebook.records import Student
from judge.errors import UsageError, suggestion
from judge.hashing import key_of

RowEntry = Setting | RowComment


class _Names:
    """An index of the names that a person may write in the column `student`."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._by_key = {student.key: student for student in students}
        self._loosely: dict[str, list[Student]] = defaultdict(list)
        self._teams: dict[str, list[Student]] = defaultdict(list)
        self._spelt_out: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            # A spreadsheet may have dropped the zeros that a key starts with.
            for name in {student.key.casefold().lstrip("0"), student.name.casefold()} - {""}:
                self._loosely[name].append(student)
            self._spelt_out[f"student {student.key.casefold()}"].append(student)
            if team := student.team.casefold():
                self._teams[team].append(student)
                self._teams[f"team {team}"].append(student)

    def meanings(self, text: str) -> tuple[list[Student], list[Student]]:
        """Return the students whom the text could mean, and the members of a team so named."""
        wanted = text.casefold()
        team = self._teams.get(wanted, [])
        if text in self._by_key:
            return [self._by_key[text]], team
        found = self._loosely.get(wanted.lstrip("0"), [])
        return (found, team) if found or team else (self._spelt_out.get(wanted, []), [])

    def students_called(self, text: str) -> list[Student]:
        found, team = self.meanings(text)
        if not (found or team):
            raise UsageError(f"no student '{text}'. {suggestion(text, self._by_key)}")
        if len(found) > 1:
            keys = " or ".join(student.key for student in found)
            raise UsageError(f"'{text}' could be {keys}. Write that instead.")
        if found and team and team != found:
            raise UsageError(
                f"'{text}' is a student and a team. Write 'student {text}' or 'team {text}'."
            )
        return found or team


def entries_of_rows(
    rows: Iterable[OverrideRow], students: Sequence[Student], problems: Sequence[str]
) -> dict[RowEntry, str]:
    """Return each entry with its row's place. Refuse a row that is unclear or contradictory."""
    entries: dict[RowEntry, str] = {}
    repeats, values = Counter[RowEntry](), dict[object, object]()
    names = _Names(students)
    for row in rows:
        try:
            _refuse_swallowed_rows(row, names)
            for entry in _entries(row, names.students_called(row.student), students, problems):
                _refuse_contradiction(entry, values)
                # A row is identified by its content, so moving it within the file changes nothing.
                name = key_of(entry=entry, repeat=repeats[entry])[:16]
                repeats[entry] += 1
                entries[replace(entry, row=name)] = row.place
        except UsageError as error:
            raise UsageError(f"{row.place}: {error}") from None
    return entries


def _entries(
    row: OverrideRow, named: Sequence[Student], students: Sequence[Student], problems: Sequence[str]
) -> Iterator[RowEntry]:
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
    """Refuse a second row on the same thing, except for comments, points and extensions."""
    if isinstance(entry, RowComment) or entry.kind == "extension_days":
        return
    cell = entry.student, entry.problem, entry.kind, entry.is_for_team
    is_same_file = entry.kind == "file" and values.get(cell) == entry.value
    if cell in values and not is_same_file:
        raise UsageError(f"an earlier row decides the same for {entry.student}. Keep one.")
    values[cell] = entry.value


def _refuse_swallowed_rows(row: OverrideRow, names: _Names) -> None:
    for text in row.may_swallow:
        if any(names.meanings(text)):
            raise UsageError(
                f"a quote is left open, and takes in the row of '{text}' below. Close it. "
                "If that line is part of the text, begin it with other words."
            )
