"""Tell a misspelt name from a name that another system could define."""

import difflib
from collections.abc import Iterable

_LIKENESS = 0.8  # one wrong letter in five


def is_typo(name: str, known: Iterable[str]) -> bool:
    """True if the name is one of the known names, or nearly so."""
    lowered = {word.lower() for word in known}
    return bool(difflib.get_close_matches(name[:100].lower(), lowered, 1, _LIKENESS))
