"""Recognise a graph in an input, and make smaller graphs from it, for shrinking.

The graph is a header line `N` (a tree) or `N M`, and then one line for each edge.
"""

from collections.abc import Container, Sequence

Lines = list[list[bytes]]
"""An input, as the words of each line."""


class EdgeList:
    def __init__(self, lines: Lines, header: int, ends: Sequence[tuple[int, int]]) -> None:
        """`header` is the index of the header line, and `ends` has each edge's two vertices."""
        self._lines, self._header, self.ends = lines, header, ends
        first = 0 if any(0 in pair for pair in ends) else 1
        self.vertices = range(first, first + int(lines[header][0]))

    def keeping_vertices(self, kept: Sequence[int]) -> Lines:
        """Return the input with only these vertices, and the edges between them."""
        return self._relabelled({vertex: vertex for vertex in kept})

    def contracting_all_but(self, kept: Container[int]) -> Lines:
        """Return the input with only the edges at these indexes.

        The two ends of every other edge become one vertex, so that a connected graph stays so.
        """
        into = {vertex: vertex for vertex in self.vertices}

        def root(vertex: int) -> int:
            while into[vertex] != vertex:
                into[vertex] = into[into[vertex]]
                vertex = into[vertex]
            return vertex

        for index, pair in enumerate(self.ends):
            if index not in kept:
                low, high = sorted(map(root, pair))
                # The first and the last vertex are often special, so they stay first and last.
                is_last = high == self.vertices[-1] and low != self.vertices[0]
                into[low] = into[high] = high if is_last else low
        return self._relabelled({vertex: root(vertex) for vertex in self.vertices})

    def _relabelled(self, into: dict[int, int]) -> Lines:
        """Return the input with each vertex merged `into` another, and numbered without gaps.

        A vertex that is not in `into` is dropped, as are loops and repeated edges.
        """
        label = {old: new for new, old in enumerate(sorted({*into.values()}), self.vertices.start)}
        start, header = self._header + 1, self._lines[self._header]
        edges: dict[frozenset[int], list[bytes]] = {}
        for (one, other), line in zip(self.ends, self._lines[start:], strict=False):
            if one in into and other in into and into[one] != into[other]:
                pair = label[into[one]], label[into[other]]
                words = [b"%d" % end for end in pair]
                edges.setdefault(frozenset(pair), words + line[2:])
        counts = [b"%d" % len(label), b"%d" % len(edges)][: len(header)]
        rest = self._lines[start + len(self.ends) :]
        return [*self._lines[: self._header], counts + header[2:], *edges.values(), *rest]


def find_edge_list(lines: Lines) -> EdgeList | None:
    """Return what looks like a graph with its header on the first or second line, or None."""
    for header, words in enumerate(lines[:2]):
        counts = _leading_numbers(words)
        if not counts:
            continue
        edge_count = counts[1] if len(counts) == 2 else counts[0] - 1
        edges = map(_leading_numbers, lines[header + 1 : header + 1 + edge_count])
        ends = [(edge[0], edge[1]) for edge in edges if len(edge) == 2]
        if ends and len(ends) == edge_count:
            graph = EdgeList(lines, header, ends)
            if all(end in graph.vertices for pair in ends for end in pair):
                return graph
    return None


def _leading_numbers(words: list[bytes]) -> list[int]:
    """Return a line's first two words as numbers, or nothing unless they are small numbers."""
    if all(word.isdigit() and len(word) < 7 for word in words[:2]):
        return [int(word) for word in words[:2]]
    return []
