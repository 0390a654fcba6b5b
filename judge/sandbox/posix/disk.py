"""How much room the file system under a box has left."""

import errno
import os
import sys

from judge.model.program import MIB

_BYTES_PER_FILE = MIB // 32  # as in a run's allowance: 32 MiB, or about 1,000 files
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


def free_bytes(folder: str) -> int:
    """A shortage of inodes counts as one of bytes. A total of 0 means that there is no limit."""
    status, is_root = os.statvfs(folder), os.geteuid() == 0
    blocks = status.f_bfree if is_root else status.f_bavail
    return min(
        blocks * status.f_frsize if status.f_blocks else sys.maxsize,
        status.f_favail * _BYTES_PER_FILE if status.f_files else sys.maxsize,
    )


def has_room(folder: str, size_bytes: int) -> bool:
    """Tries it where it can, as only that shows a user's quota."""
    if free_bytes(folder) < size_bytes:
        return False
    if hasattr(os, "posix_fallocate"):
        import tempfile

        try:
            with tempfile.TemporaryFile(dir=folder) as file:
                os.posix_fallocate(file.fileno(), 0, size_bytes)
        except OSError as error:
            return error.errno not in NO_ROOM
    return True
