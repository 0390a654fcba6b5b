"""Read an untrusted zip: a class's download, a student's zip or a problem package.

The guards against zip bombs, links, unsafe paths and names in old encodings are all here. Each
caller gives its own limits, and decides whether to skip a bad file or to refuse the whole zip.
"""

import os
import posixpath
import shutil
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import IO, Protocol, TypeVar

from msgspec import Struct

from judge.decoding import IN_ZIPS, codec_named, decode_names
from judge.model.program import MIB

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError)
"""These are the errors that reading a damaged or encrypted zip can raise."""

# These four are from the zip format's specification, APPNOTE.TXT, 4.3.12, 4.4.4 and 4.6.9.
_MEMBER_SIGNATURE = b"PK\x01\x02"
_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075

_MAX_NAME_BYTES, _MAX_PATH_BYTES, _MAX_PATH_PARTS = 240, 2000, 40
_MAX_LINK_BYTES = 4096
# Windows writes the names in a zip in its DOS code page, not in the one that it uses for text.
_DOS_PAGES = {
    "cp1250": "cp852",
    "cp1251": "cp866",
    "cp1252": "cp850",
    "cp1253": "cp737",
    "cp1254": "cp857",
    "cp1255": "cp862",
    "cp1256": "cp720",
    "cp1257": "cp775",
}


class ZipMember(Struct, frozen=True):
    """A file, folder or link in an open zip."""

    archive: zipfile.ZipFile
    info: zipfile.ZipInfo
    name: str
    """The stored name as text. It may be an unsafe path."""
    guessed_encoding: str | None
    """The encoding in which the name was read, if that encoding is a guess."""

    @property
    def path(self) -> str:
        """The name with forward slashes. Some Windows programs store backslashes."""
        return self.name.replace("\\", "/")

    @property
    def size(self) -> int:
        """The unpacked size that the zip states. No read gives more bytes than this."""
        return self.info.file_size

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.info.external_attr >> 16)

    @property
    def is_encrypted(self) -> bool:
        return bool(self.info.flag_bits & _ENCRYPTED_FLAG)

    @property
    def has_safe_compression(self) -> bool:
        """True if it is stored or deflated. Other methods can use unlimited memory in one read."""
        return self.info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

    def open(self) -> IO[bytes]:
        """Open the content. Give every `read` a size, as only then is its memory bounded."""
        if not self.has_safe_compression:
            raise ValueError("only stored and deflated files are read")
        return self.archive.open(self.info)

    def read(self) -> bytes:
        with self.open() as file:
            return file.read(self.size + 1)


def list_members(
    archive: zipfile.ZipFile, origin: str, encoding: str | None = None
) -> list[ZipMember]:
    """Return all the members. `origin` names the zip in an error message.

    Names that are not Unicode are read in `encoding`, or else in an encoding that is guessed.
    """
    if encoding:
        encoding = _DOS_PAGES.get(codec_named(encoding), encoding)
    infos = archive.infolist()
    names = decode_names([_stored_name(info) for info in infos], IN_ZIPS, encoding, origin)
    return [
        ZipMember(archive, info, name.text, name.guessed_encoding)
        for info, name in zip(infos, names, strict=True)
    ]


def _stored_name(info: zipfile.ZipInfo) -> str | bytes:
    """Return the name as text if its encoding is certain, and otherwise as its bytes."""
    if info.flag_bits & _UTF8_NAME_FLAG:
        return info.filename
    extra, stored = info.extra, info.orig_filename.encode("cp437")  # as zipfile read the bytes
    heading = struct.pack("<BL", 1, zlib.crc32(stored))
    while len(extra) >= 4:  # zipfile reads this field only from Python 3.12 on
        kind, size = struct.unpack_from("<HH", extra)
        body, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH_FIELD and body[5:] and body[:5] == heading:
            return body[5:].decode(errors="replace").partition("\0")[0]
    stored = stored.partition(b"\0")[0]
    return stored.decode() if stored.isascii() else stored


def member_count_bound(content: bytes) -> int:
    """Return an upper bound on the number of members. Listing them could take too much memory."""
    return content.count(_MEMBER_SIGNATURE)


class TooManyFiles(Exception):
    """There are more files than the caller allows."""


class TooLarge(Exception):
    """The files together are larger than the caller allows."""


class _HasSize(Protocol):
    @property
    def size(self) -> int: ...


_File = TypeVar("_File", bound=_HasSize)


def within_limits(
    files: Iterable[_File], *, max_files: int | None = None, max_mb: int | None = None
) -> Iterator[_File]:
    """Yield the files, and raise `TooManyFiles` or `TooLarge` at the first one over a limit."""
    size = 0
    for count, file in enumerate(files, 1):
        size += file.size
        if max_files is not None and count > max_files:
            raise TooManyFiles
        if max_mb is not None and size > max_mb * MIB:
            raise TooLarge
        yield file


def path_inside(path: str) -> str | None:
    """Return the path in its shortest form, or None if it is absolute or leads up through `..`."""
    shortest = posixpath.normpath(path.replace("\\", "/"))
    if PureWindowsPath(shortest).anchor or ".." in shortest.split("/"):
        return None
    return shortest


def is_plain_path(path: str) -> bool:
    """True if the path has no `..` and no empty part, and is short enough to be created."""
    parts = path.split("/")
    if ".." in parts or "" in parts:
        return False
    if len(parts) > _MAX_PATH_PARTS or len(path.encode()) > _MAX_PATH_BYTES:
        return False
    return all(len(part.encode()) <= _MAX_NAME_BYTES for part in parts)


def extract(files: Sequence[ZipMember], root: Path) -> None:
    """Write the files into the new folder `root`. Raise ValueError if one of them is unsafe.

    After an error, the caller must delete `root`: it may hold a link that leads outside.
    """
    if not all(file.has_safe_compression for file in files):
        raise ValueError("it is not packed by deflate")
    if any(file.is_encrypted for file in files):
        raise ValueError("it is encrypted")
    root.mkdir(parents=True)
    links = []
    for file in files:
        path = path_inside(file.name)
        if path is None:
            raise ValueError(f"{file.name} lies outside it")
        target = root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        with file.open() as source:
            if file.is_link:
                links.append((target, os.fsdecode(source.read(_MAX_LINK_BYTES))))
                continue
            with target.open("wb") as copy:
                shutil.copyfileobj(source, copy)
    # Links are made last, so that no file is written through one.
    for link, destination in links:
        link.symlink_to(destination)
    for link, _ in links:
        if not link.resolve().is_relative_to(root.resolve()):
            raise ValueError(f"the link {link.relative_to(root)} leads outside it")
