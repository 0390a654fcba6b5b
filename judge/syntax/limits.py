"""How large a source may be for judge to parse it."""

MAX_PARSED_BYTES = 256 << 10
"""A larger source is not parsed outside the sandbox: it is taken to be a program by itself."""


def has_any(text: bytes, *pieces: bytes) -> bool:
    """For a text that no tool could parse. Comments count too, which errs towards asking."""
    return any(piece in text for piece in pieces)
