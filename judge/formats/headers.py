"""Recognise the numbered lines in an answer, such as `PUZZLE #1` or `Case #1: 7`.

One input may hold several puzzles. Such a line, a header, starts the answer to each of them.
"""

import re
from functools import cached_property
from typing import Self

from msgspec import Struct

from judge.model.diagnosis import PUZZLE_TITLE

_NUMBER = rb"(0|[1-9]\d{0,17})"
_FIRST = re.compile(rb"[ \t]*([^\d\n]{0,30}[^\d\s+-][ \t]*)\d{1,18}([:.)]?)(?=\s|$)(.*)")
_UNMISTAKABLE = re.compile(rb"PUZZLE #|[A-Za-z][A-Za-z ]{0,20}(#1[:.]?|(?<= )1:)(\s|$)")


class Header(Struct, frozen=True, dict=True):
    """The form of a problem's headers."""

    before: bytes = PUZZLE_TITLE.encode()
    """The text in front of the number."""
    after: bytes = b""
    """The text right after the number, such as a colon."""
    shares_line: bool = False
    """True if the answer may follow on the header's own line."""

    @classmethod
    def like(cls, first_line: bytes) -> Self:
        """Return the form of an answer's first line, or `PUZZLE #n` if that is no header."""
        if not (match := _FIRST.match(first_line)):
            return cls()
        return cls(match[1], match[2], bool(match[2] or match[3].strip()))

    @cached_property
    def _pattern(self) -> re.Pattern[bytes]:
        words = (re.escape(word) for word in re.split(rb"\s+", self.before))
        rest = rb"(?:\s.*)?" if self.shares_line else rb"\s*"
        start = rb"\s*" + rb"\s+".join(words) + _NUMBER + re.escape(self.after)
        return re.compile(start + b"(" + rest + b")", re.S)

    def number_in(self, line: bytes) -> int | None:
        """Return the header's number, or None if the line is no header."""
        match = self._pattern.fullmatch(line)
        return int(match[1]) if match else None

    def answer_in(self, line: bytes) -> bytes:
        """Return the text that follows the header on its line."""
        match = self._pattern.fullmatch(line)
        return match[2].strip() if match else b""

    def text(self, number: int) -> bytes:
        return b"%s%d%s" % (self.before, number, self.after)


def starts_with_header(answer: bytes) -> bool:
    """True if the answer starts with a line that can hardly be anything but a header."""
    return bool(_UNMISTAKABLE.match(answer))
