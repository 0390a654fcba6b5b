"""Tell when a toolchain, or anything installed for it, has changed on this machine."""

import contextlib
import hashlib
import os
from collections.abc import Iterator

from judge.model import Language


def installation_digest(language: Language) -> str:
    """Names, sizes and times: of all files in its packages, and the top of its other folders."""
    commands = (*language.compile, *language.run)
    state = hashlib.sha256(repr((commands, language.environment)).encode())
    tools = [os.path.realpath(word) for word in commands if os.path.isabs(word)]
    for paths, depth in ((tools, 0), (language.readable, 1), (language.packages, 32)):
        for path in paths:
            for fact in _facts(path, depth):
                state.update(repr(fact).encode())
    return state.hexdigest()[:32]


def _facts(path: str, depth: int) -> Iterator[tuple[object, ...]]:
    with contextlib.suppress(OSError):  # what is not there, a program cannot use
        if not os.path.isdir(path):
            status = os.stat(path)
            yield path, status.st_size, status.st_mtime_ns
            return
        yield (path,)
        # Python writes bytecode as it pleases, and that changes no result.
        for name in sorted(set(os.listdir(path)) - {"__pycache__"}) if depth else ():
            inner = os.path.join(path, name)
            yield from _facts(inner, min(depth - 1, 1) if os.path.islink(inner) else depth - 1)
