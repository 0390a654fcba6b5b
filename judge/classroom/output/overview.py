"""Prepare what the report and the review page show of a class: its rows, queue and totals."""

import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import quote

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Grade
from judge.classroom.gradebook.scores import Scored
from judge.classroom.output import concerns
from judge.classroom.output.clusters import Cluster, duplicate_sources, failure_clusters
from judge.classroom.output.concerns import Concern, ConcernKind
from judge.classroom.output.questions import (
    Question,
    of_unknown_lateness,
    questions_of,
    waits_only_for_class,
)
from judge.classroom.output.search import searchable, searchable_names, tags_of
from judge.model.result import Verdict
from judge.text import legible

_BINS = 10
Value = TypeVar("Value")


class Row(Struct, frozen=True):
    """One student's row in the table of the class."""

    grade: Grade
    id: str
    """The student's key, with unprintable characters escaped."""
    quoted_id: str
    name: str
    verdicts: dict[str, list[tuple[str, Verdict]]]
    """For each problem, the name and verdict of each group of cases."""
    note: str
    names: str
    """The student's name and IDs, in the form that a search compares."""
    words: str
    """The same as `names`, followed by the words of the notes and comments."""
    tags: frozenset[str]
    concerns: list[Concern]


class Queue(Struct, frozen=True):
    """What a person must decide, or should look at."""

    ungraded: list[Row]
    questions: list[Question]
    """Each of these questions is asked once for the whole class."""
    late: list[Grade]
    """The grades of work that is late by an unknown time. One question covers them all."""
    alone: list[Row]
    """The students without a grade who need a decision of their own."""
    checks: list[Concern]
    """The concerns that are worth a look, but do not withhold a grade."""
    near_limits: list[Concern]

    def __len__(self) -> int:
        """Return the number of students who have no grade until a person decides."""
        return len(self.ungraded)


class Totals(Struct, frozen=True):
    statuses: Counter[str]
    median: float | None
    bins: list[tuple[float, int]]
    """The histogram: for each bar, its lowest total and its number of students."""


class Overview:
    """This makes the rows, queue and totals. It caches the parts that no decision changes."""

    def __init__(self, book: Gradebook) -> None:
        self._book, self.row = book, PerGrade(_row)

    @cached_property
    def clusters(self) -> list[Cluster]:
        return failure_clusters(self._book)

    @cached_property
    def duplicates(self) -> list[Cluster]:
        return duplicate_sources(self._book)

    @cached_property
    def _concerns_of_class(self) -> list[Concern]:
        return concerns.of_class(self._book)

    def rows(self, scored: Scored) -> list[Row]:
        return list(map(self.row, scored.grades))

    def queue(self, scored: Scored) -> Queue:
        rows = self.rows(scored)
        found = concerns.not_dismissed(self._concerns_of_class, scored.dismissed)
        found += (*concerns.of_strays(scored), *(c for row in rows for c in row.concerns))
        graded = [one for one in concerns.most_serious_first(found) if not one.withholds_grade]
        ungraded = [row for row in rows if row.grade.status in ("flagged", "judge error")]
        return Queue(
            ungraded,
            questions_of(scored),
            of_unknown_lateness(scored),
            [row for row in ungraded if not waits_only_for_class(row.grade, scored)],
            [one for one in graded if one.kind is not ConcernKind.NEAR_LIMIT],
            [one for one in graded if one.kind is ConcernKind.NEAR_LIMIT],
        )

    def totals(self, grades: Sequence[Grade]) -> Totals:
        totals = [grade.total for grade in grades if grade.total is not None]
        step = self._book.max_total / _BINS or 1
        counts = Counter(min(int(total / step + 1e-9), _BINS) for total in totals)
        return Totals(
            Counter(grade.status for grade in grades),
            statistics.median(totals) if totals else None,
            [(index * step, counts[index]) for index in range(_BINS + 1)],
        )


def columns(book: Gradebook) -> list[tuple[str, str]]:
    """Return the columns of the table of students, each as its name in a URL and its title."""
    problems = ((f"p{number}", problem.name) for number, problem in enumerate(book.problems, 1))
    return [("id", "ID"), ("name", "name"), ("total", "total"), *problems, ("notes", "notes")]


def _row(grade: Grade) -> Row:
    student, key = grade.student, legible(grade.student.key)
    verdicts = {
        name: [
            (group.group.name, Verdict.CE if result.compile_error else group.verdict)
            for group in result.groups
        ]
        for name in grade.parts
        if (result := grade.result_of(name))
    }
    note = legible("; ".join(grade.notes))
    names = searchable_names(student)
    comments = (comment.text for comment in grade.overrides.comments)
    return Row(
        grade,
        key,
        quote(key, safe=""),
        legible(student.name) or key,
        verdicts,
        note,
        names,
        f"{names} {searchable(note, *comments)}",
        tags_of(grade, (verdict for groups in verdicts.values() for _, verdict in groups)),
        concerns.of_student(grade),
    )


class PerGrade(Generic[Value]):
    """This wraps a function of a grade, and remembers its last result for each student.

    A decision changes only a few grades of a large class, so most results can be used again.
    """

    def __init__(self, function: Callable[[Grade], Value]) -> None:
        self._function = function
        self._known: dict[str, tuple[Grade, Value]] = {}

    def __call__(self, grade: Grade) -> Value:
        known = self._known.get(grade.student.key)
        if not known or known[0] is not grade:
            known = self._known[grade.student.key] = grade, self._function(grade)
        return known[1]
