"""How large a source may be for judge to parse it, and what to do when it cannot be parsed."""

MAX_PARSED_BYTES = 256 << 10
"""A larger source is not parsed outside the sandbox: it is taken to be a program by itself."""


def has_any(text: bytes, *pieces: bytes) -> bool:
    """True if one of the pieces occurs in the text. This is for sources that are not parsed.

    A piece in a comment counts too. At worst, that causes an unneeded question to a person.
    """
    return any(piece in text for piece in pieces)
