"""Bytes as people save them, to text. chardet names the encoding."""

import codecs
import io
import re
from collections.abc import Sequence

from msgspec import Struct

from judge.errors import UsageError

_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Each further candidate takes short texts from these: Windows-1250 would take many Western
# rosters, EUC-KR one Chinese name in ten, and cp866 a lone José.
IN_FILES = ("cp1252", "cp1251", "gb18030", "big5hkscs", "cp932")
IN_ZIPS = ("cp850", "gb18030", "big5hkscs", "cp932")
IN_SOURCES = ("cp1252", "gb18030")
_COMMON_NAMES = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp932": "Shift_JIS",
}
# What programs write under these names has more characters than Python's codec of that name.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
# chardet weighs only the first 16 kB, and lines of plain ASCII would outvote one Chinese name.
# With the line end before it, a row that starts "BM" or "MZ" cannot pass for a file's signature.
_TELLING_LINE = rb"(?m)\n?^[^\n\0\x80-\xff]*+[\0\x80-\xff].*\n?"


class Encoding(Struct, frozen=True):
    codec: str
    guess: str | None = None
    """Its name for people and for --encoding, unless it is Unicode or was stated."""
    stated: str | None = None

    def read(self, content: bytes, origin: str = "the file") -> str:
        """With LF line ends and no byte-order mark. `origin` names the content in an error."""
        stream = io.BytesIO(content.removeprefix(codecs.BOM_UTF8))
        try:
            return io.TextIOWrapper(stream, self.codec, None if self.stated else "replace").read()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise UsageError(
                f"{origin} is not in {self.stated}{f' (see line {line})' if line > 1 else ''}. "
                "Give another --encoding or none, or save it as UTF-8."
            ) from None


def encoding_of(content: bytes, candidates: Sequence[str], stated: str | None = None) -> Encoding:
    """What is `stated` yields to Unicode, so that one option serves all the files of a run."""
    import chardet

    # Before LF rather than CR, it takes the é of a lone José for Cyrillic.
    lines = b"".join(re.findall(_TELLING_LINE, content)).replace(b"\n", b"\r")
    found = chardet.detect(
        lines,
        max_bytes=len(lines) + 1,
        include_encodings=(*_UNICODE, *candidates),
        no_match_encoding=candidates[0],
        compat_names=False,
    )
    codec = found["encoding"] or "ascii"  # None is its word for a file that is no text
    if codec in _UNICODE:
        return Encoding(codec)
    if stated:
        return Encoding(codec_named(stated), stated=stated)
    return Encoding(codec, guess=_COMMON_NAMES.get(codec, codec))


def codec_named(name: str) -> str:
    try:
        b"a".decode(name, "ignore")  # `codecs.lookup` would take base64 too
    except (LookupError, ValueError):
        raise UsageError(
            f"unknown encoding '{name}'. Give --encoding a name such as "
            f"{', '.join(_COMMON_NAMES.values())}, EUC-KR or Windows-1250."
        ) from None
    codec = codecs.lookup(name).name
    return _SUPERSETS.get(codec, codec)


def as_text(source: bytes) -> str:
    return encoding_of(source, IN_SOURCES).read(source)


def as_utf8(source: bytes) -> bytes:
    return as_text(source).encode()
