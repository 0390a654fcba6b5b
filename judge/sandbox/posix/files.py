"""The file operations that POSIX and Windows spell differently."""

import fcntl
import os
import sys

from judge.sandbox.posix.forkserver.removal import remove_tree

__all__ = ["remove_tree"]

GONE = (FileNotFoundError, NotADirectoryError)
"""What looking at an entry raises if a run has just removed it."""

_BYTES_PER_FILE = 32 << 10  # as in a run's allowance: 32 MiB, or about 1,000 files


def temporary_root() -> str:
    chosen = os.environ.get("TMPDIR", "")
    return os.path.realpath(chosen if os.path.isdir(chosen) else "/tmp")


def create_nameless() -> int:
    import tempfile

    descriptor, path = tempfile.mkstemp()
    os.unlink(path)
    return descriptor


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    return os.pread(descriptor, size, offset)


def open_untrusted(path: str, flags: int) -> int:
    """Follows no link, and waits for no pipe."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def is_plain_name(name: str) -> bool:
    """Whether it means one entry of the folder that it is looked up in."""
    return name not in ("", ".", "..")


def free_bytes(folder: str) -> int:
    """A shortage of inodes counts as one of bytes. A total of 0 means that there is no limit."""
    status, is_root = os.statvfs(folder), os.geteuid() == 0
    blocks = status.f_bfree if is_root else status.f_bavail
    return min(
        blocks * status.f_frsize if status.f_blocks else sys.maxsize,
        status.f_favail * _BYTES_PER_FILE if status.f_files else sys.maxsize,
    )


def lock_folder(folder: str) -> int:
    """Until this process ends, at the latest."""
    lock = _open_folder(folder)
    fcntl.flock(lock, fcntl.LOCK_EX)
    return lock


def remove_locked(folder: str, lock: int) -> None:
    try:
        remove_tree(folder)
    finally:
        os.close(lock)


def remove_unless_locked(folder: str) -> None:
    """Raises OSError if it is in use. Another user's stays."""
    lock = _open_folder(folder)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(lock).st_uid == os.geteuid():
            remove_tree(folder)
    finally:
        os.close(lock)


def _open_folder(folder: str) -> int:
    return os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
