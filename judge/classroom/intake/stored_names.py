"""The names in a folder or a zip, as text."""

import os
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from judge.decoding import IN_FILES, IN_ZIPS, codec_named, encoding_of
from judge.text import visible

_UTF8_NAME, _UNICODE_PATH = 0x800, 0x7075  # APPNOTE.TXT, 4.4.4 and 4.6.9
# Windows writes the names in a zip in its DOS code page, not in that of its files.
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


class Name(NamedTuple):
    text: str
    guessed_encoding: str | None = None


def names_in_folder(names: Sequence[str], stated: str | None, origin: str) -> list[Name]:
    """Python has read them, and left a surrogate for each byte that it could not."""
    is_read = [name.encode(errors="ignore").decode() == name for name in names]
    given = [name if read else os.fsencode(name) for name, read in zip(names, is_read, strict=True)]
    return _as_text(given, IN_FILES, stated, origin)


def names_in_zip(members: Sequence[zipfile.ZipInfo], stated: str | None, origin: str) -> list[Name]:
    dos_page = stated and _DOS_PAGES.get(codec_named(stated), stated)
    return _as_text(list(map(_stored_name, members)), IN_ZIPS, dos_page, origin)


def _stored_name(info: zipfile.ZipInfo) -> str | bytes:
    """As text, where the zip says what it means."""
    if info.flag_bits & _UTF8_NAME:
        return info.filename
    extra, stored = info.extra, info.orig_filename.encode("cp437")  # as zipfile read the bytes
    heading = struct.pack("<BL", 1, zlib.crc32(stored))
    while len(extra) >= 4:  # zipfile reads this field only from Python 3.12 on
        kind, size = struct.unpack_from("<HH", extra)
        body, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and body[5:] and body[:5] == heading:
            return body[5:].decode(errors="replace").partition("\0")[0]
    stored = stored.partition(b"\0")[0]
    return stored.decode() if stored.isascii() else stored


def _as_text(
    names: Sequence[str | bytes], candidates: Sequence[str], stated: str | None, origin: str
) -> list[Name]:
    """One encoding serves all, as a class tells more than a name: 谢伟 in GBK is valid UTF-8."""
    unread = b"\n".join(name for name in names if isinstance(name, bytes))
    shared = encoding_of(unread, candidates, stated)
    # But any bytes pass for Western, so there a name from another machine would go unnoticed.
    is_each_its_own = shared.guess and shared.codec == candidates[0]

    def read(name: str | bytes) -> Name:
        guess = None
        if isinstance(name, bytes):
            encoding = encoding_of(name, candidates[:2]) if is_each_its_own else shared
            name, guess = encoding.read(name, f"{visible(name)} in {origin}"), encoding.guess
        return Name(unicodedata.normalize("NFC", name), guess)  # macOS takes accents apart

    return list(map(read, names))
