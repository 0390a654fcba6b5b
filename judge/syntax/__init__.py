"""Read source by its syntax tree, and tell what each name in it is bound to."""

from msgspec import Struct


class Mention(Struct, frozen=True):
    """A name that is not bound to anything that the program itself defines, or not surely."""

    file: str
    line: int
    name: str
    owners: tuple[str, ...] = ()
    """The modules or classes that it is taken from, as far as they are known."""


class TooComplexError(Exception):
    """The source takes more work to read than any solution should."""
