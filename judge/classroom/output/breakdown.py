"""The sum that makes a student's total, in figures that add up as they are shown."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Comment, Grade
from judge.classroom.gradebook.scores import added_points, kept_share
from judge.model.result import RunResult
from judge.report.as_json import points
from judge.text import counted, shorten


class Line(Struct, frozen=True):
    text: str
    points: float


def breakdown(grade: Grade, book: Gradebook) -> list[Line]:
    """Nothing if there is no total."""
    if grade.total is None:
        return []
    lines = list(_lines(grade, book))
    return lines + _rest(
        lines, grade.total, "Set by your teacher" if grade.is_total_set_by_hand else "Rounding"
    )


def group_remainder(
    result: RunResult, score: float | None, is_score_set_by_hand: bool
) -> list[Line]:
    """What makes the groups' points add up to the problem's score."""
    if score is None:
        return []
    groups = [Line("", group.score) for group in result.groups]
    return _rest(groups, score, "set by your teacher" if is_score_set_by_hand else "rounding")


def _lines(grade: Grade, book: Gradebook) -> Iterator[Line]:
    comments = [comment for comment in grade.overrides.comments if comment.points]
    so_far = 0.0
    for problem in book.problems:
        part, weight = grade.parts[problem.name], book.policy.weights[problem.name]
        if part.score is None or part.base is None:
            continue
        title, times = problem.title, f", times {weight:g}" * (weight != 1)
        text = f"{title}: {points(part.base)} of {points(problem.max_score)}"
        yield Line(text + times, part.base * weight)
        for comment in (comment for comment in comments if comment.problem == problem.name):
            times_own = f" ({comment.points:+g}{times})" * bool(times)
            yield Line(f"{title}: {_brief(comment)}{times_own}", comment.points * weight)
        if (raw := part.base + added_points(grade.overrides, problem.name)) < 0:
            yield Line(f"{title}: never below 0", -raw * weight)
        lost = part.score * weight * part.late_percent / 100
        if part.late_percent:
            late = f"{counted(part.days_late, 'day')} late, {part.late_percent:g}% off"
            yield Line(f"{title}: {late}", -lost)
        so_far += part.score * weight - lost
    yield from (Line(_brief(c), c.points) for c in comments if not c.problem)
    added = added_points(grade.overrides, None)
    kept = added * kept_share(grade.student, grade.parts, book.policy)
    if points(kept - added):
        yield Line(f"The late penalty applies to that {added:+g} too", kept - added)
    if so_far + kept < 0:
        yield Line("Never below 0", -so_far - kept)


def _brief(comment: Comment) -> str:
    return shorten(" ".join(comment.text.split()), 60) or "Adjusted by your teacher"


def _rest(lines: Sequence[Line], total: float, text: str) -> list[Line]:
    rest = Decimal(str(points(total))) - sum(Decimal(str(points(line.points))) for line in lines)
    return [Line(text, float(rest))] if rest else []
