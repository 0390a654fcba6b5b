"""Tell when a toolchain, or anything installed for it, has changed on this machine."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator

from judge.model.program import Language


def installation_digest(language: Language) -> str:
    """Of the sizes and times of its tools, of its folders, and of every file in its packages."""
    words = (*language.compile, *language.run, *language.readable)
    # `bin/python` and `bin/python3` are one interpreter; its packages tell environments apart.
    real = [os.path.realpath(word) if os.path.isabs(word) else word for word in words]
    state = hashlib.sha256(repr((real, language.environment)).encode())
    packages = set(map(os.path.realpath, language.packages))
    for path in (
        *(path for path in real if os.path.isabs(path) and path not in packages),
        *_files(language.packages),
    ):
        with contextlib.suppress(OSError):  # what is not there, a program cannot use
            status = os.stat(path)
            state.update(repr((path, status.st_size, status.st_mtime_ns)).encode())
    return state.hexdigest()[:32]


def _files(roots: Iterable[str]) -> Iterator[str]:
    for root in roots:
        yield from [root] if os.path.isfile(root) else ()
        for folder, inner, names in os.walk(root):
            # Python writes bytecode as it pleases, and that changes no result.
            inner[:] = sorted(set(inner) - {"__pycache__"})
            links = [name for name in inner if os.path.islink(f"{folder}/{name}")]
            yield from (f"{folder}/{name}" for name in sorted(names) + links)
