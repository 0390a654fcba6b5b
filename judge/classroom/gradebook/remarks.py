"""Write the remarks beside a grade, which are about the work, lateness and decisions."""

from collections.abc import Iterator, Mapping

from judge.classroom.gradebook.book import Policy
from judge.classroom.gradebook.flags import describe_obstacles
from judge.classroom.gradebook.late_days import days_late, is_lateness_unknown
from judge.classroom.gradebook.phrases import Decided, describe
from judge.classroom.gradebook.records import Overrides, Part, Remark, Student
from judge.model.result import Verdict
from judge.text import counted


def remarks_on(
    student: Student, overrides: Overrides, parts: Mapping[str, Part], policy: Policy
) -> Iterator[Remark]:
    yield from (Remark(check.sentence) for check in student.checks)
    yield from map(Remark, (*student.notes, *_notes(student)))
    yield from map(Remark, _lateness_notes(student, overrides, parts, policy))
    from_page = {Decided.of(setting) for setting in overrides.settings if not setting.row}
    yield from (Remark(one.sentence, one in from_page) for one in overrides.decided)
    yield from (Remark(f"set aside: {describe(entry)}") for entry in overrides.set_aside)
    yield from map(Remark, _waivers(student, overrides, parts, policy))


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
    """Yield one note if all that was handed in is equally late, and otherwise one per problem."""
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
