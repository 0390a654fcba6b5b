"""What goes back to the course site, and in which order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.records import Comment, Grade, Overrides, Part, Work
from judge.classroom.gradebook.scores import Scored
from judge.classroom.gradebook.upload import FEEDBACK_ZIP_FILE, UPLOAD_FILE
from judge.classroom.personal_names import listed
from judge.text import counted


class Step(Struct, frozen=True):
    file: str
    site: str
    content: str
    advice: list[str]


def return_steps(scored: Scored) -> Iterator[Step]:
    book, grades = scored.book, scored.grades
    with_total = [grade for grade in grades if grade.total is not None]
    graded = [grade for grade in with_total if book.may_send_to(grade.student)]
    if upload := book.upload:
        count = counted(len(upload.filled(grades, book.max_total)), "grade")
        left = [grade for grade in with_total if not book.may_send_to(grade.student)]
        why = f"It leaves out {_named(left)}: excused on the site, or not in its export."
        has_bonus = any((grade.total or 0) > book.max_total for grade in graded)
        first = [upload.team_advice] if upload.team_advice and _teams_differ(scored) else []
        yield Step(
            UPLOAD_FILE,
            upload.site,
            f"{count} for '{upload.title}', scaled to {upload.maximum:g}",
            [
                *first,
                *[f"Go to {upload.where}."] * bool(upload.where),
                *[why] * bool(left),
                *upload.advice,
                *upload.bonus_advice * has_bonus,
            ],
        )
    if book.feedback_zip:
        names, advice = recipients(scored), list(book.feedback_zip.advice)
        if left := [g for g in graded if g.student.feedback_name not in names]:
            advice.append(
                f"It has nothing for {_named(left)}: send them their page from feedback/."
            )
        if alone := [
            member
            for members in names.values()
            for member, own in zip(members, _comments_of(members)[1], strict=True)
            if own
        ]:
            advice.append(
                f"A team's file lacks comments for one member: {_named(alone)}. Theirs are in "
                "their page in feedback/."
            )
        content = f"feedback for {counted(len(graded) - len(left), 'student')}"
        yield Step(FEEDBACK_ZIP_FILE, book.feedback_zip.site, content, advice)


def _named(grades: Sequence[Grade]) -> str:
    return listed([grade.student.name or grade.student.key for grade in grades])


def _teams_differ(scored: Scored) -> bool:
    """Whether some of a team get another grade than the rest, or none."""
    totals = defaultdict(set)
    for grade in scored.grades:
        student = grade.student
        if team := student.team or student.feedback_name:
            totals[team].add(grade.total if scored.book.may_send_to(student) else None)
    return any(len(different) > 1 for different in totals.values())


def recipients(scored: Scored) -> dict[str, list[Grade]]:
    """By name in the zip, all whom the site would give that file.

    Feedback goes out only once each of them has a grade or is excused, and not if all are excused.
    """
    found = defaultdict(list)
    for grade in scored.grades:
        found[grade.student.feedback_name].append(grade)

    def is_ready(members: Sequence[Grade]) -> bool:
        totals = [one.total for one in members if scored.book.may_send_to(one.student)]
        return bool(totals) and None not in totals

    return {name: members for name, members in found.items() if name and is_ready(members)}


def common_grade(members: Sequence[Grade]) -> Grade:
    """A team gets one file, which must not tell anyone what was decided for a teammate alone."""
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
            parts[name] = Part(judged := student.work.get(name, Work()).score, base=judged)
    return replace(
        team,
        total=None,
        is_total_set_by_hand=False,
        parts=parts,
        overrides=Overrides(comments=shared),
    )


def _comments_of(members: Sequence[Grade]) -> tuple[tuple[Comment, ...], list[list[Comment]]]:
    """Those that all have, and each one's others."""
    comments = [[_unsigned(comment) for comment in m.overrides.comments] for m in members]
    shared = tuple(c for c in comments[0] if all(c in others for others in comments))
    return shared, [[comment for comment in own if comment not in shared] for own in comments]


def _unsigned(comment: Comment) -> Comment:
    return replace(comment, subject="")
