"""Bring what was decided under judge 0.1 or 0.2 into today's journal, with the same grades."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.classroom.gradebook.basis import rests_on_uploads, with_basis
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import Dismissal, Entry, Personal, Setting
from judge.classroom.gradebook.old_formats import read_entry
from judge.classroom.gradebook.records import Student, Work
from judge.classroom.gradebook.rows import RowEntry
from judge.classroom.tables import read_table
from judge.errors import UsageError
from judge.hashing import key_of

_REASON = "as an earlier judge counted it"


class Migration:
    """Old decisions rest on `book`. The old `grades.csv` says what else had been applied."""

    def __init__(self, out: Path, book: Gradebook) -> None:
        self._book, self._notes = book, _notes_of_graded_students(out)
        self._students = {student.key: student for student in book.students}

    def entry(self, stored: dict[str, object]) -> Entry:
        entry = read_entry(stored)
        if not (isinstance(entry, Personal) and rests_on_uploads(entry)):
            return entry
        student = self._students.get(entry.student, Student(entry.student))
        if isinstance(entry, Dismissal) and stored.get("hand_in") != _hand_in_version(
            student, entry
        ):
            return replace(entry, is_set_aside=True)  # it had lapsed already
        return with_basis(entry, student, self._book)

    def row(self, entry: RowEntry) -> RowEntry:
        """A score in `overrides.csv` used to lift the late penalty without saying so."""
        if isinstance(entry, Setting) and entry.keeps_lateness is None:
            note = f"override: {entry.problem or 'total'} = {entry.value:g}"
            if note in self._notes.get(entry.student, ""):
                return replace(entry, keeps_lateness=False)
        return entry

    def late_marks(self) -> Iterator[Setting]:
        """A late mark used to count as one day. Grades that were made so stay as they are."""
        for student in self._book.students:
            notes = self._notes.get(student.key, "")
            was_late = "day late" in notes or "extension of" in notes
            is_marked = any(work.is_late for work in student.work.values())
            if was_late and is_marked and self._book.policy.late_penalty:
                setting = Setting(
                    student=student.key, problem=None, kind="days_late", value=1, reason=_REASON
                )
                yield with_basis(setting, student, self._book)


def _notes_of_graded_students(out: Path) -> dict[str, str]:
    """Without that file nothing is taken as applied, and a person is asked."""
    with contextlib.suppress(UsageError):
        table = read_table(out / "grades.csv", lambda cells, _: "notes" in cells, "student", None)
        key, total, notes = (table.column(name) or 0 for name in ("student", "total", "notes"))
        return {cells[key]: cells[notes] for _, cells in table.rows if cells[total]}
    return {}


def _hand_in_version(student: Student, entry: Dismissal) -> str:
    """What judge 0.2 stored as `hand_in`."""

    def digests(work: Work) -> tuple[str, str]:
        is_in_question = work.flags or not work.source
        return work.hand_in_digest, student.uploads_digest if is_in_question else ""

    works = [student.work.get(entry.problem, Work())] if entry.problem else student.work.values()
    return key_of(digests=sorted(set(map(digests, works)) - {("", "")}))
