"""Put a given set of files into a folder ("stage" them), and restore them after a run."""

import mmap
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from msgspec import Struct

from judge.sandbox import system

# Staged files get this time, so that any write changes it, however coarse the file system's clock.
# The time is in 2001, because `zipfile` refuses a file from before 1980.
_STAGED_NS = (10**18, 10**18)


class _Stamp(Struct, frozen=True):
    """The facts about a file or folder that show whether a run has changed it."""

    inode: int
    mode: int
    modified_ns: int
    size: int


class StagedFolder:
    """A folder that remembers what was put into it, and so can tell what a run has changed.

    Names are relative to the folder, and "" is the folder itself. With `by_content`, a method
    compares contents, and does not rely on a file's time to show a write.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        self._files: Mapping[str, bytes] = {}
        self._stamps: dict[str, _Stamp | None] = {}
        self.size_bytes = 0

    @property
    def entries(self) -> int:
        return len(self._stamps) - 1

    def fill(
        self, files: Mapping[str, bytes], folders: Iterable[str] = (), *, by_content: bool
    ) -> bool:
        """Make the folder hold only `files` and `folders`, writing only what differs.

        Return True if the folder itself had to be made anew.
        """
        wanted = _all_folders(files, folders)
        is_new = not self._is_same_folder("")
        if is_new:
            system.files.remove_tree(self.path)
        kept = set() if is_new else set(self._prune(files, wanted, by_content))
        stamps, self._stamps, self._files = self._stamps, {}, {}  # in case a write fails
        for name in sorted(wanted - kept):
            os.mkdir(self._path(name))
        for name in files.keys() - kept:
            with open(self._path(name), "xb", opener=partial(os.open, mode=0o700)) as file:
                file.write(files[name])
        # Parents come first, so that no check follows a link that has taken a folder's place.
        for name in (*sorted(wanted), *files):
            if name in wanted or name not in kept:
                os.utime(self._path(name), ns=_STAGED_NS)
                stamps[name] = _stamp(self._path(name))
            self._stamps[name] = stamps[name]
        self._files, self.size_bytes = files, sum(map(len, files.values()))
        return is_new

    def is_intact(self, *, by_content: bool) -> bool:
        """True if nothing has changed since `fill`.

        Adding or removing an entry changes its folder's time, so no folder needs to be listed.
        """
        return all(self.is_as_staged(name, by_content=by_content) for name in self._stamps)

    def is_as_staged(self, name: str, *, by_content: bool) -> bool:
        path = self._path(name)
        if name not in self._stamps or _stamp(path) != self._stamps[name]:
            return False
        if not by_content or name not in self._files:
            return True
        try:
            with open(path, "rb", buffering=0) as file:
                return file.read() == self._files[name]
        except OSError:
            return False

    def _prune(
        self, files: Mapping[str, bytes], folders: set[str], by_content: bool
    ) -> Iterator[str]:
        """Remove each entry that is unwanted or was changed, and yield the names of the rest."""
        pending = [""]
        while pending:
            folder = pending.pop()
            yield folder
            for entry in list(os.scandir(self._path(folder))):
                name = f"{folder}/{entry.name}" if folder else entry.name
                is_wanted = name in files and files[name] == self._files.get(name)
                if name in folders and self._is_same_folder(name):
                    pending.append(name)
                elif is_wanted and self.is_as_staged(name, by_content=by_content):
                    yield name
                elif entry.is_dir(follow_symlinks=False):
                    system.files.remove_tree(entry.path)
                else:
                    os.unlink(entry.path)

    def _is_same_folder(self, name: str) -> bool:
        then, now = self._stamps.get(name), _stamp(self._path(name))
        if then is None or now is None:
            return False
        return then.inode == now.inode and then.mode == now.mode and stat.S_ISDIR(now.mode)

    def _path(self, name: str) -> str:
        return f"{self.path}/{name}" if name else self.path


def times_show_every_write(folder: str) -> bool:
    """True if every write to a file in this folder changes the file's time.

    That is not so on tmpfs, for a write to a mapped page that was read first.
    """
    path = os.path.join(folder, "probe")
    with open(path, "w+b", buffering=0) as file:
        try:
            file.write(b"0")
            os.utime(path, ns=_STAGED_NS)
            before = _stamp(path)
            with mmap.mmap(file.fileno(), 1) as page:
                page[0] += 1
            return _stamp(path) != before
        except OSError:
            return False
        finally:
            os.unlink(path)


def _all_folders(files: Iterable[str], folders: Iterable[str]) -> set[str]:
    """Return the root, the given folders, and every folder above them or above one of the files."""
    found = {""}
    for name in files:
        found.update(checked_parents(name))
    for name in filter(None, folders):
        found.update(checked_parents(name + "/"))
    return found


def checked_parents(name: str) -> Iterator[str]:
    """Yield the folders above a file. Raise OSError if its path could lead outside the root."""
    if not all(map(system.files.is_plain_name, name.removesuffix("/").split("/"))):
        raise OSError(f"{name!r} is not a path inside the program's folder on this system")
    while name := name.rpartition("/")[0]:
        yield name


def _stamp(path: str) -> _Stamp | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return _Stamp(status.st_ino, status.st_mode, status.st_mtime_ns, status.st_size)
