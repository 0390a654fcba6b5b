"""The judge's temporary folders, and the free space on their disk.

A folder is locked while it is in use. So an unlocked one was left by a judge that was killed.
"""

import contextlib
import errno
import os
import re
import time
from typing import Literal

from judge.sandbox.system import files

_NAME = r"judge-(box|temp)-[0-9a-f]{12}"
_LOCKED_WITHIN_SECONDS = 60

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class TemporaryFolder:
    def __init__(self, kind: Literal["box", "temp"]) -> None:
        self.path = os.path.join(files.temporary_root(), f"judge-{kind}-{os.urandom(6).hex()}")
        os.mkdir(self.path, 0o700)
        self._lock = files.lock_folder(self.path)

    def close(self) -> None:
        files.remove_locked(self.path, self._lock)


def remove_abandoned_folders() -> None:
    """Remove the temporary folders that killed judges of this user have left."""
    with os.scandir(files.temporary_root()) as entries:
        ours = [entry for entry in entries if entry.name.startswith("judge-")]
    for path in (entry.path for entry in ours if re.fullmatch(_NAME, entry.name)):
        with contextlib.suppress(OSError):  # in use, or another user's
            # An empty, new folder may be one that its owner is about to lock.
            if os.listdir(path) or time.time() - os.lstat(path).st_mtime > _LOCKED_WITHIN_SECONDS:
                files.remove_unless_locked(path)


def has_room(folder: str, size_bytes: int) -> bool:
    """True if a file of this size fits in the folder.

    If possible, the space is really allocated, because only that reveals a user's quota.
    """
    if files.free_bytes(folder) < size_bytes:
        return False
    if hasattr(os, "posix_fallocate"):
        import tempfile

        try:
            with tempfile.TemporaryFile(dir=folder) as file:
                os.posix_fallocate(file.fileno(), 0, size_bytes)
        except OSError as error:
            return error.errno not in NO_ROOM
    return True
