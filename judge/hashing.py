"""Names for content."""

import hashlib
from collections.abc import Iterable

import msgspec


def digest(chunks: Iterable[bytes]) -> str:
    state = hashlib.sha256()
    for chunk in chunks:
        state.update(chunk)
    return state.hexdigest()[:32]


def files_digest(files: Iterable[tuple[str, bytes]]) -> str:
    return digest(part for name, text in files for part in (b"%a %d:" % (name, len(text)), text))


def key_of(**fields: object) -> str:
    """Of values by their names, in any order. A record counts as its fields, not as its class."""
    # Not JSON, which cannot hold the surrogates that stand for a file name's stray bytes.
    return digest([ascii(msgspec.to_builtins(fields, order="sorted")).encode()])
