"""How notes and questions word a decision."""

from collections.abc import Mapping, Sequence

from judge.classroom.gradebook.basis import Change, unseen_scores
from judge.classroom.gradebook.entries import (
    Basis,
    Given,
    Kind,
    Personal,
    RowComment,
    Setting,
    Settled,
    Wording,
)
from judge.classroom.gradebook.records import Overrides, Student, Work
from judge.report.as_json import points
from judge.text import shorten


def decided(rulings: Overrides) -> list[str]:
    """A phrase for each decision that can move the grade."""
    phrases = [*map(describe, rulings.settings), *map(describe, rulings.adjustments)]
    for comment in rulings.comments:
        if comment.points and comment.subject:
            scope = f" on {comment.problem}" if comment.problem else ""
            phrases.append(f"comment{scope}: {comment.points:+g}")
    return phrases + sorted({f"doubt dismissed: {name}" for name, _ in rulings.settled if name})


def describe(entry: Setting | RowComment) -> str:
    scope = f" for {entry.problem}" if entry.problem else ""
    if isinstance(entry, RowComment):
        text = f"adjusted by {entry.points:+g}{scope}"
    elif entry.kind == "score":
        text = f"override: {entry.problem or 'total'} = {entry.value:g}"
        if entry.keeps_lateness:
            text += ", before lateness"
    elif entry.kind == "extension_days":
        text = f"extension of {entry.value:g} d{scope}"
    elif entry.kind == "days_late":
        text = f"handed in {entry.value:g} d after the due time{scope}"
    elif entry.kind == "owner":
        text = f"the hand-in {entry.value} is theirs"
    else:
        text = f"file chosen: {entry.value}"
    return f"{text} ({entry.reason})" if entry.reason else text


def brief(wording: Wording) -> str:
    text = f"“{shorten(' '.join(wording.text.split()), 50)}”" if wording.text else ""
    return f"{text} {wording.points:+g}".strip() if wording.points else text


def describe_decisions(entries: Sequence[Personal], wordings: Mapping[int, Wording]) -> str:
    return ", ".join(dict.fromkeys(_what_was_decided(entry, wordings) for entry in entries))


def describe_change(decisions: str, change: Change, basis: Basis, student: Student) -> str:
    what = {
        "files": "their files have",
        "maximum": "the points to earn have",
        "score": "the tests' score has",
    }[change]
    scores = []
    for name, then in basis.items():
        now = student.work.get(name, Work())
        before = _tests_gave(then.score, has_files=bool(then.files))
        after = _tests_gave(now.judged_score, has_files=bool(now.source or now.doubts))
        if (unseen := unseen_scores(then, now)) and before == after:
            after += f", or {', '.join(map(shown, unseen))} for another file or a second run,"
        scope = f"{name}: " if len(basis) > 1 else ""
        scores.append(f"{scope}{before} then, {after} now")
    return f"{what} changed since a person decided ({decisions}). By the tests: {'; '.join(scores)}"


def noun_for(kind: Kind) -> str:
    return {"extension_days": "extension", "days_late": "lateness"}.get(kind, kind)


def shown(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _what_was_decided(entry: Personal, wordings: Mapping[int, Wording]) -> str:
    if isinstance(entry, Settled):
        return "doubt dismissed"
    if isinstance(entry, Given):
        return f"comment {brief(wordings[entry.wording])}"
    return f"{describe(entry)} in overrides.csv" if entry.row else describe(entry)


def _tests_gave(score: float | None, *, has_files: bool) -> str:
    if not has_files:
        return "nothing handed in"
    return "no result" if score is None else str(points(score))
