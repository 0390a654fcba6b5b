"""Outputs made of `PUZZLE #n` blocks."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from msgspec import Struct

from judge.compare.scan import PIECE_BYTES, tokens_match
from judge.diagnose.lines import each_line
from judge.model.problem import Comparison

HEADER = re.compile(rb"\s*PUZZLE\s+#(0|[1-9]\d{0,17})\s*")
_KEPT_BYTES = 16 * PIECE_BYTES


class Block(Struct):
    number: int
    header_line: int
    rows: list[bytes]
    """Without blank lines at the end; of a huge block, only the start."""


def header_number(line: bytes) -> int | None:
    match = HEADER.fullmatch(line)
    return int(match[1]) if match else None


def blocks(file: BinaryIO) -> Iterator[Block]:
    block, room = None, 0
    for index, line in enumerate(each_line(file), 1):
        if (number := header_number(line)) is not None:
            if block:
                yield _trimmed(block)
            block, room = Block(number, index, []), _KEPT_BYTES
        elif block and room > 0:
            block.rows.append(line)
            room -= len(line) + 32
    if block:
        yield _trimmed(block)


def count_right(expected: BinaryIO, actual: BinaryIO, rule: Comparison) -> tuple[int, int]:
    """(puzzles that are right under their own number, puzzles in all)"""
    given = blocks(actual)
    candidate = next(given, None)
    right = total = 0
    for block in blocks(expected):
        total += 1
        while candidate and candidate.number < block.number:
            candidate = next(given, None)
        if candidate and candidate.number == block.number:
            right += len(block.rows) == len(candidate.rows) and all(
                lines_match(*pair, rule) for pair in zip(block.rows, candidate.rows, strict=True)
            )
            candidate = next(given, None)
    return right, total


def lines_match(expected: bytes, actual: bytes, rule: Comparison) -> bool:
    if expected == actual:
        return True
    wanted, given = expected.split(), actual.split()
    return len(wanted) == len(given) and all(
        tokens_match(*pair, rule) for pair in zip(wanted, given, strict=True)
    )


def _trimmed(block: Block) -> Block:
    while block.rows and not block.rows[-1].strip():
        block.rows.pop()
    return block
