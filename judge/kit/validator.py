"""Check an input line by line.

from judge.kit.validator import Input

with Input(strict=True) as given:
    (count,) = given.integers(N=(1, 100))
    given.row(count, value=(0, 9))
"""

from __future__ import annotations

import sys

from judge.kit.bounds import OPEN, Quantity, exact, read_arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, NoReturn, Union

    from judge.kit.bounds import Bound, Number

    Field = Union[Bound, "Real", "Word"]

__all__ = ["Input", "Real", "Word"]

_VALID, _INVALID = 42, 43
_MAX_DIGITS = 4000  # `int` takes quadratic time, and Python 3.11 refuses over 4,300
_SHOWN = 30


class Real:
    """A number such as 12 or -0.25. `decimals` is the most decimals, or `(fewest, most)`."""

    def __init__(
        self, lowest: Number | None, highest: Number | None, decimals: int | tuple[int, int] = 15
    ) -> None:
        self.bound = (lowest, highest)
        self.decimals = (0, decimals) if isinstance(decimals, int) else decimals


class Word:
    """A text without spaces that matches `pattern`. A bound on its name limits its length."""

    def __init__(self, pattern: str = "", length: int | Bound = OPEN) -> None:
        self.pattern = pattern
        self.bound = (length, length) if isinstance(length, int) else length


