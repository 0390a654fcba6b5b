"""Filter, sort and page the list of students, as the parameters of a URL ask."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import asdict

from judge.classroom.output.clusters import Cluster
from judge.classroom.output.overview import Row, columns
from judge.classroom.output.search import StudentSearch, searchable
from judge.classroom.review.state import ClassState
from judge.hashing import key_of
from judge.text import natural_key


class StudentSelection(Struct, frozen=True):
    """The URL parameters that select students. `q` is the search text."""

    q: str = ""
    sort: str = ""
    cluster: str = ""
    order: str = ""
    """The number of the state in which the list was sorted. That order is kept afterwards."""

    @classmethod
    def of(cls, arguments: Mapping[str, str], state: ClassState) -> "StudentSelection":
        q, sort, cluster, order = (arguments.get(name, "") for name in cls.__struct_fields__)
        return cls(q, sort, cluster, (order or str(state.number)) if sort else "")

    def link(self, path: str, last: str, **changes: str) -> str:
        """Return a URL with these parameters that ends in `last=`, so that a value can be added."""
        kept = {k: v for k, v in (asdict(self) | changes).items() if v and k != last}
        return f"{path}?{urlencode({**kept, last: ''})}"

    def ordered(self, state: ClassState) -> list[Row]:
        """Return all students, sorted by the column. Empty cells go last in both directions."""
        rows, column = list(state.rows.values()), self.sort.lstrip("-")
        if column not in dict(columns(state.book)):
            return rows
        keyed = list(zip(map(_sort_key(column, state), rows), rows, strict=True))
        filled = [pair for pair in keyed if pair[0] is not None]
        filled.sort(key=lambda pair: pair[0], reverse=self.sort.startswith("-"))
        return [row for _, row in filled] + [row for value, row in keyed if value is None]

    def test(self, state: ClassState) -> Callable[[Row], bool]:
        """Return a function that tells whether a row fits the search and the cluster."""
        search, cluster = StudentSearch(self.q), self.chosen_cluster(state)
        members = {student.key for student in cluster.students} if cluster else set()
        return lambda row: (
            (not self.cluster or row.grade.student.key in members)
            and search.finds(row.words, row.tags)
        )

    def chosen_cluster(self, state: ClassState) -> Cluster | None:
        clusters = state.overview.clusters if self.cluster else ()
        return next((one for one in clusters if cluster_id(one) == self.cluster), None)


class Orders:
    """This remembers each sorted order, so that students keep their places when points change."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, str], dict[str, int]] = {}

    def rows(self, selection: StudentSelection, state: ClassState) -> list[Row]:
        """Return all students in the selection's order.

        Students who were added after the sorting go last. With no column to sort by, those whose
        names fit the search best go first.
        """
        if not (selection.sort or selection.q):
            return list(state.rows.values())
        if not selection.sort:
            search = StudentSearch(selection.q)
            return sorted(state.rows.values(), key=lambda row: search.closeness(row.names))
        key = selection.sort, selection.order
        if key not in self._places:
            self._places[key] = {row.id: i for i, row in enumerate(selection.ordered(state))}
        places = self._places[key]
        return sorted(state.rows.values(), key=lambda row: places.get(row.id, len(places)))


def cluster_id(cluster: Cluster) -> str:
    """Return an ID for URLs, which stays the same after a regrade."""
    return key_of(problem=cluster.problem, label=cluster.label, cases=cluster.cases)[:8]


def _sort_key(column: str, state: ClassState) -> Callable[[Row], Any]:
    keys: dict[str, Callable[[Row], Any]] = {
        "id": lambda row: natural_key(row.id),
        "name": lambda row: searchable(row.name),
        "total": lambda row: row.grade.total,
        "notes": lambda row: row.note.casefold() or None,
    }
    if column in keys:
        return keys[column]
    problem = state.book.problems[int(column.removeprefix("p")) - 1].name
    return lambda row: row.grade.parts[problem].score


class Page(Struct, frozen=True):
    """One page of a long list. `count` is the number of pages."""

    items: Sequence[object]
    number: int
    count: int


def page_of(items: Sequence[object], size: int, wanted: int) -> Page:
    """Return the wanted page, or the last one if the list has become too short."""
    count = max(math.ceil(len(items) / size), 1)
    number = min(max(wanted, 1), count)
    return Page(items[(number - 1) * size : number * size], number, count)
