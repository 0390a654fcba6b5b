"""Bring what was decided under judge 0.1 or 0.2 into today's journal, with the same grades."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.classroom.gradebook.basis import rests_on_uploads, with_basis
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import Dismissal, Entry, Personal, Setting
from judge.classroom.gradebook.old_formats import (
    notes_mention_lateness,
    notes_mention_score,
    read_entry,
)
from judge.classroom.gradebook.records import Student, Work
from judge.classroom.gradebook.rows import RowEntry
from judge.classroom.tables import read_table
from judge.errors import UsageError
from judge.hashing import key_of

_REASON = "as an earlier judge counted it"


class Migration:
    """Gives old decisions a basis from `book`. The old `grades.csv` shows which ones counted."""

    def __init__(self, out: Path, book: Gradebook) -> None:
        self._book, self._notes = book, _notes_of_graded_students(out)
        self._students = {student.key: student for student in book.students}

    def entry(self, stored: dict[str, object]) -> Entry:
        entry = read_entry(stored)
        if not (isinstance(entry, Personal) and rests_on_uploads(entry)):
            return entry
        student = self._students.get(entry.student, Student(entry.student))
        seen = stored.get("hand_in")
        if isinstance(entry, Dismissal) and seen != _hand_in_version(student, entry):
            return replace(entry, is_set_aside=True)  # the files had changed before the upgrade
        return with_basis(entry, student, self._book)

    def row(self, entry: RowEntry) -> RowEntry:
        """Exempt a row's score from the late penalty, if an earlier release already did that."""
        if isinstance(entry, Setting) and entry.keeps_lateness is None:
            notes = self._notes.get(entry.student, "")
            if notes_mention_score(notes, entry):
                return replace(entry, keeps_lateness=False)
        return entry

    def late_marks(self) -> Iterator[Setting]:
        """Yield a setting of one late day where an earlier release took a late mark for one day."""
        for student in self._book.students:
            was_late = notes_mention_lateness(self._notes.get(student.key, ""))
            is_marked = any(work.is_late for work in student.work.values())
            if was_late and is_marked and self._book.policy.late_penalty:
                setting = Setting(
                    student=student.key,
                    problem=None,
                    kind="days_late",
                    value=1,
                    reason=_REASON,
                    is_assumed=True,
                )
                yield with_basis(setting, student, self._book)


def _notes_of_graded_students(out: Path) -> dict[str, str]:
    """Return each student's notes in `grades.csv`. Without that file, a person is asked again."""
    with contextlib.suppress(UsageError):
        table = read_table(out / "grades.csv", lambda cells, _: "notes" in cells, "student", None)
        key, total, notes = (table.column(name) or 0 for name in ("student", "total", "notes"))
        return {cells[key]: cells[notes] for _, cells in table.rows if cells[total]}
    return {}


def _hand_in_version(student: Student, entry: Dismissal) -> str:
    """Return the digest that judge 0.2 would have stored in the dismissal's field `hand_in`."""

    def digests(work: Work) -> tuple[str, str]:
        is_in_question = work.flags or not work.source
        return work.hand_in_digest, student.uploads_digest if is_in_question else ""

    works = [student.work.get(entry.problem, Work())] if entry.problem else student.work.values()
    return key_of(digests=sorted(set(map(digests, works)) - {("", "")}))
