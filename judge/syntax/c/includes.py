"""The other files that a source in C or C++ names: in its `#include` lines and in its strings."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from judge.decoding import as_text
from judge.syntax.statements import string_content
from judge.syntax.tokens import (
    Line,
    code_tokens,
    directive_of,
    enabled_lines,
    parse_source,
    with_plain_line_ends,
)

_ESCAPE = re.compile(r"\\.", re.DOTALL)


class Include(Struct, frozen=True):
    header: str
    """The path as it is written, without its quotes or angle brackets."""
    is_quoted: bool
    start: int
    """The offset of the opening quote or bracket in the source."""
    end: int


class References(Struct, frozen=True):
    includes: list[Include]
    texts: list[str]
    """The strings in the code, cut at each escape sequence. Any of them may name a file."""
    mentions_main: bool


def references_in(content: bytes) -> References:
    """Read what a source refers to. Raises TooComplexError."""
    lines = parse_source("cpp", with_plain_line_ends(as_text(content))).lines
    code = list(code_tokens(lines))
    strings = filter(None, map(string_content, code))
    texts = [piece for string in strings for piece in _ESCAPE.split(string) if piece]
    mentions_main = any(token.text == "main" for token in code)
    return References(list(includes_in(enabled_lines(lines))), texts, mentions_main)


def includes_in(lines: Iterable[Line]) -> Iterator[Include]:
    """Yield each `#include` that spells out its path, and so does not take it from a macro."""
    for line in lines:
        if directive_of(line) != "include":
            continue
        path = ""
        for token in line[2:]:  # after an error, the grammar cuts `<a.h>` into several tokens
            path += token.text
            if len(path) > 2 and path[0] + path[-1] in ('""', "<>"):
                yield Include(path[1:-1], path[0] == '"', line[2].start, token.end)
                break
