"""Keep results in the user's cache folder, any part of which may be deleted at any time.

Entries are named by content. Each has a checksum, and a damaged one counts as absent.
"""

import contextlib
import os
import shutil
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

_KEPT_DAYS = 30
_CHECKSUM_BYTES = 8
_CHUNK_BYTES = 1 << 20
_TRUSTED_SECONDS = 60


def cache_folder(kind: str) -> Path:
    """Return the folder for this kind of entry. Raise RuntimeError if the user has no home."""
    import platformdirs

    return platformdirs.user_cache_path("judge", appauthor=False) / kind


def recall(kind: str, key: str) -> bytes | None:
    """Return what `remember` stored under this key, or None if it is absent or damaged."""
    try:
        path = _entry(kind, key)
        os.utime(path)  # so that `forget_unused` keeps it
        stored = path.read_bytes()
    except (OSError, RuntimeError):
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(os.fsencode(key), content) else None


def remember(kind: str, key: str, content: bytes) -> None:
    """Store the content if possible. With no room or no home folder, nothing is stored."""
    with contextlib.suppress(OSError, RuntimeError):
        folder = cache_folder(kind)
        folder.mkdir(0o700, parents=True, exist_ok=True)
        forget_unused(folder)
        write_whole(_entry(kind, key), _checksum(os.fsencode(key), content) + content)


def file_holding(kind: str, key: str, content: bytes) -> Path:
    """Return the path of a file with this content, and write it if need be. `key` is its digest."""
    folder = cache_folder(kind)
    path = folder / key
    with contextlib.suppress(FileNotFoundError):
        if path.read_bytes() == content:
            os.utime(path)  # so that `forget_unused` keeps it
            return path
    folder.mkdir(0o700, parents=True, exist_ok=True)
    write_whole(path, content)
    # Tidy after one write in 256, as doing so after each would take quadratic time.
    if key.startswith("00"):
        forget_unused(folder)
    return path


def _entry(kind: str, key: str) -> Path:
    return cache_folder(kind) / f"{key}.entry"


def seal(path: Path) -> None:
    """Record the checksum of a file or folder that other programs will read from the cache."""
    write_whole(_seal_of(path), _content_checksum(path) + _stamp(path))


def is_intact(path: Path) -> bool:
    """True if the file or folder still holds what it held when it was sealed.

    It may be large. So unless it has been written to, its content is read only once a minute.
    """
    try:
        recorded, stamp = _seal_of(path).read_bytes(), _stamp(path)
        checksum = recorded[:_CHECKSUM_BYTES]
        if recorded == checksum + stamp:
            return True
        if checksum != _content_checksum(path):
            return False
    except OSError:
        return False
    with contextlib.suppress(OSError):
        write_whole(_seal_of(path), checksum + stamp)
    return True


def _seal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.seal")


def _stamp(path: Path) -> bytes:
    """Return a value that changes with any write, and also each minute to notice a bad disk."""
    facts: list[object] = [time.time() // _TRUSTED_SECONDS]
    for file in _files_in(path):
        status = file.lstat()
        facts.append((file.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return _checksum(ascii(facts).encode())


def _content_checksum(path: Path) -> bytes:
    crc = 0
    for file in _files_in(path):
        crc = zlib.crc32(ascii((file.relative_to(path).parts, file.lstat().st_size)).encode(), crc)
        if file.is_symlink():
            crc = zlib.crc32(os.fsencode(file.readlink()), crc)
            continue
        with file.open("rb", buffering=0) as content:
            while chunk := content.read(_CHUNK_BYTES):
                crc = zlib.crc32(chunk, crc)
    return b"%08x" % crc


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_symlink() or not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        yield from _files_in(child)


def _checksum(*parts: bytes) -> bytes:
    """Return a CRC. That is enough against accidents, and only the user can write to the cache."""
    crc = 0
    for part in parts:
        crc = zlib.crc32(part, crc)
    return b"%08x" % crc


def write_whole(path: Path, content: bytes) -> None:
    """Write the file atomically, so that no other process ever reads it half written."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def forget_unused(folder: Path, kept_days: int = _KEPT_DAYS) -> None:
    """Delete the entries that have not been used for `kept_days`."""
    for path in folder.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime <= kept_days * 86400:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
