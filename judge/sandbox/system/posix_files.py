"""File operations on POSIX systems. `windows_files` has the same functions for Windows."""

import fcntl
import os
import sys

from judge.sandbox.forkserver.removal import remove_tree

__all__ = ["remove_tree"]

GONE = (FileNotFoundError, NotADirectoryError)
"""The errors that looking at a file can raise if a run has just removed it."""

_BYTES_PER_FILE = 32 << 10  # a run may write 32 MiB or 1,000 files, so about this much per file


def temporary_root() -> str:
    chosen = os.environ.get("TMPDIR", "")
    return os.path.realpath(chosen if os.path.isdir(chosen) else "/tmp")


def create_nameless() -> int:
    """Return the descriptor of a new, empty file that has no name."""
    import tempfile

    descriptor, path = tempfile.mkstemp()
    os.unlink(path)
    return descriptor


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    return os.pread(descriptor, size, offset)


def open_untrusted(path: str, flags: int) -> int:
    """Open a file that a run made, without following a link or waiting for a pipe."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def is_plain_name(name: str) -> bool:
    """True if the name can only mean an entry directly inside a folder."""
    return name not in ("", ".", "..")


def free_bytes(folder: str) -> int:
    """Return the free space of the folder's file system, or less if few inodes are free."""
    status, is_root = os.statvfs(folder), os.geteuid() == 0
    # A total of 0 blocks or of 0 inodes means that there is no limit.
    blocks = status.f_bfree if is_root else status.f_bavail
    return min(
        blocks * status.f_frsize if status.f_blocks else sys.maxsize,
        status.f_favail * _BYTES_PER_FILE if status.f_files else sys.maxsize,
    )


def lock_folder(folder: str) -> int:
    """Lock the folder until the returned descriptor is closed or this process ends."""
    lock = _open_folder(folder)
    fcntl.flock(lock, fcntl.LOCK_EX)
    return lock


def remove_locked(folder: str, lock: int) -> None:
    try:
        remove_tree(folder)
    finally:
        os.close(lock)


def remove_unless_locked(folder: str) -> None:
    """Remove the folder, unless another user owns it. Raise OSError if it is in use."""
    lock = _open_folder(folder)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(lock).st_uid == os.geteuid():
            remove_tree(folder)
    finally:
        os.close(lock)


def _open_folder(folder: str) -> int:
    return os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
