"""Characters that only look like ASCII: full-width signs, curly quotes, invisible spaces."""

import unicodedata

_QUOTES = ('"', "'")
_AS_ASCII = str.maketrans(
    "。、“”„‘’´【】《》〈〉−–—‐∕⁄∗",
    ".,\"\"\"'''[]<><>----//*",
)
"""Those that Unicode's own normalisation leaves alone."""
_LETTERS_AS_ASCII = str.maketrans(
    "аеіорсухАВЕКМНОРСТХοΑΒΕΗΙΚΜΝΟΡΤΥΧΖ",
    "aeiopcyxABEKMHOPCTXoABEHIKMNOPTYXZ",
)
"""Cyrillic and Greek letters, which are no mistake in a Russian or Greek word."""


def plain(text: str) -> str:
    """The text with ASCII in place of each sign that looks like it, and with nothing invisible."""
    normal = unicodedata.normalize("NFKC", text.translate(_AS_ASCII))
    return "".join(char for char in normal if unicodedata.category(char) != "Cf")


def look_alike(first: str, second: str) -> bool:
    """Whether two texts differ in such characters, and otherwise at most in their spacing."""
    packed = [b"".join(text.encode().split()) for text in (first, second)]
    shapes = ["".join(plain(text).translate(_LETTERS_AS_ASCII).split()) for text in (first, second)]
    return packed[0] != packed[1] and shapes[0] == shapes[1]


def has_lookalike(token: str) -> bool:
    """Whether a token of code has one. A name in another script, or a text, is not that."""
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
    """Whether a quote that this code leaves open has a curly or full-width one for a partner."""
    if text.endswith(_QUOTES):
        return False
    return any(text.count(quote) % 2 > plain(text).count(quote) % 2 for quote in _QUOTES)
