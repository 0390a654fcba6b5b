"""A class as its pages show it: a row for each student, the queue, and the totals."""

import statistics
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import quote

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Grade
from judge.classroom.gradebook.scores import Scored
from judge.classroom.output import concerns
from judge.classroom.output.clusters import Cluster, duplicate_sources, failure_clusters
from judge.classroom.output.concerns import Concern
from judge.classroom.output.memo import PerGrade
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


class Row(Struct, frozen=True):
    grade: Grade
    id: str
    """The key, as a page can hold it."""
    quoted_id: str
    name: str
    verdicts: dict[str, list[tuple[str, Verdict]]]
    """By problem, of each group."""
    note: str
    names: str
    """The name and IDs, as a search looks for them."""
    words: str
    """Those, and the notes and comments."""
    tags: frozenset[str]
    concerns: list[Concern]


class Queue(Struct, frozen=True):
    ungraded: list[Row]
    questions: list[Question]
    """Each is asked once for the whole class."""
    late: list[Grade]
    """Those whose work is late by an unknown time, which is also asked once."""
    alone: list[Row]
    """Those without a grade who need a decision of their own."""
    checks: list[Concern]
    """About grades that stand."""
    near_limits: list[Concern]

    def __len__(self) -> int:
        """How many students need a person."""
        return len(self.ungraded)


class Totals(Struct, frozen=True):
    statuses: Counter[str]
    median: float | None
    bins: list[tuple[float, int]]
    """(where each starts, how many totals it has)"""


class Overview:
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
        found.sort(key=lambda concern: concerns.KINDS.index(concern.kind))
        ungraded = [row for row in rows if row.grade.status in ("flagged", "judge error")]
        return Queue(
            ungraded,
            questions_of(scored),
            of_unknown_lateness(scored),
            [row for row in ungraded if not waits_only_for_class(row.grade, scored)],
            [c for c in found if c.kind not in (*concerns.WITHOUT_GRADE, "near a limit")],
            [c for c in found if c.kind == "near a limit"],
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
    """Of the table of students: (its name in an address, its title)"""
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
