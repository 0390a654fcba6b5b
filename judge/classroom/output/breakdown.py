"""The sum that makes a student's total, in figures that add up as they are shown."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Grade
from judge.model.result import RunResult
from judge.report.as_json import points
from judge.text import counted


class Line(Struct, frozen=True):
    text: str
    points: float


def breakdown(grade: Grade, book: Gradebook) -> list[Line]:
    """Nothing if there is no total."""
    if grade.total is None:
        return []
    lines = list(_lines(grade, book))
    return lines + _rest(
        lines, grade.total, "Set by your teacher" if grade.is_by_hand else "Rounding"
    )


def group_remainder(result: RunResult, score: float | None, is_by_hand: bool) -> list[Line]:
    """What makes the groups' points add up to the problem's score."""
    if score is None:
        return []
    groups = [Line("", group.score) for group in result.groups]
    return _rest(groups, score, "set by your teacher" if is_by_hand else "rounding")


def _lines(grade: Grade, book: Gradebook) -> Iterator[Line]:
    for problem in book.problems:
        part, weight, title = (
            grade.parts[problem.name],
            book.policy.weights[problem.name],
            problem.title,
        )
        if part.score is None:
            continue
        text = f"{title}: {points(part.score)} of {points(problem.max_score)}"
        yield Line(text + f", times {weight:g}" * (weight != 1), part.score * weight)
        if part.late_percent:
            yield Line(
                f"{title}: {counted(part.days_late, 'day')} late, {part.late_percent:g}% off",
                -part.score * weight * part.late_percent / 100,
            )


def _rest(lines: Sequence[Line], total: float, text: str) -> list[Line]:
    rest = Decimal(str(points(total))) - sum(Decimal(str(points(line.points))) for line in lines)
    return [Line(text, float(rest))] if rest else []
