"""Find the students whose grade differs from the last run's, and say why it does."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.phrases import Decided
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
            if work.result and not work.flags
            for group in work.result.groups
        },
        weights=dict(policy.weights),
        late_percent=grade.late_percent,
        decisions=grade.overrides.decided,
        page=page,
        causes=Causes(
            scores={name: work.score for name, work in student.work.items()},
            hand_ins={name: work.hand_in_digest for name, work in student.work.items()},
            toolchains=book.installations,
            weights=dict(policy.weights),
            late_penalty=policy.late_penalty,
            due=policy.due.moment.isoformat() if policy.due else None,
            days_late={name: part.days_late for name, part in grade.parts.items()},
            flags=[flag.sentence for flag in grade.flags],
            team=student.team,
            accepted={name: list(w.accepted) for name, w in student.work.items() if w.accepted},
        ),
    )


def grade_changes(
    before: Mapping[str, PastGrade], after: Mapping[str, PastGrade]
) -> Iterator[GradeChange]:
    if not before:  # it is the first grading
        return
    for key, new in after.items():
        old = before.get(key)
        if new.total != (old.total if old else None):
            why = "; ".join(_reasons(old, new)) if old else "a new submission"
            yield GradeChange(key, old.total if old else None, new.total, why or "judged again")
    for key, old in before.items():
        if key not in after and old.total is not None:
            yield GradeChange(key, old.total, None, "no longer in the source under this name")


def _digest(source: Source) -> str:
    """Return a digest of the program. It is stored, so its formula must not change."""
    files = tuple((name.rpartition("/")[2], content) for name, content in source.files)
    return hashlib.sha256(repr(files).encode()).hexdigest()[:16]


def _reasons(old: PastGrade, new: PastGrade) -> Iterator[str]:
    added = [one for one in new.decisions if one not in old.decisions]
    removed = [one for one in old.decisions if one not in new.decisions]
    if new.total is None:  # a decision that no longer counts may be held back, and not removed
        removed = []
    yield from (one.sentence for one in added)
    yield from (f"removed {one.sentence}" for one in removed)
    yield from _other_reasons(old, new, added + removed)


def _other_reasons(old: PastGrade, new: PastGrade, decisions: Sequence[Decided]) -> Iterator[str]:
    """Yield the reasons that `decisions`, which were added or removed, do not already give."""
    was, now = old.causes, new.causes
    assert now
    if was and was.team != now.team:
        yield f"now in {now.team or 'no team'}"
        return
    is_chosen = any(one.kind == "file" for one in decisions)
    for name in dict.fromkeys([*new.setups, *old.setups]):
        if reason := _reason_in_problem(name, old, new, is_chosen=is_chosen):
            yield reason
    if new.total is None and now.flags:
        yield f"needs a person: {now.flags[0]}"
    if was:
        yield from _reasons_in_policy(was, now, names_days=not decisions and new.total is not None)
    elif (old.weights, old.late_percent) != (new.weights, new.late_percent) and not decisions:
        yield "its weights or lateness changed"


def _reasons_in_policy(was: Causes, now: Causes, *, names_days: bool) -> Iterator[str]:
    if any(was.weights.get(name, weight) != weight for name, weight in now.weights.items()):
        yield "the weights changed"
    if was.late_penalty != now.late_penalty and any(now.days_late.values()):
        yield f"the late penalty went from {was.late_penalty:g}% to {now.late_penalty:g}%"
    days = max(now.days_late.values(), default=0)
    if was.days_late != now.days_late and was.due != now.due:
        yield "the due time changed"
    elif names_days and days != max(was.days_late.values(), default=0):
        yield f"now {counted(days, 'day')} late"


def _reason_in_problem(name: str, old: PastGrade, new: PastGrade, *, is_chosen: bool) -> str | None:
    if (name in old.setups) != (name in new.setups):
        return f"{name} was {'added' if name in new.setups else 'taken out'}"
    was, now = old.causes, new.causes
    if was and now and was.scores.get(name, -1) == now.scores.get(name, -1):
        return None
    groups = _changed_verdicts(name, old, new)
    is_other_program = old.sources.get(name) != new.sources.get(name)
    if is_chosen and (is_other_program or not groups):
        return None
    if was and now and (reason := _recorded_cause(name, old, new, groups)):
        return f"{name}: {reason}"
    if is_other_program:
        return f"{name}: {_new_work(name, new)}{groups}"
    return f"{name}: judged again{groups}" if groups else None


def _recorded_cause(name: str, old: PastGrade, new: PastGrade, groups: str) -> str | None:
    """Return why a problem's score moved, as far as the two grades' `causes` show that."""
    was, now = old.causes, new.causes
    assert was and now
    is_other_program = old.sources.get(name) != new.sources.get(name)
    if was.hand_ins.get(name) != now.hand_ins.get(name) and (is_other_program or groups):
        return f"{_new_work(name, new)}{groups}"
    if old.setups[name] != new.setups[name]:
        return f"its tests, limits or points changed{groups}"
    if was.accepted.get(name) != now.accepted.get(name):
        kinds = ", ".join(now.accepted.get(name) or was.accepted[name])
        return f"{kinds} is {'now' if name in now.accepted else 'no longer'} accepted"
    if is_other_program:
        return f"another of its files counts now{groups}"
    if groups and was.toolchains != now.toolchains:
        return f"the interpreter, a compiler or their packages changed{groups}"
    return None


def _new_work(name: str, new: PastGrade) -> str:
    return "a new submission" if name in new.sources else "no file now"


def _changed_verdicts(name: str, old: PastGrade, new: PastGrade) -> str:
    """Return the groups whose verdict changed, in brackets, or an empty text if there are none."""
    changed = [
        f"{group.partition('/')[2]} {old.verdicts[group]} -> {verdict}"
        for group, verdict in new.verdicts.items()
        if group.startswith(f"{name}/") and old.verdicts.get(group, verdict) != verdict
    ]
    return f" ({', '.join(changed)})" if changed else ""
