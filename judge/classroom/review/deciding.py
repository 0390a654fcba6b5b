"""Handle a form that was sent: check it, record its decision, and word the answer for the page."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

from flask import abort, request

from judge.classroom.gradebook.entries import Entry, Given, Setting
from judge.classroom.gradebook.records import Grade
from judge.classroom.gradebook.scores import Scored
from judge.classroom.output.overview import Row
from judge.classroom.personal_names import listed
from judge.classroom.review import commenting, lateness, rechecking, settling
from judge.classroom.review.forms import Form
from judge.classroom.review.open_class import DecisionResult, OpenClass
from judge.classroom.review.proposal import Proposal, refuse_if_stale
from judge.classroom.review.state import ClassState
from judge.model.result import is_more
from judge.report.as_json import points
from judge.text import counted, legible

_PROPOSALS = MappingProxyType(
    {
        "comment": commenting.comment,
        "reword": commenting.reword,
        "score": settling.set_score,
        "choose": settling.choose_file,
        "claim": settling.claim,
        "accept": settling.accept,
        "leniency": settling.set_leniency,
        "dismiss": settling.dismiss,
        "extend": lateness.extend,
        "days-late": lateness.set_days_late,
        "class-lateness": lateness.set_class_lateness,
        "penalty": lateness.apply_penalty,
        "keep": rechecking.keep,
        "take-back": rechecking.take_back,
        "overrule": rechecking.overrule,
        "concede": rechecking.concede,
        "remove": settling.remove,
        "undo": settling.undo,
    }
)
_MAX_NAMED = 3


def decide(review: OpenClass, kind: str) -> dict[str, object]:
    """Handle the current request's form. `kind` is the last part of its URL."""
    propose = _PROPOSALS.get(kind) or abort(404)

    def checked(state: ClassState) -> Proposal:
        form = Form(request.form, state)
        proposal = propose(form)
        refuse_if_stale(proposal, state, form.unseen)
        if kind in ("comment", "reword", "score"):
            _confirm_bonus(form, review.trial(proposal.changes))
        return proposal

    return _answer(review.decide(checked))


def _confirm_bonus(form: Form, after: Scored) -> None:
    """Ask before a score rises above its maximum, which is most often a forgotten minus sign."""
    state, risen = form.state, []
    for old, new in zip(state.scored.grades, after.grades, strict=True):
        if old is not new and (excess := _excess(old, new, state.book.maxima)):
            risen.append(f"{new.student.name or new.student.key} would have {excess}")
    if risen:
        text = f"{listed(risen, _MAX_NAMED)}. To take off points, write them with a minus."
        form.confirm("bonus", text, "It is a bonus")


def _excess(old: Grade, new: Grade, maxima: Mapping[str | None, float]) -> str | None:
    """Describe the first score that has risen above its maximum, or return None."""
    for name, maximum in maxima.items():
        before, now = (one.parts[name].score if name else one.total for one in (old, new))
        if is_more(now, max(maximum, before or 0)):
            return f"{points(now)} of {points(maximum)}"
    return None


def regrade(review: OpenClass) -> dict[str, object]:
    return _answer(review.regrade())


def _answer(outcome: DecisionResult) -> dict[str, object]:
    """Return the JSON for the page. `own` has the `ClassState.number`s that this form caused."""
    before, after, action = outcome.before, outcome.after, outcome.action
    sentences = [f"{action.summary}." if action else "Regraded."]
    if before:
        sentences += _moves(before, after)
    if action and any(_is_overridden_by_total(entry, after) for entry in action.changes.values()):
        sentences.append("That does not change a total that is set by hand.")
    return {
        "message": legible(" ".join((*sentences, *outcome.remarks))),
        "action": action and action.number,
        "own": list(range(before.number + 1, after.number + 1)) if before and action else [],
    }


def _is_overridden_by_total(entry: Entry | None, state: ClassState) -> bool:
    """True if the decision would change a total, but that total is set by hand."""
    row = state.rows.get(legible(entry.student)) if isinstance(entry, Given | Setting) else None
    if not (row and row.grade.is_total_set_by_hand):
        return False
    if isinstance(entry, Setting):
        return (entry.kind, entry.problem) != ("score", None)
    comments = row.grade.overrides.comments
    return any(one.points for one in comments if entry and one.subject == entry.subject)


def _moves(before: ClassState, after: ClassState) -> Iterator[str]:
    moved = [
        (row, old)
        for key, row in after.rows.items()
        if _total(row) != _total(old := before.rows.get(key))
    ]
    if len(moved) > _MAX_NAMED:
        yield f"{counted(len(moved), 'total')} moved."
    else:
        for row, old in moved:
            yield f"{row.name}: {_total_in_words(old)} → {_total_in_words(row)}."


def _total(row: Row | None) -> float | None:
    return points(row.grade.total) if row else None


def _total_in_words(row: Row | None) -> str:
    total = _total(row)
    return "no grade" if total is None else str(total)
