"""Undo what editors do to test data and settings: CR LF, a byte-order mark and UTF-16.

Other bytes stay as they are. Stored hashes depend on these rules, so no encoding is guessed here.
"""

import codecs
from collections.abc import Iterable, Iterator

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _wide_encoding(head: bytes) -> str | None:
    """Return the codec of a file that starts with `head`, if it is UTF-16 or UTF-32."""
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


def clean_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield a text file's chunks as UTF-8, with LF line ends and no byte-order mark."""
    decoder, held, first = None, b"", True
    for raw in chunks:
        chunk = raw
        if first and (codec := _wide_encoding(raw)):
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
