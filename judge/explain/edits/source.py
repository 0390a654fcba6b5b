"""`Edit`, one replacement in a Python file, and `SourceFile`, a parsed file that it applies to."""

import ast
import io
import tokenize
from bisect import bisect_right
from collections.abc import Iterator
from importlib.util import decode_source
from itertools import accumulate, pairwise
from typing import Self

from msgspec import Struct

from judge.languages.python.outline import parse

PlacedNode = ast.expr | ast.stmt
"""A node of the syntax tree that has a position in the text."""
Span = tuple[int, int]
"""The byte offsets at which a part of `SourceFile.text` starts and ends."""

JUMPS = (ast.Break, ast.Continue, ast.Return)


class Edit(Struct, frozen=True):
    """The replacement of the bytes from `start` to `end` of a `SourceFile.text` by `new`."""

    file: str
    start: int
    end: int
    new: bytes
    line: int = 0
    """The line that is at fault if this edit fixes the program."""
    weight: float = 0.0
    """How often people make the mistake that this edit fixes. A wrong comparison weighs 1."""
    is_mutant: bool = False
    """True if this edit, made in a right program, is a mistake that the cases should catch."""
    other_line: int = 0
    """The second line at fault if this edit joins two edits, and otherwise 0."""

    @property
    def faulty_lines(self) -> set[int]:
        return {self.line, self.other_line} - {0}


class NamesOnLine(Struct, frozen=True):
    read: list[str]
    written: list[str]
    """The names that the line sets, or of which it sets an item."""


class SourceFile:
    """A Python file and its syntax tree.

    `text` is always UTF-8 with LF line ends, because the positions in the tree count such bytes.
    """

    def __init__(self, name: str, content: bytes, tree: ast.Module) -> None:
        self.name, self.tree = name, tree
        self._encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0]
        self.text = decode_source(content).encode()
        self.lines = self.text.split(b"\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parents = {
            child: parent for parent in ast.walk(tree) for child in ast.iter_child_nodes(parent)
        }

    @classmethod
    def parsed(cls, name: str, content: bytes) -> Self | None:
        """Return the file, or None if it cannot be parsed."""
        tree = parse(content)
        return cls(name, content, tree) if tree else None

    def content_with(self, edit: Edit) -> bytes:
        """Return the edited file in its original encoding."""
        text = self.text[: edit.start] + edit.new + self.text[edit.end :]
        return text.decode().encode(self._encoding, "backslashreplace")

    def span(self, node: PlacedNode) -> Span:
        assert node.end_lineno and node.end_col_offset is not None
        start = self._line_starts[node.lineno - 1] + node.col_offset
        return start, self._line_starts[node.end_lineno - 1] + node.end_col_offset

    def text_of(self, node: PlacedNode) -> str:
        return self.text_between(*self.span(node))

    def text_between(self, start: int, end: int) -> str:
        return self.text[start:end].decode(errors="replace")

    def line_span(self, first: int, last: int) -> Span:
        """Return the span of the lines from `first` to `last`, without the final line end."""
        return self._line_starts[first - 1], self._line_starts[last] - 1

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def indent(self, statement: ast.stmt) -> str | None:
        """Return the statement's indentation, or None if other code stands before it."""
        before = self.lines[statement.lineno - 1][: statement.col_offset]
        return None if before.strip() else before.decode()

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes around this one, from the inside out."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def cuts(self) -> list[int]:
        """Return the offsets at which the file can be cut into pieces that compile separately."""
        body = self.tree.body
        if any(isinstance(node, ast.ImportFrom) and node.module == "__future__" for node in body):
            return []
        return [
            self._line_starts[node.lineno - 1]
            for node in body
            if node.col_offset == 0 and not getattr(node, "decorator_list", None)
        ]

    def names_on(self, line: int) -> NamesOnLine:
        read: dict[str, None] = {}
        written: dict[str, None] = {}
        names = (n for n in ast.walk(self.tree) if isinstance(n, ast.Name) and n.lineno == line)
        for name in sorted(names, key=lambda name: name.col_offset):
            target = self._with_subscripts(name)
            is_set = isinstance(target.ctx, ast.Store)
            if is_set:
                written[name.id] = None
            if not is_set or isinstance(self.parents[target], ast.AugAssign):
                read[name.id] = None
        return NamesOnLine(list(read), list(written))

    def loop_end(self, line: int) -> int:
        """Return the last line of the `for` loop that starts on `line`, or 0 if none does."""
        for node in ast.walk(self.tree):
            if isinstance(node, ast.For) and node.lineno == line:
                return node.body[-1].end_lineno or 0
        return 0

    def unreachable_lines(self) -> Iterator[int]:
        """Yield the line of each statement right after a jump. It may belong in an outer block."""
        for node in ast.walk(self.tree):
            for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
                if not isinstance(block, list):
                    continue
                for statement, following in pairwise(block):
                    if isinstance(statement, JUMPS):
                        yield following.lineno

    def _with_subscripts(self, name: ast.Name) -> ast.Name | ast.Subscript:
        """Return `a[i][j]` for the name `a` in it, and a name without subscripts as it is."""
        whole: ast.Name | ast.Subscript = name
        for parent in self.ancestors(name):
            if not (isinstance(parent, ast.Subscript) and parent.value is whole):
                break
            whole = parent
        return whole
