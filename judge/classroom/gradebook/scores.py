"""From a gradebook and decisions to grades. Nothing is read, run or rounded here."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, timedelta

from judge.classroom.gradebook.book import Gradebook, Policy
from judge.classroom.gradebook.decisions import adjustments_in
from judge.classroom.gradebook.records import (
    Adjustment,
    Decision,
    Grade,
    Part,
    Status,
    Student,
    Work,
)
from judge.model.problem import Problem
from judge.model.result import Verdict
from judge.text import counted


def grades_of(book: Gradebook, decisions: Iterable[Decision]) -> tuple[Grade, ...]:
    """One for each student, in the gradebook's order."""
    adjustments = adjustments_in(book, decisions)
    return tuple(
        _grade(student, adjustments.get(student.key, ()), book.problems, book.policy)
        for student in book.students
    )


def _grade(
    student: Student, adjustments: Sequence[Adjustment], problems: Sequence[Problem], policy: Policy
) -> Grade:
    by_hand = {row.problem: row.score for row in adjustments if row.score is not None}
    parts: dict[str, Part] = {}
    doubts: dict[str, list[str]] = {}
    for problem in problems:
        name, work = problem.name, student.work.get(problem.name, Work())
        if name in by_hand:
            parts[name] = Part(by_hand[name], is_by_hand=True)  # what a person decides is final
            continue
        unsettled = [*student.doubts, *work.doubts]
        if (work.score or 0) < problem.max_score:
            unsettled += (f"the hand-in {key} may be theirs" for key in student.may_own)
        for text in unsettled if None not in by_hand else ():
            doubts.setdefault(text, []).append(name)
        is_known = (student.handed_in or by_hand.keys() - {None}) and not unsettled
        days = _days_late(student, adjustments, name, policy)
        percent = 0 if None in by_hand else min(days * policy.late_penalty, 100)
        parts[name] = Part(work.score if is_known else None, False, days, percent)
    total = by_hand.get(None)
    if total is None and all(part.score is not None for part in parts.values()):
        total = sum(
            (part.score or 0) * policy.weights[name] * (1 - part.late_percent / 100)
            for name, part in parts.items()
        )
    status: Status = "graded"
    if total is None:
        has_failed = any(w.error and name not in by_hand for name, w in student.work.items())
        status = "judge error" if has_failed else "flagged" if doubts else "missing"
    open_doubts = tuple(
        text if len(names) == len(problems) else f"{', '.join(names)}: {text}"
        for text, names in doubts.items()
    )
    notes = (
        *open_doubts,
        *student.checks,
        *student.notes,
        *_notes(student, parts),
        *map(describe, adjustments),
    )
    return Grade(
        student, parts, total, None in by_hand, status, open_doubts, notes, tuple(adjustments)
    )


def describe(row: Adjustment) -> str:
    scope = f" for {row.problem}" if row.problem else ""
    parts = [f"override: {row.problem or 'total'} = {row.score:g}"] if row.score is not None else []
    if row.extension_days is not None:
        parts.append(f"extension of {row.extension_days:g} d{scope}")
    parts += [f"file chosen: {row.file}"] if row.file else []
    return f"{', '.join(parts)} ({row.reason})"


def _notes(student: Student, parts: Mapping[str, Part]) -> Iterator[str]:
    for name, work in student.work.items():
        if work.error:
            yield f"{name}: JE: {work.error}"
        elif work.result and work.result.verdict is Verdict.CE and not work.doubts:
            yield f"{name}: does not compile"
        elif not work.source and not work.doubts:
            yield f"{name}: nothing handed in"
        yield from (f"{name}: {text}" for text in (*work.checks, *work.notes))
    lateness = {
        name: f"{counted(part.days_late, 'day')} late"
        + f": -{part.late_percent:g}%" * bool(part.late_percent)
        for name, part in parts.items()
        if part.days_late
    }
    handed_in = {name for name, work in student.work.items() if work.source}
    if len(set(lateness.values())) == 1 and lateness.keys() == handed_in:
        yield next(iter(lateness.values()))
    else:
        yield from (f"{name}: {text}" for name, text in lateness.items())


def _days_late(
    student: Student, adjustments: Sequence[Adjustment], problem: str, policy: Policy
) -> int:
    work, due = student.work.get(problem), policy.due
    if not work or not work.source:
        return 0
    days = max(student.late_by / timedelta(days=1), work.is_late)  # a mark alone is one day
    if due and work.submitted_at:
        days = due.days_late(work.submitted_at)
    elif due and student.late_by and not student.has_own_due:
        days = due.days_late(due.moment.astimezone(UTC) + student.late_by)
    rows = (row for row in adjustments if row.problem in (None, problem))
    extension = max((row.extension_days or 0 for row in rows), default=0)
    return max(math.ceil(days - extension), 0)
