"""Temporary files that have lost their name."""

import os
import tempfile


def create() -> int:
    descriptor, path = tempfile.mkstemp()
    os.unlink(path)
    return descriptor


def seal(descriptor: int) -> None:
    """POSIX has no way to forbid changes through a descriptor that is already open."""
