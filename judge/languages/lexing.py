"""Split a source into tokens with a lexer of Pygments, quickly and within a deadline.

This serves Python, whose own tokenizer stops at the first error.
"""

import re
import time
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pygments.lexer import Lexer, RegexLexer
from pygments.token import Comment, Name, String, Whitespace, _TokenType, is_token_subtype

from judge.syntax import TooSlow

_IGNORED = (Comment.Single, Comment.Multiline, Comment.Hashbang, String.Doc)
_TOKENS_PER_CHECK = 32

_PLAIN, _LINE_BREAK = Name.Plain, Whitespace.LineBreak


class Lexed(NamedTuple):
    words: list[str]
    """A string is one word. An f-string is one for each stretch between its expressions."""
    lines: list[int]
    """The line of each word."""
    indents: dict[int, str]
    """The indentation before each word that starts a line, by the word's index."""


def quick_rules(plain_token: str) -> list[tuple[str, _TokenType]]:
    """Return the rules that a lexer for `lex` must have in front of Pygments' own.

    Pygments tries dozens of patterns to colour each word. These rules take a line's words and
    signs at once, and leave to Pygments only strings and the like.
    """
    return [(rf"(?:(?:{plain_token}) *)++", _PLAIN), (r"\n[ \t]*", _LINE_BREAK)]


def pygments_tokens(lexer: Lexer, text: str) -> Iterator[str]:
    """Yield the text of each token, and an empty text for each comment."""
    for _, kind, value in lexer.get_tokens_unprocessed(text):
        if kind in _IGNORED:
            yield ""
        else:
            yield value if is_token_subtype(kind, String) else "".join(value.split())


def lex(lexer: RegexLexer, plain_token: str, text: str, deadline: float) -> Lexed:
    """Split the text. `plain_token` is the pattern that the lexer's `quick_rules` were made of.

    Raises TooSlow once `time.thread_time()` has passed the deadline.
    """
    words: list[str] = []
    lines: list[int] = []
    indents: dict[int, str] = {}
    pieces: list[str] = []
    line, split = 0, re.compile(plain_token).findall
    for kind, value in _tokens_until(deadline, lexer, f"\n{text}\n\n"):
        if kind is not _PLAIN and kind is not _LINE_BREAK and is_token_subtype(kind, String):
            if not pieces:
                lines.append(line)
            pieces.append(value)
            line += value.count("\n")
            continue
        if pieces:
            words.append("".join(pieces))
            pieces.clear()
        if kind is _PLAIN:
            words += split(value)
            lines += [line] * (len(words) - len(lines))
            continue
        if kind is _LINE_BREAK or value == "\n":
            indents[len(words)] = value[1:]
        elif value.strip() not in ("", "\\") and not is_token_subtype(kind, Comment):
            words.append(value.strip())
            lines.append(line)
        line += value.count("\n")
    if pieces:
        words.append("".join(pieces))
    return Lexed(words, lines, indents)


def _tokens_until(
    deadline: float, lexer: RegexLexer, text: str
) -> Iterator[tuple[_TokenType, str]]:
    tokens = RegexLexer.get_tokens_unprocessed(lexer, text)
    while batch := list(islice(tokens, _TOKENS_PER_CHECK)):
        if time.thread_time() > deadline:
            raise TooSlow
        for _, kind, value in batch:
            yield kind, value


def is_string(word: str) -> bool:
    return '"' in word or "'" in word
