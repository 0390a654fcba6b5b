"""Record a person's decisions, and keep the files in the `--out` folder up to date with them."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from msgspec import Struct

from judge.classroom.assignment import ASSIGNMENT_FILE, read_assignment
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.chosen_files import NeedsRegrade
from judge.classroom.gradebook.entries import chooses_files
from judge.classroom.gradebook.journal import Action, Changes, changed
from judge.classroom.gradebook.scores import Scored
from judge.classroom.grading import update_gradebook
from judge.classroom.judging.whole_class import GradeOptions
from judge.classroom.out_folder import locked, writing
from judge.classroom.output.files import withdraw_uploads, write_each
from judge.classroom.preparation.prepare import PreparedClass, prepare
from judge.classroom.review.proposal import Proposal
from judge.classroom.review.state import ClassState, StateReader
from judge.classroom.sites.site import Warn
from judge.errors import UsageError
from judge.report.os_errors import describe_failure

_MAX_PAGES_AT_ONCE = 40
"""At most this many feedback pages are written before a form gets its answer."""


class DecisionResult(Struct, frozen=True):
    """The result of a decision or a regrade."""

    before: ClassState | None
    """The earlier state, or None if the class needed a regrade before it could be shown."""
    after: ClassState
    remarks: list[str]
    action: Action | None = None


class OpenClass:
    """A class under review. Threads share it, and other processes may use the same folder."""

    def __init__(self, out: Path, options: GradeOptions) -> None:
        self.out, self._options = out.resolve(), options
        self._reader, self._mutex = StateReader(self.out), threading.RLock()

    def state(self) -> ClassState:
        with self._mutex:
            return self._reader.read()

    @contextlib.contextmanager
    def turn_to_write(self) -> Iterator[ClassState]:
        """Yield the current state. In the block, nobody else records a decision or saves grades."""
        with self._mutex, writing(self.out):
            yield self._reader.read()

    def trial(self, changes: Changes) -> Scored:
        """Return the grades as they would be after these changes, which must not choose a file."""
        with self._mutex:
            return self._reader.scorer.score(changed(self.state().entries, changes).values())

    def decide(self, propose: Callable[[ClassState], Proposal]) -> DecisionResult:
        """Record what `propose` returns for the current state. Judge again if it chooses a file."""
        with self._mutex, contextlib.ExitStack() as stack:
            with self.turn_to_write() as before:
                proposal = propose(before)
                replaced = (before.entries.get(subject) for subject in proposal.changes)
                needs_judging = any(map(chooses_files, (*replaced, *proposal.changes.values())))
                if needs_judging:
                    stack.enter_context(locked(self.out))
                action = self._record(proposal)
            if needs_judging:
                self._judge_or_undo(action, before.saved_book)
            return DecisionResult(before, *self._write_urgent_files(before), action)

    def regrade(self) -> DecisionResult:
        with self._mutex, locked(self.out):
            before, warnings = None, list[str]()
            with contextlib.suppress(NeedsRegrade):
                before = self.state()
            with self.prepared(warnings.append) as prepared:
                update_gradebook(prepared, self._options, None)
            after, troubles = self._write_urgent_files(None)
            return DecisionResult(
                before, after, [*troubles, *(f"Note: {text}." for text in warnings)]
            )

    @contextlib.contextmanager
    def prepared(self, warn: Warn = lambda _: None) -> Iterator[PreparedClass]:
        """Open the hand-ins again. Warnings are dropped by default, as `judge grade` gave them."""
        if not (assignment := read_assignment(self.out)):
            raise UsageError(
                f"{self.out / ASSIGNMENT_FILE} is not there, and it says where the hand-ins are. "
                "Run judge grade once more."
            )
        with prepare(assignment, self.out, warn) as prepared:
            yield prepared

    def _record(self, proposal: Proposal) -> Action:
        withdraw_uploads(self.out)
        return self._reader.journal.record(proposal.summary, proposal.changes, proposal.undoes)

    def _judge_or_undo(self, action: Action, old: Gradebook) -> None:
        try:
            with self.prepared() as prepared:
                update_gradebook(prepared, self._options, old)
        except Exception:
            with writing(self.out):
                summary = f"Undone, as it could not be judged: {action.summary}"
                self._record(Proposal(summary, action.before, action.number))
            raise

    def _write_urgent_files(self, before: ClassState | None) -> tuple[ClassState, list[str]]:
        """Write the tables and some feedback. Return the state, and a message if that failed."""
        with self.turn_to_write() as state:
            grades = before.scored.grades if before else ()
            old = {grade.student.key: (grade.total, grade.overrides) for grade in grades}
            moved = (
                g for g in state.scored.grades if (g.total, g.overrides) != old.get(g.student.key)
            )
            pages = map(state.outputs.feedback, islice(moved, _MAX_PAGES_AT_ONCE))
            withdraw_uploads(self.out)
            errors = write_each(self.out, chain(state.outputs.tables(state.scored), pages))
        return state, [f"A file is out of date: {describe_failure(error)}" for error in errors[:1]]
