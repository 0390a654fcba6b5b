"""Read source code: its syntax tree, its tokens, its declarations and the names that it uses.

Nothing in this package runs a program or a compiler.
"""

from msgspec import Struct


class Mention(Struct, frozen=True):
    """A use of a name that may be a library's, as it is not certain that the program defines it."""

    file: str
    line: int
    name: str
    owners: tuple[str, ...] = ()
    """The modules or classes that the name is taken from, as far as they are known."""


class TooComplexError(Exception):
    """The source takes more work to read than any solution should."""


class TooSlow(Exception):
    """Reading a source has passed its deadline. A lexer or a parser can take quadratic time."""
