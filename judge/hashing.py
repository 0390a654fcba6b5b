"""Names for content."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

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


def own_source_digest(package: str = "") -> str:
    """Of judge itself or one of its packages. Its version number does not change with each edit."""
    root = Path(__file__).parent / package
    names = sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
    own = (n for n in names if "__pycache__" not in n and not n.startswith("bundled/"))
    return files_digest((name, (root / name).read_bytes()) for name in own)
