"""Replace a folder all at once, or not at all."""

import contextlib
import ctypes
import errno
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from judge.errors import UsageError

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_RENAME_PAUSES_SECONDS = (0.05, 0.2, 0.8)


@contextlib.contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """A copy of `folder` that takes its place if the block ends well.

    Its files are hard links to the old ones: replace them, and never write into them.
    """
    folder = folder.resolve()
    draft, old = (folder.with_name(f".{folder.name}.{state}") for state in ("draft", "old"))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _locked(folder):
        if old.exists() and not folder.exists():  # killed between the two renames below
            old.rename(folder)
        existed = folder.exists()
        folder.mkdir(exist_ok=True)
        try:
            for leftover in (draft, old):
                shutil.rmtree(leftover, ignore_errors=True)
            _copy_folder(folder, draft)
            yield draft
            if Path.cwd() == folder and not any(folder.iterdir()):  # keep the shell's folder alive
                for entry in list(draft.iterdir()):
                    entry.rename(folder / entry.name)
            elif not _exchange(draft, folder):
                _rename(folder, old)
                _rename(draft, folder)
        except OSError as error:
            # The draft is about to go, and a failed write names no file at all.
            failed = Path(error.filename2 or error.filename or draft)
            if failed.is_relative_to(draft):
                error.filename = folder / failed.relative_to(draft)
            raise
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
            for leftover in (draft, old):
                shutil.rmtree(leftover, ignore_errors=True)
            if not existed and not any(folder.iterdir()):
                folder.rmdir()


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    path = folder.with_name(f".{folder.name}.lock")
    try:
        held = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise UsageError(f"another judge is writing {folder}. Wait for it to end.") from None
    except OSError as error:
        error.filename = folder
        raise
    with held:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # while it is held, so that no rival holds it
                path.unlink()


def _copy_folder(source: Path, target: Path) -> None:
    """Not `shutil.copytree`, which turns the errors that it meets into one list of texts."""
    target.mkdir()
    if not os.access(source, os.W_OK):  # once swapped out, it could never be removed
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), source)
    for path in source.iterdir():
        if path.is_symlink():
            (target / path.name).symlink_to(path.readlink())
        elif path.is_dir():
            _copy_folder(path, target / path.name)
        else:
            _link_or_copy(path, target / path.name)
    shutil.copystat(source, target)


def _link_or_copy(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _rename(folder: Path, target: Path) -> None:
    """Windows renames no folder with a file open in it, and a virus scanner opens each new one."""
    for seconds in _RENAME_PAUSES_SECONDS:
        with contextlib.suppress(PermissionError):
            folder.rename(target)
            return
        time.sleep(seconds)
    folder.rename(target)


def _exchange(one: Path, other: Path) -> bool:
    """Linux can swap two names in one step, on most file systems."""
    if sys.platform != "linux":
        return False
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    arguments = _AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE
    return rename is not None and rename(*arguments) == 0
