"""Whose grade differs from the last run's, and why."""

import hashlib
from collections.abc import Iterator, Mapping

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.phrases import decided
from judge.classroom.gradebook.records import Grade
from judge.classroom.gradebook.store import Causes, PastGrade
from judge.model.program import Source
from judge.report.as_json import points
from judge.text import counted


class GradeChange(Struct, frozen=True):
    student: str
    before: float | None
    after: float | None
    why: str


def past_grade(grade: Grade, book: Gradebook, page: str) -> PastGrade:
    student, policy = grade.student, book.policy
    sources = {name: work.source for name, work in student.work.items() if work.source}
    return PastGrade(
        total=points(grade.total),
        sources={name: _digest(source) for name, source in sources.items()},
        setups=book.fingerprints,
        verdicts={
            f"{name}/{group.group.name}": group.verdict
            for name, work in student.work.items()
            if work.result and not work.doubts
            for group in work.result.groups
        },
        policy=repr((sorted(policy.weights.items()), grade.late_percent)),
        overrides=decided(grade.rulings),
        page=page,
        causes=Causes(
            scores={name: work.score for name, work in student.work.items()},
            hand_ins={name: work.hand_in_digest for name, work in student.work.items()},
            toolchains=book.installations,
            weights=dict(policy.weights),
            late_penalty=policy.late_penalty,
            due=policy.due.moment.isoformat() if policy.due else None,
            days_late={name: part.days_late for name, part in grade.parts.items()},
            doubts=list(grade.doubts),
            team=student.team,
            accepted={name: list(w.accepted) for name, w in student.work.items() if w.accepted},
        ),
    )


def grade_changes(
    before: Mapping[str, PastGrade], after: Mapping[str, PastGrade]
) -> Iterator[GradeChange]:
    for key, new in after.items() if before else ():
        old = before.get(key)
        if new.total != (old.total if old else None):
            why = "; ".join(_reasons(old, new)) if old else "a new submission"
            yield GradeChange(key, old.total if old else None, new.total, why or "judged again")
    for key, old in before.items():
        if key not in after and old.total is not None:
            yield GradeChange(key, old.total, None, "no longer in the source under this name")


def _digest(source: Source) -> str:
    """As version 1 of the store has it, for a program of one file."""
    files = tuple((name.rpartition("/")[2], content) for name, content in source.files)
    return hashlib.sha256(repr(files).encode()).hexdigest()[:16]


def _reasons(old: PastGrade, new: PastGrade) -> Iterator[str]:
    decisions = [text for text in new.overrides if text not in old.overrides]
    if new.total is not None:  # else the decision may only be in question
        decisions += (f"removed {text}" for text in old.overrides if text not in new.overrides)
    yield from decisions
    was, now = old.causes, new.causes
    assert now
    if was and was.team != now.team:
        yield f"now in {now.team or 'no team'}"
        return
    for name in dict.fromkeys([*new.setups, *old.setups]):
        if reason := _of_problem(
            name, old, new, is_chosen=any("file chosen" in t for t in decisions)
        ):
            yield reason
    if new.total is None:
        yield from (f"needs a person: {text}" for text in now.doubts[:1])
    if not was:
        if old.policy != new.policy and not decisions:
            yield "its weights or lateness changed"
        return
    if any(was.weights.get(name, weight) != weight for name, weight in now.weights.items()):
        yield "the weights changed"
    if was.late_penalty != now.late_penalty and any(now.days_late.values()):
        yield f"the late penalty went from {was.late_penalty:g}% to {now.late_penalty:g}%"
    days = [max(causes.days_late.values(), default=0) for causes in (was, now)]
    if was.days_late != now.days_late and was.due != now.due:
        yield "the due time changed"
    elif days[0] != days[1] and not decisions and new.total is not None:
        yield f"now {counted(days[1], 'day')} late"


def _of_problem(name: str, old: PastGrade, new: PastGrade, *, is_chosen: bool) -> str | None:
    changed = [
        f"{group.partition('/')[2]} {old.verdicts[group]} -> {verdict}"
        for group, verdict in new.verdicts.items()
        if group.startswith(f"{name}/") and old.verdicts.get(group, verdict) != verdict
    ]
    groups = f" ({', '.join(changed)})" if changed else ""
    was, now = old.causes, new.causes
    if (name in old.setups) != (name in new.setups):
        return f"{name} was {'added' if name in new.setups else 'taken out'}"
    is_same_score = was and now and was.scores.get(name, -1) == now.scores.get(name, -1)
    is_other_program = old.sources.get(name) != new.sources.get(name)
    is_other_hand_in = not was or not now or was.hand_ins.get(name) != now.hand_ins.get(name)
    if is_same_score or (is_chosen and (is_other_program or not changed)):
        return None
    if is_other_hand_in and (is_other_program or (was and changed)):
        return f"{name}: {'a new submission' if name in new.sources else 'no file now'}{groups}"
    if was and old.setups[name] != new.setups[name]:
        return f"{name}: its tests, limits or points changed{groups}"
    if was and now and was.accepted.get(name) != now.accepted.get(name):
        kinds = ", ".join(now.accepted.get(name) or was.accepted[name])
        return f"{name}: {kinds} is {'now' if name in now.accepted else 'no longer'} accepted"
    if is_other_program:
        return f"{name}: another of its files counts now{groups}"
    if changed and was and now and was.toolchains != now.toolchains:
        return f"{name}: the interpreter, a compiler or their packages changed{groups}"
    return f"{name}: judged again{groups}" if changed else None
