"""Warn a person of each encoding that was guessed, because no guess is sure."""

from collections.abc import Callable


def warn_of_guess(what: object, encoding: str | None, warn: Callable[[str], None]) -> None:
    """Warn that `what` was read in a guessed encoding, and ask for `--encoding` if it is wrong."""
    if encoding:
        warn(
            f"{what} is not Unicode, and was read as {encoding}. "
            "If names look wrong, give judge grade --encoding"
        )
