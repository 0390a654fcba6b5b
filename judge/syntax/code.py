"""A source file as similarity sees it: a list of tokens, and the definitions that they form.

Each language has a reader that makes this record, even from a source that does not compile.
"""

from collections.abc import Sequence

from msgspec import Struct

OWN_NAME = "<name>"
"""The shape of each name that the author was free to choose."""
END_OF_LINE, INDENT, DEDENT = "<end>", "<indent>", "<dedent>"
"""These tokens stand for layout, where it has a meaning."""


class Definition(Struct):
    """A function, class, macro, global or import: the tokens from `start` up to `stop`."""

    start: int
    stop: int
    names: Sequence[str] | None
    """The definition counts as used if one of these names occurs. An import has an empty list.

    None means that it always counts as used, like an operator, which is called without a name.
    """
    parent: int | None = None
    """The index of the class or function that the definition stands in."""
    is_input_helper: bool = False
    """True for a part of a fast input reader. People copy such code from public templates."""


class Code(Struct, frozen=True):
    words: list[str]
    """The text of each token. Comments and docstrings are left out."""
    shapes: list[str]
    """The shape of each token: its text, or OWN_NAME for a name that the author could choose."""
    lines: list[int]
    """The line on which each token starts."""
    definitions: list[Definition]
    """Each definition comes after its parent."""
    signs_of_program: frozenset[str]
    """If the code that runs has none of these words, it is a library that others will call."""
