"""A lexer for C, C++ and the languages that look like them."""

from collections.abc import Iterator

from pygments.lexer import include
from pygments.lexers.c_cpp import CppLexer
from pygments.token import Punctuation

from judge.languages.lexing import pygments_tokens


class _StatementLexer(CppLexer):
    """Without the rules that look for a function's head: one try of theirs can take minutes."""

    tokens = {  # noqa: RUF012 (Pygments' own interface)
        "root": [include("whitespace"), include("statements"), ("[{};]", Punctuation)]
    }


def significant_tokens(text: str) -> Iterator[str]:
    return pygments_tokens(_StatementLexer(), text)  # type: ignore[no-untyped-call]
