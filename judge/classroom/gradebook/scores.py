"""Compute grades from a gradebook and the decisions. Nothing is read, run or rounded here."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.book import Gradebook, Policy
from judge.classroom.gradebook.chosen_files import unjudged_choices
from judge.classroom.gradebook.entries import (
    ClassLateness,
    Dismissal,
    Entry,
    Setting,
    chooses_files,
)
from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.late_days import (
    days_late,
    is_lateness_unknown,
    without_replaced_assumptions,
)
from judge.classroom.gradebook.leniency import (
    Leniencies,
    flag_of_question,
    in_force,
    lenient_book,
)
from judge.classroom.gradebook.overrides import Stray, entries_by_student, overrides_of
from judge.classroom.gradebook.records import (
    Grade,
    LatenessQuestion,
    OpenFlag,
    Overrides,
    Part,
    Reason,
    Status,
    Student,
    Work,
)
from judge.classroom.gradebook.remarks import remarks_on
from judge.model.problem import Problem

_Scores = Mapping[str | None, Setting]
"""These are the scores that were set by hand, by problem. The key None is for the total."""


class Scored(Struct, frozen=True):
    """A class with its grades."""

    book: Gradebook
    """The decisions on leniency and lateness for the whole class are applied to this book."""
    grades: tuple[Grade, ...]
    """The grades are in the gradebook's order."""
    strays: tuple[Stray, ...]
    """These decisions are for a student or a problem that is no longer there."""
    dismissed: frozenset[Flag]
    """These flags are about the whole class, and a person has dismissed them."""
    leniencies: Leniencies


class Scorer:
    """A scorer returns the same `Grade` object again for a student whose entries are the same."""

    def __init__(self, book: Gradebook) -> None:
        self._judged_book = book
        self._chosen: list[Entry] | None = None
        self._for_class: object = None
        self._known: dict[str, tuple[Sequence[Entry], Grade]] = {}

    def score(self, entries: Collection[Entry] = ()) -> Scored:
        leniencies = in_force(self._judged_book, entries)
        lateness = next((entry for entry in entries if isinstance(entry, ClassLateness)), None)
        if (leniencies, lateness) != self._for_class:
            self._book = lenient_book(self._judged_book, leniencies)
            if lateness:
                policy = replace(self._book.policy, days_late=lateness.days)
                self._book = replace(self._book, policy=policy)
            self._for_class, self._known = (leniencies, lateness), {}
        book, chosen = self._book, list(filter(chooses_files, entries))
        if chosen != self._chosen:
            self._unjudged = unjudged_choices(book, chosen)
            self._chosen, self._known = chosen, {}
        by_student, strays = entries_by_student(book, entries)
        for student in book.students:
            own, known = by_student.get(student.key, ()), self._known.get(student.key)
            if not known or known[0] != own:
                counted = without_replaced_assumptions(own, self._judged_book.policy)
                overrides = overrides_of(student, counted, book, self._unjudged)
                self._known[student.key] = own, _grade(student, overrides, book)
        return Scored(
            book,
            tuple(self._known[student.key][1] for student in book.students),
            tuple(strays),
            frozenset(e.flag for e in entries if isinstance(e, Dismissal) and not e.student),
            leniencies,
        )


def _grade(student: Student, overrides: Overrides, book: Gradebook) -> Grade:
    in_conflict = {one.problem for one in overrides.conflicts if one.setting.kind == "score"}
    by_hand = {
        setting.problem: setting
        for setting in overrides.settings
        if setting.kind == "score" and setting.problem not in in_conflict
    }
    parts = {p.name: _part(student, overrides, by_hand, p, book.policy) for p in book.problems}
    flags = _open_flags(parts, overrides, by_hand)
    total = None if flags else _total(student, parts, overrides, by_hand, book.policy)
    status: Status = "graded"
    if total is None:
        has_failed = any(w.error and name not in by_hand for name, w in student.work.items())
        status = "judge error" if has_failed else "flagged" if flags else "missing"
    remarks = tuple(remarks_on(student, overrides, parts, book.policy))
    is_total_set_by_hand = None in by_hand and total is not None
    return Grade(student, parts, total, is_total_set_by_hand, status, flags, remarks, overrides)


def _open_flags(
    parts: Mapping[str, Part], overrides: Overrides, by_hand: _Scores
) -> tuple[OpenFlag, ...]:
    """Return all that keeps a student from a grade.

    A total that was set by hand is held back only by a question about lateness.
    """
    problems_of: dict[Reason, list[str]] = {}
    for name, part in parts.items():
        reasons: list[Reason] = []
        if None not in by_hand:
            reasons += (*part.flags, *_objections(overrides, name, by_hand))
        if part.lateness_question == "days":
            reasons.append(Flag.of(FlagKind.DAYS_LATE_UNKNOWN))
        elif part.lateness_question == "penalty":
            reasons.append(Flag.of(FlagKind.PENALTY_NOT_STATED))
        for reason in reasons:
            problems_of.setdefault(reason, []).append(name)
    return tuple(
        OpenFlag(reason, () if len(names) == len(parts) else tuple(names))
        for reason, names in problems_of.items()
    )


