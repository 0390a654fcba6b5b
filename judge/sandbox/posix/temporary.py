"""Temporary folders that are locked while in use, so that a killed judge's can be told apart."""

import contextlib
import fcntl
import os
import re
import time
from typing import Literal

from judge.sandbox.posix.forkserver.removal import remove_tree

_NAME = r"judge-(box|temp)-[0-9a-f]{12}"
_LOCKED_WITHIN_SECONDS = 60


def temporary_root() -> str:
    chosen = os.environ.get("TMPDIR", "")
    return os.path.realpath(chosen if os.path.isdir(chosen) else "/tmp")


class TemporaryFolder:
    def __init__(self, kind: Literal["box", "temp"]) -> None:
        self.path = os.path.join(temporary_root(), f"judge-{kind}-{os.urandom(6).hex()}")
        os.mkdir(self.path, 0o700)
        self._lock = os.open(self.path, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)

    def close(self) -> None:
        remove_tree(self.path)
        os.close(self._lock)


def remove_abandoned_folders() -> None:
    with os.scandir(temporary_root()) as entries:
        ours = [entry for entry in entries if entry.name.startswith("judge-")]
    for path in (entry.path for entry in ours if re.fullmatch(_NAME, entry.name)):
        with contextlib.suppress(OSError):  # in use, or another user's
            descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                status = os.fstat(descriptor)
                # An empty, new folder may be one that its owner is about to lock.
                settled = os.listdir(path) or time.time() - status.st_mtime > _LOCKED_WITHIN_SECONDS
                if status.st_uid == os.geteuid() and settled:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    remove_tree(path)
            finally:
                os.close(descriptor)
