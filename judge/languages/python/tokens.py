"""Python's own lexer, for a line that is taken out of its file or does not parse."""

import contextlib
import io
import tokenize
from collections.abc import Iterator


def tokens_of(line: str) -> Iterator[tokenize.TokenInfo]:
    """Without its comment, and only as far as it can be read."""
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(line.strip()).readline):
            if token.type != tokenize.COMMENT and token.string.strip():
                yield token


def names_in(line: str) -> list[str]:
    return [token.string for token in tokens_of(line) if token.type == tokenize.NAME]
