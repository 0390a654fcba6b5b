"""Keep the file that gives a compiler a head start, once it has been wanted a few times."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from judge import cache
from judge.errors import JudgeError

KIND = "head-starts"
_MADE_ON_REQUEST = 3
"""By then, doing without it has cost about as much as making it."""
_RETRY_REQUESTS = 50
_KEPT_DAYS = 3  # a precompiled header has 100 MB, and each upgrade outdates it


def folder_with(
    key: str, name: str, make: Callable[[], bytes | None], *, is_needed: bool = False
) -> Path | None:
    """Where the file `name` lies, if it does or is due. One process makes it; none waits."""
    with contextlib.suppress(OSError, RuntimeError, JudgeError):
        folder = cache.cache_folder(KIND) / key
        if (folder / name).is_file():
            os.utime(folder)
            return folder
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        is_due = is_needed or _count_request(folder) % _RETRY_REQUESTS == _MADE_ON_REQUEST
        if is_due and (content := make()):
            cache.forget_unused(folder.parent, _KEPT_DAYS)
            cache.write_whole(folder / name, content)
            return folder
    return None


def _count_request(folder: Path) -> int:
    """An append is atomic, so no two processes get the same number."""
    with open(folder / "requests", "ab", buffering=0) as tally:
        tally.write(b".")
        return tally.tell()
