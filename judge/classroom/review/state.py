"""A graded class as it stands in its folder, whoever changed it last."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from judge.classroom.assignment import ASSIGNMENT_FILE, read_assignment
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import Entry
from judge.classroom.gradebook.journal import Action, Journal
from judge.classroom.gradebook.overrides import OVERRIDES_FILE, read_overrides
from judge.classroom.gradebook.saved import GRADEBOOK_FILE, load_gradebook
from judge.classroom.gradebook.scores import Scored, Scorer
from judge.classroom.out_folder import file_version
from judge.classroom.output.files import Outputs, stamp_of
from judge.classroom.output.overview import Overview, Row


class State(Struct, frozen=True):
    """It never changes, so threads may share it."""

    saved_book: Gradebook
    """As it was judged, before any leniency."""
    scored: Scored
    outputs: Outputs
    rows: Mapping[str, Row]
    """By `Row.id`, in the gradebook's order."""
    entries: Mapping[str, Entry]
    actions: Sequence[Action]
    undone: frozenset[int]
    warnings: Sequence[str]
    stamp: str

    @property
    def book(self) -> Gradebook:
        return self.scored.book

    @property
    def overview(self) -> Overview:
        return self.outputs.pages.overview


class StateReader:
    """It reads again only what has changed. One thread at a time may use it."""

    def __init__(self, out: Path) -> None:
        self._out, self.journal = out, Journal(out)
        self._book_version: object = None
        self._overrides_version: object = None
        self._journal_version: object = None
        self._shown_book: Gradebook | None = None
        self._state: State | None = None

    def read(self) -> State:
        """The very same `State` while nothing has changed."""
        out, journal = self._out, self.journal
        journal.refresh()
        if (version := file_version(out / GRADEBOOK_FILE)) != self._book_version:
            self._book = load_gradebook(out)
            self._book_version, self._overrides_version = version, None
        versions = [file_version(out / name) for name in (OVERRIDES_FILE, ASSIGNMENT_FILE)]
        if versions != self._overrides_version:
            self._read_overrides()
            self._overrides_version, self._state = versions, None
        if not self._state or self._journal_version != journal.version:
            scored = self._scorer.score(journal.entries.values())
            if scored.book is not self._shown_book:
                self._shown_book, self._outputs = scored.book, Outputs(out.name, scored.book)
            self._state = State(
                self._book,
                scored,
                self._outputs,
                {row.id: row for row in self._outputs.pages.overview.rows(scored)},
                dict(journal.entries),
                tuple(journal.actions),
                frozenset(journal.undone),
                self._warnings,
                stamp_of(self._book_version, self._scorer.overrides, journal.version),
            )
            self._journal_version = journal.version
        return self._state

    def _read_overrides(self) -> None:
        assignment, warnings = read_assignment(self._out), list[str]()
        encoding = assignment.encoding if assignment else None
        rows = read_overrides(self._out, self._book.maxima, warnings.append, encoding)
        self._scorer, self._warnings = Scorer(self._book, rows), warnings