def _part(
    student: Student, overrides: Overrides, by_hand: _Scores, problem: Problem, policy: Policy
) -> Part:
    name = problem.name
    if setting := by_hand.get(name):
        part = Part(float(setting.value), is_score_set_by_hand=True)
    else:
        part = _judged_part(student, overrides, by_hand, problem)
    base = None if _objections(overrides, name, by_hand) else part.score
    score = None if base is None else max(base + added_points(overrides, name), 0)
    part = replace(part, base=base, score=score)
    return _with_lateness(part, student, overrides, by_hand, name, policy)


def _judged_part(
    student: Student, overrides: Overrides, by_hand: _Scores, problem: Problem
) -> Part:
    name, work = problem.name, student.work.get(problem.name, Work())
    flags, question = [*student.flags, *work.flags], work.question
    if question:
        flags.append(asked := flag_of_question(work, question))
        if overrides.dismisses(name, asked):
            question = None
    if (work.score or 0) < problem.max_score:
        flags += (Flag.of(FlagKind.MAY_OWN_HAND_IN, hand_in=key) for key in student.may_own)
    flags = [flag for flag in flags if not overrides.dismisses(name, flag)]
    is_known = (student.handed_in or by_hand.keys() - {None}) and not flags
    return Part(work.judged_score if is_known else None, flags=tuple(flags), question=question)


def _with_lateness(
    part: Part,
    student: Student,
    overrides: Overrides,
    by_hand: _Scores,
    problem: str,
    policy: Policy,
) -> Part:
    own, total = by_hand.get(problem), by_hand.get(None)
    if own and own.keeps_lateness is False:
        return part
    days = days_late(student, overrides.settings, problem, policy)
    if not policy.late_penalty or (total and total.keeps_lateness is False):
        return replace(part, days_late=days, late_percent=0)
    can_lose = total.value if total else part.score != 0 or added_points(overrides, None)
    is_unknown = is_lateness_unknown(student, overrides.settings, problem, policy)
    question = None
    if can_lose and (days or is_unknown):
        question = _lateness_question(own, total, is_unknown=is_unknown)
    percent = 0 if question or is_unknown else min(days * policy.late_penalty, 100)
    return replace(part, days_late=days, late_percent=percent, lateness_question=question)


def _lateness_question(*scores: Setting | None, is_unknown: bool) -> LatenessQuestion | None:
    if any(score and score.keeps_lateness is None for score in scores):
        return "penalty"
    return "days" if is_unknown else None


def _objections(overrides: Overrides, problem: str, by_hand: _Scores) -> list[Reason]:
    """Return the outdated decisions and the conflicts that hold a problem's score back."""
    reasons: list[Reason] = [
        one.reason for one in overrides.outdated if one.problem in (None, problem)
    ]
    # No file and no extension can change a score that is set by hand and exempt from lateness.
    is_fixed = problem in by_hand and by_hand[problem].keeps_lateness is False
    for conflict in overrides.conflicts:
        if conflict.problem in (None, problem) and (
            conflict.setting.kind == "score" or not is_fixed
        ):
            reasons.append(conflict.reason)
    return reasons


def added_points(overrides: Overrides, problem: str | None) -> float:
    return sum(comment.points for comment in overrides.comments if comment.problem == problem)


def _total(
    student: Student,
    parts: Mapping[str, Part],
    overrides: Overrides,
    by_hand: _Scores,
    policy: Policy,
) -> float | None:
    if total := by_hand.get(None):
        share = kept_share(student, parts, policy) if total.keeps_lateness else 1
        return float(total.value) * share
    if any(part.score is None for part in parts.values()):
        return None
    earned = sum(
        (part.score or 0) * policy.weights[name] * (1 - part.late_percent / 100)
        for name, part in parts.items()
    )
    return max(earned + added_points(overrides, None) * kept_share(student, parts, policy), 0)


def kept_share(student: Student, parts: Mapping[str, Part], policy: Policy) -> float:
    """Return the fraction of the earned points that is left after the late penalty.

    Points for the whole assignment are multiplied by the same fraction.
    """
    shares = {name: 1 - part.late_percent / 100 for name, part in parts.items()}
    earned = {name: (part.score or 0) * policy.weights[name] for name, part in parts.items()}
    if whole := sum(earned.values()):
        return sum(earned[name] * shares[name] for name in parts) / whole
    return max((shares[name] for name, work in student.work.items() if work.source), default=1)
