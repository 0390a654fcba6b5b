"""Record a person's decisions, and keep the files of `--out` in step with them."""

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
from judge.classroom.review.state import State, StateReader
from judge.classroom.sites.site import Warn
from judge.errors import UsageError
from judge.report.os_errors import describe_failure

_MAX_PAGES_AT_ONCE = 40
"""Of feedback, before a decision is answered. `LateWriter` writes the others."""


class Outcome(Struct, frozen=True):
    before: State | None
    """None if it could not be shown."""
    after: State
    remarks: list[str]
    action: Action | None = None


class OpenClass:
    """Threads share it. Other processes may grade or review in the same folder meanwhile."""

    def __init__(self, out: Path, options: GradeOptions) -> None:
        self.out, self._options = out.resolve(), options
        self._reader, self._mutex = StateReader(self.out), threading.RLock()

    def state(self) -> State:
        with self._mutex:
            return self._reader.read()

    @contextlib.contextmanager
    def turn_to_write(self) -> Iterator[State]:
        """Meanwhile no decision is recorded, and no gradebook saved."""
        with self._mutex, writing(self.out):
            yield self._reader.read()

    def trial(self, changes: Changes) -> Scored:
        """The grades as they would be after changes that choose no file."""
        with self._mutex:
            return self._reader.scorer.score(changed(self.state().entries, changes).values())

    def decide(self, propose: Callable[[State], Proposal]) -> Outcome:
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
            return Outcome(before, *self._write_urgent_files(before), action)

    def regrade(self) -> Outcome:
        with self._mutex, locked(self.out):
            before, warnings = None, list[str]()
            with contextlib.suppress(NeedsRegrade):
                before = self.state()
            with self.prepared(warnings.append) as prepared:
                update_gradebook(prepared, self._options, None)
            after, troubles = self._write_urgent_files(None)
            return Outcome(before, after, [*troubles, *(f"Note: {text}." for text in warnings)])

    @contextlib.contextmanager
    def prepared(self, warn: Warn = lambda _: None) -> Iterator[PreparedClass]:
        """Its warnings are those that `judge grade` gave, unless something has changed."""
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

    def _write_urgent_files(self, before: State | None) -> tuple[State, list[str]]:
        """Also returns what went wrong."""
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
