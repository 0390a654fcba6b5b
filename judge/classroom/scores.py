"""From results, lateness and overrides to a grade. Nothing is rounded here."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from judge.classroom.records import Adjustment, Grade, Status, Student
from judge.model import Problem, Verdict
from judge.text import counted


class Policy(Struct, frozen=True):
    weights: Mapping[str, float]
    late_penalty: float = 0.0
    """Per cent of the score, for each day begun."""
    due: datetime | None = None


def grade_of(student: Student, problems: Sequence[Problem], policy: Policy) -> Grade:
    by_hand = {row.problem: row.score for row in student.adjustments if row.score is not None}
    days = _days_late(student, policy)
    late_percent = min(days * policy.late_penalty, 100)
    scores: dict[str, float | None] = {}
    notes, total = list(student.flags), 0.0
    for name in (problem.name for problem in problems):
        score = scores[name] = by_hand.get(name, _earned(student, name))
        kept = 1 if name in by_hand else 1 - late_percent / 100  # what a person decides is final
        total += (score or 0) * policy.weights[name] * kept
        if name in student.errors:
            notes.append(f"{name}: JE: {student.errors[name]}")
        elif name in student.results and student.results[name].verdict is Verdict.CE:
            notes.append(f"{name}: does not compile")
        elif student.handed_in and name not in {*student.sources, *student.undecided}:
            notes.append(f"{name}: nothing handed in")
    if days:
        notes.append(f"{counted(days, 'day')} late" + f": -{late_percent:g}%" * bool(late_percent))
    notes += map(describe, student.adjustments)
    final = by_hand.get(None, None if None in scores.values() else total)
    status: Status = "graded"
    if final is None:
        status = "judge error" if student.errors else "flagged" if student.handed_in else "missing"
    return Grade(student, scores, final, late_percent, status, tuple(notes))


def describe(row: Adjustment) -> str:
    parts = [f"override: {row.problem or 'total'} = {row.score:g}"] if row.score is not None else []
    parts += [f"extension of {row.extension_days:g} d"] if row.extension_days is not None else []
    parts += [f"file chosen: {row.file}"] if row.file else []
    return f"{', '.join(parts)} ({row.reason})"


def _earned(student: Student, problem: str) -> float | None:
    if not student.handed_in or problem in student.undecided or problem in student.errors:
        return None
    return student.results[problem].score if problem in student.results else 0.0


def _days_late(student: Student, policy: Policy) -> int:
    days = student.days_late
    if policy.due and student.submitted_at:
        days = (student.submitted_at - policy.due) / timedelta(days=1)
    extension = max((row.extension_days or 0 for row in student.adjustments), default=0)
    return max(math.ceil(days - extension), 0)
