"""Write one input from a seed and arguments: `generator.py SEED [name=value ...]`.

from judge.kit.generator import generator

@generator
def generate(rng, most=100):
    print(rng.integer(1, most))
"""

from __future__ import annotations

import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    Item = TypeVar("Item")

__all__ = ["Random", "generator"]

_MASK = (1 << 64) - 1
_PATIENCE = 1000
CHOICES_FILE = ".choices"
"""Where a run that `judge stress` steers, through its standard input, records its choices."""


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
        return self._flip(probability)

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

    def _flip(self, probability: float) -> bool:
        return self._below(1 << 32) >= (1 - probability) * (1 << 32)

    def _below(self, bound: int) -> int:
        value = 0
        for _ in range((bound.bit_length() + 95) // 64):  # 32 spare bits make the bias negligible
            self._state = word = (self._state + 0x9E3779B97F4A7C15) & _MASK
            word = ((word ^ word >> 30) * 0xBF58476D1CE4E5B9) & _MASK
            word = ((word ^ word >> 27) * 0x94D049BB133111EB) & _MASK
            value = value << 64 | word ^ word >> 31
        return value % bound


class _Steered(Random):
    """For `judge stress`: records its choices, and can replay them or keep them small.

    Smaller choices make smaller inputs, and whatever they are, the generator's own logic makes
    the input valid. The idea is that of Hypothesis.
    """

    def __init__(self, seed: int, cap: int, replay: list[int] | None) -> None:
        super().__init__(seed)
        self._cap, self._replay = cap, replay
        self.choices: list[int] = []

    def _flip(self, probability: float) -> bool:
        drawn = super()._below(1 << 32) >= (1 - probability) * (1 << 32)
        return bool(self._choose(int(drawn), 2))

    def _below(self, bound: int) -> int:
        # The cap wears off, or a loop that draws until it has enough distinct values never ends.
        capped = self._cap and len(self.choices) < _PATIENCE
        return self._choose(super()._below(min(bound, self._cap) if capped else bound), bound)

    def _choose(self, drawn: int, bound: int) -> int:
        index = len(self.choices)
        if self._replay is not None and index < len(self._replay) + _PATIENCE:
            drawn = min(self._replay[index], bound - 1) if index < len(self._replay) else 0
        self.choices.append(drawn)
        return drawn


def generator(function: Callable[..., None]) -> None:
    """Call `function(rng, name=value, ...)` now, so put it last in the file."""
    if len(sys.argv) < 2 or not sys.argv[1].isdigit():
        sys.exit(f"usage: {sys.argv[0]} SEED [name=value ...]")
    pairs = (argument.partition("=") for argument in sys.argv[2:])
    arguments = {name: _value(text) for name, _, text in pairs}
    try:
        is_steered = stat.S_ISREG((status := os.fstat(0)).st_mode) and status.st_size
        steering = os.read(0, status.st_size) if is_steered else b""
    except OSError:
        steering = b""
    if not steering.startswith(b"steer "):
        function(Random(int(sys.argv[1])), **arguments)
        return
    cap, *replay = map(int, steering.split()[1:])  # a cap of -1 means replay
    rng = _Steered(int(sys.argv[1]), max(cap, 0), replay if cap < 0 else None)
    with open(CHOICES_FILE, "wb") as record:
        function(rng, **arguments)
        record.write(" ".join(map(str, rng.choices)).encode())


def _value(text: str) -> object:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
