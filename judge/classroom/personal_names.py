"""Compare and list people's names, however a site or a person has spelt them."""

import re
import unicodedata
from collections.abc import Sequence


def share_a_word(name: str, other: str) -> bool:
    """True if the names have the same letters, or a word of two or more letters in common."""
    ours, theirs = (words_of(without_accents(text)) for text in (name, other))
    return "".join(ours) == "".join(theirs) or any(len(word) > 1 for word in {*ours} & {*theirs})


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def without_accents(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))


def is_written_without_spaces(name: str) -> bool:
    """True for a Chinese, Japanese or Korean name, in which the family name also comes first."""
    return bool(name) and all(unicodedata.east_asian_width(char) == "W" for char in name)


def listed(names: Sequence[str], most: int = 12) -> str:
    """Join the first `most` names with semicolons, because a name may hold a comma."""
    more = f"; and {len(names) - most} more" if len(names) > most else ""
    return "; ".join(names[:most]) + more
