"""From a gradebook and decisions to grades. Nothing is read, run or rounded here."""

from collections.abc import Collection, Iterator, Mapping, Sequence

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
from judge.classroom.gradebook.flags import Flag, FlagKind, describe_obstacles
from judge.classroom.gradebook.late_days import days_late, is_lateness_unknown
from judge.classroom.gradebook.leniency import (
    Leniencies,
    flag_of_question,
    in_force,
    lenient_book,
)
from judge.classroom.gradebook.overrides import Stray, entries_by_student, overrides_of
from judge.classroom.gradebook.phrases import Decided, describe
from judge.classroom.gradebook.records import (
    Grade,
    LatenessQuestion,
    OpenFlag,
    Overrides,
    Part,
    Reason,
    Remark,
    Status,
    Student,
    Work,
)
from judge.model.problem import Problem
from judge.model.result import Verdict
from judge.text import counted

_Scores = Mapping[str | None, Setting]
"""The scores set by hand, by problem. Under None stands the total."""


class Scored(Struct, frozen=True):
    """A class with its grades."""

    book: Gradebook
    """With the results and the policy that count under the decisions for the class."""
    grades: tuple[Grade, ...]
    """In the gradebook's order."""
    strays: tuple[Stray, ...]
    """Decisions for a student or a problem that is no longer there."""
    dismissed: frozenset[str]
    """The keys of the dismissed flags that are about no single student."""
    leniencies: Leniencies


class Scorer:
    """Asked again, it returns the very same `Grade` for each student whom nothing has changed."""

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
                overrides = overrides_of(student, own, book, self._unjudged)
                self._known[student.key] = own, _grade(student, overrides, book)
        return Scored(
            book,
            tuple(self._known[student.key][1] for student in book.students),
            tuple(strays),
            frozenset(e.flag.key for e in entries if isinstance(e, Dismissal) and not e.student),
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
    remarks = tuple(_remarks(student, overrides, parts, book.policy))
    is_total_set_by_hand = None in by_hand and total is not None
    return Grade(student, parts, total, is_total_set_by_hand, status, flags, remarks, overrides)


def _remarks(
    student: Student, overrides: Overrides, parts: Mapping[str, Part], policy: Policy
) -> Iterator[Remark]:
    yield from (Remark(check.sentence) for check in student.checks)
    yield from map(Remark, (*student.notes, *_notes(student)))
    yield from map(Remark, _lateness_notes(student, overrides, parts, policy))
    from_page = {Decided.of(setting) for setting in overrides.settings if not setting.row}
    yield from (Remark(one.sentence, one in from_page) for one in overrides.decided)
    yield from (Remark(f"set aside: {describe(entry)}") for entry in overrides.set_aside)
    yield from map(Remark, _waivers(student, overrides, parts, policy))


def _open_flags(
    parts: Mapping[str, Part], overrides: Overrides, by_hand: _Scores
) -> tuple[OpenFlag, ...]:
    """Return all that keeps a student from a grade. Only lateness holds back a set total."""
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
        if (name, asked.key) in overrides.dismissed:
            question = None
    if (work.score or 0) < problem.max_score:
        flags += (Flag.of(FlagKind.MAY_OWN_HAND_IN, hand_in=key) for key in student.may_own)
    flags = [flag for flag in flags if (name, flag.key) not in overrides.dismissed]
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
    is_unknown = is_lateness_unknown(student, overrides.settings, problem, policy)
    can_lose = total.value if total else part.score != 0 or added_points(overrides, None)
    question: LatenessQuestion | None = None
    if can_lose and (days or is_unknown):
        if any(setting and setting.keeps_lateness is None for setting in (own, total)):
            question = "penalty"
        elif is_unknown:
            question = "days"
    percent = 0 if question or is_unknown else min(days * policy.late_penalty, 100)
    return replace(part, days_late=days, late_percent=percent, lateness_question=question)


def _objections(overrides: Overrides, problem: str, by_hand: _Scores) -> list[Reason]:
    """The decisions that hold a problem's score back, as they are outdated or disputed."""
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
    """What lateness leaves of points for the whole assignment: as much as of those earned."""
    shares = {name: 1 - part.late_percent / 100 for name, part in parts.items()}
    earned = {name: (part.score or 0) * policy.weights[name] for name, part in parts.items()}
    if whole := sum(earned.values()):
        return sum(earned[name] * shares[name] for name in parts) / whole
    return max((shares[name] for name, work in student.work.items() if work.source), default=1)


def _waivers(
    student: Student, overrides: Overrides, parts: Mapping[str, Part], policy: Policy
) -> Iterator[str]:
    for name, part in parts.items():
        is_waived = policy.late_penalty and part.is_score_set_by_hand and not part.days_late
        if is_waived and (days := days_late(student, overrides.settings, name, policy)):
            is_unknown = is_lateness_unknown(student, overrides.settings, name, policy)
            late = _lateness_note(None if is_unknown else days, 0)
            yield f"{name}: {late}, but that score is not reduced"


def _notes(student: Student) -> Iterator[str]:
    for name, work in student.work.items():
        if work.error:
            yield f"{name}: JE: {work.error}"
        elif work.result and work.result.verdict is Verdict.CE and not work.is_flagged:
            yield f"{name}: does not compile"
        elif not work.source and not work.is_flagged:
            yield f"{name}: nothing handed in"
        if work.accepted:
            yield f"{name}: accepted although it {describe_obstacles(work.accepted)}"
        elif work.second_runs and not work.question:
            yield f"{name}: stands although it {describe_obstacles(work.second_runs[0].obstacles)}"
        yield from (f"{name}: {check.sentence}" for check in work.checks)
        yield from (f"{name}: {text}" for text in work.notes)


def _lateness_notes(
    student: Student, overrides: Overrides, parts: Mapping[str, Part], policy: Policy
) -> Iterator[str]:
    """Yield one note if all that was handed in is equally late, and otherwise one for each part."""
    unknown = {n for n in parts if is_lateness_unknown(student, overrides.settings, n, policy)}
    lateness = {
        name: (None if name in unknown else part.days_late, part.late_percent)
        for name, part in parts.items()
        if part.days_late and not part.lateness_question
    }
    handed_in = {name for name, work in student.work.items() if work.source or work.flags}
    if len(set(lateness.values())) == 1 and lateness.keys() == handed_in:
        yield _lateness_note(*next(iter(lateness.values())))
    else:
        yield from (f"{name}: {_lateness_note(*late)}" for name, late in lateness.items())


def _lateness_note(days: int | None, percent: float) -> str:
    if days is None:
        return "marked late"
    late = f"{counted(days, 'day')} late"
    return f"{late}: -{percent:g}%" if percent else late
