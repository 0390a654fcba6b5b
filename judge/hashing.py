"""Make the digests (short SHA-256 hashes) that identify content in caches and stored files."""

import hashlib
import os
from collections.abc import Iterable

import msgspec


def digest(chunks: Iterable[bytes]) -> str:
    state = hashlib.sha256()
    for chunk in chunks:
        state.update(chunk)
    return state.hexdigest()[:32]


def files_digest(files: Iterable[tuple[str, bytes]]) -> str:
    """Return a digest of the files' names and contents, in this order."""
    return digest(part for name, text in files for part in (b"%a %d:" % (name, len(text)), text))


def key_of(**fields: object) -> str:
    """Return a digest of named values. Their order and the class of a record do not affect it."""
    # JSON cannot hold the surrogates that stand for the non-UTF-8 bytes of a file's name.
    return digest([ascii(msgspec.to_builtins(fields, order="sorted")).encode()])


def own_source_digest(package: str = "") -> str:
    """Return a digest of the source files of judge, or of one of its packages.

    The version number would not do, because it does not change with each edit.
    """
    root = os.path.join(os.path.dirname(__file__), package)
    files = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "bundled"})
        for name in sorted(names):
            path = os.path.join(folder, name)
            with open(path, "rb", buffering=0) as file:
                files.append((path.removeprefix(root).replace(os.sep, "/"), file.read()))
    return files_digest(files)
