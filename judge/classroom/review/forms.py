"""Read the fields of a form, and check them against the current state of the class."""

from werkzeug.datastructures import MultiDict

from judge.classroom.gradebook.records import Grade
from judge.classroom.review.proposal import ConfirmationNeeded, stale_form
from judge.classroom.review.state import ClassState, StateChange
from judge.classroom.tables import signed_number_in
from judge.errors import UsageError
from judge.text import legible

_MAX_CHARACTERS = 5000


class Form:
    def __init__(self, fields: "MultiDict[str, str]", state: ClassState) -> None:
        self._fields, self.state = fields, state

    @property
    def unseen(self) -> list[StateChange]:
        """The changes since the form's page was made, except those that the page itself sent."""
        seen, own = self.index("seen", self.state.number + 1), self._fields.getlist("own", int)
        later = enumerate(self.state.differences[seen:], seen + 1)
        return [difference for number, difference in later if number not in own]

    def confirm(self, field: str, text: str, button: str) -> None:
        """Ask the person to confirm, unless `field` shows that they already have."""
        if not self.has(field):
            raise ConfirmationNeeded(text, field, {"yes": button})

    def has(self, name: str) -> bool:
        return bool(self.raw(name))

    def raw(self, name: str) -> str:
        return self._fields.get(name, "")

    def text(self, name: str) -> str:
        text = "\n".join(self.raw(name).splitlines()).strip()
        if len(text) > _MAX_CHARACTERS:
            raise UsageError(f"That is {len(text):,} characters. Keep to {_MAX_CHARACTERS:,}.")
        return text

    def number(self, name: str) -> float | None:
        text = self.text(name)
        if (number := signed_number_in(text)) is None and text:
            raise UsageError(f"'{text}' is not a number. Write it like 8 or 2.5.")
        return number

    def index(self, name: str, count: int) -> int:
        """Read a field that is an index into a list of `count` items that the page showed."""
        index = self._fields.get(name, -1, int)
        if not 0 <= index < count:
            raise stale_form(f"that {name} is not there")
        return index

    @property
    def problem(self) -> str | None:
        """The problem that the form is about, or None for the whole assignment."""
        names = {legible(name or ""): name for name in self.state.book.maxima}
        if self.raw("problem") not in names:
            raise stale_form("that problem is no longer graded here")
        return names[self.raw("problem")]

    @property
    def grade(self) -> Grade:
        return self.grades[0]

    @property
    def grades(self) -> list[Grade]:
        """The grades of the form's students. If the field `team` is set, teammates are included."""
        named = list(map(self._grade, self._fields.getlist("student")))
        if not named:
            raise UsageError("Choose at least one student.")
        return self.with_team(named[0]) if self.has("team") else named

    def with_team(self, grade: Grade) -> list[Grade]:
        """Return this grade, followed by those of the student's teammates."""
        team, grades = grade.student.team, self.state.scored.grades
        return [grade, *(g for g in grades if team and g.student.team == team and g is not grade)]

    def _grade(self, key: str) -> Grade:
        if not (row := self.state.rows.get(key)):
            raise stale_form(f"{key} is no longer in the class")
        return row.grade
