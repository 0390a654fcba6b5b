"""Which students an address asks for, and in which order."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import asdict

from judge.classroom.output.clusters import Cluster
from judge.classroom.output.overview import Row, columns
from judge.classroom.output.search import Search, searchable
from judge.classroom.review.state import State
from judge.hashing import key_of
from judge.text import natural_key


class Selection(Struct, frozen=True):
    q: str = ""
    sort: str = ""
    cluster: str = ""
    order: str = ""
    """The number of the state in which it was sorted. The order holds until it is sorted again."""

    @classmethod
    def of(cls, arguments: Mapping[str, str], state: State) -> "Selection":
        q, sort, cluster, order = (arguments.get(name, "") for name in cls.__struct_fields__)
        return cls(q, sort, cluster, (order or str(state.number)) if sort else "")

    def link(self, path: str, last: str, **changes: str) -> str:
        """An address that lacks only the value of `last`."""
        kept = {k: v for k, v in (asdict(self) | changes).items() if v and k != last}
        return f"{path}?{urlencode({**kept, last: ''})}"

    def ordered(self, state: State) -> list[Row]:
        """All students. Those with an empty cell go last either way."""
        rows, column = list(state.rows.values()), self.sort.lstrip("-")
        if column not in dict(columns(state.book)):
            return rows
        keyed = list(zip(map(_sort_key(column, state), rows), rows, strict=True))
        filled = [pair for pair in keyed if pair[0] is not None]
        filled.sort(key=lambda pair: pair[0], reverse=self.sort.startswith("-"))
        return [row for _, row in filled] + [row for value, row in keyed if value is None]

    def test(self, state: State) -> Callable[[Row], bool]:
        search, cluster = Search(self.q), self.chosen_cluster(state)
        members = {student.key for student in cluster.students} if cluster else set()
        return lambda row: (
            (not self.cluster or row.grade.student.key in members)
            and search.finds(row.words, row.tags)
        )

    def chosen_cluster(self, state: State) -> Cluster | None:
        clusters = state.overview.clusters if self.cluster else ()
        return next((one for one in clusters if cluster_id(one) == self.cluster), None)


class Orders:
    """The order that each sorting gave, so that a change of points moves nobody within it."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, str], dict[str, int]] = {}

    def rows(self, selection: Selection, state: State) -> list[Row]:
        """Students who came since go last. Unsorted, those whom a search names go first."""
        if not (selection.sort or selection.q):
            return list(state.rows.values())
        if not selection.sort:
            search = Search(selection.q)
            return sorted(state.rows.values(), key=lambda row: search.closeness(row.names))
        key = selection.sort, selection.order
        if key not in self._places:
            self._places[key] = {row.id: i for i, row in enumerate(selection.ordered(state))}
        places = self._places[key]
        return sorted(state.rows.values(), key=lambda row: places.get(row.id, len(places)))


def cluster_id(cluster: Cluster) -> str:
    """It outlasts a regrade."""
    return key_of(problem=cluster.problem, label=cluster.label, cases=cluster.cases)[:8]


def _sort_key(column: str, state: State) -> Callable[[Row], Any]:
    keys: dict[str, Callable[[Row], Any]] = {
        "id": lambda row: natural_key(row.id),
        "name": lambda row: searchable(row.name),
        "total": lambda row: row.grade.total,
        "notes": lambda row: row.note.casefold() or None,
    }
    problem = "" if column in keys else state.book.problems[int(column[1:]) - 1].name
    return keys.get(column, lambda row: row.grade.parts[problem].score)


class Page(Struct, frozen=True):
    items: Sequence[object]
    number: int
    count: int


def page_of(items: Sequence[object], size: int, wanted: int) -> Page:
    """The last, if the list has since become shorter."""
    count = max(-(-len(items) // size), 1)
    number = min(max(wanted, 1), count)
    return Page(items[(number - 1) * size : number * size], number, count)
