"""Whose grade differs from the last run's, and why."""

import hashlib
from collections.abc import Iterator, Mapping

from msgspec import Struct

from judge.classroom.records import Grade
from judge.classroom.scores import describe
from judge.classroom.store import PastGrade
from judge.report.as_json import points


class Move(Struct, frozen=True):
    student: str
    before: float | None
    after: float | None
    why: str


def remember(
    grade: Grade, setups: Mapping[str, str], weights: Mapping[str, float], page: str
) -> PastGrade:
    student = grade.student
    return PastGrade(
        total=points(grade.total),
        sources={
            name: hashlib.sha256(repr(source.files).encode()).hexdigest()[:16]
            for name, source in student.sources.items()
        },
        setups=dict(setups),
        verdicts={
            f"{name}/{group.group.name}": group.verdict
            for name, result in student.results.items()
            for group in result.groups
        },
        policy=repr((sorted(weights.items()), grade.late_percent)),
        overrides=list(map(describe, student.adjustments)),
        page=page,
    )


def moves(before: Mapping[str, PastGrade], after: Mapping[str, PastGrade]) -> Iterator[Move]:
    for key, new in after.items() if before else ():
        old = before.get(key)
        if new.total != (old.total if old else None):
            why = "; ".join(_reasons(old, new)) if old else "a new submission"
            yield Move(key, old.total if old else None, new.total, why or "judged again")
    for key, old in before.items():
        if key not in after and old.total is not None:
            yield Move(key, old.total, None, "no longer in the source under this name")


def _reasons(old: PastGrade, new: PastGrade) -> Iterator[str]:
    yield from (text for text in new.overrides if text not in old.overrides)
    yield from (f"removed {text}" for text in old.overrides if text not in new.overrides)
    for name in dict.fromkeys([*new.setups, *old.setups]):
        changed = [
            f"{group.partition('/')[2]} {old.verdicts[group]} -> {verdict}"
            for group, verdict in new.verdicts.items()
            if group.startswith(f"{name}/") and old.verdicts.get(group, verdict) != verdict
        ]
        groups = f" ({', '.join(changed)})" if changed else ""
        if (name in old.setups) != (name in new.setups):
            yield f"{name} was {'added' if name in new.setups else 'taken out'}"
        elif old.sources.get(name) != new.sources.get(name):
            yield f"{name}: {'a new submission' if name in new.sources else 'no file now'}{groups}"
        elif old.setups[name] != new.setups[name]:
            yield f"{name}: its tests, limits or points changed{groups}"
        elif changed:
            yield f"{name}: judged again{groups}"
    if old.policy != new.policy:
        yield "the weights or the late penalty changed"
