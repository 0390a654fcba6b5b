"""Outputs made of blocks, each under a numbered header."""

from collections.abc import Iterator
from typing import BinaryIO

from msgspec import Struct

from judge.compare.scan import PIECE_BYTES, tokens_match
from judge.diagnose.lines import each_line
from judge.formats.headers import Header, starts_with_header
from judge.model.problem import Comparison
from judge.text import visible

_KEPT_BYTES = 16 * PIECE_BYTES


class Block(Struct):
    number: int
    header_line: int
    rows: list[bytes]
    """Without blank lines at the end; of a huge block, only the start."""
    beside_header: bytes
    """The part of the answer that is on the header's line."""


def header_of(answer: BinaryIO, rule: Comparison) -> Header:
    """Unless the problem is known to have puzzles, `Sum = 1` is no header."""
    first = next(each_line(answer), b"")
    return Header.like(first) if rule.mode == "puzzle" or starts_with_header(first) else Header()


def title_of(header: Header) -> str:
    return visible(header.before)


def blocks(file: BinaryIO, header: Header) -> Iterator[Block]:
    block, room = None, 0
    for index, line in enumerate(each_line(file), 1):
        if (number := header.number_in(line)) is not None:
            if block:
                yield _trimmed(block)
            block, room = Block(number, index, [], header.answer_in(line)), _KEPT_BYTES
        elif block and room > 0:
            block.rows.append(line)
            room -= len(line) + 32
    if block:
        yield _trimmed(block)


def count_right(expected: BinaryIO, actual: BinaryIO, rule: Comparison) -> tuple[int, int]:
    """(puzzles that are right under their own number, puzzles in all)"""
    header = header_of(expected, rule)
    given = blocks(actual, header)
    candidate = next(given, None)
    right = total = 0
    for block in blocks(expected, header):
        total += 1
        while candidate and candidate.number < block.number:
            candidate = next(given, None)
        if candidate and candidate.number == block.number:
            wanted, got = ([found.beside_header, *found.rows] for found in (block, candidate))
            right += len(wanted) == len(got) and all(
                lines_match(*pair, rule) for pair in zip(wanted, got, strict=True)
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
