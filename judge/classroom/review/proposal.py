"""A `Proposal` is the change that a form asks for. It is refused if the form's page is outdated."""

from collections.abc import Collection, Iterator, Mapping, Sequence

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
from judge.classroom.gradebook.records import Grade, Work
from judge.classroom.personal_names import listed
from judge.classroom.review.state import ClassState, StateChange
from judge.errors import UsageError
from judge.report.obstacles import what_it_does
from judge.text import counted, legible

_MAX_NAMED = 40


class Proposal(Struct, frozen=True):
    summary: str
    """The line that describes the decision in the history."""
    changes: Changes
    undoes: int | None = None
    """The number of the action that this one undoes."""
    also_touches: Collection[str] = ()
    """The keys of students who are affected, although no changed entry names them."""


class ConfirmationNeeded(UsageError):
    """This asks the person a question. They answer by sending the form again with `field` set."""

    def __init__(self, text: str, field: str, answers: Mapping[str, str]) -> None:
        """`answers` maps each possible value of `field` to the text of its button."""
        super().__init__(text)
        self.field, self.answers = field, answers


def proposal_of(summary: str, *entries: Entry) -> Proposal:
    return Proposal(summary, {entry.subject: entry for entry in entries})


def stale_form(what: str) -> ConflictError:
    """Return the error for a form that no longer fits the class. `what` says what has changed."""
    return ConflictError(
        f"Nothing was changed: {what}. Look at the page again, and repeat it if it still applies."
    )


def touched_students(proposal: Proposal, state: ClassState) -> set[str]:
    keys = set(proposal.also_touches)
    for subject, new in proposal.changes.items():
        if entry := new or state.entries.get(subject):
            keys.update(_students_of(entry, state))
    return keys


def _students_of(entry: Entry, state: ClassState) -> Iterator[str]:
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


def refuse_if_stale(proposal: Proposal, state: ClassState, unseen: Collection[StateChange]) -> None:
    """Refuse a proposal about students or entries that changed after its page was made."""
    if not unseen:
        return
    keys = touched_students(proposal, state)
    if changed := [key for key in sorted(keys) if any(key in one.students for one in unseen)]:
        raise stale_form(f"{names_of(changed, state)} changed after this page was made")
    if _collides(proposal, [entry for one in unseen for entry in one.entries]):
        raise stale_form("that was decided otherwise after this page was made")


def _collides(proposal: Proposal, unseen: Collection[Entry]) -> bool:
    """True if the proposal conflicts with one of these entries.

    It does if it changes that entry, or if one of the two rewords a comment that the other gives.
    """
    written = {_wording_of(entry) for entry in proposal.changes.values()} - {None}
    reworded = {e.number for e in proposal.changes.values() if isinstance(e, Wording)}
    for entry in unseen:
        is_reworded = isinstance(entry, Wording) and entry.number in written
        if is_reworded or entry.subject in proposal.changes or _wording_of(entry) in reworded:
            return True
    return False


def names_of(keys: Collection[str], state: ClassState) -> str:
    rows = (state.rows.get(legible(key)) for key in keys)
    return listed(
        [row.name if row else key for key, row in zip(keys, rows, strict=True)], _MAX_NAMED
    )


def _wording_of(entry: Entry | None) -> int | None:
    if isinstance(entry, Wording):
        return entry.number
    return entry.wording if isinstance(entry, Given) else None


def whose(grades: Sequence[Grade], problem: str | None = None) -> str:
    """Name the students of a decision for the history, and the problem if there are several."""
    student, who = grades[0].student, counted(len(grades), "student")
    if len(grades) == 1:
        who = student.name or student.key
    elif student.team and all(grade.student.team == student.team for grade in grades):
        who = student.team
    return f"{who}, {problem}" if problem and len(grades[0].parts) > 1 else who


def describe_for_class(entry: ClassLeniency | ClassLateness) -> str:
    if isinstance(entry, ClassLateness):
        return (
            f"For the class, work that is marked late counts as {counted(entry.days, 'day')} late"
        )
    decided = "Accepted" if entry.leniency == "accept" else "Refused"
    return f"{decided} for the class: a program that {what_it_does(entry.obstacle)}"
