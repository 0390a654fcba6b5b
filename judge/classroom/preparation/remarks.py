"""What to tell a person about lateness and teams, before anything runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from judge.classroom.gradebook.book import Policy
from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.records import Student
from judge.classroom.intake.hand_in import Sorting
from judge.classroom.sites.site import Site


def lateness_warnings(
    policy: Policy, sorting: Sorting, source_site: Site, roster_site: Site
) -> Iterator[str]:
    """Where a due time or a late penalty will not do what it seems to."""
    layout, has_times = sorting.layout, sorting.has_times
    is_listed = roster_site.roster_states_lateness
    if policy.due and not has_times:
        yield (
            f"{roster_site.roster_title} says who is late; "
            "the due time serves only to allow for a clock change"
            if is_listed
            else f"the due time has no effect: the source ({layout}) has no times"
        )
    if policy.late_penalty and has_times and not policy.due:
        yield "there is a late_penalty but no due time, so nobody is late. Add --due"
    elif policy.late_penalty and not (has_times or is_listed or source_site.marks_late_files):
        text = f"there is a late_penalty, but the source ({layout}) does not say who is late."
        yield f"{text} {source_site.lateness_advice}".rstrip()


def with_team_remarks(students: Sequence[Student], roster_site: Site) -> Iterator[Student]:
    lateness = defaultdict(set)
    for student in students:
        lateness[student.team].add(student.late_by)
    check = Flag.of(FlagKind.LATER_THAN_TEAMMATE, roster=roster_site.roster_title)
    for student in students:
        if student.team:
            is_later = bool(student.late_by) and len(lateness[student.team]) > 1
            yield student.with_remarks(
                notes=[f"team: {student.team}"], checks=[check] if is_later else []
            )
        else:
            yield student
