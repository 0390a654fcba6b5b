"""Read the current state of a graded class from its folder, which other processes may change."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from judge.classroom.assignment import ASSIGNMENT_FILE, read_assignment
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import Entry
from judge.classroom.gradebook.journal import Action, Journal
from judge.classroom.gradebook.overrides_csv import OVERRIDES_FILE, read_overrides
from judge.classroom.gradebook.recording import record_rows, row_entries
from judge.classroom.gradebook.records import Grade
from judge.classroom.gradebook.saved import GRADEBOOK_FILE, load_gradebook
from judge.classroom.gradebook.scores import Scored, Scorer
from judge.classroom.out_folder import file_version
from judge.classroom.output.files import Outputs, stamp_of
from judge.classroom.output.overview import Overview, Row


class StateChange(Struct, frozen=True):
    """The changes from one state to the next."""

    students: frozenset[str]
    entries: tuple[Entry, ...]
    """The entries that were added, removed or replaced."""


class ClassState(Struct, frozen=True):
    """A snapshot of the class and its decisions. It never changes, so threads may share it."""

    saved_book: Gradebook
    """The gradebook as it was judged, before any leniency is applied."""
    scored: Scored
    outputs: Outputs
    rows: Mapping[str, Row]
    """The students' rows by `Row.id`, in the gradebook's order."""
    entries: Mapping[str, Entry]
    actions: Sequence[Action]
    undone: frozenset[int]
    warnings: Sequence[str]
    stamp: str
    differences: Sequence[StateChange]
    """The changes that led from this server's first state to this one, in order."""

    @property
    def number(self) -> int:
        """The number of this state. Every form sends the number of the state that it showed."""
        return len(self.differences)

    @property
    def book(self) -> Gradebook:
        return self.scored.book

    @property
    def overview(self) -> Overview:
        return self.outputs.pages.overview


class StateReader:
    """This reads only the files that have changed. One thread at a time may use it."""

    def __init__(self, out: Path) -> None:
        self._out, self.journal = out, Journal(out)
        self._book_version: object = None
        self._overrides_version: object = None
        self._state_version: object = None
        self._shown_book: Gradebook | None = None
        self._state: ClassState | None = None

    def read(self) -> ClassState:
        """Return the current state. It is the same object as before if nothing has changed."""
        out, journal = self._out, self.journal
        journal.refresh()
        if (version := file_version(out / GRADEBOOK_FILE)) != self._book_version:
            self._book = load_gradebook(out)
            self.scorer = Scorer(self._book)
            self._book_version, self._overrides_version = version, None
        versions = [file_version(out / name) for name in (OVERRIDES_FILE, ASSIGNMENT_FILE)]
        if versions != self._overrides_version:
            self._read_overrides()
            self._overrides_version = versions
        if not self._state or self._state_version != self._version():
            self._state = self._new_state()
            self._state_version = self._version()
        return self._state

    def _version(self) -> object:
        return self._book_version, self._overrides_version, self.journal.version

    def _read_overrides(self) -> None:
        assignment, warnings = read_assignment(self._out), list[str]()
        encoding = assignment.encoding if assignment else None
        rows = list(read_overrides(self._out, self._book.maxima, warnings.append, encoding))
        self._row_entries, self._warnings = row_entries(rows, self._book), warnings

    def _new_state(self) -> ClassState:
        journal, old = self.journal, self._state
        entries = record_rows(self._out, journal, self._row_entries, self._book)
        scored = self.scorer.score(entries.values())
        if scored.book is not self._shown_book:
            self._shown_book, self._outputs = scored.book, Outputs(self._out.name, scored.book)
        return ClassState(
            self._book,
            scored,
            self._outputs,
            {row.id: row for row in self._outputs.pages.overview.rows(scored)},
            entries,
            tuple(journal.actions),
            frozenset(journal.undone),
            self._warnings,
            stamp_of(self._book_version, self._row_entries, journal.version),
            (*old.differences, _difference(old, scored, entries)) if old else (),
        )


def _difference(old: ClassState, scored: Scored, entries: Mapping[str, Entry]) -> StateChange:
    before = {grade.student.key: grade for grade in old.scored.grades}
    students = set()
    for grade in scored.grades:
        earlier = before.pop(grade.student.key, None)
        if earlier is not grade and (not earlier or _as_shown(earlier) != _as_shown(grade)):
            students.add(grade.student.key)
    changed = (*_others(old.entries, entries), *_others(entries, old.entries))
    return StateChange(frozenset((*students, *before)), changed)


def _others(entries: Mapping[str, Entry], rivals: Mapping[str, Entry]) -> Iterator[Entry]:
    """Yield the entries that `rivals` lacks, or has with another value."""
    for subject, entry in entries.items():
        if (rival := rivals.get(subject)) is not entry and rival != entry:
            yield entry


def _as_shown(grade: Grade) -> object:
    """Return the facts on which a person may base a decision, without run times and memory."""
    work = [(w.uploads, w.hand_in_digest, w.judged_score) for w in grade.student.work.values()]
    parts = [(part.score, part.days_late) for part in grade.parts.values()]
    return grade.student.team, work, parts, grade.total, grade.flags, grade.overrides
