"""Score what two files share, by how rare each shared hash is in the class.

A hash has two weights. Its *likeness* falls with the logarithm of the number of authors who have
it, as in TF-IDF. Its *evidence* of copying is above zero only if few authors have it. Evidence
comes from runs, or from passages, which can be rare though each of their runs is a common idiom.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress

from judge.similarity.fingerprint import (
    PASSAGES,
    PLACES_PER_PASSAGE,
    RUNS,
    TOKENS,
    Features,
    Fingerprint,
)
from judge.similarity.identical import MAX_AUTHORS, Census, OwnFiles

_UNIT = 1000
"""The weight of a run that only two authors have. Weights are integers, so sums are exact."""
_TOKEN_LIKENESS, _PASSAGE_LIKENESS, _PASSAGE_EVIDENCE = 0.2, 0.1, 0.75 * PLACES_PER_PASSAGE
"""These weights are relative to the weight of a run."""
_FULL_UP_TO, _NOTHING_FROM = (3, 0.2), (4, 0.5)
"""A hash is full evidence up to the first bound, and no evidence from the second on.

Each bound is a number of authors, or a share of the class if that is more.
"""
_MAX_RING, _RING_RUNS = 20, 40
"""If the same few authors, and nobody else, share `_RING_RUNS` runs, each is full evidence.

Such authors are a ring of copiers: common idioms would each be shared by different people. A ring
has at most `_MAX_RING` authors.
"""
_MIN_COPY_TOKENS = 28
"""A word-for-word copy counts only from this many tokens on, which is about ten lines.

Students who work alone often write the same shorter program, even with the same names.
"""

_FULL_EVIDENCE, _SHARE_WITHOUT_EVIDENCE = 90 * _UNIT, 0.25
NOTABLE_SCORE, _NOTABLE_EVIDENCE = 0.4, 250 * _UNIT
_SUM_BITS = 32
_SUM_MASK = (1 << _SUM_BITS) - 1
_ENOUGH = _SUM_MASK >> 15 << 15  # the bits of a sum that are worth 32 units or more
_MAY_BE_NOTABLE = _ENOUGH << _SUM_BITS | _ENOUGH << 2 * _SUM_BITS
"""A mask for quickly skipping pairs with too little evidence.

Except for a word-for-word copy, a notable score needs 40 units of evidence. So much evidence always
sets one of these bits.
"""


class Weights:
    """The weights of the hashes in the files of one family of languages.

    A weight packs three numbers into one integer (see `_packed`), so that one addition sums all.
    """

    def __init__(self, census: Census, family: str) -> None:
        """Authors who wrote in another language still count towards the size of the class."""
        authors, distinct = _in_family(census.authors, family), _in_family(census.distinct, family)
        files = {file: features for own in authors for file, features in own.items()}
        copied = {file: census.copied[file] for file in files if file in census.copied}
        one_of_each = {program: files[file] for file, program in copied.items()}
        self._shared: dict[int, int] = {}
        """The weight of each hash that several authors have, but not too many."""
        self._keys: dict[Fingerprint, list[int]] = {file: [] for file in files}
        """For each file, those of its hashes that are in `_shared`."""
        self._sizes = dict.fromkeys(files, 0)
        """For each file, the likeness of all its hashes."""
        self._by_holders: dict[tuple[int, ...], int] = {}
        """The weight that exactly these files share, by their indexes in `_keys`."""
        by_count = [_weights(count, len(distinct)) for count in range(len(distinct) + 1)]
        for kind in (TOKENS, RUNS, PASSAGES):
            counts = _shared_hashes(kind, distinct, one_of_each.values())
            self._add_hashes(kind, files, counts, [weights[kind] for weights in by_count])
            if kind == RUNS:
                largest_ring = min(len(distinct) // 2, _MAX_RING)
                runs_of_few = {key for key, count in counts.items() if count <= largest_ring}
        self._sum_by_holders(runs_of_few)
        self._wordings = self._wordings_of(copied)
        """Two files with the same value are word-for-word copies, which is full evidence."""

    def _add_hashes(
        self,
        kind: int,
        files: Mapping[Fingerprint, Features],
        counts: Mapping[int, int],
        weight_by_count: Sequence[int],
    ) -> None:
        """Record the weights of one kind of hashes. A hash missing from `counts` has one author."""
        shared = {key: weight_by_count[count] for key, count in counts.items()}
        self._shared |= {key: weight for key, weight in shared.items() if weight}
        for file, features in files.items():
            found = list(map(shared.get, features[kind]))
            self._keys[file] += compress(features[kind], found)
            size = sum(filter(None, found)) + found.count(None) * weight_by_count[1]
            self._sizes[file] += size & _SUM_MASK

    def _sum_by_holders(self, runs_of_few: set[int]) -> None:
        """Fill `_by_holders`, and make each run of a ring of copiers full evidence."""
        full_evidence = _packed(0, 1)
        for holders, keys in _grouped_by_holders(self._keys.values()).items():
            if len(runs := runs_of_few.intersection(keys)) >= _RING_RUNS:
                for key in runs:
                    self._shared[key] = (self._shared[key] & _SUM_MASK) | full_evidence
            self._by_holders[holders] = sum(map(self._shared.__getitem__, keys))

    def _wordings_of(self, copied: Mapping[Fingerprint, int]) -> dict[Fingerprint, tuple[int, int]]:
        """Return the program's number and the wording of each copied file that is substantial."""
        examples = {program: file for file, program in copied.items()}
        substantial = {program for program, file in examples.items() if self._is_substantial(file)}
        return {
            file: (program, file.wording)
            for file, program in copied.items()
            if program in substantial
        }

    def _is_substantial(self, file: Fingerprint) -> bool:
        """True if more than a few lines remain after removing code that most of the class has."""
        runs = (run for _, found in file.runs_by_stretch() for run in found)
        rest = file.without({run for run in runs if not self.is_evidence(run)})
        return sum(map(len, rest.stretches)) >= _MIN_COPY_TOKENS

    def _are_word_for_word(self, a: Fingerprint, b: Fingerprint) -> bool:
        return a in self._wordings and self._wordings[a] == self._wordings.get(b)

    def between(self, a: Fingerprint, b: Fingerprint) -> int:
        """Return the packed weight of all that two files share."""
        return sum(map(self._shared.__getitem__, set(self._keys[a]).intersection(self._keys[b])))

    def overlaps(self, *, only_notable: bool) -> Iterator[tuple[Fingerprint, Fingerprint, int]]:
        """Yield each two files that share something, with the weight that `between` gives."""
        files = list(self._keys)
        groups_of: list[list[tuple[tuple[int, ...], int]]] = [[] for _ in files]
        for group in self._by_holders.items():
            for number in group[0][1:]:
                groups_of[number].append(group)
        for number, (file, groups) in enumerate(zip(files, groups_of, strict=True)):
            mask = _MAY_BE_NOTABLE if only_notable and file not in self._wordings else _SUM_MASK
            sums = [0] * number
            for holders, weight in groups:
                for earlier in holders[: holders.index(number)]:
                    sums[earlier] += weight
            for at, shared in compress(enumerate(sums), sums):
                if shared & mask and (not only_notable or self.is_notable(files[at], file, shared)):
                    yield files[at], file, shared

    def is_evidence(self, key: int) -> bool:
        return self._shared.get(key, 0) > _SUM_MASK

    def score(self, a: Fingerprint, b: Fingerprint, shared: int) -> float:
        """Return the share that two files have in common, cut to a quarter if there is no evidence.

        The share is measured mostly against the smaller file, so padding a copy hardly lowers it.
        """
        if self._are_word_for_word(a, b):
            return 1.0
        small, large = sorted((self._sizes[a], self._sizes[b]))
        share: float = (shared & _SUM_MASK) / (small**0.75 * large**0.25 or 1)
        trust = min(1.0, _evidence(shared) / _FULL_EVIDENCE) ** 2
        return round(share * (_SHARE_WITHOUT_EVIDENCE + (1 - _SHARE_WITHOUT_EVIDENCE) * trust), 4)

    def is_notable(self, a: Fingerprint, b: Fingerprint, shared: int) -> bool:
        """True if the score is high, or if there is much evidence, whatever the score."""
        return _evidence(shared) >= _NOTABLE_EVIDENCE or self.score(a, b, shared) >= NOTABLE_SCORE


