"""Which students each of a person's decisions is for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.book import FileChoice, Gradebook
from judge.classroom.gradebook.records import Adjustment, Decision, Student
from judge.errors import UsageError, suggestion


class Adjustments:
    """Takes decisions in their order, and refuses one that is unclear or contradicts another."""

    def __init__(
        self,
        students: Iterable[Student],
        problems: Sequence[str],
        choose: Callable[[FileChoice], Student | None],
    ) -> None:
        """`choose` raises if a file cannot be chosen, and returns the hand-in that it claims."""
        self._students, self._problems, self._choose = list(students), problems, choose
        self.by_student: dict[str, list[Adjustment]] = defaultdict(list)
        self.choices: dict[FileChoice, Student | None] = {}

    def add(self, decision: Decision) -> None:
        try:
            self._add(decision.adjustment)
        except UsageError as error:
            raise UsageError(f"{decision.place}: {error}") from None

    def chosen_files(self, students: Iterable[Student]) -> dict[str, str]:
        """By problem."""
        rows = (row for student in students for row in self.by_student[student.key])
        return {row.problem or self._problems[0]: row.file for row in rows if row.file}

    def _add(self, row: Adjustment) -> None:
        students = _students(row.student, self._students)
        if row.file:
            self._add_file(row, row.file, students)
        is_teams = len(students) > 1
        for student in students:
            own = replace(row, student=student.team if is_teams else student.key)
            rows = self.by_student[student.key]
            if row.score is not None and any(
                old.score is not None and (old.student, old.problem) == (own.student, own.problem)
                for old in rows
            ):
                raise UsageError(f"an earlier row decides the same for {own.student}. Keep one.")
            # The last score counts, so a member's own beats their team's.
            rows.insert(0 if is_teams else len(rows), own)

    def _add_file(self, row: Adjustment, file: str, students: Sequence[Student]) -> None:
        """A team has one program."""
        team = [s for s in self._students if s.team and s.team == students[0].team] or students
        choice = FileChoice(tuple(s.key for s in team), row.problem or self._problems[0], file)
        if claimed := self.choices.setdefault(choice, self._choose(choice)):
            self._students = [s for s in self._students if s.key != claimed.key]
        if self.chosen_files(team).get(choice.problem, file) != file:
            raise UsageError(f"an earlier row decides the same for {row.student}. Keep one.")
        for student in (student for student in team if student not in students):
            self.by_student[student.key].append(replace(row, score=None, extension_days=None))


def adjustments_in(
    book: Gradebook, decisions: Iterable[Decision]
) -> Mapping[str, Sequence[Adjustment]]:
    """By student. Another choice of files needs judging, which a gradebook cannot do."""
    judged = {_unordered(choice): claimed for choice, claimed in book.choices}

    def choose(choice: FileChoice) -> Student | None:
        if _unordered(choice) not in judged:
            raise UsageError(f"'{choice.file}' was not judged as the choice. Run judge regrade.")
        return judged[_unordered(choice)]

    # A row above the one that claims a hand-in may still name it.
    students = (*book.students, *filter(None, judged.values()))
    adjustments = Adjustments(students, [problem.name for problem in book.problems], choose)
    for decision in decisions:
        adjustments.add(decision)
    made = set(map(_unordered, adjustments.choices))
    if dropped := next((choice for choice in judged if choice not in made), None):
        raise UsageError(
            f"'{dropped.file}' was judged as the choice for {', '.join(dropped.students)}, "
            "and is no longer chosen. Run judge regrade."
        )
    return adjustments.by_student


def _unordered(choice: FileChoice) -> FileChoice:
    return replace(choice, students=tuple(sorted(choice.students)))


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
