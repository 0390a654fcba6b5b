"""What a form would change, and the one check that it was made from today's state."""

from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct

from judge.classroom.gradebook.entries import (
    ClassLateness,
    ClassLeniency,
    Entry,
    Given,
    Personal,
    Wording,
)
from judge.classroom.gradebook.journal import Changes, ConflictError
from judge.classroom.gradebook.records import Work
from judge.classroom.personal_names import listed
from judge.classroom.review.state import Difference, State
from judge.errors import UsageError
from judge.text import legible

_MAX_NAMED = 40


class Proposal(Struct, frozen=True):
    summary: str
    changes: Changes
    undoes: int | None = None
    also_touches: Collection[str] = ()
    """Students whom it concerns without an entry of their own."""


class Question(UsageError):
    """Nothing is changed until the person sends the form again, with one of the answers."""

    def __init__(self, text: str, field: str, answers: Mapping[str, str]) -> None:
        """`answers` has a button's text for each value of the field."""
        super().__init__(text)
        self.field, self.answers = field, answers


def proposal_of(summary: str, *entries: Entry) -> Proposal:
    return Proposal(summary, {entry.subject: entry for entry in entries})


def stale_form(what: str) -> ConflictError:
    return ConflictError(
        f"Nothing was changed: {what}. Look at the page again, and repeat it if it still applies."
    )


def touched_students(proposal: Proposal, state: State) -> set[str]:
    keys = set(proposal.also_touches)
    for subject, new in proposal.changes.items():
        if entry := new or state.entries.get(subject):
            keys.update(_students_of(entry, state))
    return keys


def _students_of(entry: Entry, state: State) -> Iterator[str]:
    if isinstance(entry, Personal):
        yield entry.student
    elif isinstance(entry, Wording):
        givens = (one for one in state.entries.values() if isinstance(one, Given))
        yield from (given.student for given in givens if given.wording == entry.number)
    else:
        for student in state.book.students:
            if any(_is_concerned(work, entry) for work in student.work.values()):
                yield student.key


def _is_concerned(work: Work, entry: ClassLeniency | ClassLateness) -> bool:
    if isinstance(entry, ClassLateness):
        return work.is_late
    return any(entry.obstacle in run.obstacles for run in work.second_runs)


def refuse_if_stale(proposal: Proposal, state: State, unseen: Collection[Difference]) -> None:
    """`unseen` is what has happened since the form's page was made."""
    if not unseen:
        return
    keys = touched_students(proposal, state)
    if changed := [key for key in sorted(keys) if any(key in one.students for one in unseen)]:
        raise stale_form(f"{names_of(changed, state)} changed after this page was made")
    written = {_wording_of(entry) for entry in proposal.changes.values()} - {None}
    reworded = {e.number for e in proposal.changes.values() if isinstance(e, Wording)}
    for entry in (entry for one in unseen for entry in one.entries):
        is_reworded = isinstance(entry, Wording) and entry.number in written
        if is_reworded or entry.subject in proposal.changes or _wording_of(entry) in reworded:
            raise stale_form("that was decided otherwise after this page was made")


def names_of(keys: Collection[str], state: State) -> str:
    rows = (state.rows.get(legible(key)) for key in keys)
    return listed(
        [row.name if row else key for key, row in zip(keys, rows, strict=True)], _MAX_NAMED
    )


def _wording_of(entry: Entry | None) -> int | None:
    if isinstance(entry, Wording):
        return entry.number
    return entry.wording if isinstance(entry, Given) else None
