"""Read single lines and positions from an output, without loading the whole of it."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from msgspec import Struct

from judge.compare.scan import PIECE_BYTES, pieces


class Position(Struct, frozen=True):
    """A place in an output, with the token that stands there."""

    offset: int
    line: int
    line_start: int
    """The offset at which the line starts."""
    column: int
    """The number of the token within its line, from 1."""
    token: bytes
    """The token, which is empty at the end of a line or of the file."""
    nothing_follows: bool
    """True if the rest of the file is white space."""


def position_of(file: BinaryIO, offset: int) -> Position:
    line, line_start = 1, 0
    file.seek(0)
    for start in range(0, offset, PIECE_BYTES):
        piece = file.read(min(PIECE_BYTES, offset - start))
        if ends := piece.count(b"\n"):
            line, line_start = line + ends, start + piece.rindex(b"\n") + 1
    column = 1
    for start, piece in pieces(file, line_start):
        if start >= offset:
            break
        column += len(piece[: offset - start].split())
    file.seek(offset)
    token = next(iter(file.readline(PIECE_BYTES).split(maxsplit=1)), b"")
    nothing_follows = not any(piece.strip() for _, piece in pieces(file, offset))
    return Position(offset, line, line_start, column, token, nothing_follows)


def each_line(file: BinaryIO) -> Iterator[bytes]:
    """Yield every line without its line end. A very long line is cut short."""
    file.seek(0)
    while line := file.readline(PIECE_BYTES):
        rest = line
        while len(rest) == PIECE_BYTES and not rest.endswith(b"\n"):
            rest = file.readline(PIECE_BYTES)
        yield line.removesuffix(b"\n")


def line_range(file: BinaryIO, first: int, count: int) -> list[bytes]:
    """Return up to `count` lines from line `first` on. Lines are counted from 1."""
    return list(islice(each_line(file), first - 1, first - 1 + count))
