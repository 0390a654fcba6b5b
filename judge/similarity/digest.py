"""Hash a program so that comments, docstrings, spacing and chosen names make no difference."""

import io
import time

from judge import __version__
from judge.hashing import files_digest
from judge.languages.registry import family_by_extension
from judge.model.program import Source
from judge.syntax import TooSlow
from judge.syntax.code import OWN_NAME

# A lexer may take quadratic time. A program over either limit matches only its exact copies.
_MAX_BYTES, _MAX_CPU_SECONDS = 128 << 10, 2.0
_DIGEST_VERSION = 4


def lexers_version() -> str:
    """Return the version of the lexers. Token digests are comparable only within one version."""
    import pygments

    return f"{__version__} {_DIGEST_VERSION} {pygments.__version__}"


def content_key(source: Source) -> str:
    """Return a cheap hash of the exact bytes. Equal keys imply equal token digests."""
    family = family_by_extension(source.entry).name
    return files_digest((family, content) for content in _contents(source))


def token_digest(source: Source) -> str:
    """Return a hash of the tokens, with each chosen name replaced by a number."""
    contents, family = _contents(source), family_by_extension(source.entry)
    if sum(map(len, contents)) > _MAX_BYTES:
        return content_key(source)
    deadline = time.thread_time() + _MAX_CPU_SECONDS
    try:
        files = [family.read_code(_text(content), deadline) for content in contents]
    except TooSlow:
        return content_key(source)
    # What one file defines, another may use.
    defined = {name for code in files for one in code.definitions for name in one.names or ()}
    shared = defined if len(files) > 1 else set()
    numbers: dict[str, int] = {}
    tokens = [
        [
            numbers.setdefault(word, len(numbers)) if shape == OWN_NAME or word in shared else word
            for word, shape in zip(code.words, code.shapes, strict=True)
        ]
        for code in files
    ]
    return files_digest([("tokens", ascii(tokens).encode())])


def _text(content: bytes) -> str:
    lines = io.StringIO(content.decode("utf-8-sig", "backslashreplace"), newline=None)
    return "".join(f"{line}\n" for line in map(str.rstrip, lines) if line)


def _contents(source: Source) -> list[bytes]:
    return [source.main_text, *(text for name, text in source.files if name != source.entry)]
