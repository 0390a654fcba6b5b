"""Work out which grades and feedback go back to the course site, and how to upload them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.records import Comment, Grade, Overrides, Part, Work
from judge.classroom.gradebook.scores import Scored
from judge.classroom.gradebook.upload import FEEDBACK_ZIP_FILE, UPLOAD_FILE, FeedbackZip, Upload
from judge.classroom.personal_names import listed
from judge.text import counted


class Step(Struct, frozen=True):
    """One file that the teacher uploads, with a description of its content and advice."""

    file: str
    site: str
    content: str
    advice: list[str]


def return_steps(scored: Scored) -> Iterator[Step]:
    """Yield the uploads in the order in which the teacher should make them."""
    if scored.book.upload:
        yield _grades_step(scored, scored.book.upload)
    if scored.book.feedback_zip:
        yield _feedback_step(scored, scored.book.feedback_zip)


def _grades_step(scored: Scored, upload: Upload) -> Step:
    book, advice = scored.book, []
    if upload.team_advice and _teams_differ(scored):
        advice.append(upload.team_advice)
    if upload.where:
        advice.append(f"Go to {upload.where}.")
    graded = (grade for grade in scored.grades if grade.total is not None)
    if left_out := [grade for grade in graded if not book.may_send_to(grade.student)]:
        names = _named(left_out)
        advice.append(f"It leaves out {names}: excused on the site, or not in its export.")
    advice += upload.advice
    if any((grade.total or 0) > book.max_total for grade in _grades_to_send(scored)):
        advice += upload.bonus_advice
    count = counted(len(upload.filled(scored.grades, book.max_total)), "grade")
    content = f"{count} for '{upload.title}', scaled to {upload.maximum:g}"
    return Step(UPLOAD_FILE, upload.site, content, advice)


def _feedback_step(scored: Scored, feedback_zip: FeedbackZip) -> Step:
    graded, files, advice = _grades_to_send(scored), recipients(scored), list(feedback_zip.advice)
    if left_out := [grade for grade in graded if grade.student.feedback_name not in files]:
        names = _named(left_out)
        advice.append(f"It has nothing for {names}: send them their page from feedback/.")
    with_own_comments = [
        member
        for members in files.values()
        for member, own in zip(members, _comments_of(members)[1], strict=True)
        if own
    ]
    if with_own_comments:
        advice.append(
            f"A team's file lacks comments for one member: {_named(with_own_comments)}. "
            "Theirs are in their page in feedback/."
        )
    content = f"feedback for {counted(len(graded) - len(left_out), 'student')}"
    return Step(FEEDBACK_ZIP_FILE, feedback_zip.site, content, advice)


def _grades_to_send(scored: Scored) -> list[Grade]:
    graded = (grade for grade in scored.grades if grade.total is not None)
    return [grade for grade in graded if scored.book.may_send_to(grade.student)]


def _named(grades: Sequence[Grade]) -> str:
    return listed([grade.student.name or grade.student.key for grade in grades])


def _teams_differ(scored: Scored) -> bool:
    """True if some members of a team get another grade than the others, or none."""
    totals = defaultdict(set)
    for grade in scored.grades:
        student = grade.student
        if team := student.team or student.feedback_name:
            totals[team].add(grade.total if scored.book.may_send_to(student) else None)
    return any(len(different) > 1 for different in totals.values())


def recipients(scored: Scored) -> dict[str, list[Grade]]:
    """For each file of the feedback zip, return the grades of all who would receive it.

    A file is left out until each of them has a grade or is excused, and also if all are excused.
    """
    found = defaultdict(list)
    for grade in scored.grades:
        found[grade.student.feedback_name].append(grade)

    def is_ready(members: Sequence[Grade]) -> bool:
        totals = [one.total for one in members if scored.book.may_send_to(one.student)]
        return bool(totals) and None not in totals

    return {name: members for name, members in found.items() if name and is_ready(members)}


def common_grade(members: Sequence[Grade]) -> Grade:
    """Return the grade to show in a team's one feedback file.

    It leaves out whatever was decided for only some members, which their teammates must not see.
    """
    first, student = members[0], members[0].student
    if len(members) == 1:
        return first
    shared, private = _comments_of(members)
    team = replace(first, student=replace(student, name=student.team or "your group"))
    is_alike = all((m.total, m.parts) == (first.total, first.parts) for m in members)
    if is_alike and not any(comment.points for own in private for comment in own):
        return replace(team, overrides=replace(first.overrides, comments=shared))
    parts = {}
    for name, part in first.parts.items():
        if all(m.parts[name].base == part.base for m in members):
            parts[name] = Part(part.base, part.is_score_set_by_hand, base=part.base)
        else:
            judged = student.work.get(name, Work()).score
            parts[name] = Part(judged, base=judged)
    return replace(
        team,
        total=None,
        is_total_set_by_hand=False,
        parts=parts,
        overrides=Overrides(comments=shared),
    )


def _comments_of(members: Sequence[Grade]) -> tuple[tuple[Comment, ...], list[list[Comment]]]:
    """Return the comments that all members have, and a list of each member's other comments."""
    comments = [[_without_subject(comment) for comment in m.overrides.comments] for m in members]
    shared = tuple(c for c in comments[0] if all(c in others for others in comments))
    return shared, [[comment for comment in own if comment not in shared] for own in comments]


def _without_subject(comment: Comment) -> Comment:
    """Remove the comment's journal key, which names the student, so that comments can be equal."""
    return replace(comment, subject="")
