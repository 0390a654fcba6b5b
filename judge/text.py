"""Bytes as people save them, to text; and anyone's text, to something safe to show."""

import codecs
import re
from collections.abc import Iterable, Iterator

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Python calls these printable, but they draw nothing: fillers, joiners, variation selectors.
_BLANK_GLYPHS = frozenset(
    map(chr, (0x34F, 0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, *range(0xFE00, 0xFE10)))
)


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec for a file that starts with `head`, if it is one of those."""
    for mark, codec in _BOMS:
        if head.startswith(mark):
            return codec
    sample = head[:64]
    if len(sample) >= 4 and b"\0" in sample:
        even, odd = sample[0::2], sample[1::2]
        if all(even) and odd.count(0) > len(odd) * 3 // 4:
            return "utf-16-le"
        if all(odd) and even.count(0) > len(even) * 3 // 4:
            return "utf-16-be"
    return None


def looks_like_gbk(content: bytes) -> bool:
    """GBK accepts many Latin-1 texts too, but in its common characters both bytes are high."""
    try:
        content.decode("gbk")
    except UnicodeDecodeError:
        return False
    return bool(re.search(rb"[\xb0-\xf7][\xa1-\xfe]", content))


def decode_leniently(content: bytes, fallback: str = "cp1252") -> str:
    """For names and tables, which old tools save in the system's own encoding."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("gbk" if looks_like_gbk(content) else fallback, errors="replace")


def clean_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A text file's chunks as UTF-8 with LF line ends and no byte-order mark."""
    decoder, held, first = None, b"", True
    for raw in chunks:
        chunk = raw
        if first and (codec := wide_encoding(raw)):
            decoder = codecs.getincrementaldecoder(codec)("replace")
        if decoder:
            chunk = decoder.decode(chunk).encode()
        if first:
            chunk, first = chunk.removeprefix(codecs.BOM_UTF8), False
        chunk, held = held + chunk, b""
        if b"\r" in chunk:
            if chunk.endswith(b"\r"):  # its LF may open the next chunk
                chunk, held = chunk[:-1], b"\r"
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield chunk
    if held:
        yield b"\n"


def clean(data: bytes) -> bytes:
    return b"".join(clean_chunks([data]))


def is_text(content: bytes) -> bool:
    return b"\0" not in content or bool(wide_encoding(content))


def as_text(content: bytes) -> str:
    """A source or a table, however it was saved."""
    return decode_leniently(clean(content))


def as_utf8(source: bytes) -> bytes:
    return as_text(source).encode()


def legible(text: str) -> str:
    """As `visible`, for text that holds names: these spaces and joiners are part of them."""
    return visible(text, keep="\u3000\u202f\xa0\u200c\u200d")


def visible(data: bytes | str, *, keep: str = "") -> str:
    """`data` with control codes, invisible characters and bytes that are not UTF-8 escaped."""
    text = data.decode(errors="surrogateescape") if isinstance(data, bytes) else data
    if text.isascii() and text.isprintable():
        return text
    return "".join(
        char if char in keep or (char.isprintable() and char not in _BLANK_GLYPHS) else escape(char)
        for char in text
    )


def escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
