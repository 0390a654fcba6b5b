"""No guess at an encoding is sure, so a person is told of each."""

from collections.abc import Callable


def warn_of_guess(what: object, encoding: str | None, warn: Callable[[str], None]) -> None:
    if encoding:
        warn(
            f"{what} is not Unicode, and was read as {encoding}. "
            "If names look wrong, give judge grade --encoding"
        )
