"""Find where two outputs first differ, reading a piece at a time."""

import hashlib
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from judge.model.problem import Comparison

PIECE_BYTES = 1 << 16
_WORDS = re.compile(rb"\S+")
_WORDS_AND_LINE_ENDS = re.compile(rb"\S+|\n")
_WORDS_AND_SPACES = re.compile(rb"\S+|\s")
_SPACES = b" \t\n\r\f\v"
NUMBER = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")


def first_different_byte(
    left: BinaryIO, right: BinaryIO, starts: tuple[int, int] = (0, 0)
) -> int | None:
    """How many bytes from `starts` on are equal; None if all are."""
    left.seek(starts[0])
    right.seek(starts[1])
    equal = 0
    while (one := left.read(PIECE_BYTES)) == (other := right.read(PIECE_BYTES)):
        if not one:
            return None
        equal += len(one)
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return equal + next(differing, min(len(one), len(other)))


def first_different_token(
    expected: BinaryIO, actual: BinaryIO, rule: Comparison
) -> tuple[int, int] | None:
    """The offset of that token in each file (its size, where it has ended); None if none does."""
    pattern = _WORDS_AND_LINE_ENDS if rule.mode in ("lines", "puzzle") else _WORDS
    pattern = _WORDS_AND_SPACES if rule.spacing_counts else pattern
    wanted, given = (_Cursor(file, pattern, rule.ignore_case) for file in (expected, actual))
    while count := min(wanted.ready(), given.ready()):
        left, right = wanted.peek(count), given.peek(count)
        equal = count
        if left != right:
            pairs = enumerate(zip(left, right, strict=True))
            equal = next((i for i, (a, b) in pairs if not tokens_match(a, b, rule)), count)
        wanted.skip(equal)
        given.skip(equal)
        if equal < count:
            break
    offsets = wanted.offset(), given.offset()
    if rule.spacing_counts:
        return offsets if wanted.ready() or given.ready() else None
    return None if wanted.only_line_ends_left() and given.only_line_ends_left() else offsets


def tokens_match(expected: bytes, actual: bytes, rule: Comparison) -> bool:
    if expected == actual or (rule.ignore_case and expected.lower() == actual.lower()):
        return True
    absolute, relative = rule.absolute_tolerance, rule.relative_tolerance
    if absolute is None and relative is None:
        return False
    # Not `float` alone: that would take nan, inf and 1_000 too.
    if not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(actual)):
        return False
    error = abs(float(actual) - float(expected))
    return error < float("inf") and error <= max(
        absolute or 0.0, (relative or 0.0) * abs(float(expected))
    )


def pieces(file: BinaryIO, start: int = 0, *, lower: bool = False) -> Iterator[tuple[int, bytes]]:
    """(offset, text) that never cut a token. A token that fills a piece is replaced by its hash."""
    offset = start
    while True:
        file.seek(offset)
        piece = file.read(PIECE_BYTES)
        if len(piece) < PIECE_BYTES:
            if piece:
                yield offset, piece
            return
        if cut := max(map(piece.rfind, _SPACES)) + 1:
            yield offset, piece[:cut]
            offset += cut
            continue
        digest, length = hashlib.sha256(), 0
        while word := _WORDS.match(piece):
            digest.update(word[0].lower() if lower else word[0])
            length += word.end()
            piece = file.read(PIECE_BYTES) if word.end() == PIECE_BYTES else b""
        # As long as a piece, so that no token that is kept whole can equal it.
        yield offset, digest.hexdigest().encode().rjust(PIECE_BYTES, b"#")
        offset += length


class _Cursor:
    def __init__(self, file: BinaryIO, pattern: re.Pattern[bytes], ignore_case: bool) -> None:
        self._file, self._pattern, self._pieces = file, pattern, pieces(file, lower=ignore_case)
        self._start, self._piece = 0, b""
        self._tokens: list[bytes] = []
        self._index = 0

    def ready(self) -> int:
        """How many tokens `peek` can give; 0 only at the end."""
        while self._index == len(self._tokens) and (following := next(self._pieces, None)):
            self._start, self._piece = following
            self._tokens, self._index = self._pattern.findall(self._piece), 0
        return len(self._tokens) - self._index

    def peek(self, count: int) -> list[bytes]:
        return self._tokens[self._index : self._index + count]

    def skip(self, count: int) -> None:
        self._index += count

    def offset(self) -> int:
        if not self.ready():
            return self._file.seek(0, 2)
        token = next(islice(self._pattern.finditer(self._piece), self._index, None))
        return self._start + token.start()

    def only_line_ends_left(self) -> bool:
        while count := self.ready():
            if self.peek(count).count(b"\n") < count:
                return False
            self.skip(count)
        return True
