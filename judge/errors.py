"""Define the two errors that end a command without a verdict, and suggest a name for a typo."""

from collections.abc import Iterable


class UsageError(Exception):
    """The user can fix this. The message names the file, the cause and what to do."""


class JudgeError(Exception):
    """The judge, its sandbox or a problem's own program failed; no contestant is to blame."""


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """Return a sentence that names the nearest of `known`, or else lists them."""
    import difflib

    names = {name.lower(): name for name in known}
    nearest = difflib.get_close_matches(wrong.lower(), names, n=1, cutoff=0.6)
    nearest = nearest or [name for name in names if wrong and wrong.lower() in name]
    if nearest:
        return f"Did you mean '{names[nearest[0]]}'?"
    listed = list(names.values())
    return f"Choose from: {', '.join(listed[:12])}{', ...' if len(listed) > 12 else ''}."
