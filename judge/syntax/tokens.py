"""Split a source in C, C++ or Java into tokens and logical lines, even if it does not compile."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from msgspec import Struct
from tree_sitter import Node

from judge.syntax.leaves import Span, TokenKind, read_leaves


class Token(Struct, gc=False):
    text: str
    kind: TokenKind
    start: int
    """The offset of its first byte in the source."""
    end: int
    line: int


Line = list[Token]
"""The tokens of a logical line, which goes on after a backslash or a comment of several lines."""


class ParsedSource(Struct, frozen=True):
    root: Node
    lines: list[Line]
    """The logical lines that have tokens. Comments are left out."""


def parse_source(grammar: str, text: bytes, deadline: float = math.inf) -> ParsedSource:
    """Return the tree and the tokens of UTF-8 text whose lines end in a newline.

    Raises TooSlow after the deadline, and TooComplexError if too much must be parsed again.
    """
    root, spans = read_leaves(grammar, text, deadline)
    return ParsedSource(root, list(_logical_lines(text, spans)))


def with_plain_line_ends(text: str) -> bytes:
    """Return the text as `parse_source` needs it: in UTF-8, with a newline after each line."""
    lines = text.removeprefix("\ufeff").encode(errors="replace").splitlines()
    return b"\n".join([*lines, b""])


def directive_of(line: Line) -> str | None:
    """Return the word after the line's `#`, such as `include`. None for a line of code."""
    if line[0].text != "#":
        return None
    return line[1].text if len(line) > 1 else ""


def enabled_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield the lines that are not switched off by `#if 0`, which people use as a comment."""
    depth = 0
    for line in lines:
        directive = directive_of(line)
        if not depth:
            if directive == "if" and [token.text for token in line[2:]] == ["0"]:
                depth = 1
            else:
                yield line
        elif directive in ("if", "ifdef", "ifndef"):
            depth += 1
        elif directive == "endif" or (depth == 1 and directive in ("else", "elif")):
            depth -= 1


def code_tokens(lines: Iterable[Line]) -> Iterator[Token]:
    """Yield the tokens that stand neither in a directive nor under `#if 0`."""
    for line in enabled_lines(lines):
        if directive_of(line) is None:
            yield from line


def _logical_lines(text: bytes, spans: list[Span]) -> Iterator[Line]:
    line: Line = []
    comment, first, last_end = TokenKind.COMMENT, 0, 0
    line_starts = accumulate((len(part) + 1 for part in text.split(b"\n")), initial=0)
    for number, (_, next_line) in enumerate(pairwise(line_starts), 1):
        stop = bisect_left(spans, (next_line,), first)
        line += [
            Token(text[start:end].decode("utf-8", "replace"), kind, start, end, number)
            for start, end, kind in spans[first:stop]
            if kind is not comment
        ]
        if first < stop:
            _, last_end, _ = spans[stop - 1]
        first = stop
        goes_on = last_end >= next_line or text.endswith(b"\\\n", last_end, next_line)
        if line and not goes_on:
            yield line
            line = []
    if line:
        yield line
