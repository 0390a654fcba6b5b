"""How the history words a decision."""

from collections.abc import Sequence

from judge.classroom.gradebook.entries import ClassLateness, ClassLeniency
from judge.classroom.gradebook.records import Grade
from judge.report.obstacles import what_it_does
from judge.text import counted


def whose(grades: Sequence[Grade], problem: str | None = None) -> str:
    student, who = grades[0].student, counted(len(grades), "student")
    if len(grades) == 1:
        who = student.name or student.key
    elif student.team and all(grade.student.team == student.team for grade in grades):
        who = student.team
    return f"{who}, {problem}" if problem and len(grades[0].parts) > 1 else who


def describe_for_class(entry: ClassLeniency | ClassLateness) -> str:
    if isinstance(entry, ClassLateness):
        return (
            f"For the class, work that is marked late counts as {counted(entry.days, 'day')} late"
        )
    decided = "Accepted" if entry.leniency == "accept" else "Refused"
    return f"{decided} for the class: a program that {what_it_does(entry.obstacle)}"
