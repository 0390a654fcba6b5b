"""Colour text for a terminal, measure its width, and align it in columns."""

import os
import sys
import unicodedata
from collections.abc import Sequence
from typing import Self, TextIO

from msgspec import Struct

from judge.model.result import Verdict

_BOLD, _DIM, _RED, _GREEN, _YELLOW = "1", "2", "1;31", "1;32", "1;33"


class Style(Struct, frozen=True):
    """How text is shown on a stream: with or without colour, and how many columns wide."""

    colour: bool = False
    columns: int = 100

    @classmethod
    def of(cls, stream: TextIO) -> Self:
        if not stream.isatty():
            return cls()
        try:
            cells = os.get_terminal_size(stream.fileno()).columns
        except OSError:  # Windows calls NUL a terminal
            return cls()
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        if colour and sys.platform == "win32":
            import colorama

            # The older console understands colour codes only after this call.
            colorama.just_fix_windows_console()
        return cls(colour, cells or 80)

    def bold(self, text: str) -> str:
        return self._paint(_BOLD, text)

    def wrong(self, text: str) -> str:
        return self._paint(_RED, text)

    def right(self, text: str) -> str:
        return self._paint(_GREEN, text)

    def note(self, text: str) -> str:
        return self._paint(_YELLOW, text)

    def verdict(self, verdict: Verdict) -> str:
        if verdict is Verdict.RAN:
            return self.note(verdict)
        if verdict is Verdict.SKIPPED:
            return self._paint(_DIM, verdict)
        return self.right(verdict) if verdict is Verdict.AC else self.wrong(verdict)

    def _paint(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else str(text)


def width(text: str) -> int:
    """Return the number of cells that `text` takes on the screen. Colour codes take none."""
    first, *coloured = text.split("\x1b[")
    plain = first + "".join(part.partition("m")[2] for part in coloured)
    if plain.isascii():
        return len(plain)
    return sum(map(_character_width, plain))


def _character_width(char: str) -> int:
    if unicodedata.combining(char):
        return 0
    return 2 if unicodedata.east_asian_width(char) in ("W", "F") else 1


def columns(rows: Sequence[Sequence[str]], align: str, gap: int = 2) -> list[str]:
    """Return the lines of a table. `align` has `<` (left) or `>` (right) for each column.

    `run` and `grade` use this because importing tabulate would add 80 ms to their start-up.
    """
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = []
        for cell, size, side in zip(row, widths, align, strict=True):
            padding = " " * (size - width(cell))
            cells.append(cell + padding if side == "<" else padding + cell)
        lines.append((" " * gap).join(cells).rstrip())
    return lines
