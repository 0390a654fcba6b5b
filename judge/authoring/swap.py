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
    """Yield a copy of `folder`, which takes its place if the `with` block raises no error.

    The copy's files are hard links to the old ones: replace them, and never write into them.
    """
    folder = folder.resolve()
    draft, old = (folder.with_name(f".{folder.name}.{state}") for state in ("draft", "old"))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _locked(folder):
        _restore(old, folder)  # An earlier run may have been killed between two renames.
        existed = folder.exists()
        folder.mkdir(exist_ok=True)
        try:
            for leftover in (draft, old):
                shutil.rmtree(leftover, ignore_errors=True)
            _copy_folder(folder, draft)
            yield draft
            _swap_in(draft, folder, old)
        except OSError as error:
            # Name the real folder in the error, because the draft will be deleted. The error of a
            # failed write has no file name at all.
            failed = Path(error.filename2 or error.filename or draft)
            if failed.is_relative_to(draft):
                error.filename = folder / failed.relative_to(draft)
            raise
        finally:
            _restore(old, folder)
            for leftover in (draft, old):
                shutil.rmtree(leftover, ignore_errors=True)
            if not existed and not any(folder.iterdir()):
                folder.rmdir()


def _swap_in(draft: Path, folder: Path, old: Path) -> None:
    # Replacing this folder would leave the user's shell in a deleted folder.
    if Path.cwd() == folder and not any(folder.iterdir()):
        for entry in list(draft.iterdir()):
            entry.rename(folder / entry.name)
    elif not _exchange(draft, folder):
        _rename(folder, old)
        _rename(draft, folder)


def _restore(old: Path, folder: Path) -> None:
    """Put the old folder back, if it was moved away and no draft has taken its place."""
    if old.exists() and not folder.exists():
        old.rename(folder)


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
            with contextlib.suppress(OSError):  # Remove it before another process can lock it.
                path.unlink()


def _copy_folder(source: Path, target: Path) -> None:
    """Copy a folder. Unlike `shutil.copytree`, this keeps each error's number and file name."""
    target.mkdir()
    # After the swap, it would be impossible to delete the old folder.
    if not os.access(source, os.W_OK):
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
    """Rename a folder, and try again for a moment if that is refused.

    Windows renames no folder with an open file in it, and a virus scanner opens each new file.
    """
    for seconds in _RENAME_PAUSES_SECONDS:
        with contextlib.suppress(PermissionError):
            folder.rename(target)
            return
        time.sleep(seconds)
    folder.rename(target)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two names in one step, as Linux can on most file systems. Return True on success."""
    if sys.platform != "linux":
        return False
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    arguments = _AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE
    return rename is not None and rename(*arguments) == 0
