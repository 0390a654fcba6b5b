"""Bytes as people save them, to text. Unicode is read as it is; for the rest, chardet guesses."""

import codecs
import io
import re
from collections.abc import Sequence
from itertools import filterfalse, islice

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.line_ends import clean, wide_encoding

# Each further candidate takes short texts from these: Windows-1250 would take many Western
# rosters, EUC-KR one Chinese name in ten, and cp866 a lone José. The first is the last resort.
_IN_FILES = ("cp1252", "cp1251", "gb18030", "big5hkscs", "cp932")
_IN_ZIPS = ("cp850", "gb18030", "big5hkscs", "cp932")
# A source often has one such word in all, and nobody can state its encoding.
_IN_SOURCES = ("cp1252", "gb18030")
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
# The second byte of a Chinese or Japanese character may be an ASCII sign.
_PHRASE = rb"(?:[A-Za-z ]+|[\x80-\xff]+[0-~]?){1,1000}"
_MAX_PHRASES = 20_000


class Decoded(Struct, frozen=True):
    text: str
    encoding: str = "UTF-8"
    """To show, and to give to --encoding."""
    is_guess: bool = False

    @property
    def guessed_encoding(self) -> str | None:
        return self.encoding if self.is_guess else None


def decode(content: bytes, encoding: str | None = None, *, origin: str = "the file") -> Decoded:
    """With LF line ends and no byte-order mark. `origin` names the content in an error.

    `encoding` is for content that is not Unicode, so that one option serves all files of a run.
    """
    if encoding:
        check_encoding(encoding)
    return _decode(content, encoding, _IN_FILES, origin)


def decode_names(
    names: Sequence[bytes], encoding: str | None = None, *, origin: str = "a name"
) -> list[Decoded]:
    """A folder's names, of which some may be UTF-8 and others not."""
    old = list(filterfalse(_is_utf8, names))
    read = dict(zip(old, _decode_old(old, encoding, _IN_FILES, origin), strict=True)) if old else {}
    return [read.get(name) or Decoded(name.decode()) for name in names]


def decode_zip_names(names: Sequence[bytes], encoding: str | None, *, origin: str) -> list[Decoded]:
    """One tool wrote them, so they are UTF-8 only if all are: 谢伟 in GBK is valid UTF-8 too."""
    if all(map(_is_utf8, names)):
        return [Decoded(name.decode()) for name in names]
    dos_page = encoding and _DOS_PAGES.get(_codec(encoding), encoding)
    return _decode_old(names, dos_page, _IN_ZIPS, origin)


def check_encoding(name: str) -> None:
    try:
        b"a".decode(name, "ignore")  # `codecs.lookup` would take base64 too
    except (LookupError, ValueError):
        raise UsageError(
            f"unknown encoding '{name}'. Give --encoding a name such as "
            f"{', '.join(_COMMON_NAMES.values())}, EUC-KR or Windows-1250."
        ) from None


def is_text(content: bytes) -> bool:
    return b"\0" not in content or bool(wide_encoding(content))


def as_text(source: bytes) -> str:
    return _decode(source, None, _IN_SOURCES, "").text


def as_utf8(source: bytes) -> bytes:
    return as_text(source).encode()


def _is_utf8(content: bytes) -> bool:
    """chardet would say the same, but takes longer to load than `judge run` takes in all."""
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _codec(encoding: str) -> str:
    check_encoding(encoding)
    name = codecs.lookup(encoding).name
    return _SUPERSETS.get(name, name)


def _decode(content: bytes, stated: str | None, candidates: Sequence[str], origin: str) -> Decoded:
    cleaned = clean(content)
    if _is_utf8(cleaned):
        return Decoded(cleaned.decode(), (wide_encoding(content) or "utf-8").upper())
    (read,) = _decode_old([content.removeprefix(codecs.BOM_UTF8)], stated, candidates, origin)
    return replace(read, text=read.text.replace("\r\n", "\n").replace("\r", "\n"))


def _decode_old(
    parts: Sequence[bytes], stated: str | None, candidates: Sequence[str], origin: str
) -> list[Decoded]:
    """All in one encoding."""
    encoding = stated or _guess(b"\n".join(parts), candidates)
    codec, errors = _codec(encoding), "strict" if stated else "replace"
    try:
        return [
            Decoded(part.decode(codec, errors), encoding, not (stated or part.isascii()))
            for part in parts
        ]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"{origin} is not in {encoding}{f' (see line {line})' if line > 1 else ''}. "
            "Give another --encoding or none, or save it as UTF-8."
        ) from None


def _guess(content: bytes, candidates: Sequence[str]) -> str:
    import chardet

    # It weighs only the first 16 kB, ASCII included: code or IDs would outvote a Chinese name.
    lines = filterfalse(bytes.isascii, io.BytesIO(content))
    phrases = (match[0].strip() for line in lines for match in re.finditer(_PHRASE, line))
    sample = dict.fromkeys(filterfalse(bytes.isascii, islice(phrases, _MAX_PHRASES)))
    found = chardet.detect(
        b",%b," % b",".join(sample),
        include_encodings=candidates,
        no_match_encoding=candidates[0],
        compat_names=False,
    )
    codec = found["encoding"] or candidates[0]
    return _COMMON_NAMES.get(codec, codec)
