"""Find the lines in which two files match, to show them side by side."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from judge.similarity.fingerprint import RUN_TOKENS, Fingerprint, passages
from judge.similarity.weights import Weights

Lines = tuple[int, int]
"""The first line and the last line of a region, counted from 1."""

_MAX_CANDIDATES = 16
"""At most this many places are tried for a run, so that repeated lines take no quadratic time."""
_MAX_GAP_LINES = 2


def matching_lines(a: Fingerprint, b: Fingerprint, weights: Weights) -> list[tuple[Lines, Lines]]:
    """Return the matches in the order of `a`. Matches that are adjacent in both are joined."""
    found: list[tuple[Lines, Lines]] = []
    for here, there, length in _matches(a, b, weights):
        ours = a.lines[here], a.lines[here + length - 1]
        theirs = b.lines[there], b.lines[there + length - 1]
        if found and _follows(ours, found[-1][0]) and _follows(theirs, found[-1][1]):
            (our_first, _), (their_first, _) = found.pop()
            ours, theirs = (our_first, ours[1]), (their_first, theirs[1])
        found.append((ours, theirs))
    return found


def _follows(later: Lines, earlier: Lines) -> bool:
    return 0 <= later[0] - earlier[1] <= _MAX_GAP_LINES + 1


def _matches(a: Fingerprint, b: Fingerprint, weights: Weights) -> Iterator[tuple[int, int, int]]:
    """Yield the place in `a`, the place in `b` and the length of each match that is evidence."""
    unused = {
        start + offset: run
        for start, runs in b.runs_by_stretch()
        for offset, run in enumerate(runs)
    }
    places: dict[int, dict[int, None]] = defaultdict(dict)
    for place, run in unused.items():
        places[run][place] = None
    for start, runs in a.runs_by_stretch():
        at = 0
        while at < len(runs):
            candidates = islice(places.get(runs[at], ()), _MAX_CANDIDATES)
            lengths = {place: _common_length(runs, at, unused, place) for place in candidates}
            there = max(lengths, key=lengths.__getitem__, default=0)
            length = lengths.get(there, 0)
            matched = runs[at : at + length]
            if any(map(weights.is_evidence, matched + passages(matched))):
                yield start + at, there, length + RUN_TOKENS - 1
                for place in range(there, there + length):
                    del places[unused.pop(place)][place]
            at += max(length, 1)


def _common_length(runs: list[int], at: int, others: dict[int, int], place: int) -> int:
    length = 0
    while at + length < len(runs) and others.get(place + length) == runs[at + length]:
        length += 1
    return length
