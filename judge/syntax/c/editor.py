"""Make the small changes to a C or C++ source that let it be built as a part of another program.

The ICPC export needs these changes. They use the tokens and not the syntax tree, because the
branches of an `#if` may each open a brace, which no grammar can read.
"""

from collections.abc import Callable, Container, Iterator
from itertools import pairwise

from judge.line_ends import clean
from judge.syntax.c.includes import includes_in
from judge.syntax.leaves import TokenKind
from judge.syntax.tokens import (
    Token,
    code_tokens,
    directive_of,
    enabled_lines,
    parse_source,
)
from judge.syntax.trees import edited


class SourceEditor:
    """One source, and the changes that have been made to it so far."""

    def __init__(self, content: bytes) -> None:
        """Raises TooComplexError if the source cannot be read."""
        text = clean(content)
        self._text = text if text.endswith(b"\n") else text + b"\n"
        self._lines = list(enabled_lines(parse_source("cpp", self._text).lines))
        self._edits: list[tuple[int, int, bytes]] = []

    def encode(self) -> bytes:
        """Return the source with all its changes."""
        return edited(self._text, self._edits)

    def has_name(self, name: str) -> bool:
        """True if the name stands in code or in a directive."""
        return any(token.text == name for line in self._lines for token in line)

    def macros(self) -> Iterator[str]:
        """Yield the name of each macro that the source defines."""
        for line in self._lines:
            if directive_of(line) == "define" and len(line) > 2:
                yield line[2].text

    def outer_names(self) -> set[str]:
        """Return the names outside all braces: what the source declares, and with which types."""
        names = {token.text for token in self._outer_tokens() if token.kind is TokenKind.NAME}
        return names - {"std"}

    def redirect_includes(self, new_name: Callable[[str], str | None]) -> list[str]:
        """Point each `#include` at its `new_name`. Return the headers for which that gives None."""
        system_headers = []
        for include in includes_in(self._lines):
            if name := new_name(include.header):
                self._edits.append((include.start, include.end, f'"{name}"'.encode()))
            else:
                system_headers.append(include.header)
        return system_headers

    def qualify(self, names: Container[str], namespace: str) -> None:
        """Change `::name` into `::namespace::name`, for each of these names."""
        code = list(code_tokens(self._lines))
        for before, colons, name in zip(code, code[1:], code[2:], strict=False):
            can_own = before.kind is TokenKind.NAME or before.text == ">"
            has_owner = can_own and before.end == colons.start
            if colons.text == "::" and name.text in names and not has_owner:
                self._replace(name, f"{namespace}::{name.text}")

    def end_main_with_return(self) -> bool:
        """Add `return 0;` at the end of `main`. Return False if the source has no `main`.

        Only `main` may end without a `return`, and the export gives it another name.
        """
        is_found, is_in_main = False, False
        tokens = list(self._outer_tokens())
        for token, following in pairwise([*tokens, *tokens[-1:]]):
            if token.text == "main" and following.text == "(":
                is_in_main = True
            elif token.text == ";":
                is_in_main = False
            elif token.text == "}" and is_in_main:
                self._replace(token, "return 0; }")
                is_found, is_in_main = True, following.text == "catch"
        return is_found

    def _replace(self, token: Token, text: str) -> None:
        self._edits.append((token.start, token.end, text.encode()))

    def _outer_tokens(self) -> Iterator[Token]:
        """Yield the tokens of code outside all braces, and the outermost braces themselves."""
        depth, depths_at_if = 0, list[int]()
        for line in self._lines:
            directive = directive_of(line)
            if directive is None:
                for token in line:
                    if token.text == "}":
                        depth -= 1
                    if depth == 0:
                        yield token
                    if token.text == "{":
                        depth += 1
            elif directive.startswith("if"):
                depths_at_if.append(depth)
            elif directive.startswith(("else", "elif")) and depths_at_if:
                depth = depths_at_if[-1]  # each branch starts at the same depth
            elif directive == "endif" and depths_at_if:
                depths_at_if.pop()
