"""Word things for people, and make anyone's text safe to show."""

import re

# Python calls these printable, but they draw nothing: fillers, joiners, variation selectors.
_BLANK_GLYPHS = frozenset(
    map(chr, (0x34F, 0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, *range(0xFE00, 0xFE10)))
)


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


def last_line(said: bytes) -> str:
    """Where a program that fails usually says why."""
    return visible(said.strip().rpartition(b"\n")[2])


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
