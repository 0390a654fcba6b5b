"""Temporary folders that are locked while in use, so that a killed judge's can be told apart."""

import contextlib
import os
import re
import time
from typing import Literal

from judge.sandbox.system import files

_NAME = r"judge-(box|temp)-[0-9a-f]{12}"
_LOCKED_WITHIN_SECONDS = 60


class TemporaryFolder:
    def __init__(self, kind: Literal["box", "temp"]) -> None:
        self.path = os.path.join(files.temporary_root(), f"judge-{kind}-{os.urandom(6).hex()}")
        os.mkdir(self.path, 0o700)
        self._lock = files.lock_folder(self.path)

    def close(self) -> None:
        files.remove_locked(self.path, self._lock)


def remove_abandoned_folders() -> None:
    with os.scandir(files.temporary_root()) as entries:
        ours = [entry for entry in entries if entry.name.startswith("judge-")]
    for path in (entry.path for entry in ours if re.fullmatch(_NAME, entry.name)):
        with contextlib.suppress(OSError):  # in use, or another user's
            # An empty, new folder may be one that its owner is about to lock.
            if os.listdir(path) or time.time() - os.lstat(path).st_mtime > _LOCKED_WITHIN_SECONDS:
                files.remove_unless_locked(path)
