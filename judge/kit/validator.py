"""Check an input line by line.

from judge.kit.validator import Input

with Input() as given:
    (count,) = given.integers(count=(1, 100))
    given.row(count, value=(0, 9))
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

__all__ = ["Input"]

_VALID, _INVALID = 42, 43


class Input:
    """Standard input. Leaving the `with` block accepts it, if nothing is left unread."""

    def __init__(self) -> None:
        self._lines = sys.stdin.buffer.read().decode(errors="replace").rstrip().split("\n")
        self._read = 0

    def __enter__(self) -> Input:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            if any(self._lines[self._read :]):
                self._read += 1
                self.fail("expected the end of the input")
            sys.exit(_VALID)

    def line(self) -> str:
        """The next line, as it is."""
        self._read += 1
        if self._read > len(self._lines):
            self.fail("the input ends too early")
        return self._lines[self._read - 1]

    def integers(self, **bounds: tuple[int, int]) -> list[int]:
        """A line with one integer for each `name=(lowest, highest)`."""
        return self._numbers(list(bounds.items()))

    def row(self, length: int, /, **bound: tuple[int, int]) -> list[int]:
        """A line of `length` integers, all within one `name=(lowest, highest)`."""
        (named,) = bound.items()
        return self._numbers([named] * length)

    def require(self, condition: object, message: str) -> None:
        if not condition:
            self.fail(message)

    def fail(self, message: str) -> NoReturn:
        print(f"line {self._read}: {message}", file=sys.stderr)
        sys.exit(_INVALID)

    def puzzle(self) -> None:
        """Mark that a puzzle starts on the next line, so that a report can show just that one."""
        print("puzzle", self._read + 1)

    def _numbers(self, bounds: list[tuple[str, tuple[int, int]]]) -> list[int]:
        words = self.line().split()
        if len(words) != len(bounds):
            names = ", ".join(dict(bounds))
            self.fail(f"expected {len(bounds)} value(s) ({names}), found {len(words)}")
        numbers = []
        for word, (name, (lowest, highest)) in zip(words, bounds):
            digits = word[1:] if word.startswith("-") else word
            if not (digits.isascii() and digits.isdigit() and len(word) < 4000):
                self.fail(f"{name} is {word[:30]!r}, not an integer")
            number = int(word)
            if str(number) != word or not lowest <= number <= highest:
                self.fail(f"{name} is {word[:30]}, but must be from {lowest} to {highest}")
            numbers.append(number)
        return numbers
