"""Read words and numbers from a file or a live stream, and refuse what is malformed."""

from __future__ import annotations

import os
import sys

from judge.kit.verdict import conclude, input_and_answer_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn, TypeVar

    Reader = TypeVar("Reader", bound="Output")

_CHUNK_BYTES = 1 << 16
_MAX_NUMBER_BYTES = 4000  # `int` takes quadratic time, and Python 3.11 refuses over 4,300
_MAX_TEXT_BYTES = 1 << 24
_SHOWN = 30
_SPACE, _OTHER, _NEWLINE = b" x\n"
_KINDS = bytes(_SPACE if byte in b" \t\n\r\v\f" else _OTHER for byte in range(256))


class Tokens:
    """A reader of a case's input or answer. Malformed text there is the problem's fault."""

    def __init__(self, descriptor: int, title: str) -> None:
        self._descriptor, self._title = descriptor, title
        # `_kinds` marks each byte of `_data` as space or not. So `find` can locate tokens, and the
        # slow import of `re` is not needed.
        self._data, self._kinds = bytearray(), bytearray()
        self._at = self._dropped_lines = 0
        self._has_ended = self._is_mid_line = False
        self._line_read = 0
        """The number of the line that `line` last returned, or 0 once a token is read."""

    def integer(
        self, lowest: float | None = None, highest: float | None = None, name: str = ""
    ) -> int:
        """Read the next token as an integer. `name` describes the value in an error message."""
        token = self._token(_MAX_NUMBER_BYTES, "an integer", name)
        try:
            number = int(token)
        except ValueError:
            number = 0
        if b"%d" % number != token:  # `int` also takes 1_0, +1 and 01
            is_padded = token[token[0] in b"+-" :].isdigit()
            self._unexpected("a plain integer" if is_padded else "an integer", name, token)
        if (lowest is not None and number < lowest) or (highest is not None and number > highest):
            self._unexpected("an integer" + _span(lowest, highest), name, token)
        return number

    def integers(
        self, count: int, lowest: float | None = None, highest: float | None = None, name: str = ""
    ) -> list[int]:
        return [self.integer(lowest, highest, name) for _ in range(count)]

    def real(
        self, lowest: float | None = None, highest: float | None = None, name: str = ""
    ) -> float:
        """Read the next token as a finite number, such as 3, -0.5 or 1e-9."""
        token = self._token(_MAX_NUMBER_BYTES, "a number", name)
        try:
            number = float(token)
        except ValueError:
            self._unexpected("a number", name, token)
        if number - number != 0 or b"_" in token:
            self._unexpected("a number" if b"_" in token else "a finite number", name, token)
        if (lowest is not None and number < lowest) or (highest is not None and number > highest):
            self._unexpected("a number" + _span(lowest, highest), name, token)
        return number

    def word(self, *choices: str, name: str = "") -> str:
        """Read the next token, which must be one of the `choices` if there are any."""
        wanted = " or ".join(map(repr, choices)) or "a word"
        token = self._token(_MAX_TEXT_BYTES, wanted, name)
        word = token.decode(errors="replace")
        if choices and word not in choices:
            self._unexpected(wanted, name, token)
        return word

    def line(self) -> str:
        """Read the rest of a partly read line, or else the next line. Drop trailing spaces."""
        if self._is_mid_line and (rest := self._rest_of_line().lstrip()):
            return rest
        if self._at == len(self._data) and not self._read_more():
            self._line_read = 0
            self.fail(f"expected a line, but the {self._title} ends")
        return self._rest_of_line()

    def at_end(self) -> bool:
        """True if only white space is left."""
        while self._kinds.find(_OTHER, self._at) < 0:
            if len(self._data) - self._at > _MAX_TEXT_BYTES:
                self._at = len(self._data)
            if not self._read_more():
                return True
        return False

    def require(self, condition: object, message: str) -> None:
        if not condition:
            self.fail(message)

    def fail(self, message: str) -> NoReturn:
        """Refuse this text. Bad output is a wrong answer; a bad input or answer is an error."""
        sys.exit(f"the {self._title} is malformed: line {self._line_number()}: {message}")

    def _line_number(self) -> int:
        return self._line_read or self._dropped_lines + self._data.count(b"\n", 0, self._at) + 1

    def _unexpected(self, wanted: str, name: str, token: bytearray) -> NoReturn:
        text = token[: 4 * _SHOWN + 1].decode(errors="replace")
        shown = repr(text[:_SHOWN]) + ("..." if len(text) > _SHOWN else "")
        found = f"found {shown}" if token else f"but the {self._title} ends"
        self.fail(f"expected {name} ({wanted}), {found}" if name else f"expected {wanted}, {found}")

    def _token(self, max_bytes: int, wanted: str, name: str) -> bytearray:
        self._is_mid_line, self._line_read = True, 0
        while (start := self._kinds.find(_OTHER, self._at)) < 0:
            self._at = len(self._data)
            if not self._read_more():
                self._unexpected(wanted, name, bytearray())
        if (end := self._kinds.find(_SPACE, start)) < 0:
            self._at = start
            end = self._find(self._kinds, _SPACE, max_bytes)
            start = self._at
        token, self._at = self._data[start:end], end
        if end - start > max_bytes:
            self._unexpected(f"{wanted} of at most {max_bytes:,} characters", name, token)
        return token

    def _rest_of_line(self) -> str:
        self._line_read = self._line_read + 1 if self._line_read else self._line_number()
        end = self._find(self._data, _NEWLINE, _MAX_TEXT_BYTES)
        if end - self._at > _MAX_TEXT_BYTES:
            self.fail(f"a line of over {_MAX_TEXT_BYTES:,} characters")
        line = self._data[self._at : end].rstrip()
        self._at, self._is_mid_line = min(end + 1, len(self._data)), False
        return line.decode(errors="replace")

    def _find(self, within: bytearray, byte: int, max_bytes: int) -> int:
        """Return the index of the next such byte, or else the index at which reading stopped."""
        searched = 0
        while (found := within.find(byte, self._at + searched)) < 0:
            searched = len(within) - self._at
            if searched > max_bytes or not self._read_more():
                return len(within)
        return found

    def _read_more(self) -> bool:
        """Drop what was read, and wait for at least one more byte."""
        chunk = b"" if self._has_ended else os.read(self._descriptor, _CHUNK_BYTES)
        self._has_ended = not chunk
        self._dropped_lines += self._data.count(b"\n", 0, self._at)
        del self._data[: self._at], self._kinds[: self._at]
        self._at = 0
        self._data += chunk
        self._kinds += chunk.translate(_KINDS)
        return bool(chunk)


class Output(Tokens):
    """A reader of the submission's output. Malformed text there is a wrong answer."""

    def __init__(self) -> None:
        super().__init__(0, "output")

    def fail(self, message: str) -> NoReturn:
        conclude(f"line {self._line_number()}: {message}")

    def _finish(self) -> None:
        if not self.at_end():
            wanted = "the end of the output"
            self._unexpected(wanted, "", self._token(_MAX_TEXT_BYTES, wanted, ""))


def examine(function: Callable[[Tokens, Tokens, Reader], object], output: Reader) -> NoReturn:
    """Give the verdict of `function(input, answer, output)`, which must read all the output."""
    input_path, answer_path = input_and_answer_paths()
    with open(input_path, "rb") as given, open(answer_path, "rb") as answer:
        complaint = function(
            Tokens(given.fileno(), "input"), Tokens(answer.fileno(), "answer"), output
        )
    if complaint is None:
        output._finish()
    conclude(complaint)


def _span(lowest: float | None, highest: float | None) -> str:
    if lowest is None or highest is None:
        return f" of at most {highest}" if lowest is None else f" of at least {lowest}"
    return f" from {lowest} to {highest}"
