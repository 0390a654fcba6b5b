"""A runner's private folder: `program/` to read and `scratch/` to work in."""

import contextlib
import fcntl
import os
import time

from judge.model import Runnable
from judge.sandbox.forkserver.removal import remove_tree

_PREFIX = "judge-box-"
_LOCKED_WITHIN_SECONDS = 60


def temporary_root() -> str:
    chosen = os.environ.get("TMPDIR", "")
    return os.path.realpath(chosen if os.path.isdir(chosen) else "/tmp")


class Box:
    def __init__(self) -> None:
        self.root = os.path.join(temporary_root(), _PREFIX + os.urandom(6).hex())
        self.program = os.path.join(self.root, "program")
        self.scratch = os.path.join(self.root, "scratch")
        self._staged: Runnable | None = None
        os.mkdir(self.root, 0o700)
        self._lock = os.open(self.root, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)

    def stage(self, runnable: Runnable, *, trust_program_folder: bool) -> bool:
        """Make the box hold `runnable` and no trace of an earlier run.

        True if its two folders are new ones, which rules made for the old ones do not cover.
        """
        old, self._staged = self._staged, None
        if old and (self.scratch_changed or not (trust_program_folder or self._is_intact(old))):
            old = None
        # A write in a subfolder of the scratch would not show in the scratch's own time.
        if old and old.digest == runnable.digest and not any("/" in name for name in _linked(old)):
            self._staged = old
            return False
        rebuild = old is None or old.is_folder
        if rebuild:
            for folder in (self.program, self.scratch):
                remove_tree(folder)
                os.mkdir(folder)
        else:
            for entry in list(os.scandir(self.program)):
                (remove_tree if entry.is_dir() else os.unlink)(entry.path)
        for name, content in runnable.files:
            path = os.path.join(self.program, name)
            if "/" in name:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o700), "wb") as file:
                file.write(content)
        for name in _linked(runnable):
            os.makedirs(os.path.dirname(os.path.join(self.scratch, name)), exist_ok=True)
            os.symlink(os.path.join(self.program, name), os.path.join(self.scratch, name))
        for folder in (self.program, self.scratch):
            os.utime(folder, ns=(0, 0))
        self._staged = runnable
        return rebuild

    @property
    def scratch_changed(self) -> bool:
        return not self._untouched(self.scratch)

    def _is_intact(self, runnable: Runnable) -> bool:
        if runnable.is_folder or not self._untouched(self.program):
            return False
        try:
            for name, content in runnable.files:
                with open(os.path.join(self.program, name), "rb", buffering=0) as file:
                    if file.read() != content:
                        return False
        except OSError:
            return False
        return True

    @staticmethod
    def _untouched(folder: str) -> bool:
        """Adding or removing an entry sets the modification time, which `stage` left at zero."""
        try:
            return os.stat(folder).st_mtime_ns == 0
        except OSError:
            return False

    def remove(self) -> None:
        remove_tree(self.root)
        os.close(self._lock)


def _linked(runnable: Runnable) -> list[str]:
    """A folder may open its own files by relative path, so the scratch has links to them."""
    return [name for name, _ in runnable.files if runnable.is_folder and "__pycache__" not in name]


def remove_abandoned_boxes() -> None:
    """Remove what a judge that was killed together with its servers left behind."""
    with os.scandir(temporary_root()) as entries:
        boxes = [entry.path for entry in entries if entry.name.startswith(_PREFIX)]
    for path in boxes:
        with contextlib.suppress(OSError):  # in use, or another user's
            descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                status = os.fstat(descriptor)
                # An empty, new box may be one that its owner is about to lock.
                settled = os.listdir(path) or time.time() - status.st_mtime > _LOCKED_WITHIN_SECONDS
                if status.st_uid == os.geteuid() and settled:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    remove_tree(path)
            finally:
                os.close(descriptor)
