"""Find names and strings in the code of a C, C++ or Java source, for hints and messages."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from judge.decoding import as_text
from judge.syntax import TooComplexError
from judge.syntax.leaves import TokenKind
from judge.syntax.tokens import Token, code_tokens, parse_source, with_plain_line_ends

_MAX_READ_BYTES = 32 << 10
"""Only the start of a larger source is read, because a hint is not worth a long wait."""
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = (("n", "\n"), ("t", "\t"), ("r", "\r"), ("\n", ""))


class Statement(Struct):
    """The code between one of `;`, `{` and `}` and the next."""

    names: list[str] = field(default_factory=list)
    """The statement's identifiers and keywords."""
    strings: list[bytes] = field(default_factory=list)
    """The values of its string literals."""
    names_at_end: list[str] = field(default_factory=list)
    """The names that stand after its last string."""
    closes_block: bool = False


def line_of_name(name: str, source: bytes) -> int | None:
    """Return the first line on which the name stands in code."""
    return next((token.line for token in _tokens(source) if token.text == name), None)


def statements(source: bytes) -> Iterator[Statement]:
    statement = Statement()
    for token in _tokens(source):
        if (content := string_content(token)) is not None:
            statement.strings.append(_ESCAPE.sub(_unescaped, content).encode(errors="replace"))
            statement.names_at_end = []
        elif token.text.isidentifier():
            statement.names.append(token.text)
            statement.names_at_end.append(token.text)
        elif token.text in (";", "{", "}"):
            statement.closes_block = token.text == "}"
            yield statement
            statement = Statement()


def string_content(token: Token) -> str | None:
    """Return what is written between the quotes of a string. None for any other token."""
    prefix, quote, rest = token.text.partition('"')
    if token.kind is not TokenKind.QUOTED or not quote or "'" in prefix:
        return None
    if prefix.endswith("R"):  # a raw string, such as R"end(text)end"
        return rest.partition("(")[2].rpartition(")")[0]
    return rest.removesuffix('"')


def _unescaped(escape: re.Match[str]) -> str:
    return dict(_ESCAPED).get(escape[1], escape[1])


def _tokens(source: bytes) -> Iterator[Token]:
    text = with_plain_line_ends(as_text(source[:_MAX_READ_BYTES]))
    try:
        return code_tokens(parse_source("cpp", text).lines)
    except TooComplexError:
        return iter(())
