"""These template filters tell the review page which forms to offer, and with which choices."""

from collections.abc import Iterator, Mapping

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import ClassLateness, ClassLeniency, Entry, Wording
from judge.classroom.gradebook.late_days import days_late, days_late_by_file
from judge.classroom.gradebook.records import Grade, Student
from judge.classroom.gradebook.rows import team_of
from judge.classroom.gradebook.scores import Scored
from judge.classroom.output.clusters import Cluster
from judge.classroom.review.commenting import UsedWording


def was_late(grade: Grade, book: Gradebook) -> bool:
    settings, policy = grade.overrides.settings, book.policy
    return any(
        days_late(grade.student, settings, name, policy)
        or any(days_late_by_file(grade, name, policy).values())
        for name in grade.parts
    )


def missing_and_not_excused(scored: Scored) -> list[Grade]:
    missing = (grade for grade in scored.grades if grade.status == "missing")
    return [grade for grade in missing if scored.book.may_send_to(grade.student)]


def teammates(student: Student, book: Gradebook) -> list[Student]:
    return [member for member in team_of(student, book.students) if member.key != student.key]


def decided_for_class(entries: Mapping[str, Entry]) -> list[Entry]:
    return [one for one in entries.values() if isinstance(one, ClassLeniency | ClassLateness)]


def has_only_own_flags(grade: Grade) -> bool:
    """True if the grade has flags, and all are about the student and not about a program."""
    flagged = [name for name, part in grade.parts.items() if part.flags]
    work = [grade.student.work[name] for name in flagged if name in grade.student.work]
    return bool(flagged) and not any(one.is_flagged or one.error for one in work)


def possible_owners(stand_in: Student, book: Gradebook) -> list[tuple[str, list[Student]]]:
    """Return the students who could own an unmatched hand-in, in lists with a heading each."""
    likely, missing, others = (list[Student]() for _ in range(3))
    for student in sorted(book.students, key=lambda student: student.name.casefold()):
        if stand_in.key in student.may_own:
            likely.append(student)
        elif not student.is_unmatched:
            (others if student.handed_in else missing).append(student)
    return [("Likely", likely), ("With nothing handed in", missing), ("Others", others)]


def comments_given(
    cluster: Cluster, used: Mapping[int, UsedWording]
) -> Iterator[tuple[Wording, int]]:
    """Yield each comment that most students of a cluster have, with the number who have it."""
    keys = {student.key for student in cluster.students}
    for one in used.values():
        holders = {given.student for given in one.given if given.problem == cluster.problem}
        if 2 * (count := len(keys & holders)) > len(keys):
            yield one.wording, count
