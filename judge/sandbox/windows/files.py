"""The file operations that POSIX and Windows spell differently."""

import contextlib
import os
import shutil
import stat
import tempfile
import time

GONE = (FileNotFoundError, NotADirectoryError, PermissionError)  # the last, while it is going

_LOCK = ".lock"
_REMOVAL_PAUSES_SECONDS = (0.0, 0.02, 0.1, 0.4)
_DEVICES = frozenset(
    ("CON", "PRN", "AUX", "NUL", *(f"{port}{n}" for port in ("COM", "LPT") for n in range(1, 10)))
)


def temporary_root() -> str:
    return os.path.realpath(tempfile.gettempdir())  # also spells out a short name, such as USER~1


def create_nameless() -> int:
    """It does have a name, which Windows removes with the last handle, even after a kill."""
    path = os.path.join(tempfile.gettempdir(), f"judge-{os.urandom(8).hex()}")
    flags = os.O_CREAT | os.O_EXCL | os.O_RDWR | os.O_BINARY | os.O_TEMPORARY | os.O_SHORT_LIVED
    return os.open(path, flags, 0o600)


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    """Not while a run has the file: they share one position."""
    position = os.lseek(descriptor, 0, os.SEEK_CUR)
    os.lseek(descriptor, offset, os.SEEK_SET)
    try:
        return os.read(descriptor, size)
    finally:
        os.lseek(descriptor, position, os.SEEK_SET)


def open_untrusted(path: str, flags: int) -> int:
    return os.open(path, flags)


def is_plain_name(name: str) -> bool:
    """Whether it means one entry of the folder that it is looked up in."""
    is_device = name.partition(".")[0].rstrip().upper() in _DEVICES
    return bool(name.strip(". ")) and not is_device and "\\" not in name and ":" not in name


def free_bytes(folder: str) -> int:
    return shutil.disk_usage(folder).free


def remove_tree(root: str) -> None:
    """Follows no link or junction. A virus scanner may hold a file for a moment, so it tries again.

    What is left even then, a later judge removes.
    """
    for seconds in _REMOVAL_PAUSES_SECONDS:
        time.sleep(seconds)
        shutil.rmtree(root, onerror=lambda _, path, __: _remove_read_only(path))
        if not os.path.lexists(root):
            return


def _remove_read_only(path: str) -> None:
    with contextlib.suppress(OSError):
        if not os.lstat(path).st_file_attributes & stat.FILE_ATTRIBUTE_REPARSE_POINT:
            os.chmod(path, stat.S_IWRITE)
        os.unlink(path)  # takes a link or a junction itself, too


def lock_folder(folder: str) -> int:
    """An open file cannot be deleted, which is all the lock that it takes."""
    return os.open(os.path.join(folder, _LOCK), os.O_CREAT | os.O_EXCL | os.O_WRONLY)


def remove_locked(folder: str, lock: int) -> None:
    os.close(lock)
    remove_tree(folder)


def remove_unless_locked(folder: str) -> None:
    """Raises OSError if it is in use."""
    with contextlib.suppress(FileNotFoundError):
        os.unlink(os.path.join(folder, _LOCK))
    remove_tree(folder)
