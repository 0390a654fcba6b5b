"""Whether the file system under a box has room left."""

import errno
import os

from judge.sandbox.system import files

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


def has_room(folder: str, size_bytes: int) -> bool:
    """Tries it where it can, as only that shows a user's quota."""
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
