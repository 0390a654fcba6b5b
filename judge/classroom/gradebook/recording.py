"""Record in the journal each row that was added to `overrides.csv` or deleted from it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.classroom.gradebook.basis import rests_on_uploads, with_basis
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import Entry, Personal, RowComment, Setting, chooses_files
from judge.classroom.gradebook.journal import Journal, changed
from judge.classroom.gradebook.leniency import in_force, lenient_book
from judge.classroom.gradebook.migration import Migration
from judge.classroom.gradebook.overrides_csv import OVERRIDES_FILE, OverrideRow, has_overrides_file
from judge.classroom.gradebook.phrases import describe
from judge.classroom.gradebook.rows import RowEntry, entries_of_rows
from judge.classroom.out_folder import back_up, backup_of, writing
from judge.classroom.personal_names import listed
from judge.errors import UsageError
from judge.text import shorten

_MAX_NAMED = 5


def row_entries(rows: Sequence[OverrideRow], book: Gradebook) -> list[RowEntry]:
    """Return the rows' entries. A row may still name a hand-in that another row has claimed."""
    students = (*book.students, *(claimed for _, claimed in book.choices if claimed))
    return list(entries_of_rows(rows, students, [problem.name for problem in book.problems]))


def record_rows(
    out: Path,
    journal: Journal,
    wanted: Sequence[RowEntry],
    book: Gradebook,
    previous: Callable[[], Gradebook | None] = lambda: None,
) -> dict[str, Entry]:
    """Record the rows that were added or deleted, and return the entries in force.

    A new row rests on the facts of the `previous` grading, or else on those of `book`.
    """
    if journal.is_current and not any(_difference(out, journal.entries, wanted)):
        return dict(journal.entries)
    with writing(out):
        journal.refresh()
        books = list(filter(None, (previous(), book)))
        if not journal.is_current:
            migration = Migration(out, books[0])
            wanted = list(map(migration.row, wanted))
            marks = {setting.subject: setting for setting in migration.late_marks()}
            journal.upgrade(migration.entry)
            if marks:
                journal.record("Late work that was graded as one day late stays so", marks)
        changes = row_changes(out, journal.entries, wanted, lambda: books)
        # A row gets no basis, and is not recorded, if another row gave its hand-in to a student.
        ready = {s: entry for s, entry in changes.items() if not _lacks_basis(entry)}
        if ready:
            journal.record(_summary(ready, journal.entries), ready)
            back_up(out / OVERRIDES_FILE)
    return changed(journal.entries, changes)


def row_changes(
    out: Path,
    entries: Mapping[str, Entry],
    wanted: Sequence[RowEntry],
    books: Callable[[], Sequence[Gradebook]],
) -> dict[str, RowEntry | None]:
    """Return the changes that make `entries` agree with the `wanted` rows.

    A new entry rests on the first of the `books` that has its student and its problem.
    """
    new, deleted = _difference(out, entries, wanted)
    changes: dict[str, RowEntry | None] = dict.fromkeys(deleted)
    # An edited row keeps its basis if its value and its reason are the same as before.
    gone = (entries[subject] for subject in deleted)
    bases = {_substance(old): old.basis for old in gone if isinstance(old, RowEntry)}
    changes |= {entry.subject: replace(entry, basis=bases.get(_substance(entry))) for entry in new}
    choices = defaultdict(list)
    for entry in filter(chooses_files, new):
        choices[entry.student].append(entry)
    if not new:
        return changes
    for judged_book in books():
        book = lenient_book(judged_book, in_force(judged_book, entries.values()))
        students, maxima = {student.key: student for student in book.students}, book.maxima
        for entry in new:
            student = students.get(entry.student)
            if student and entry.problem in maxima and _lacks_basis(changes[entry.subject]):
                changes[entry.subject] = with_basis(entry, student, book, choices[student.key])
    return changes


def _difference(
    out: Path, entries: Mapping[str, Entry], wanted: Sequence[RowEntry]
) -> tuple[list[RowEntry], list[str]]:
    """Return the entries that are new, and the subjects of the entries whose rows are gone."""
    subjects = {entry.subject: entry for entry in wanted}
    stored = [s for s, entry in entries.items() if isinstance(entry, Personal) and entry.row]
    if stored and not has_overrides_file(out):
        path = out / OVERRIDES_FILE
        raise UsageError(
            f"{path} is missing or empty, and it had rows. Copy {backup_of(path)} in its place. "
            "To take back every row, keep only its first line."
        )
    new = [entry for subject, entry in subjects.items() if subject not in entries]
    return new, [subject for subject in stored if subject not in subjects]


def _substance(entry: RowEntry) -> tuple[object, ...]:
    if isinstance(entry, Setting):
        what: object = entry.kind, entry.value
    else:
        what = entry.points or entry.text
    return entry.student, entry.problem, what, entry.reason


def _lacks_basis(entry: RowEntry | None) -> bool:
    return bool(entry and entry.basis is None and rests_on_uploads(entry))


def _summary(changes: Mapping[str, RowEntry | None], entries: Mapping[str, Entry]) -> str:
    phrases = []
    for subject, new in changes.items():
        entry = new or entries[subject]
        assert isinstance(entry, RowEntry)
        is_text = isinstance(entry, RowComment) and not entry.points
        what = "a comment" if is_text else shorten(describe(entry), 80)
        phrases.append(f"{entry.student}, {what}" if new else f"{entry.student}, removed {what}")
    return f"In {OVERRIDES_FILE}: {listed(phrases, _MAX_NAMED)}"
