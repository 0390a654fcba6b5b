"""Tell sources that are the same but for comments, docstrings and spacing."""

import io
import sys
import time

from judge import __version__
from judge.hashing import files_digest
from judge.languages.registry import family_by_extension
from judge.model.program import Source

# A lexer may take quadratic time. Past either bound, a program equals only its exact copies.
_MAX_BYTES, _MAX_CPU_SECONDS = 128 << 10, 2.0


def lexers_version() -> str:
    """Token digests can be compared only if this was the same."""
    import pygments

    return f"{__version__} {sys.version_info.major}.{sys.version_info.minor} {pygments.__version__}"


def content_key(source: Source) -> str:
    """Far cheaper than a token digest, and the same only where that must be the same too."""
    family = family_by_extension(source.entry).name
    return files_digest((family, content) for content in _contents(source))


def token_digest(source: Source) -> str:
    contents, family = _contents(source), family_by_extension(source.entry)
    if sum(map(len, contents)) > _MAX_BYTES:
        return content_key(source)
    deadline, tokens = time.thread_time() + _MAX_CPU_SECONDS, [""]
    for content in contents:
        lines = io.StringIO(content.decode("utf-8-sig", "backslashreplace"), newline=None)
        text = "".join(f"{line}\n" for line in map(str.rstrip, lines) if line)
        for count, token in enumerate(family.significant_tokens(text)):
            if not count % 32 and time.thread_time() > deadline:
                return content_key(source)
            # Only words are kept apart, as spacing moves the bounds of the rest: `n -1`, `n - 1`.
            if token:
                tokens.append(" " * _is_word(tokens[-1][-1:], token[0]) + token)
    return files_digest([("tokens", "".join(tokens).encode())])


def _is_word(*characters: str) -> bool:
    return all(character.isalnum() or character == "_" for character in characters)


def _contents(source: Source) -> list[bytes]:
    return [source.main_text, *(text for name, text in source.files if name != source.entry)]
