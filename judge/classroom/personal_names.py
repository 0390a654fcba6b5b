"""Compare names, however a site or a person has spelt them."""

import re
import unicodedata
from collections.abc import Sequence


def share_a_word(name: str, other: str) -> bool:
    ours, theirs = (words_of(without_accents(text)) for text in (name, other))
    return "".join(ours) == "".join(theirs) or any(len(word) > 1 for word in {*ours} & {*theirs})


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def without_accents(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))


def is_written_without_spaces(name: str) -> bool:
    """Whether it is Chinese, Japanese or Korean, where the family name also comes first."""
    return bool(name) and all(unicodedata.east_asian_width(char) == "W" for char in name)


def listed(names: Sequence[str], most: int = 12) -> str:
    """A name may have a comma in it, so a semicolon parts them."""
    more = f"; and {len(names) - most} more" if len(names) > most else ""
    return "; ".join(names[:most]) + more
