"""Tokens from Pygments, with an empty text for each comment."""

from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.token import Comment, String, is_token_subtype

_IGNORED = (Comment.Single, Comment.Multiline, Comment.Hashbang, String.Doc)


def pygments_tokens(lexer: Lexer, text: str) -> Iterator[str]:
    for _, kind, value in lexer.get_tokens_unprocessed(text):
        if kind in _IGNORED:
            yield ""
        else:  # a preprocessor's line comes whole
            yield value if is_token_subtype(kind, String) else "".join(value.split())
