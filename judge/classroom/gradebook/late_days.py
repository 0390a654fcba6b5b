"""Count how many days late a student's work is, after extensions."""

import math
from collections.abc import Sequence
from datetime import UTC, timedelta

from msgspec.structs import replace

from judge.classroom.gradebook.book import Policy
from judge.classroom.gradebook.entries import Entry, Kind, Setting
from judge.classroom.gradebook.records import Grade, Student, Work


def days_late(student: Student, settings: Sequence[Setting], problem: str, policy: Policy) -> int:
    """Return the late days that have begun. If they are not known, return the fewest possible."""
    work, due = student.work.get(problem), policy.due
    if not work or not (work.source or work.flags):
        return 0
    if (stated := _stated_days(student, settings, problem)) is not None:
        days = stated
    elif due and work.submitted_at:
        days = due.days_late(work.submitted_at)
    elif due and student.late_by and not student.has_own_due:
        days = due.days_late(due.moment.astimezone(UTC) + student.late_by)
    elif work.is_late and not student.late_by:
        days = 1 if policy.days_late is None else policy.days_late
    else:
        days = student.late_by / timedelta(days=1)
    return max(math.ceil(days - (_days(settings, "extension_days", problem) or 0)), 0)


def is_lateness_unknown(
    student: Student, settings: Sequence[Setting], problem: str, policy: Policy
) -> bool:
    """Return whether the site says only that the work is late, and nobody has said how late."""
    is_stated = (policy.days_late, _stated_days(student, settings, problem)) != (None, None)
    return student.work.get(problem, Work()).is_late and not (student.late_by or is_stated)


def days_late_by_file(grade: Grade, problem: str, policy: Policy) -> dict[str, int]:
    """Return, by path, the late days of each file that a person may choose."""
    student, work, days = grade.student, grade.student.work.get(problem, Work()), {}
    for one in work.candidates:
        as_if = replace(work, submitted_at=one.submitted_at, is_late=one.is_late)
        owner = replace(student, work={problem: as_if})
        days[one.path] = days_late(owner, grade.overrides.settings, problem, policy)
    return days


def without_replaced_assumptions(entries: Sequence[Entry], policy: Policy) -> Sequence[Entry]:
    """Drop the late day that an earlier release assumed, once the teacher has stated the days.

    `entries` are one student's. The days may stand in `assignment.yaml` or in `overrides.csv`.
    """
    settings = [entry for entry in entries if isinstance(entry, Setting)]
    has_row = any(setting.kind == "days_late" and setting.row for setting in settings)
    if policy.days_late is None and not has_row:
        return entries
    return [entry for entry in entries if not (isinstance(entry, Setting) and entry.is_assumed)]


def _stated_days(student: Student, settings: Sequence[Setting], problem: str) -> float | None:
    """Return the late days that a person has stated for this problem, if any.

    If the site marks only some problems as late, days for the whole assignment mean only those.
    """
    marked = [name for name, work in student.work.items() if work.is_late]
    if marked and problem not in marked:
        settings = [setting for setting in settings if setting.problem]
    return _days(settings, "days_late", problem)


def _days(settings: Sequence[Setting], kind: Kind, problem: str) -> float | None:
    """Return the most days that the review page sets, or else the most that a row sets."""
    found = [one for one in settings if one.kind == kind and one.problem in (None, problem)]
    found = [one for one in found if not one.row] or found
    return max((float(one.value) for one in found), default=None)
