"""File operations on Windows. `posix_files` has the same functions for other systems."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
import time

assert sys.platform == "win32"  # on other systems, mypy skips the rest of this file

GONE = (FileNotFoundError, NotADirectoryError, PermissionError)
"""The errors that looking at a file can raise if a run has removed it, or is removing it."""

_LOCK = ".lock"
_REMOVAL_PAUSES_SECONDS = (0.0, 0.02, 0.1, 0.4)
_DEVICES = frozenset(
    ("CON", "PRN", "AUX", "NUL", *(f"{port}{n}" for port in ("COM", "LPT") for n in range(1, 10)))
)


def temporary_root() -> str:
    return os.path.realpath(tempfile.gettempdir())  # also expands a short name, such as USER~1


def create_nameless() -> int:
    """Return the descriptor of a new file that Windows deletes when its last handle is closed.

    The file does have a name, but it is deleted even if this process is killed.
    """
    path = os.path.join(tempfile.gettempdir(), f"judge-{os.urandom(8).hex()}")
    flags = os.O_CREAT | os.O_EXCL | os.O_RDWR | os.O_BINARY | os.O_TEMPORARY | os.O_SHORT_LIVED
    return os.open(path, flags, 0o600)


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    """Read from an offset. Do not call this while a run has the file: they share one position."""
    position = os.lseek(descriptor, 0, os.SEEK_CUR)
    os.lseek(descriptor, offset, os.SEEK_SET)
    try:
        return os.read(descriptor, size)
    finally:
        os.lseek(descriptor, position, os.SEEK_SET)


def open_untrusted(path: str, flags: int) -> int:
    return os.open(path, flags)


def is_plain_name(name: str) -> bool:
    """True if the name can only mean an entry directly inside a folder."""
    is_device = name.partition(".")[0].rstrip().upper() in _DEVICES
    return bool(name.strip(". ")) and not is_device and "\\" not in name and ":" not in name


def free_bytes(folder: str) -> int:
    return shutil.disk_usage(folder).free


def remove_tree(root: str) -> None:
    """Delete a folder, following no link or junction.

    A virus scanner may hold a file for a moment, so this tries several times. If something is still
    left, a later run of the judge removes it.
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
        os.unlink(path)  # of a link or a junction, this removes only the link


def lock_folder(folder: str) -> int:
    """Lock the folder by keeping a file in it open, since an open file cannot be deleted."""
    return os.open(os.path.join(folder, _LOCK), os.O_CREAT | os.O_EXCL | os.O_WRONLY)


def remove_locked(folder: str, lock: int) -> None:
    os.close(lock)
    remove_tree(folder)


def remove_unless_locked(folder: str) -> None:
    """Remove the folder. Raise OSError if it is in use."""
    with contextlib.suppress(FileNotFoundError):
        os.unlink(os.path.join(folder, _LOCK))
    remove_tree(folder)
