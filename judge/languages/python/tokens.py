"""Python's own lexer, for code that is taken out of its file or does not parse."""

import ast
import contextlib
import io
import tokenize
import warnings
from collections.abc import Iterator

from judge.languages.python.outline import parse

_LEXING_ERRORS = (tokenize.TokenError, SyntaxError, ValueError)  # a surrogate is a ValueError


def line_tokens(line: str) -> list[tokenize.TokenInfo]:
    """Without its comment, and only as far as it can be read."""
    found = []
    with contextlib.suppress(*_LEXING_ERRORS):
        for token in _tokens(line.strip().encode(errors="replace").decode()):
            if token.type != tokenize.COMMENT and token.string.strip():
                found.append(token)
    return found


def names_in(line: str) -> list[str]:
    names = []
    for token in line_tokens(line):
        if token.type == tokenize.NAME:
            names.append(token.string)
        elif token.type == tokenize.STRING and (tree := parse(token.string.encode())):
            # Before 3.12, an f-string is one token.
            names += (node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
            names += (node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    return names


def significant_tokens(text: str) -> Iterator[str]:
    """Python's lexer is several times as fast as Pygments, but gives up on some mistakes."""
    try:
        for token in _tokens(text):
            is_long = token.string.startswith(('"""', "'''"))
            if token.type in (tokenize.INDENT, tokenize.DEDENT):
                yield "{" if token.type == tokenize.INDENT else "}"
            elif token.type == tokenize.COMMENT or (
                is_long and not token.line[: token.start[1]].strip()
            ):
                yield ""
            else:
                yield token.string.strip()
    except _LEXING_ERRORS:
        from pygments.lexers.python import PythonLexer

        from judge.languages.lexing import pygments_tokens

        yield from pygments_tokens(PythonLexer(), text)


def _tokens(text: str) -> Iterator[tokenize.TokenInfo]:
    # It calls its text <string>, and from 3.12 on warns of an odd escape in it.
    warnings.filterwarnings("ignore", category=SyntaxWarning, module="<string>")
    return tokenize.generate_tokens(io.StringIO(text).readline)
