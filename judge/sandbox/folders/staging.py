"""Keep a folder holding exactly some files, whatever a run has done to it."""

import mmap
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from judge.sandbox import system

# Any write moves a file's time off this one, however coarse the file system's clock. It is in
# 2001, as `zipfile` refuses a file from before 1980.
_STAGED_NS = (10**18, 10**18)

_Stamp = tuple[int, int, int, int]
"""(inode, mode, modification time, size)"""


class StagedFolder:
    """Names are relative to the folder, and "" is the folder itself.

    With `by_content`, a method does not rely on a file's time to show a write.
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
        """Hold `files` and `folders` alone, writing only what differs. True if the root is new."""
        wanted = {"", *(parent for name in files for parent in _parents(name))}
        wanted.update(parent for name in folders if name for parent in _parents(name + "/"))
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
        """Adding or removing an entry sets its folder's time, so no folder needs listing."""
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
        """Remove what is unwanted or was changed, and name the rest."""
        pending = [""]
        while pending:
            yield (folder := pending.pop())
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
        return bool(then and now and then[:2] == now[:2] and stat.S_ISDIR(now[1]))

    def _path(self, name: str) -> str:
        return f"{self.path}/{name}" if name else self.path


def times_show_every_write(folder: str) -> bool:
    """On tmpfs, a write to a mapped page that was read first leaves the file's time as it was."""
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


def _parents(name: str) -> Iterator[str]:
    if not all(map(system.files.is_plain_name, name.removesuffix("/").split("/"))):
        raise OSError(f"{name!r} is not a path inside the program's folder on this system")
    while name := name.rpartition("/")[0]:
        yield name


def _stamp(path: str) -> _Stamp | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mode, status.st_mtime_ns, status.st_size
