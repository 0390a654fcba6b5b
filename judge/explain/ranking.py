"""Rank lines by what their edits did. Nothing is run here."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from judge.explain.edits import Edit
from judge.explain.subject import Line

_STEEPNESS = 8
_COVERAGE_SHARE = 0.05
"""Of a line's score, so that it only breaks near ties."""


class Effect(Struct, frozen=True):
    """Of one edit, on the cases that it was tried on."""

    edit: Edit
    mended: int
    failing: int
    broken: int
    passing: int

    @property
    def is_repair(self) -> bool:
        return self.mended == self.failing and not self.broken

    @property
    def gain(self) -> float:
        """1 for a repair, and 0 for an edit that breaks as large a share as it mends."""
        mended, broken = self.mended / self.failing, self.broken / (self.passing or 1)
        return max(mended - broken, 0)

    @property
    def likelihood(self) -> float:
        """That this edit, or one near it, is the fix; in no unit."""
        return self.edit.weight * math.exp(_STEEPNESS * (self.gain - 1))


class Ranked(Struct, frozen=True):
    line: Line
    score: float
    best: Effect


def ochiai(
    failing: Sequence[frozenset[Line]], passing: Sequence[frozenset[Line]]
) -> dict[Line, float]:
    """For each line that a failing case runs, how much it is the failing ones that do."""
    return {
        line: (bad := sum(line in lines for lines in failing))
        / math.sqrt(len(failing) * (bad + sum(line in lines for lines in passing)))
        for line in frozenset().union(*failing)
    }


def rank(effects: Iterable[Effect], coverage: Mapping[Line, float]) -> list[Ranked]:
    by_line: dict[Line, list[Effect]] = defaultdict(list)
    for effect in effects:
        for number in {effect.edit.line, effect.edit.other_line} - {0}:
            by_line[effect.edit.file, number].append(effect)
    ranked = []
    for line, own in by_line.items():
        own.sort(key=lambda e: (not e.is_repair, -e.likelihood, len(e.edit.new), e.edit.new))
        score = sum(effect.likelihood / 2**place for place, effect in enumerate(own[:8]))
        ranked.append(Ranked(line, score * (1 + _COVERAGE_SHARE * coverage.get(line, 0)), own[0]))
    return sorted(ranked, key=lambda one: (not one.best.is_repair, -one.score, one.line))
