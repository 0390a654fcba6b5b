"""Split Python source into tokens, also if it does not parse or is only one line of a file.

The lexer is Pygments'. Python's own stops at some mistakes, and its tokens differ by version.
"""

import math
import re
import time
from itertools import accumulate, islice, pairwise

from msgspec import Struct, field
from pygments.lexer import RegexLexer, include
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Name, String, Text, Whitespace, _TokenType, is_token_subtype

from judge.syntax import TooSlow
from judge.syntax.python import parse

_PLAIN_TOKEN = re.compile(r"""\w++(?!["'])|[][(){},;.~]|(?:\*\*|//|<<|>>|[-+*/%&|^<>=!:@])=?""")
"""A word, a bracket or an operator. The prefix of a string is none of these."""
_PLAIN_TOKENS, _LINE_BREAK = Name.Plain, Whitespace.LineBreak
_MATCHES_PER_TIME_CHECK = 32
_LONG_QUOTES = ('"""', "'''")
_SIGNS_OF_CODE = "=(["


class PythonTokens(Struct):
    words: list[str] = field(default_factory=list)
    """The text of each token, without comments.

    A string is one token. An f-string has one token for each part between its expressions.
    """
    lines: list[int] = field(default_factory=list)
    """The line on which each token starts."""
    indents: dict[int, str] = field(default_factory=dict)
    """The white space before each token that starts a line, by the token's index."""


class _Lexer(PythonLexer):
    """Pygments' lexer, made faster by two rules that take a line's words and signs at once.

    Pygments' own rules try dozens of patterns on each word. Here they are left mostly with strings.
    """

    tokens = {  # noqa: RUF012 (Pygments' own interface)
        "root": [
            (rf"(?:(?:{_PLAIN_TOKEN.pattern}) *)++", _PLAIN_TOKENS),
            (r"\n[ \t]*", _LINE_BREAK),
            (r"#.*", Comment),
            (r"\\\n", Text),
            include("expr"),
        ]
    }


def tokenise(text: str, deadline: float = math.inf) -> PythonTokens:
    """Return the tokens of any text.

    A lexer may take quadratic time, so raise TooSlow once `time.thread_time()` has passed
    the deadline.
    """
    collector = _Collector()
    matches = RegexLexer.get_tokens_unprocessed(_Lexer(), f"\n{_with_strings_closed(text)}\n\n")
    while batch := list(islice(matches, _MATCHES_PER_TIME_CHECK)):
        if time.thread_time() > deadline:
            raise TooSlow
        for _, kind, value in batch:
            collector.add(kind, value)
    collector.end_string()
    return collector.tokens


def names_in(text: str) -> list[str]:
    """Return the names and keywords in a piece of code, also those inside its f-strings."""
    return [word for word in tokenise(text).words if word.isidentifier()]


def is_string(word: str) -> bool:
    return '"' in word or "'" in word


class _Collector:
    """Makes `PythonTokens` of the lexer's matches, which hold several tokens or a part of one."""

    def __init__(self) -> None:
        self.tokens = PythonTokens()
        self._line = 0
        self._string_pieces: list[str] = []

    def add(self, kind: _TokenType, value: str) -> None:
        tokens = self.tokens
        if kind is _PLAIN_TOKENS:
            self.end_string()
            words = _PLAIN_TOKEN.findall(value)
            tokens.words += words
            tokens.lines += [self._line] * len(words)
            return
        if kind is not _LINE_BREAK and is_token_subtype(kind, String):
            if not self._string_pieces:
                tokens.lines.append(self._line)
            self._string_pieces.append(value)
        else:
            self.end_string()
            if kind is _LINE_BREAK or value == "\n":
                tokens.indents[len(tokens.words)] = value[1:]
            elif value.strip() not in ("", "\\") and not is_token_subtype(kind, Comment):
                tokens.words.append(value.strip())
                tokens.lines.append(self._line)
        self._line += value.count("\n")

    def end_string(self) -> None:
        if self._string_pieces:
            self.tokens.words.append("".join(self._string_pieces))
            self._string_pieces.clear()


def _with_strings_closed(text: str) -> str:
    """Return the text with each triple-quoted string closed. Every line keeps its number.

    A string that is left open would turn all the code after it into one token.
    """
    for quote in _LONG_QUOTES:
        if text.count(quote) % 2 and not _parses(text):
            pieces = text.split(quote)
            stray = _index_after_stray_quote(pieces)
            text = _closed(quote.join(pieces[:stray]), quote, quote.join(pieces[stray:]))
    return text


def _closed(before: str, quote: str, after: str) -> str:
    """Return the text with a partner for the triple quote between `before` and `after`.

    Usually the author typed the partner with only two quote marks, so we add the third. Otherwise
    the string is closed at the end of its line.
    """
    short = quote[:2]
    fixes = []
    if short in after.partition(quote)[0]:
        fixes.append(before + quote + after.replace(short, quote, 1))
    if short in before.rpartition(quote)[2]:
        fixes.append(quote.join(before.rsplit(short, 1)) + quote + after)
    for fixed in fixes:
        if _parses(fixed):
            return fixed
    content, line_end, rest = after.partition("\n")
    return f"{before}{content!r}{line_end}{rest}"


def _parses(text: str) -> bool:
    return parse(text.encode(errors="replace")) is not None


def _index_after_stray_quote(pieces: list[str]) -> int:
    """Return the index of the piece that follows the triple quote which has no partner.

    `pieces` is the text, split at its triple quotes. Before the unpaired quote, the pieces with odd
    indexes are strings, and after it those with even indexes are. We choose the quote that leaves
    the least code inside strings.
    """
    signs = [sum(map(piece.count, _SIGNS_OF_CODE)) for piece in pieces]
    # Choosing the next quote makes one more odd piece a string, and the piece after it code.
    changes = [string - code for string, code in list(pairwise(signs))[1::2]]
    signs_in_strings = list(accumulate(changes, initial=0))
    return 2 * signs_in_strings.index(min(signs_in_strings)) + 1
