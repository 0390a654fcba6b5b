"""Split an output into puzzles: blocks of lines under numbered headers, such as `Case #2`."""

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
    """One puzzle's part of an output."""

    number: int
    header_line: int
    rows: list[bytes]
    """The lines under the header, without blank ones at the end. A huge block is cut short."""
    beside_header: bytes
    """The part of the answer that is on the header's line."""


class PuzzleCount(Struct, frozen=True):
    right: int
    """The number of puzzles that the output has right, under the right number."""
    total: int


def header_of(answer: BinaryIO, rule: Comparison) -> Header:
    """Return the form of the answer's headers, as its first line shows it.

    A line like `Sum = 1` counts as a header only if the problem is known to have puzzles.
    """
    first = next(each_line(answer), b"")
    return Header.like(first) if rule.mode == "puzzle" or starts_with_header(first) else Header()


def title_of(header: Header) -> str:
    """Return the header's text before its number, escaped."""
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


def count_right(expected: BinaryIO, actual: BinaryIO, rule: Comparison) -> PuzzleCount:
    header = header_of(expected, rule)
    printed_blocks = blocks(actual, header)
    printed = next(printed_blocks, None)
    right = total = 0
    for block in blocks(expected, header):
        total += 1
        while printed and printed.number < block.number:
            printed = next(printed_blocks, None)
        if printed and printed.number == block.number:
            if _blocks_match(block, printed, rule):
                right += 1
            printed = next(printed_blocks, None)
    return PuzzleCount(right, total)


def _blocks_match(expected: Block, actual: Block, rule: Comparison) -> bool:
    wanted, given = ([block.beside_header, *block.rows] for block in (expected, actual))
    return len(wanted) == len(given) and all(
        _lines_match(*pair, rule) for pair in zip(wanted, given, strict=True)
    )


def _lines_match(expected: bytes, actual: bytes, rule: Comparison) -> bool:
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
