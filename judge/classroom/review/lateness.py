"""Handle the forms about lateness: extensions, days late, and whether a penalty applies."""

from msgspec.structs import replace

from judge.classroom.gradebook.basis import with_basis
from judge.classroom.gradebook.entries import ClassLateness, Kind, Setting
from judge.classroom.review.forms import Form
from judge.classroom.review.proposal import (
    Proposal,
    describe_for_class,
    proposal_of,
    stale_form,
    whose,
)
from judge.errors import UsageError

_MAX_DAYS = 366


def extend(form: Form) -> Proposal:
    days = _days(form)
    return _for_every_problem(form, "extension_days", days, f"extension of {days:g} d")


def set_days_late(form: Form) -> Proposal:
    days = _days(form)
    return _for_every_problem(form, "days_late", days, f"handed in {days:g} d after the due time")


def set_class_lateness(form: Form) -> Proposal:
    if not (days := _days(form)).is_integer():
        raise UsageError("Give a whole number of days. A day that is begun counts in full.")
    entry = ClassLateness(days=int(days))
    return proposal_of(describe_for_class(entry), entry)


def apply_penalty(form: Form) -> Proposal:
    """Decide whether the late penalty reduces a score from `overrides.csv`.

    The answer also counts for teammates who have the same flags.
    """
    applies = form.raw("applies") == "yes"
    grades = [one for one in form.with_team(form.grade) if one.flags == form.grade.flags]
    settings = [
        replace(setting, keeps_lateness=applies)
        for grade in grades
        for setting in grade.overrides.settings
        if setting.keeps_lateness is None
    ]
    if not settings:
        raise stale_form("that has left the queue")
    what = "is reduced for lateness" if applies else "has no late penalty"
    return proposal_of(f"{whose(grades)}: the score from overrides.csv {what}", *settings)


def _days(form: Form) -> float:
    days = form.number("days")
    if days is None or not 0 <= days <= _MAX_DAYS:
        raise UsageError(f"Give a number of days, from 0 to {_MAX_DAYS}.")
    return days


def _for_every_problem(form: Form, kind: Kind, days: float, what: str) -> Proposal:
    """Set the days for the whole assignment, and remove such settings for single problems."""
    changes: dict[str, Setting | None] = {}
    for grade in form.grades:
        student, reason = grade.student, form.text("reason")
        setting = Setting(student=student.key, problem=None, kind=kind, value=days, reason=reason)
        narrower = (replace(setting, problem=name).subject for name in grade.parts)
        changes |= dict.fromkeys(form.state.entries.keys() & narrower)
        changes[setting.subject] = with_basis(setting, student, form.state.book)
    return Proposal(f"{whose(form.grades)}: {what}", changes)
