"""Tell sources that are the same but for comments, docstrings and spacing."""

import functools
import io
import sys
import time
import tokenize
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from judge import __version__
from judge.hashing import digest
from judge.model.program import Source

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# A lexer may take quadratic time. Past either bound, a program equals only its exact copies.
_MAX_BYTES, _MAX_CPU_SECONDS = 128 << 10, 2.0


def content_key(source: Source) -> str:
    """Far cheaper than a token digest, and the same only where that must be the same too."""
    import pygments

    lexers = (__version__, sys.version_info[:2], pygments.__version__)
    return _digest([repr((lexers, _lexer_of(source).__name__)).encode(), *_contents(source)])


def token_digests(sources: Iterable[Source], known: Mapping[str, str]) -> dict[str, str]:
    """By `content_key`. What an earlier call returned is `known`, and is not read again."""
    by_key = {content_key(source): source for source in sources}
    return {key: known.get(key) or token_digest(source) for key, source in by_key.items()}


def token_digest(source: Source) -> str:
    contents = _contents(source)
    if sum(map(len, contents)) > _MAX_BYTES:
        return _digest(contents)
    lexer, deadline, tokens = _lexer_of(source), time.thread_time() + _MAX_CPU_SECONDS, []
    for content in contents:
        lines = io.StringIO(content.decode("utf-8-sig", "surrogateescape"), newline=None)
        # With no line indented, no indentation can be inconsistent.
        text = "".join(f"{line}\n" for line in map(str.strip, lines) if line)
        for count, token in enumerate(lexer(text)):
            if not count % 32 and time.thread_time() > deadline:
                return _digest(contents)
            tokens.append(token)
    # Joined with nothing, as spacing moves the bounds of tokens: `n -1`, `n - 1`.
    return _digest(["".join(tokens).encode(errors="surrogateescape")])


def _contents(source: Source) -> list[bytes]:
    return [source.main_text, *(text for name, text in source.files if name != source.entry)]


def _digest(parts: Iterable[bytes]) -> str:
    return digest(b"%d:%b" % (len(part), part) for part in parts)


def _lexer_of(source: Source) -> Callable[[str], Iterator[str]]:
    """It yields an empty text for each token that does not count, so that it can be stopped."""
    return _python_tokens if source.entry.lower().endswith(".py") else _c_like_tokens


def _python_tokens(text: str) -> Iterator[str]:
    """Python's own lexer is several times as fast as Pygments, but gives up on some mistakes."""
    try:
        with warnings.catch_warnings(action="ignore"):
            for token in tokenize.generate_tokens(io.StringIO(text).readline):
                is_docstring = not token.start[1] and token.string.startswith(('"""', "'''"))
                yield "" if is_docstring or token.type == tokenize.COMMENT else token.string.strip()
    except (tokenize.TokenError, SyntaxError, ValueError):
        from pygments.lexers.python import PythonLexer

        yield from _pygments_tokens(PythonLexer(), text)


def _c_like_tokens(text: str) -> Iterator[str]:
    return _pygments_tokens(_c_like_lexer(), text)


@functools.cache
def _c_like_lexer() -> "Lexer":
    from pygments.lexer import include
    from pygments.lexers.c_cpp import CppLexer
    from pygments.token import Punctuation

    class StatementLexer(CppLexer):
        """Without the rules that look for a function's head: one try of theirs can take minutes."""

        tokens = {  # noqa: RUF012 (Pygments' own interface)
            "root": [include("whitespace"), include("statements"), ("[{};]", Punctuation)]
        }

    return StatementLexer()  # type: ignore[no-untyped-call]


def _pygments_tokens(lexer: "Lexer", text: str) -> Iterator[str]:
    from pygments.token import Comment, String, is_token_subtype

    ignored = {Comment.Single, Comment.Multiline, Comment.Hashbang, String.Doc}
    for _, kind, value in lexer.get_tokens_unprocessed(text):
        if kind in ignored:
            yield ""
        else:  # a preprocessor's line comes whole
            yield value if is_token_subtype(kind, String) else "".join(value.split())
