"""Collect the questions that a person is asked once for the whole class.

One kind is whether to accept programs that met the same obstacle, such as a missing package. The
other is how many days late to count work, if the course site marks it as late but gives no time.
"""

from collections import defaultdict

from msgspec import Struct

from judge.classroom.gradebook.flags import describe_obstacles
from judge.classroom.gradebook.leniency import details_of
from judge.classroom.gradebook.records import Grade, Student
from judge.classroom.gradebook.scores import Scored
from judge.model.blame import Obstacle
from judge.report.obstacles import about_programs


class Affected(Struct, frozen=True):
    """One student's program that a question is about."""

    student: Student
    problem: str
    score: float | None
    accepted_score: float | None
    """The score if the obstacle is accepted, or None if no second run could measure it."""
    remark: str


class Question(Struct, frozen=True):
    """The question whether to accept all the programs that met one obstacle."""

    obstacle: Obstacle
    affected: list[Affected]

    @property
    def title(self) -> str:
        # The members of a team have one program, which is counted once.
        programs = {(one.student.team or (one.student.key,), one.problem) for one in self.affected}
        return about_programs(self.obstacle, len(programs))

    @property
    def can_accept(self) -> bool:
        return any(one.accepted_score is not None for one in self.affected)


def questions_of(scored: Scored) -> list[Question]:
    """Return the open questions, with the one about the most programs first."""
    found = defaultdict[Obstacle, list[Affected]](list)
    for grade in scored.grades:
        for problem in grade.parts:
            for obstacle in _undecided(grade, problem, scored):
                found[obstacle].append(_affected(grade.student, problem, obstacle))
    questions = [Question(obstacle, affected) for obstacle, affected in found.items()]
    return sorted(questions, key=lambda question: -len(question.affected))


def of_unknown_lateness(scored: Scored) -> list[Grade]:
    return [grade for grade in scored.grades if "days" in grade.lateness_questions]


def waits_only_for_class(grade: Grade, scored: Scored) -> bool:
    """True if this student will have a grade once the class's questions are answered."""
    asked = [name for name in grade.parts if _undecided(grade, name, scored)]
    others = (part for name, part in grade.parts.items() if name not in asked)
    return (
        bool(asked or grade.lateness_questions)
        and "penalty" not in grade.lateness_questions
        and not (grade.overrides.conflicts or grade.overrides.outdated)
        and all(len(grade.parts[name].flags) == 1 for name in asked)
        and all(part.score is not None for part in others)
    )


def _undecided(grade: Grade, problem: str, scored: Scored) -> list[Obstacle]:
    """Return the obstacles of this program that nobody has accepted or refused yet."""
    question = grade.parts[problem].question
    if not question or grade.is_total_set_by_hand:
        return []
    return [one for one in question.obstacles if scored.leniencies.get(one, "ask") == "ask"]


def _affected(student: Student, problem: str, obstacle: Obstacle) -> Affected:
    work = student.work[problem]
    run = work.question
    assert run
    remarks = [details_of(run)]
    if others := [other for other in run.obstacles if other is not obstacle]:
        remarks.append(f"it also {describe_obstacles(others)}")
    accepted_score = run.result.score if run.result else None
    remark = "; ".join(filter(None, remarks))
    return Affected(student, problem, work.judged_score, accepted_score, remark)
