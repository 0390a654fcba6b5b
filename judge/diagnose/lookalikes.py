"""Detect characters that only look like ASCII: full-width signs, curly quotes, invisible spaces."""

import unicodedata

_QUOTES = ('"', "'")
_AS_ASCII = str.maketrans(
    "。、“”„‘’´【】《》〈〉−–—‐∕⁄∗",
    ".,\"\"\"'''[]<><>----//*",
)
"""The ASCII form of signs that Unicode's own normalisation does not change."""
_LETTERS_AS_ASCII = str.maketrans(
    "аеіорсухАВЕКМНОРСТХοΑΒΕΗΙΚΜΝΟΡΤΥΧΖ",
    "aeiopcyxABEKMHOPCTXoABEHIKMNOPTYXZ",
)
"""The Cyrillic and Greek letters that look Latin. They are a mistake only among Latin letters."""


def plain(text: str) -> str:
    """Return the text with ASCII in place of each lookalike sign, and without invisible ones."""
    normal = unicodedata.normalize("NFKC", text.translate(_AS_ASCII))
    return "".join(char for char in normal if unicodedata.category(char) != "Cf")


def look_alike(first: str, second: str) -> bool:
    """True if two texts differ in lookalike characters, and otherwise at most in spacing."""
    packed = [b"".join(text.encode().split()) for text in (first, second)]
    shapes = ["".join(plain(text).translate(_LETTERS_AS_ASCII).split()) for text in (first, second)]
    return packed[0] != packed[1] and shapes[0] == shapes[1]


def has_lookalike(token: str) -> bool:
    """True if a token of code has a lookalike character by mistake.

    A name in another script is no mistake, and neither is the content of a string.
    """
    if token.isascii():
        return False
    if any(quote in token for quote in _QUOTES):
        return is_closed_by_lookalike(token)
    if not f"_{token}".isidentifier():
        return any(plain(char).isascii() for char in token if not char.isascii())
    is_full_width = any(unicodedata.east_asian_width(char) == "F" for char in token)
    has_latin = any(char.isascii() and char.isalpha() for char in token)
    return is_full_width or (has_latin and token.translate(_LETTERS_AS_ASCII).isascii())


def is_closed_by_lookalike(text: str) -> bool:
    """True if the code opens a string with an ASCII quote, and closes it with a lookalike."""
    if text.endswith(_QUOTES):
        return False
    return any(text.count(quote) % 2 > plain(text).count(quote) % 2 for quote in _QUOTES)
