"""A runner's private folder, the box: a run reads from `program/` and works in `scratch/`."""

import os
import posixpath
from functools import cached_property

from judge.model.program import Files, Runnable
from judge.sandbox import system
from judge.sandbox.folders.staging import StagedFolder, checked_parents, times_show_every_write
from judge.sandbox.interface import BYTECODE_FILE, WorkingFiles
from judge.sandbox.temporary import TemporaryFolder


class Box:
    def __init__(self, *, confined: bool) -> None:
        """`confined` means that a run can change neither `program/` nor any file's time."""
        self._folder = TemporaryFolder("box")
        self.root = self._folder.path
        self.program = StagedFolder(os.path.join(self.root, "program"))
        self.scratch = StagedFolder(os.path.join(self.root, "scratch"))
        self.workdir = self.scratch.path
        self._confined = confined
        self._staged: tuple[str, str] | None = None
        self._working_files: WorkingFiles | None = None
        self._scratch_is_clean = False

    def stage(self, runnable: Runnable, working_files: WorkingFiles | None = None) -> bool:
        """Make the box hold `runnable`, the working files, and no trace of an earlier run.

        Return True if one of its two folders was made anew. Access rules that were made for the old
        folder do not cover the new one.
        """
        wanted = runnable.digest, runnable.workdir
        is_same, self._staged = self._staged == wanted, None
        is_new = False
        if not (is_same and (self._confined or self.program.is_intact(by_content=True))):
            is_new = self.program.fill(dict(runnable.files), by_content=not self._confined)
        if not (is_same and self._scratch_is_clean and working_files == self._working_files):
            files = _working_copies(runnable)
            if working_files:
                files = _with_working_files(files, working_files, runnable.workdir)
            is_new |= self.scratch.fill(files, [runnable.workdir], by_content=self._by_content)
            self._working_files = working_files
            self.workdir = os.path.normpath(os.path.join(self.scratch.path, runnable.workdir))
        self._staged, self._scratch_is_clean = wanted, False
        return is_new

    def inspect_scratch(self) -> bool:
        """True if the last run changed the scratch folder. If not, the next run reuses it as is."""
        self._scratch_is_clean = self.scratch.is_intact(by_content=self._by_content)
        return not self._scratch_is_clean

    def read_written(self, name: str, most: int) -> bytes:
        """Return up to `most` bytes of a file in the working folder, if the last run wrote it."""
        content = self.read_left(name, most)
        return content if content and self._was_written(os.path.join(self.workdir, name)) else b""

    def read_left(self, name: str, most: int) -> bytes | None:
        """Return up to `most` bytes of a regular file in the working folder, or else None."""
        path = os.path.normpath(os.path.join(self.workdir, name))
        is_inside = os.path.normcase(os.path.realpath(path)) == os.path.normcase(path)
        return _read(path, most) if is_inside and os.path.isfile(path) else None

    def written_files(self) -> Files:
        """Return each file that the last run made or changed in the scratch folder, by its path."""
        scratch = self.scratch.path
        paths = (os.path.join(root, name) for root, _, names in os.walk(scratch) for name in names)
        return tuple(
            (self._name_of(path), _read(path, -1))
            for path in sorted(paths)
            if not os.path.islink(path) and self._was_written(path)
        )

    def remove(self) -> None:
        self._folder.close()

    def _was_written(self, path: str) -> bool:
        return not self.scratch.is_as_staged(self._name_of(path), by_content=self._by_content)

    def _name_of(self, path: str) -> str:
        return path.removeprefix(self.scratch.path + os.sep).replace(os.sep, "/")

    @property
    def _by_content(self) -> bool:
        """True if a file's time may not show a write, so that contents must be compared."""
        return self.scratch.size_bytes > 0 and not self._times_are_reliable

    @cached_property
    def _times_are_reliable(self) -> bool:
        return self._confined and times_show_every_write(self.root)


def _working_copies(runnable: Runnable) -> dict[str, bytes]:
    """Return the files to copy into the scratch folder.

    A program that was given as a folder may read and change its own files by relative path.
    """
    if not runnable.is_folder:
        return {}
    return {
        name: content
        for name, content in runnable.files
        if name != BYTECODE_FILE and "__pycache__" not in name.split("/")
    }


def _with_working_files(
    own: dict[str, bytes], working_files: WorkingFiles, workdir: str
) -> dict[str, bytes]:
    """Return the given files, and those of the program's own that are in the way of no name."""
    given = {posixpath.join(workdir, name): content for name, content in working_files.given}
    taken = {*given, *(posixpath.join(workdir, name) for name in working_files.absent)}
    folders = {folder for name in taken for folder in checked_parents(name)}
    kept = {
        name: content
        for name, content in own.items()
        if name not in folders and taken.isdisjoint((name, *checked_parents(name)))
    }
    return kept | given


def _read(path: str, most: int) -> bytes:
    try:
        with open(path, "rb", opener=system.files.open_untrusted) as file:
            return file.read(most) or b""
    except OSError:
        return b""
