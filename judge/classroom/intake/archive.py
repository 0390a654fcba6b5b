"""List the files of a folder or zip, and of the zips inside it, within limits."""

import io
import os
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.languages import MOST_SOURCE_MB
from judge.model import MIB
from judge.text import decode_leniently

MOST_FILES, MOST_MB = 100_000, 4096
MOST_INNER_FILES, MOST_INNER_MB, MOST_NESTING = 2000, 64, 3

_CLUTTER = frozenset(
    {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "node_modules"}
)
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)
_UTF8_NAME = 0x800


class Unreadable(Exception):
    """Says why, as the end of a sentence about the file."""


class Item(Struct, frozen=True):
    path: str
    """Where it is in the source."""
    name: str
    """Where it is among its student's files, once that is known."""
    size: int
    load: Callable[[], bytes]
    skip: str | None = None
    """Why it is no part of any submission, if that is clear from its name or kind."""

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    def read(self, most_mb: int = MOST_SOURCE_MB) -> bytes:
        if self.size > most_mb * MIB:
            raise Unreadable(f"is too large: over {most_mb} MiB")
        try:
            return self.load()
        except _ZIP_ERRORS as error:
            raise Unreadable(f"is corrupt, encrypted or unreadable ({error})") from None


def list_source(source: Path, stack: ExitStack) -> list[Item]:
    """The items can be read until `stack` closes."""
    if source.is_dir():
        items = _within_limits(_walk(source), MOST_FILES, None)
    elif not source.exists():
        raise UsageError(f"{source}: no such folder or zip. Check the path.")
    else:
        items = _within_limits(_open_zip(source, "", stack), MOST_FILES, MOST_MB)
    try:
        return sorted(items, key=lambda item: item.path)
    except Unreadable as error:
        raise UsageError(
            f"{source} {error}. Download it again, or unpack it and name the folder."
        ) from None


def unpack(item: Item, stack: ExitStack) -> list[Item]:
    """The files in a student's zip, and in the zips inside that, under one set of limits."""

    def contents(outer: Item, depth: int) -> Iterator[Item]:
        if depth > MOST_NESTING:
            raise Unreadable(f"nests zips more than {MOST_NESTING} deep")
        for inner in _open_zip(io.BytesIO(outer.read(MOST_INNER_MB)), f"{outer.path}/", stack):
            named = replace(inner, name=f"{outer.name[: -len('.zip')]}/{inner.name}")
            if named.is_zip and not named.skip:
                yield replace(named, skip="a zip, whose files are listed")
                yield from contents(named, depth + 1)
            else:
                yield named

    return list(_within_limits(contents(item, 1), MOST_INNER_FILES, MOST_INNER_MB))


def _within_limits(items: Iterator[Item], most_files: int, most_mb: int | None) -> Iterator[Item]:
    size = 0
    for count, item in enumerate(items, 1):
        size += item.size
        if count > most_files:
            raise Unreadable(f"holds more than {most_files:,} files")
        if most_mb and size > most_mb * MIB:
            raise Unreadable(f"is too large: it unpacks to more than {most_mb:,} MiB")
        yield item


def _walk(root: Path) -> Iterator[Item]:
    pending = [(root, "")]
    while pending:
        folder, prefix = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            raise Unreadable(f"has an unreadable folder, {folder} ({error.strerror})") from None
        for entry in entries:
            name = prefix + _tidy(decode_leniently(os.fsencode(entry.name)))
            skip = _skip_reason(name)
            if entry.is_dir(follow_symlinks=False) and not skip:
                pending.append((Path(entry.path), f"{name}/"))
                continue
            if not skip and not entry.is_file(follow_symlinks=False):
                skip = "a link or special file, which is never followed"
            size = entry.stat(follow_symlinks=False).st_size
            yield Item(name, name, size, Path(entry.path).read_bytes, skip)


def _open_zip(file: Path | io.BytesIO, prefix: str, stack: ExitStack) -> Iterator[Item]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
    except _ZIP_ERRORS:
        raise Unreadable("is corrupt, or is not a zip") from None
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _UTF8_NAME:  # zipfile has read the bytes as cp437
            name = decode_leniently(name.encode("cp437", errors="replace"), "cp437")
        name = _tidy(name.replace("\\", "/")).removeprefix("./")
        if name and not name.endswith("/"):
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            skip = "a link, which is never followed" if is_link else _skip_reason(name)
            yield Item(prefix + name, name, info.file_size, partial(_member, archive, info), skip)


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    # zipfile bounds what it inflates at a time for deflate only, and only for a sized read.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("only stored and deflated files are read")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS takes accents apart


def _skip_reason(name: str) -> str | None:
    parts = name.split("/")
    if ".." in parts or "" in parts or any(len(part.encode()) > 250 for part in parts):
        return "an unsafe path"
    if any(part.startswith(".") or part.lower() in _CLUTTER for part in parts):
        return "system clutter"
    return None
