"""Join the pairs of similar files into sets of students who share one program."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from msgspec import Struct

from judge.text import natural_key


class Pair(Struct, frozen=True):
    a: str
    b: str
    score: float
    """The score of the two students' most similar files, from 0 to 1."""


class Match(Struct, frozen=True):
    """Two files of different authors that share some code."""

    files: tuple[Hashable, Hashable]
    score: float
    owners: tuple[Sequence[str], Sequence[str]]
    """The students who own each of the two files. A team's file has several owners."""
    problems: frozenset[str]


class MatchGroup(Struct, frozen=True):
    """Students who share one program: each has a file that matches another member's."""

    students: tuple[str, ...]
    problems: tuple[str, ...]
    """The problems that the files are for, as far as that is known."""
    links: tuple[Pair, ...]
    """The fewest pairs that connect all members, the most similar first."""

    @property
    def score(self) -> float:
        return self.links[0].score


def groups_of(matches: Iterable[Match]) -> list[MatchGroup]:
    """Return the groups, the most similar first and then the largest.

    Students who share several programs are one group.
    """
    by_students: dict[frozenset[str], list[Match]] = defaultdict(list)
    for connected in _by_program(list(matches)):
        owners = (student for match in connected for side in match.owners for student in side)
        by_students[frozenset(owners)] += connected
    groups = [
        MatchGroup(
            tuple(sorted(students, key=natural_key)),
            tuple(sorted({name for match in own for name in match.problems}, key=natural_key)),
            tuple(_links(own)),
        )
        for students, own in by_students.items()
    ]
    groups.sort(key=lambda group: list(map(natural_key, group.students)))
    return sorted(groups, key=lambda group: (-group.score, -len(group.students)))


def _by_program(matches: Sequence[Match]) -> Iterable[list[Match]]:
    """Return the matches in sets that are connected by their files.

    Files are joined and not students, as a student may share each problem with different people.
    """
    files, found = _DisjointSets(), defaultdict(list)
    for match in matches:
        files.join(*match.files)
    for match in matches:
        found[files.root(match.files[0])].append(match)
    return found.values()


def _links(matches: Iterable[Match]) -> Iterator[Pair]:
    """Return the edges of a maximum spanning tree of the students, by Kruskal's algorithm."""
    pairs = [
        Pair(min(a, b, key=natural_key), max(b, a, key=natural_key), match.score)
        for match in matches
        for a in match.owners[0]
        for b in match.owners[1]
    ]
    pairs.sort(key=lambda pair: (-pair.score, natural_key(pair.a), natural_key(pair.b)))
    students = _DisjointSets()
    return (pair for pair in pairs if students.join(pair.a, pair.b))


class _DisjointSets:
    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def root(self, member: Hashable) -> Hashable:
        while (parent := self._parents.get(member, member)) != member:
            self._parents[member] = self._parents.get(parent, parent)
            member = parent
        return member

    def join(self, one: Hashable, other: Hashable) -> bool:
        """Join the sets of two members. Return False if they were in one set already."""
        first, second = self.root(one), self.root(other)
        self._parents[second] = first
        return first != second
