"""Write one input from a seed and arguments: `generator.py SEED [name=value ...]`.

from judge.kit.generator import generator

@generator
def generate(rng, most=100):
    print(rng.integer(1, most))
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    Item = TypeVar("Item")

__all__ = ["Random", "generator"]

_MASK = (1 << 64) - 1


class Random:
    """SplitMix64. Unlike `random`, it gives the same values on every version of Python."""

    def __init__(self, seed: int) -> None:
        self._state = seed & _MASK

    def integer(self, lowest: int, highest: int) -> int:
        """From `lowest` to `highest`, both included."""
        if lowest > highest:
            raise ValueError(f"no integer from {lowest} to {highest}")
        return lowest + self._below(highest - lowest + 1)

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self._below(1 << 32) >= (1 - probability) * (1 << 32)

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        """`count` of the items, in random order. A huge `range` is fine."""
        moved: dict[int, int] = {}
        chosen = []
        for index in range(count):
            pick = self.integer(index, len(items) - 1)
            chosen.append(items[moved.get(pick, pick)])
            moved[pick] = moved.get(index, index)
        return chosen

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self.sample(items, len(items))

    def _below(self, bound: int) -> int:
        value = 0
        for _ in range((bound.bit_length() + 95) // 64):  # 32 spare bits make the bias negligible
            self._state = word = (self._state + 0x9E3779B97F4A7C15) & _MASK
            word = ((word ^ word >> 30) * 0xBF58476D1CE4E5B9) & _MASK
            word = ((word ^ word >> 27) * 0x94D049BB133111EB) & _MASK
            value = value << 64 | word ^ word >> 31
        return value % bound


def generator(function: Callable[..., None]) -> None:
    """Call `function(rng, name=value, ...)` now, so put it last in the file."""
    if len(sys.argv) < 2 or not sys.argv[1].isdigit():
        sys.exit(f"usage: {sys.argv[0]} SEED [name=value ...]")
    pairs = (argument.partition("=") for argument in sys.argv[2:])
    function(Random(int(sys.argv[1])), **{name: _value(text) for name, _, text in pairs})


def _value(text: str) -> object:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
