"""Draw the trees and graphs that `Random.tree` and `Random.graph` return.

No random choice is rejected and repeated, so the time depends only on the graph's size. The choices
for one vertex or edge are consecutive, so that shrinking can remove them together. Never change
their order: that would change every setter's data.
"""

from __future__ import annotations

from math import isqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    class Choices(Protocol):
        """The methods of `Random` that a graph is drawn with."""

        def integer(self, lowest: int, highest: int) -> int: ...
        def permutation(self, size: int) -> list[int]: ...
        def _below(self, bound: int) -> int: ...
        def _insert(self, order: list[int], item: int) -> None: ...
        def _distinct(self, bound: int, count: int) -> Iterator[int]: ...


_SHAPES = ("random", "path", "star", "caterpillar")


class Edges:
    """A builder of one graph's edges. Vertices count from 0, and get their labels last."""

    def __init__(
        self, rng: Choices, vertices: int, weights: tuple[int, int] | None, first: int
    ) -> None:
        self._rng, self._below = rng, rng._below
        self._vertices, self._weights, self._first = vertices, weights, first
        self._edges: list[tuple[int, ...]] = []
        self._labels = [first]
        self._parents = [0]

    def tree(self, shape: str, is_shuffled: bool) -> list[tuple[int, ...]]:
        if shape not in _SHAPES:
            raise ValueError(f"a tree's shape is one of {', '.join(_SHAPES)}, not {shape!r}")
        if is_shuffled:
            self._grow_tree(shape)
            return self._labelled()
        first, weights = self._first, self._weights
        pairs = ((parent + first, child + first) for parent, child in self._branches(shape))
        return [(*pair, self._rng.integer(*weights)) for pair in pairs] if weights else list(pairs)

    def graph(
        self, count: int, connected: bool, directed: bool, acyclic: bool, simple: bool
    ) -> list[tuple[int, ...]]:
        self._require_possible(count, connected, directed, acyclic, simple)
        if not count:
            return []
        if acyclic and not directed:
            self._grow_tree("random")
            return self._labelled()[:count]
        if connected:
            self._grow_tree("random")
            count -= self._vertices - 1
        if not simple:
            pairs = self._any_pairs(count, may_loop=not acyclic)
        elif directed and not acyclic:
            pairs = self._new_arcs(count, connected)
        else:
            pairs = self._new_pairs(count, connected)
        may_turn = acyclic or not (directed and simple)
        for one, other in pairs:
            self._add(one, other, may_turn)
        edges = self._labelled()
        return self._oriented(edges) if acyclic else edges

    def _require_possible(
        self, count: int, connected: bool, directed: bool, acyclic: bool, simple: bool
    ) -> None:
        vertices, advice = self._vertices, ""
        if connected and count < vertices - 1:
            raise ValueError(
                f"a connected graph of {vertices} vertices has at least {vertices - 1} edge(s), "
                f"not {count}"
            )
        if acyclic and not directed:
            kind, most = "an undirected acyclic graph", max(vertices - 1, 0)
            advice = "; for a DAG, add directed=True"
        elif simple:
            kind = "a simple acyclic graph" if acyclic else "a simple graph"
            most = vertices * (vertices - 1) // (1 if directed and not acyclic else 2)
        else:
            kind = "an acyclic graph" if acyclic else "a graph"
            most = count if vertices >= (2 if acyclic else 1) else 0
        if count > most:
            raise ValueError(
                f"{kind} of {vertices} vertices has at most {most} edge(s), not {count}{advice}"
            )

    def _branches(self, shape: str) -> Iterator[tuple[int, int]]:
        """Yield the edge to each vertex but 0 from its parent, which is a lower vertex."""
        vertices, below = self._vertices, self._below
        spine = {"path": vertices, "star": 1}.get(shape, (vertices + 1) // 2)
        for child in range(1, vertices):
            # With shuffled labels, all trees are equally likely (Aldous's algorithm).
            if shape == "random":
                yield min(below(vertices), child - 1), child
            elif child < spine:
                yield child - 1, child
            else:
                yield (below(spine) if spine > 1 else 0), child

    def _grow_tree(self, shape: str) -> None:
        insert, labels = self._rng._insert, self._labels
        for parent, child in self._branches(shape):
            self._parents.append(parent)
            insert(labels, child + self._first)
            self._add(parent, child, True)

    def _add(self, one: int, other: int, may_turn: bool) -> None:
        """Add the edge at a random place in the list. One choice gives the place and direction."""
        edges, weights = self._edges, self._weights
        choice = self._below(2 * len(edges) + 2)
        if may_turn and choice & 1:
            one, other = other, one
        if weights:
            edges.append((one, other, weights[0] + self._below(weights[1] - weights[0] + 1)))
        else:
            edges.append((one, other))
        place = -1 - (choice >> 1)
        edges[-1], edges[place] = edges[place], edges[-1]

    def _any_pairs(self, count: int, may_loop: bool) -> Iterator[tuple[int, int]]:
        """Yield pairs of vertices that may repeat. Only with `may_loop` may the two be equal."""
        for _ in range(count):
            one = self._below(self._vertices)
            if may_loop:
                yield one, self._below(self._vertices)
            else:
                other = self._below(self._vertices - 1)
                yield one, (other + 1 if other >= one else other)

    def _new_pairs(self, count: int, has_tree: bool) -> Iterator[tuple[int, int]]:
        """Yield different pairs of vertices, none of which is an edge of the tree."""
        for index in self._rng._distinct(self._pair_count(has_tree), count):
            yield self._pair(index, has_tree)

    def _new_arcs(self, count: int, has_tree: bool) -> Iterator[tuple[int, int]]:
        """Yield different directed edges: a new pair either way, or a tree's edge reversed."""
        branches = self._edges.copy()
        for index in self._rng._distinct(len(branches) + 2 * self._pair_count(has_tree), count):
            if index < len(branches):
                yield branches[index][1], branches[index][0]
            else:
                number, is_turned = divmod(index - len(branches), 2)
                low, high = self._pair(number, has_tree)
                yield (high, low) if is_turned else (low, high)

    def _pair_count(self, has_tree: bool) -> int:
        vertices = self._vertices - 1 if has_tree else self._vertices
        return vertices * (vertices - 1) // 2

    def _pair(self, index: int, has_tree: bool) -> tuple[int, int]:
        """Return the pair at this index of (0, 1), (0, 2), (1, 2), (0, 3) and so on.

        The tree's edges are not counted.
        """
        high = (isqrt(8 * index + 1) + 1) // 2
        low = index - high * (high - 1) // 2
        if not has_tree:
            return low, high
        # Each vertex has one tree edge to a lower vertex, its parent. Skip that pair.
        if low >= self._parents[high + 1]:
            low += 1
        return low, high + 1

    def _labelled(self) -> list[tuple[int, ...]]:
        # Without a tree the vertices are all alike, and may be too many to list.
        first, has_tree = self._first, len(self._labels) > 1
        labels = self._labels if has_tree else range(first, first + self._vertices)
        if self._weights:
            return [(labels[one], labels[other], weight) for one, other, weight in self._edges]
        return [(labels[one], labels[other]) for one, other in self._edges]

    def _oriented(self, edges: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """Direct the edges along a new random order of the vertices.

        With the tree's own order, only the root would have no incoming edge.
        """
        used = sorted({vertex for edge in edges for vertex in edge[:2]})
        rank = dict(zip(used, self._rng.permutation(len(used))))
        return [
            edge if rank[edge[0]] < rank[edge[1]] else (edge[1], edge[0], *edge[2:])
            for edge in edges
        ]
