"""Make text for messages: escape what is unsafe to show, shorten, count and sort."""

import re

# Python calls these printable, but they draw nothing: fillers, joiners, variation selectors.
_BLANK_GLYPHS = frozenset(
    map(chr, (0x34F, 0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, *range(0xFE00, 0xFE10)))
)


def legible(text: str) -> str:
    """Escape as `visible` does, but keep the spaces and joiners that are part of people's names."""
    return visible(text, keep="\u3000\u202f\xa0\u200c\u200d")


def visible(data: bytes | str, *, keep: str = "") -> str:
    """Return the text with control codes, invisible characters and non-UTF-8 bytes escaped."""
    text = data.decode(errors="surrogateescape") if isinstance(data, bytes) else data
    if text.isascii() and text.isprintable():
        return text
    return "".join(
        char if char in keep or (char.isprintable() and char not in _BLANK_GLYPHS) else escape(char)
        for char in text
    )


def escape(char: str) -> str:
    """Return a character's escape sequence. A surrogate is shown as the byte that it stands for."""
    if "\udc80" <= char <= "\udcff":
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()


def last_line(output: bytes) -> str:
    """Return the last line of a program's output, where one that fails usually says why."""
    return visible(output.strip().rpartition(b"\n")[2])


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def counted(number: int, noun: str) -> str:
    """Return a phrase such as `1 case` or `2,000 cases`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Return a sort key that puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
