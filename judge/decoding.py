"""Turn the bytes of a source file, a table or a file's name into text.

UTF-8 is taken as it is. For anything else, chardet chooses among a few likely encodings.
"""

import codecs
import re
from collections.abc import Sequence

from msgspec import Struct

from judge.errors import UsageError
from judge.text import visible

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
_UNICODE = ("ascii", "utf-8", *_WIDE)
# The encodings that may be guessed, the likeliest first. With more of them, short texts would be
# misread: many Western rosters as Windows-1250, and one Chinese name in ten as EUC-KR.
IN_FILES = ("cp1252", "gb18030", "big5hkscs", "cp932", "cp1251")
IN_ZIPS = ("cp850", "gb18030", "big5hkscs", "cp932")
IN_SOURCES = IN_FILES[:2]
_ONE_NAME_BYTES = 6
"""A text with at most this many non-ASCII bytes is tried only in the first two encodings.

Given all the encodings, chardet reads `Óscar` as Russian, and reports a high confidence.
"""
_COMMON_NAMES = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp932": "Shift_JIS",
}
# A file that is said to be in one of these encodings often has characters that Python's codec of
# that name lacks. So a larger codec is used.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
# The second byte of a Chinese or Japanese character may be an ASCII letter or symbol.
_WORD_NOT_IN_ASCII = rb"(?<![A-Za-z])[A-Za-z]*+(?:[\x80-\xff]++[0-~]?+[A-Za-z]*+)++"


class Encoding(Struct, frozen=True):
    """The encoding in which some bytes are read, and how it was found."""

    codec: str
    guess: str | None = None
    """The name to show to a person if the encoding is guessed. `--encoding` accepts this name."""
    stated: str | None = None
    """The name that a person gave, if the encoding is the stated one."""

    @property
    def is_wide(self) -> bool:
        """True for UTF-16 and UTF-32."""
        return self.codec in _WIDE

    def read(self, content: bytes, origin: str = "the file") -> str:
        """Return the text, with LF line ends and no byte-order mark.

        `origin` names the content in an error message.
        """
        if self.stated:
            errors = "strict"
        elif self.is_wide:
            errors = "ignore"  # a byte that a tool has appended to UTF-16 is no character
        else:
            errors = "replace"
        try:
            text = content.removeprefix(codecs.BOM_UTF8).decode(self.codec, errors)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            place = f" (see line {line})" if line > 1 else ""
            raise UsageError(
                f"{origin} is not in {self.stated}{place}. "
                "Give judge grade another --encoding, or --encoding= to have it guessed."
            ) from None
        return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(content: bytes, candidates: Sequence[str], stated: str | None = None) -> Encoding:
    """Return the content's Unicode encoding, or else the `stated` one, or else a guess.

    Unicode comes before `stated`, so that one `--encoding` serves all the files of a run.
    """
    if _is_utf8_text(content):  # chardet would agree, but it is slow to import
        return Encoding("utf-8")
    import chardet

    sample = _non_ascii_words(content)
    is_short = len(sample.translate(None, bytes(range(128)))) <= _ONE_NAME_BYTES
    found = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=(*_UNICODE, *(candidates[:2] if is_short else candidates)),
        no_match_encoding=candidates[0],
        compat_names=False,
    )
    codec = found["encoding"] or candidates[0]  # chardet gives None for a binary file
    if codec in _UNICODE:
        return Encoding(codec)
    if stated:
        return Encoding(codec_named(stated), stated=stated)
    return Encoding(codec, guess=_COMMON_NAMES.get(codec, codec))


def _is_utf8_text(content: bytes) -> bool:
    if b"\0" in content:  # UTF-16 without a byte-order mark can be valid UTF-8 too
        return False
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _non_ascii_words(content: bytes) -> bytes:
    """Return the words that show the encoding, each once.

    Given the whole content, chardet reads one Chinese name among English ones as Western. It also
    scores only the first 16 kB, whatever its `max_bytes`.
    """
    if b"\0" in content:  # UTF-16 cannot be cut at single bytes
        return content
    words = re.findall(_WORD_NOT_IN_ASCII, content.removeprefix(codecs.BOM_UTF8))
    return b"".join(b"\r%b\r" % word for word in dict.fromkeys(words))


class DecodedName(Struct, frozen=True):
    text: str
    guessed_encoding: str | None = None


def decode_names(
    names: Sequence[str | bytes], candidates: Sequence[str], stated: str | None, origin: str
) -> list[DecodedName]:
    """Return the names in one folder or zip as text. `origin` names it in an error message.

    All names are read in one encoding, because one name is too short to show it: 谢伟 in GBK is
    valid UTF-8 too.
    """
    undecoded = b"\n".join(name for name in names if isinstance(name, bytes))
    shared = encoding_of(undecoded, candidates, stated)
    # Any bytes are valid in the Western encoding, so it would hide a name in another encoding. If
    # Western was guessed, each name therefore gets a guess of its own.
    is_guessed_western = shared.guess and shared.codec == candidates[0]

    def decode(name: str | bytes) -> DecodedName:
        if isinstance(name, str):
            return DecodedName(name)
        encoding = encoding_of(name, candidates[:2]) if is_guessed_western else shared
        return DecodedName(encoding.read(name, f"{visible(name)} in {origin}"), encoding.guess)

    return [decode(name) for name in names]


def codec_named(name: str) -> str:
    """Return Python's codec for the name that a person gave, or refuse an unknown name."""
    try:
        b"a".decode(name, "ignore")  # `codecs.lookup` would take base64 too
    except (LookupError, ValueError):
        raise UsageError(
            f"unknown encoding '{name}'. Give --encoding a name such as "
            f"{', '.join(_COMMON_NAMES.values())}, EUC-KR or Windows-1250."
        ) from None
    codec = codecs.lookup(name).name
    return _SUPERSETS.get(codec, codec)


def is_text(content: bytes) -> bool:
    """True if the content has no NUL character. UTF-16 text has NUL bytes, and still counts."""
    if b"\0" not in content:
        return True
    head = content[:4096]
    encoding = encoding_of(head, IN_SOURCES)
    return encoding.is_wide and "\0" not in encoding.read(head)


def as_text(source: bytes) -> str:
    """Return a source file as text with LF line ends, whatever its encoding."""
    return encoding_of(source, IN_SOURCES).read(source)


def as_utf8(source: bytes) -> bytes:
    return as_text(source).encode()
