"""Compare every student's files with every other's."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product

from msgspec import Struct

from judge.languages.registry import FAMILIES
from judge.model.program import Files
from judge.similarity.fingerprint import Features, Fingerprint
from judge.similarity.groups import Match, Pair, groups_of
from judge.similarity.identical import take_census
from judge.similarity.reading import ReadEach, files_to_read, read_each
from judge.similarity.regions import Lines, matching_lines
from judge.similarity.weights import NOTABLE_SCORE, Weights
from judge.text import natural_key


class Submission(Struct, frozen=True):
    student: str
    author: Hashable
    """The same for the members of a team. They count once, and are never a pair."""
    files: Files
    problems: Mapping[str, Sequence[str]] = {}
    """By a file's name, the problems that it is for, where that is known."""


class Span(Struct, frozen=True):
    file: str
    lines: Lines


class Region(Struct, frozen=True):
    a: Span
    b: Span


class Comparison:
    """Nothing in it changes once it is made, so threads may share it."""

    def __init__(
        self,
        submissions: Iterable[Submission],
        starter: Files = (),
        remarks: Iterable[str] = (),
        read: ReadEach = read_each,
    ) -> None:
        """Files are told by their extensions, and those in no known language are passed over."""
        self.remarks = list(remarks)
        """What was left out, and why."""
        self._files: dict[str, dict[Fingerprint, str]] = {}
        """By student, with each file's name."""
        self._author: dict[str, Hashable] = {}
        self._problems: dict[Fingerprint, frozenset[str]] = defaultdict(frozenset)
        given = self._runs_of(starter)
        wanted = [(one, files_to_read(one.student, one.files, self.remarks)) for one in submissions]
        # A team's members have the same files, which are read and counted once.
        distinct = {(one.author, file): file for one, files in wanted for _, file in files}
        readings = dict(zip(distinct, read(list(distinct.values()), given), strict=True))
        by_author: dict[Hashable, dict[Fingerprint, Features]] = defaultdict(dict)
        for one, files in wanted:
            for name, file in files:
                if isinstance(reading := readings[one.author, file], str):
                    self.remarks.append(f"{name} of {one.student} is left out: it {reading}")
                else:
                    self._files.setdefault(one.student, {}).setdefault(reading[0], name)
                    self._author[one.student] = one.author
                    self._problems[reading[0]] |= frozenset(one.problems.get(name, ()))
                    by_author[one.author].update([reading])
        self.students = sorted(self._files, key=natural_key)
        """Those who have a file that was compared."""
        self._rank = {student: rank for rank, student in enumerate(self.students)}
        census = take_census(list(by_author.values()))
        self._weights = {family.name: Weights(census, family.name) for family in FAMILIES}
        matches = list(self._matches(only_notable=True))
        self.groups = groups_of(matches)
        """Of the pairs that are worth a look."""
        # A long passage may make two files notable though two others score more.
        notable = self._best_scores(matches)
        self._notable = {
            pair: score if score >= NOTABLE_SCORE else self._file_pairs(*pair)[0][0]
            for pair, score in notable.items()
        }

    def pairs(self, every: bool = False) -> list[Pair]:
        """Those worth a person's look, or else `every` pair. The most similar come first."""
        scores = self._notable
        if every:
            found = self._best_scores(self._matches(only_notable=False))
            scores = {
                (a, b): found.get((a, b), 0.0)
                for a, b in combinations(self.students, 2)
                if self._author[a] != self._author[b]
            }
        pairs = (Pair(a, b, score) for (a, b), score in scores.items())
        return sorted(pairs, key=lambda pair: (-pair.score, self._rank[pair.a], self._rank[pair.b]))

    def regions(self, a: str, b: str) -> list[Region]:
        """Of their most similar files, then of any others that are worth a look."""
        return [
            Region(Span(self._files[a][one], here), Span(self._files[b][other], there))
            for one, other in self._files_to_show(a, b)
            for here, there in matching_lines(one, other, self._weights[one.family])
        ]

    def problems(self, a: str, b: str) -> list[str]:
        """Those that the two students' `regions` are in, as far as that is known."""
        found = set[str]()
        for one, other in self._files_to_show(a, b):
            found |= self._problems_of(one, other)
        return sorted(found, key=natural_key)

    def _problems_of(self, one: Fingerprint, other: Fingerprint) -> frozenset[str]:
        ours, theirs = self._problems[one], self._problems[other]
        return ours & theirs or ours | theirs

    def _files_to_show(self, a: str, b: str) -> list[tuple[Fingerprint, Fingerprint]]:
        if not {a, b} <= self._files.keys() or self._author[a] == self._author[b]:
            return []
        ranked = enumerate(self._file_pairs(a, b))
        return [
            (one, other) for rank, (_, is_notable, one, other) in ranked if is_notable or not rank
        ]

    def _file_pairs(self, a: str, b: str) -> list[tuple[float, bool, Fingerprint, Fingerprint]]:
        """(score, whether it is notable, a's file, b's file), the most similar first."""
        scored = []
        for one, other in product(self._files[a], self._files[b]):
            weights = self._weights[one.family]
            if one.family == other.family and (shared := weights.between(one, other)):
                is_notable = weights.is_notable(one, other, shared)
                scored.append((weights.score(one, other, shared), is_notable, one, other))
        return sorted(scored, key=lambda entry: -entry[0])

    def _runs_of(self, starter: Files) -> frozenset[int]:
        files, runs = dict(files_to_read("the starter code", starter, self.remarks)), set[int]()
        readings = read_each(list(files.values()), frozenset(), keep_all=True)
        for name, reading in zip(files, readings, strict=True):
            if isinstance(reading, str):
                self.remarks.append(f"{name} of the starter code is left out: it {reading}")
            else:
                runs.update(*(found for _, found in reading[0].runs_by_stretch()))
        return frozenset(runs)

    def _matches(self, *, only_notable: bool) -> Iterator[Match]:
        """Each two files of different authors that share something."""
        owners: dict[Fingerprint, list[str]] = defaultdict(list)
        for student in self.students:
            for file in self._files[student]:
                owners[file].append(student)
        for weights in self._weights.values():
            for one, other, shared in weights.overlaps(only_notable=only_notable):
                if self._author[owners[one][0]] != self._author[owners[other][0]]:
                    yield Match(
                        (one, other),
                        weights.score(one, other, shared),
                        (owners[one], owners[other]),
                        self._problems_of(one, other),
                    )

    def _best_scores(self, matches: Iterable[Match]) -> dict[tuple[str, str], float]:
        best: dict[tuple[str, str], float] = {}
        for match in matches:
            for a, b in product(*match.owners):
                pair = (a, b) if self._rank[a] < self._rank[b] else (b, a)
                best[pair] = max(best.get(pair, 0.0), match.score)
        return best
