"""From a gradebook and decisions to grades. Nothing is read, run or rounded here."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, timedelta

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.book import Gradebook, Policy
from judge.classroom.gradebook.decisions import adjustments_in, files_chosen
from judge.classroom.gradebook.entries import Entry, Given, Setting, Settled
from judge.classroom.gradebook.leniency import (
    Leniencies,
    describe_obstacles,
    describe_question,
    in_force,
    lenient_book,
)
from judge.classroom.gradebook.records import (
    Adjustment,
    Decision,
    Grade,
    Part,
    Rulings,
    Status,
    Student,
    Work,
)
from judge.classroom.gradebook.rulings import entries_by_student, rulings_of
from judge.model.problem import Problem
from judge.model.result import Verdict
from judge.text import counted


class Scored(Struct, frozen=True):
    """A class with its grades."""

    book: Gradebook
    """With the results that count under `leniencies`."""
    grades: tuple[Grade, ...]
    """In the gradebook's order."""
    strays: tuple[Setting | Given, ...]
    """Decisions of the review page for a student or a problem that is no longer there."""
    settled: frozenset[str]
    """Concerns about no one student that a person has read."""
    leniencies: Leniencies


class Scorer:
    """Asked again, it returns the very same `Grade` for each student whom nothing has changed."""

    def __init__(self, book: Gradebook, overrides: Iterable[Decision]) -> None:
        self.book, self.overrides = book, tuple(overrides)
        self._chosen: list[Setting] | None = None
        self._leniencies: Leniencies | None = None
        self._known: dict[str, tuple[Sequence[Entry], Grade]] = {}

    def score(self, entries: Collection[Entry] = ()) -> Scored:
        leniencies = in_force(self.book, entries)
        if leniencies != self._leniencies:
            self._lenient_book = lenient_book(self.book, leniencies)
            self._leniencies, self._known = leniencies, {}
        book, chosen = self._lenient_book, files_chosen(entries)
        if chosen != self._chosen:
            self._adjustments = adjustments_in(book, self.overrides, chosen)
            self._chosen, self._known = chosen, {}
        by_student, strays = entries_by_student(book, entries)
        for student in book.students:
            own, known = by_student.get(student.key, ()), self._known.get(student.key)
            if not known or known[0] != own:
                names = student.work if own and book.policy.late_penalty else ()
                late = [name for name in names if days_late(student, (), name, book.policy)]
                rulings = rulings_of(student, self._adjustments, own, late)
                self._known[student.key] = own, _grade(student, rulings, book)
        return Scored(
            book,
            tuple(self._known[student.key][1] for student in book.students),
            tuple(strays),
            frozenset(e.text for e in entries if isinstance(e, Settled) and e.student is None),
            leniencies,
        )


def _grade(student: Student, rulings: Rulings, book: Gradebook) -> Grade:
    disputed = {dispute.problem for dispute in rulings.disputes if dispute.is_score}
    by_hand = {
        row.problem: row
        for row in rulings.adjustments
        if row.score is not None and row.problem not in disputed
    }
    is_final = None in by_hand
    parts = {p.name: _part(student, rulings, by_hand, p, book.policy) for p in book.problems}
    doubts: dict[str, list[str]] = {}
    for name, part in parts.items() if not is_final else ():
        for text in (*part.doubts, *_disputes(rulings, name, is_by_hand=name in by_hand)):
            doubts.setdefault(text, []).append(name)
    total = by_hand[None].score if is_final else _total(student, parts, rulings, book.policy)
    status: Status = "graded"
    if total is None:
        has_failed = any(w.error and name not in by_hand for name, w in student.work.items())
        status = "judge error" if has_failed else "flagged" if doubts else "missing"
    open_doubts = tuple(
        text if len(names) == len(parts) else f"{', '.join(names)}: {text}"
        for text, names in doubts.items()
    )
    notes = (
        *open_doubts,
        *rulings.checks,
        *student.checks,
        *student.notes,
        *_notes(student, parts),
        *decided(rulings),
        *_waivers(student, rulings, parts, book.policy),
    )
    return Grade(student, parts, total, is_final, status, open_doubts, notes, rulings)


def _part(
    student: Student,
    rulings: Rulings,
    by_hand: Mapping[str | None, Adjustment],
    problem: Problem,
    policy: Policy,
) -> Part:
    name, work = problem.name, student.work.get(problem.name, Work())
    days = days_late(student, rulings.adjustments, name, policy)
    if row := by_hand.get(name):
        part = Part(row.score, is_by_hand=True, days_late=days * row.keeps_lateness)
    else:
        doubts = [*student.doubts, *work.doubts]
        question = work.question
        if question and (name, describe_question(work)) in rulings.settled:
            question = None
        if question:
            doubts.append(describe_question(work))
        if (work.score or 0) < problem.max_score:
            doubts += (f"the hand-in {key} may be theirs" for key in student.may_own)
        doubts = [text for text in doubts if (name, text) not in rulings.settled]
        is_known = (student.handed_in or by_hand.keys() - {None}) and not doubts
        score = work.judged_score if is_known else None
        part = Part(score, days_late=days, doubts=tuple(doubts), question=question)
    base = None if _disputes(rulings, name, is_by_hand=part.is_by_hand) else part.score
    return replace(
        part,
        base=base,
        score=None if base is None else max(base + added_points(rulings, name), 0),
        late_percent=0 if None in by_hand else min(part.days_late * policy.late_penalty, 100),
    )


