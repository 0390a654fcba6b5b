"""Replace a folder all at once, or not at all."""

import contextlib
import ctypes
import fcntl
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextlib.contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """A copy of `folder` that takes its place if the block ends well.

    Its files are hard links to the old ones: replace them, and never write into them.
    """
    folder = folder.resolve()
    draft, old = (folder.with_name(f".{folder.name}.{state}") for state in ("draft", "old"))
    folder.parent.mkdir(parents=True, exist_ok=True)
    if old.exists() and not folder.exists():  # killed between the two renames below
        old.rename(folder)
    existed = folder.exists()
    folder.mkdir(exist_ok=True)
    with _locked(folder):
        try:
            for leftover in (draft, old):
                shutil.rmtree(leftover, ignore_errors=True)
            shutil.copytree(folder, draft, symlinks=True, copy_function=_link_or_copy)
            yield draft
            if Path.cwd() == folder and not any(folder.iterdir()):  # keep the shell's folder alive
                for entry in list(draft.iterdir()):
                    entry.rename(folder / entry.name)
            elif not _exchange(draft, folder):
                folder.rename(old)
                draft.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
            for leftover in (draft, old):
                shutil.rmtree(leftover, ignore_errors=True)
            if not existed and not any(folder.iterdir()):
                folder.rmdir()


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another judge is writing {folder}. Wait for it to end.") from None
        yield
    finally:
        os.close(descriptor)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _exchange(one: Path, other: Path) -> bool:
    """Linux can swap two names in one step, on most file systems."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    arguments = _AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE
    return rename is not None and rename(*arguments) == 0
