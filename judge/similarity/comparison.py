"""Compare each student's files with those of all other students, to find possible copies."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product

from msgspec import Struct

from judge.languages.registry import FAMILIES
from judge.model.program import Files
from judge.similarity.files import ReadEach, files_to_read, read_each
from judge.similarity.fingerprint import Features, Fingerprint, LeftOut
from judge.similarity.groups import Match, Pair, groups_of
from judge.similarity.identical import OwnFiles, take_census
from judge.similarity.regions import Lines, matching_lines
from judge.similarity.weights import NOTABLE_SCORE, Weights
from judge.text import natural_key


class StudentFiles(Struct, frozen=True):
    student: str
    author: Hashable
    """The members of a team have the same author. They count once, and are never a pair."""
    files: Files
    problems: Mapping[str, Sequence[str]] = {}
    """The problems that each file is for, by the file's name, as far as they are known."""


class Span(Struct, frozen=True):
    file: str
    lines: Lines


class Region(Struct, frozen=True):
    """Some lines of one student, and the lines of another student that match them."""

    a: Span
    b: Span


class _FilePair(Struct, frozen=True):
    files: tuple[Fingerprint, Fingerprint]
    score: float
    is_notable: bool


class ClassComparison:
    """The similarities within one class. It never changes, so threads may share it.

    A pair of students or of files is notable if it is similar enough that a person should look.
    """

    def __init__(
        self,
        submissions: Iterable[StudentFiles],
        starter: Files = (),
        remarks: Iterable[str] = (),
        read: ReadEach = read_each,
    ) -> None:
        """Compare the files whose extensions show a known language, and ignore the others."""
        self.remarks = list(remarks)
        """These messages say which files were left out, and why."""
        self._files: dict[str, dict[Fingerprint, str]] = {}
        """For each student, the name of the file that each fingerprint was made from."""
        self._author: dict[str, Hashable] = {}
        self._problems: dict[Fingerprint, frozenset[str]] = defaultdict(frozenset)
        by_author = self._read_files(submissions, self._runs_of(starter), read)
        self.students = sorted(self._files, key=natural_key)
        """The students who have a file that was compared."""
        self._rank = {student: rank for rank, student in enumerate(self.students)}
        census = take_census(by_author)
        self._weights = {family.name: Weights(census, family.name) for family in FAMILIES}
        matches = list(self._matches(only_notable=True))
        self.groups = groups_of(matches)
        """The groups of students that the notable pairs connect."""
        # Files can be notable for one long passage, despite a low score. The two students may then
        # have other files that score higher, so look for their best score.
        notable = self._best_scores(matches)
        self._notable = {
            pair: score if score >= NOTABLE_SCORE else self._file_pairs(*pair)[0].score
            for pair, score in notable.items()
        }

    def pairs(self, every: bool = False) -> list[Pair]:
        """Return the notable pairs, or else `every` pair. The most similar come first."""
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
        """Return what matches in two students' most similar files, then in other notable files."""
        return [
            Region(Span(self._files[a][one], here), Span(self._files[b][other], there))
            for one, other in self._files_to_show(a, b)
            for here, there in matching_lines(one, other, self._weights[one.family])
        ]

    def problems(self, a: str, b: str) -> list[str]:
        """Return the problems that the two students' `regions` belong to, as far as known."""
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
        pairs = self._file_pairs(a, b)
        return [pair.files for rank, pair in enumerate(pairs) if pair.is_notable or rank == 0]

    def _file_pairs(self, a: str, b: str) -> list[_FilePair]:
        """Return the two students' files that share something, the most similar first."""
        pairs = []
        for one, other in product(self._files[a], self._files[b]):
            weights = self._weights[one.family]
            if one.family == other.family and (shared := weights.between(one, other)):
                is_notable = weights.is_notable(one, other, shared)
                pairs.append(_FilePair((one, other), weights.score(one, other, shared), is_notable))
        return sorted(pairs, key=lambda pair: -pair.score)

    def _read_files(
        self, submissions: Iterable[StudentFiles], starter_runs: frozenset[int], read: ReadEach
    ) -> list[OwnFiles]:
        """Record each student's fingerprints, and return the files of each author."""
        wanted = [(one, files_to_read(one.student, one.files, self.remarks)) for one in submissions]
        # A team's members have the same files, which are read and counted once.
        distinct = {(one.author, file): file for one, files in wanted for _, file in files}
        results = dict(zip(distinct, read(list(distinct.values()), starter_runs), strict=True))
        by_author: dict[Hashable, dict[Fingerprint, Features]] = defaultdict(dict)
        for one, files in wanted:
            for name, file in files:
                result = results[one.author, file]
                if isinstance(result, LeftOut):
                    self._note_left_out(name, one.student, result)
                    continue
                fingerprint, features = result
                self._files.setdefault(one.student, {}).setdefault(fingerprint, name)
                self._author[one.student] = one.author
                self._problems[fingerprint] |= frozenset(one.problems.get(name, ()))
                by_author[one.author][fingerprint] = features
        return list(by_author.values())

    def _runs_of(self, starter: Files) -> frozenset[int]:
        """Return the hash of each run of tokens in the starter code."""
        owner = "the starter code"
        files, runs = dict(files_to_read(owner, starter, self.remarks)), set[int]()
        results = read_each(list(files.values()), frozenset(), keep_all=True)
        for name, result in zip(files, results, strict=True):
            if isinstance(result, LeftOut):
                self._note_left_out(name, owner, result)
            else:
                fingerprint, _ = result
                runs.update(*(found for _, found in fingerprint.runs_by_stretch()))
        return frozenset(runs)

    def _note_left_out(self, file: str, owner: str, reason: LeftOut) -> None:
        self.remarks.append(f"{file} of {owner} is left out: {reason.value}")

    def _matches(self, *, only_notable: bool) -> Iterator[Match]:
        """Yield each two files of different authors that share something."""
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