def _disputes(rulings: Rulings, problem: str, *, is_by_hand: bool) -> list[str]:
    """No file, and mostly no extension, could change a score that is set by hand."""
    is_fixed = is_by_hand and not any(
        row.keeps_lateness and row.problem == problem for row in rulings.adjustments
    )
    return [
        dispute.text
        for dispute in rulings.disputes
        if dispute.problem in (None, problem) and (dispute.is_score or not is_fixed)
    ]


def added_points(rulings: Rulings, problem: str | None) -> float:
    return sum(comment.points for comment in rulings.comments if comment.problem == problem)


def _total(
    student: Student, parts: Mapping[str, Part], rulings: Rulings, policy: Policy
) -> float | None:
    if any(part.score is None for part in parts.values()):
        return None
    earned = sum(
        (part.score or 0) * policy.weights[name] * (1 - part.late_percent / 100)
        for name, part in parts.items()
    )
    return max(earned + added_points(rulings, None) * kept_share(student, parts, policy), 0)


def kept_share(student: Student, parts: Mapping[str, Part], policy: Policy) -> float:
    """What lateness leaves of points for the whole assignment: as much as of those earned."""
    shares = {name: 1 - part.late_percent / 100 for name, part in parts.items()}
    earned = {name: (part.score or 0) * policy.weights[name] for name, part in parts.items()}
    if whole := sum(earned.values()):
        return sum(earned[name] * shares[name] for name in parts) / whole
    return max((shares[name] for name, work in student.work.items() if work.source), default=1)


def decided(rulings: Rulings) -> list[str]:
    """A phrase for each decision that can move the grade."""
    points = (
        f"comment{f' on {comment.problem}' * bool(comment.problem)}: {comment.points:+g}"
        for comment in rulings.comments
        if comment.points and comment.subject
    )
    accepted = sorted({f"doubt dismissed: {name}" for name, _ in rulings.settled if name})
    return [*map(describe, rulings.adjustments), *points, *accepted]


def describe(row: Adjustment) -> str:
    scope = f" for {row.problem}" if row.problem else ""
    parts = [f"override: {row.problem or 'total'} = {row.score:g}"] if row.score is not None else []
    parts += ["before lateness"] * row.keeps_lateness
    if row.extension_days is not None:
        parts.append(f"extension of {row.extension_days:g} d{scope}")
    parts += [f"file chosen: {row.file}"] if row.file else []
    parts += [f"adjusted by {row.adjust:+g}{scope}"] if row.adjust is not None else []
    return ", ".join(parts) + f" ({row.reason})" * bool(row.reason)


def _waivers(
    student: Student, rulings: Rulings, parts: Mapping[str, Part], policy: Policy
) -> Iterator[str]:
    """Someone who writes 95 to take off 5 points may not know that it lifts the penalty."""
    for name, part in parts.items() if policy.late_penalty else ():
        is_waived = part.is_by_hand and not part.days_late
        if is_waived and (days := days_late(student, rulings.adjustments, name, policy)):
            yield f"{name}: {counted(days, 'day')} late, but that score is not reduced"


def _notes(student: Student, parts: Mapping[str, Part]) -> Iterator[str]:
    for name, work in student.work.items():
        if work.error:
            yield f"{name}: JE: {work.error}"
        elif work.result and work.result.verdict is Verdict.CE and not work.is_in_doubt:
            yield f"{name}: does not compile"
        elif not work.source and not work.is_in_doubt:
            yield f"{name}: nothing handed in"
        if work.accepted:
            yield f"{name}: accepted although it {describe_obstacles(work.accepted)}"
        elif work.second_runs and not work.question:
            yield f"{name}: stands although it {describe_obstacles(work.second_runs[0].obstacles)}"
        yield from (f"{name}: {text}" for text in (*work.checks, *work.notes))
    lateness = {
        name: f"{counted(part.days_late, 'day')} late"
        + f": -{part.late_percent:g}%" * bool(part.late_percent)
        for name, part in parts.items()
        if part.days_late
    }
    handed_in = {name for name, work in student.work.items() if work.source or work.doubts}
    if len(set(lateness.values())) == 1 and lateness.keys() == handed_in:
        yield next(iter(lateness.values()))
    else:
        yield from (f"{name}: {text}" for name, text in lateness.items())


def days_late(
    student: Student, adjustments: Sequence[Adjustment], problem: str, policy: Policy
) -> int:
    work, due = student.work.get(problem), policy.due
    if not work or not (work.source or work.doubts):
        return 0
    days = max(student.late_by / timedelta(days=1), work.is_late)  # a mark alone is one day
    if due and work.submitted_at:
        days = due.days_late(work.submitted_at)
    elif due and student.late_by and not student.has_own_due:
        days = due.days_late(due.moment.astimezone(UTC) + student.late_by)
    rows = [r for r in adjustments if r.problem in (None, problem) and r.extension_days is not None]
    rows = [row for row in rows if row.subject] or rows  # any disagreement has been settled
    extension = max((row.extension_days or 0 for row in rows), default=0)
    return max(math.ceil(days - extension), 0)


def days_late_by_file(grade: Grade, problem: str, policy: Policy) -> dict[str, int]:
    """By path, for the files that a doubt is about."""
    student, work, days = grade.student, grade.student.work.get(problem, Work()), {}
    for one in work.candidates:
        as_if = replace(work, submitted_at=one.submitted_at, is_late=one.is_late)
        owner = replace(student, work={problem: as_if})
        days[one.path] = days_late(owner, grade.rulings.adjustments, problem, policy)
    return days
