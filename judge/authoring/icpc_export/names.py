"""Make names that the ICPC package format allows, and that every judge sorts in the same order."""

import hashlib
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence

from judge.authoring.safe_names import DistinctNames

_MAX_CHARACTERS = 100


def short_name(name: str) -> str:
    """Return a name for the package's own folder or zip."""
    short = re.sub(r"[^a-z0-9]", "", _in_ascii(name).lower())[:_MAX_CHARACTERS]
    return short or f"problem{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"


def file_names(names: Iterable[str]) -> list[str]:
    """Return an allowed and distinct name for each file, with the same ending."""
    parts = []
    for name in names:
        stem, ending = posixpath.splitext(name)
        if ending:
            ending = "." + _word(ending[1:].replace("c++", "cpp"))
        parts.append((_word(stem), ending))
    return _distinct(parts)


def ordered_names(names: Sequence[str]) -> list[str]:
    """Return names for cases or groups, numbered if they would not sort in the given order."""
    words = _distinct((_word(name), "") for name in names)
    # A judge may sort by the bare name, by the name with its ending, or by the whole path.
    if all(words == sorted(words, key=lambda word: word + end) for end in ("", ".", "/")):
        return words
    return [f"{index:0{len(str(len(words)))}}-{word}" for index, word in enumerate(words, 1)]


def _word(name: str) -> str:
    word = re.sub(r"[^A-Za-z0-9_-]", "_", _in_ascii(name).replace("/", "-"))
    # Judges skip some names with such a start, like __pycache__.
    return re.sub(r"^[-_]+", "_", word)[:_MAX_CHARACTERS]


def _in_ascii(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))


def _distinct(parts: Iterable[tuple[str, str]]) -> list[str]:
    names = DistinctNames("_")
    return [names.take(stem, ending) for stem, ending in parts]
