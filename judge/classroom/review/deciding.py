"""Take a form, have it recorded, and say what came of it."""

from collections.abc import Iterator
from types import MappingProxyType

from flask import abort, request

from judge.classroom.gradebook.entries import Entry, Given, Setting
from judge.classroom.output.overview import Row
from judge.classroom.review import commenting, settling
from judge.classroom.review.forms import Form
from judge.classroom.review.open_class import OpenClass, Outcome
from judge.classroom.review.state import State
from judge.report.as_json import points
from judge.text import counted, legible

_PROPOSALS = MappingProxyType(
    {
        "comment": commenting.comment,
        "reword": commenting.reword,
        "score": settling.set_score,
        "extend": settling.extend,
        "choose": settling.choose_file,
        "claim": settling.claim,
        "accept": settling.accept,
        "leniency": settling.set_leniency,
        "dismiss": settling.dismiss,
        "overrule": settling.overrule,
        "concede": settling.concede,
        "remove": settling.remove,
        "undo": settling.undo,
    }
)
_MAX_NAMED = 3


def decide(review: OpenClass, kind: str) -> dict[str, object]:
    propose = _PROPOSALS.get(kind) or abort(404)
    seen = request.form.get("seen", 0, int)
    return _answer(review.decide(lambda state: propose(Form(request.form, state)), seen))


def regrade(review: OpenClass) -> dict[str, object]:
    return _answer(review.regrade())


def _answer(outcome: Outcome) -> dict[str, object]:
    before, after, action = outcome.before, outcome.after, outcome.action
    said = [f"{action.summary}." if action else "Regraded."]
    said += _moves(before, after) if before else ()
    if action and any(_is_in_vain(entry, after) for entry in action.changes.values()):
        said.append("That does not change a total that is set by hand.")
    return {
        "said": legible(" ".join((*said, *outcome.remarks))),
        "action": action and action.number,
    }


def _is_in_vain(entry: Entry | None, state: State) -> bool:
    row = state.rows.get(legible(entry.student)) if isinstance(entry, Given | Setting) else None
    if not (row and row.grade.is_by_hand):
        return False
    if isinstance(entry, Setting):
        return (entry.kind, entry.problem) != ("score", None)
    return any(c.points for c in row.grade.rulings.comments if entry and c.subject == entry.subject)


def _moves(before: State, after: State) -> Iterator[str]:
    moved = [
        (row, old)
        for key, row in after.rows.items()
        if _total(row) != _total(old := before.rows.get(key))
    ]
    if len(moved) > _MAX_NAMED:
        yield f"{counted(len(moved), 'total')} moved."
    else:
        yield from (f"{row.name}: {_total(old)} → {_total(row)}." for row, old in moved)


def _total(row: Row | None) -> str:
    return str(points(row.grade.total)) if row and row.grade.total is not None else "no grade"
