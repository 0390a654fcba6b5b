"""Write one input from a seed and arguments: `generator.py SEED [name=value ...]`.

from judge.kit.generator import generator

@generator
def generate(rng, most=100):
    print(rng.integer(1, most))
"""

from __future__ import annotations

import os
import stat
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import TypeVar

    from judge.kit.reals import Grid

    Item = TypeVar("Item")

__all__ = ["Random", "generator"]

_MASK = (1 << 64) - 1
_GAMMA = 0x9E3779B97F4A7C15
_LANES = 64
"""The number of 64-bit random words that are made at once, side by side in one integer.

Each word gets 128 bits, so that a multiplication cannot overflow into the next word.
"""
_LAYOUT = "<" + "Q8x" * _LANES
_ONES = sum(1 << 128 * lane for lane in range(_LANES))
_STEPS = sum(_GAMMA * (lane + 1) << 128 * lane for lane in range(_LANES))
_MASKS = _MASK * _ONES
_PATIENCE = 1000
_MAX_GRIDS = 64
CHOICES_FILE = ".choices"
"""The file in which a generator records its random choices when `judge stress` runs it."""


class Random:
    """A source of random values (SplitMix64) that are the same on every version of Python."""

    def __init__(self, seed: int) -> None:
        self._state, self._unused = seed & _MASK, 0
        self._words: tuple[int, ...] = ()
        self._grids: dict[tuple[float, float, int], Grid] = {}

    def integer(self, lowest: int, highest: int) -> int:
        """Return an integer from `lowest` to `highest`, both included."""
        if isinstance(lowest + highest, float):
            lowest, highest = _whole("a bound", lowest, None), _whole("a bound", highest, None)
        if lowest > highest:
            raise ValueError(f"no integer from {lowest} to {highest}")
        return lowest + self._below(highest - lowest + 1)

    def chance(self, probability: float) -> bool:
        """Return True with this probability."""
        return self._flip(probability)

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        """Return `count` of the items, in random order. A huge `range` is fine."""
        moved: dict[int, int] = {}
        chosen = []
        for index in range(count):
            pick = self.integer(index, len(items) - 1)
            chosen.append(items[moved.get(pick, pick)])
            moved[pick] = moved.get(index, index)
        return chosen

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self.sample(items, len(items))

    def real(self, lowest: float, highest: float, decimals: int = 6) -> float:
        """Return a number from `lowest` to `highest`, both included.

        The number prints with exactly `decimals` digits after the point.
        """
        request = (lowest, highest, decimals)
        if request not in self._grids:
            from judge.kit.reals import Grid

            if len(self._grids) >= _MAX_GRIDS:
                self._grids.clear()
            self._grids[request] = Grid(lowest, highest, _whole("decimals", decimals))
        grid = self._grids[request]
        return grid.point(self.integer(grid.first, grid.last))

    def string(self, length: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz") -> str:
        if not alphabet:
            raise ValueError("the alphabet is empty")
        size = len(alphabet)
        return "".join([alphabet[self._below(size)] for _ in range(_whole("length", length))])

    def permutation(self, size: int, *, first: int = 1) -> list[int]:
        """Return the `size` integers from `first` on, in random order."""
        order: list[int] = []
        for index in range(_whole("size", size)):
            self._insert(order, first + index)
        return order

    def partition(self, total: int, parts: int, *, least: int = 1) -> list[int]:
        """Return `parts` integers of at least `least` that add up to `total`, in any order."""
        total, parts = _whole("total", total, None), _whole("parts", parts)
        least = _whole("least", least, None)
        spare = total - parts * least
        if spare < 0 or (spare and not parts):
            raise ValueError(f"no {parts} integer(s) of at least {least} add up to {total}")
        if not parts:
            return []
        places = spare + parts - 1  # Stars and bars: each place holds a spare unit or a bar.
        bars = [-1, *sorted(self._distinct(places, parts - 1)), places]
        return [least + after - before - 1 for before, after in zip(bars, bars[1:])]

    def tree(
        self,
        vertices: int,
        shape: str = "random",
        *,
        weights: tuple[int, int] | None = None,
        shuffled: bool = True,
        first: int = 1,
    ) -> list[tuple[int, ...]]:
        """Return the edges of a random, path, star or caterpillar tree.

        Each is `(u, v)` or `(u, v, weight)`. Unless `shuffled`, they are `(parent, child)` for each
        child in turn, and parent < child.
        """
        from judge.kit.graphs import Edges

        edges = Edges(self, _whole("vertices", vertices, 1), _whole_weights(weights), first)
        return edges.tree(shape, shuffled)

    def graph(
        self,
        vertices: int,
        edges: int,
        *,
        connected: bool = False,
        directed: bool = False,
        acyclic: bool = False,
        simple: bool = True,
        weights: tuple[int, int] | None = None,
        first: int = 1,
    ) -> list[tuple[int, ...]]:
        """Return a graph's edges, as `tree` does. `connected` ignores their directions."""
        from judge.kit.graphs import Edges

        made = Edges(self, _whole("vertices", vertices), _whole_weights(weights), first)
        return made.graph(_whole("edges", edges), connected, directed, acyclic, simple)

    def _insert(self, order: list[Item], item: Item) -> None:
        """Insert the item as one step of a shuffle. The smallest choice leaves it at the end."""
        order.append(item)
        place = -1 - self._below(len(order))
        order[-1], order[place] = order[place], item

    def _distinct(self, bound: int, count: int) -> Iterator[int]:
        """Yield `count` different integers below `bound`, with exactly one random choice each."""
        moved: dict[int, int] = {}
        for last in range(bound - 1, bound - 1 - count, -1):
            pick = self._below(last + 1)
            yield moved.get(pick, pick)
            moved[pick] = moved.pop(last, last)

    def _flip(self, probability: float) -> bool:
        return self._below(1 << 32) >= (1 - probability) * (1 << 32)

    def _below(self, bound: int) -> int:
        value, bits = 0, bound.bit_length() + 32  # the spare bits make the bias negligible
        while True:
            if not self._unused:
                self._words, self._unused = _splitmix64(self._state), _LANES
                self._state = (self._state + _GAMMA * _LANES) & _MASK
            value |= self._words[-self._unused]
            self._unused -= 1
            if bits <= 64:
                return value % bound
            value, bits = value << 64, bits - 64


def _splitmix64(state: int) -> tuple[int, ...]:
    """Return the next words. Mixing them side by side in one integer is several times as fast."""
    words = (state * _ONES + _STEPS) & _MASKS
    words = ((words ^ words >> 30) & _MASKS) * 0xBF58476D1CE4E5B9 & _MASKS
    words = ((words ^ words >> 27) & _MASKS) * 0x94D049BB133111EB & _MASKS
    return struct.unpack(_LAYOUT, (words ^ words >> 31).to_bytes(16 * _LANES, "little"))


class _Steered(Random):
    """A `Random` for `judge stress`. It records its choices, and can replay or limit them.

    Smaller choices make smaller inputs. The input is valid for any choices, because the generator's
    own code still builds it. The idea comes from the library Hypothesis.
    """

    def __init__(self, seed: int, cap: int, replay: list[int] | None) -> None:
        super().__init__(seed)
        self._cap, self._replay = cap, replay
        self.choices: list[int] = []

    def _flip(self, probability: float) -> bool:
        drawn = super()._below(1 << 32) >= (1 - probability) * (1 << 32)
        return bool(self._choose(int(drawn), 2))

    def _below(self, bound: int) -> int:
        # Cap only the first choices. Otherwise a loop that draws until it has enough distinct
        # values might never end.
        capped = self._cap and len(self.choices) < _PATIENCE
        return self._choose(super()._below(min(bound, self._cap) if capped else bound), bound)

    def _choose(self, drawn: int, bound: int) -> int:
        index = len(self.choices)
        if self._replay is not None and index < len(self._replay) + _PATIENCE:
            drawn = min(self._replay[index], bound - 1) if index < len(self._replay) else 0
        self.choices.append(drawn)
        return drawn


def generator(function: Callable[..., None]) -> None:
    """This decorator calls `function(rng, name=value, ...)` at once, so put it last in the file."""
    if len(sys.argv) < 2 or not sys.argv[1].isdigit():
        sys.exit(f"usage: {sys.argv[0]} SEED [name=value ...]")
    pairs = (argument.partition("=") for argument in sys.argv[2:])
    arguments = {name: _value(text) for name, _, text in pairs}
    steering = _read_steering()
    if not steering.startswith(b"steer "):
        function(Random(int(sys.argv[1])), **arguments)
        return
    cap, *replay = map(int, steering.split()[1:])  # a cap of -1 means replay
    rng = _Steered(int(sys.argv[1]), max(cap, 0), replay if cap < 0 else None)
    with open(CHOICES_FILE, "wb") as record:
        function(rng, **arguments)
        record.write(" ".join(map(str, rng.choices)).encode())


def _read_steering() -> bytes:
    """Return standard input if it is a file. Reading a terminal or a pipe could wait for ever."""
    try:
        status = os.fstat(0)
        if stat.S_ISREG(status.st_mode) and status.st_size:
            return os.read(0, status.st_size)
    except OSError:
        pass
    return b""


def _whole(name: str, value: float, least: int | None = 0) -> int:
    """Return the value as an integer, or refuse it. An argument such as `most=2e5` is a float."""
    if isinstance(value, str) or value % 1 or (least is not None and value < least):
        wanted = "an integer" if least is None else f"an integer of at least {least}"
        raise ValueError(f"{name} must be {wanted}, not {value!r}")
    return int(value)


def _whole_weights(weights: tuple[int, int] | None) -> tuple[int, int] | None:
    if weights is None:
        return None
    if not isinstance(weights, (tuple, list)) or len(weights) != 2:
        raise ValueError(f"weights must be (lowest, highest), not {weights!r}")
    lowest = _whole("the lowest weight", weights[0], None)
    return lowest, _whole("the highest weight", weights[1], lowest)


def _value(text: str) -> object:
    """Return a command-line argument as an integer or a float, if it is one."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