class Input:
    """A reader of standard input. Leaving the `with` block accepts the input, if all is read.

    With `strict`, values are one space apart and each line ends with a line feed.
    """

    def __init__(self, *, strict: bool = False) -> None:
        self._is_strict, self._read = strict, 0
        self._rest: list[str] | None = None
        """The words that `leading` left unread in the current line."""
        self._quantities: dict[str, Quantity] = {}
        self._group, self.flags = read_arguments(sys.argv[1:])
        data = sys.stdin.buffer.read()
        if strict:
            self._lines = self._strict_lines(data)
        else:
            self._lines = data.decode(errors="replace").rstrip().split("\n")

    def __enter__(self) -> Input:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is not None:
            return
        self._require_line_end()
        unread = self._lines[self._read :]
        if any(unread) or (unread and self._is_strict):
            self._read += 1
            if self._is_strict and not "".join(unread).strip():
                self._fail_at(0, "a blank line at the end of the input")
            self.fail("expected the end of the input")
        sys.stdout.flush()
        sys.stdout.buffer.write("".join(map(Quantity.report, self._quantities.values())).encode())
        sys.exit(_VALID)

    def line(self, pattern: str | None = None) -> str:
        """Read the next line as it is. A `pattern` must match all of it, spaces included.

        With a pattern, the rules of `strict` for spaces do not apply.
        """
        self._require_line_end()
        line = self._next_line()
        if pattern is not None:
            self._match("the line", line if self._is_strict else line.rstrip("\r"), pattern)
        elif self._is_strict and " ".join(line.split()) != line:
            self._refuse_spacing(line)
        return line

    def integers(self, /, **bounds: Bound) -> list[int]:
        """Read a line with one integer for each `name=(lowest, highest)`."""
        return self._convert(self._words(len(bounds), bounds), bounds.items())

    def values(self, /, **fields: Field) -> list[Any]:
        """Read a line with one value for each `name=(lowest, highest)`, `Real` or `Word`."""
        return self._convert(self._words(len(fields), fields), fields.items())

    def leading(self, /, **fields: Field) -> list[Any]:
        """Read the start of a line as `values` does. The next call reads the rest of it."""
        words = self._words(len(fields), fields, may_go_on=True)
        self._rest = words[len(fields) :]
        return self._convert(words, fields.items())

    def row(self, length: int, /, **field: Field) -> list[Any]:
        """Read a line of `length` values, all of one `name=(lowest, highest)`, `Real` or `Word`."""
        if len(field) != 1:
            raise TypeError("row takes one name, as in row(count, value=(0, 9))")
        ((name, kind),) = field.items()
        if length > 0:
            return self._convert(self._words(length, field), [(name, kind)] * length)
        if self._is_strict or self._rest is not None or self._read < len(self._lines):
            self._words(0, field)
        if name not in self._quantities or self._quantities[name].stated is None:
            self._quantity(name, kind.bound if isinstance(kind, (Real, Word)) else kind)
        return []

    def check(self, name: str, value: Number, bound: Bound = OPEN) -> None:
        """Check a value that you worked out against `(lowest, highest)` and the group's bound."""
        quantity, value = self._quantity(name, bound), exact(value)
        if not quantity.admits(value):
            self.fail(f"{name} is {value}, but {quantity.demand(value)}")

    def group_bound(self, name: str) -> tuple[float | None, float | None]:
        """Return the group's `(lowest, highest)` for this name, with None for an open end."""
        bound = self._group.get(name, OPEN)
        self._quantities.setdefault(name, Quantity(name, bound))
        low, high = (end if end is None or isinstance(end, int) else float(end) for end in bound)
        return low, high

    def require(self, condition: object, message: str) -> None:
        if not condition:
            self.fail(message)

    def fail(self, message: str) -> NoReturn:
        print(f"line {self._read}: {message}", file=sys.stderr)
        sys.exit(_INVALID)

    def puzzle(self) -> None:
        """Mark that a puzzle starts on the next line, so that a report can show just that one."""
        print("puzzle", self._read + 1)

    def _next_line(self) -> str:
        self._read += 1
        if self._read > len(self._lines):
            self.fail("the input ends too early")
        return self._lines[self._read - 1]

    def _require_line_end(self) -> None:
        if self._rest:
            self.fail(f"expected the end of the line, found {self._rest[0][:_SHOWN]!r}")
        self._rest = None

    def _words(self, count: int, names: Iterable[str], may_go_on: bool = False) -> list[str]:
        words, self._rest = self._rest, None
        more = "" if words is None else " more"
        if words is None:
            line = self._next_line()
            words = line.split()
            if self._is_strict and " ".join(words) != line:
                self._refuse_spacing(line)
        if len(words) != count and not (may_go_on and len(words) > count):
            self.fail(f"expected {count}{more} value(s) ({', '.join(names)}), found {len(words)}")
        return words

    def _quantity(self, name: str, bound: Bound) -> Quantity:
        quantity = self._quantities.get(name)
        if quantity is None:
            quantity = self._quantities[name] = Quantity(name, self._group.get(name, OPEN))
        if bound != quantity.stated:
            quantity.bind(bound)
        return quantity

    def _convert(self, words: list[str], fields: Iterable[tuple[str, Any]]) -> list[Any]:
        values: list[Any] = []
        for word, (name, field) in zip(words, fields):
            quantity = self._quantities.get(name)
            if quantity is None or field != quantity.stated:
                if isinstance(field, (Real, Word)):
                    values.append(self._real_or_word(word, name, field))
                    continue
                quantity = self._quantity(name, field)
            try:
                number = int(word) if len(word) < _MAX_DIGITS else 0
            except ValueError:
                number = 0
            if str(number) != word:
                self._refuse_integer(word, name)
            if not quantity.admits(number):
                self.fail(f"{name} is {word[:_SHOWN]}, but {quantity.demand(number)}")
            values.append(number)
        return values

    def _refuse_integer(self, word: str, name: str) -> NoReturn:
        if not _is_digits(_without_minus(word)) or len(word) >= _MAX_DIGITS:
            self.fail(f"{name} is {word[:_SHOWN]!r}, not an integer")
        self.fail(f"{name} is {word[:_SHOWN]}, but must be written {str(int(word))[:_SHOWN]}")

    def _real_or_word(self, word: str, name: str, field: Real | Word) -> float | str:
        quantity = self._quantity(name, field.bound)
        if isinstance(field, Word):
            if not quantity.admits(len(word)):
                self.fail(f"the length of {name} is {len(word)}, but {quantity.demand(len(word))}")
            if field.pattern:
                self._match(name, word, field.pattern)
            return word
        import decimal

        whole, point, fraction = _without_minus(word).partition(".")
        if not _is_digits(whole) or (point and not _is_digits(fraction)):
            self.fail(f"{name} is {word[:_SHOWN]!r}, not a number such as 12 or -0.25")
        number = decimal.Decimal(word)
        if (whole[0] == "0" and whole != "0") or (word[0] == "-" and not number):
            self.fail(f"{name} is {word[:_SHOWN]}, with a needless sign or leading zero")
        fewest, most = field.decimals
        if not fewest <= len(fraction) <= most:
            allowed = f"at most {most}" if len(fraction) > most else f"at least {fewest}"
            self.fail(f"{name} is {word[:_SHOWN]}, but must have {allowed} decimal(s)")
        if not quantity.admits(number):
            self.fail(f"{name} is {word[:_SHOWN]}, but {quantity.demand(number)}")
        return float(word)

    def _match(self, what: str, text: str, pattern: str) -> None:
        import re

        if not re.fullmatch(pattern, text, re.ASCII):  # or \d would match any script's digits
            shown = repr(text[:_SHOWN]) + ("..." if len(text) > _SHOWN else "")
            start = re.match(pattern, text, re.ASCII)
            at = start.end() if start else 0
            where = f" from character {at + 1} ({text[at]!r}) on" if at else ""
            self.fail(f"{what} is {shown}, which does not match {pattern}{where}")

    def _strict_lines(self, data: bytes) -> list[str]:
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            self._fail_after(data[: error.start].decode(), "a byte that is not UTF-8")
        for character, fault in (
            ("\ufeff", "a byte order mark; save the file as UTF-8 without one"),
            ("\r", "a carriage return; lines must end with a line feed alone"),
        ):
            if character in text:
                self._fail_after(text[: text.index(character)], fault)
        lines = text.split("\n")
        if lines.pop():
            self._fail_after(text, "no newline at the end of the input")
        return lines

    def _refuse_spacing(self, line: str) -> NoReturn:
        content = line.rstrip(" ")
        for index, character in enumerate(content):
            if character.isspace() and character != " ":
                kind = "a tab" if character == "\t" else f"the character U+{ord(character):04X}"
                self._fail_at(index, f"{kind}; values must be one space apart")
            if character == " " and index == 0:
                self._fail_at(index, "a space at the start of the line")
            if character == " " and line[index - 1] == " ":
                self._fail_at(index, "more than one space")
        self._fail_at(len(content), "a space at the end of the line")

    def _fail_after(self, before: str, message: str) -> NoReturn:
        self._read = before.count("\n") + 1
        self._fail_at(len(before.rpartition("\n")[2]), message)

    def _fail_at(self, index: int, message: str) -> NoReturn:
        print(f"line {self._read}, column {index + 1}: {message}", file=sys.stderr)
        sys.exit(_INVALID)


def _without_minus(word: str) -> str:
    return word[1:] if word.startswith("-") else word


def _is_digits(text: str) -> bool:
    return text.isascii() and text.isdigit()