def _in_family(authors: Sequence[OwnFiles], family: str) -> list[OwnFiles]:
    return [{file: own[file] for file in own if file.family == family} for own in authors]


def _shared_hashes(
    kind: int, authors: Sequence[OwnFiles], copied: Iterable[Features]
) -> dict[int, int]:
    """Count the authors of each hash that several of them have, or that a copied program has."""
    counts = Counter[int]()
    for own in authors:
        counts.update(set[int]().union(*(features[kind] for features in own.values())))
    shared = {key: count for key, count in counts.items() if count > 1}
    for features in copied:
        shared |= {key: counts[key] for key in features[kind]}
    return shared


def _grouped_by_holders(files: Iterable[list[int]]) -> dict[tuple[int, ...], list[int]]:
    """Group the hashes by the indexes of the files that have them.

    The runs of one idiom mostly go together, so there are far fewer groups than hashes.
    """
    holders, groups = defaultdict(list), defaultdict(list)
    for number, keys in enumerate(files):
        for key in keys:
            holders[key].append(number)
    for key, numbers in holders.items():
        groups[tuple(numbers)].append(key)
    return groups


def _weights(count: int, authors: int) -> tuple[int, int, int]:
    """Return the packed weights of a token, a run and a passage that `count` authors have."""
    if count > MAX_AUTHORS:
        return 0, 0, 0
    none = min(max(_NOTHING_FROM[0], _NOTHING_FROM[1] * authors), MAX_AUTHORS)
    full = min(max(_FULL_UP_TO[0], _FULL_UP_TO[1] * authors), MAX_AUTHORS / 2)
    rarity = 1 - math.log(max(count - 1, 1)) / math.log(authors + 2)
    evidence = rarity * min(max((none - count) / (none - full), 0), 1)
    return (
        _packed(rarity * _TOKEN_LIKENESS),
        _packed(rarity, evidence),
        _packed(rarity * _PASSAGE_LIKENESS, 0, evidence * rarity * _PASSAGE_EVIDENCE),
    )


def _packed(*parts: float) -> int:
    """Pack the likeness, the evidence from runs and the evidence from passages into one number."""
    return sum(round(part * _UNIT) << place * _SUM_BITS for place, part in enumerate(parts))


def _evidence(weight: int) -> int:
    return max(weight >> _SUM_BITS & _SUM_MASK, weight >> 2 * _SUM_BITS)
