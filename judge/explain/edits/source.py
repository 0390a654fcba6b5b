"""A Python file that can be edited by the positions of its syntax tree."""

import ast
import io
import tokenize
from bisect import bisect_right
from collections.abc import Iterator
from importlib.util import decode_source
from itertools import accumulate, pairwise

from msgspec import Struct

from judge.syntax.python import parse

Node = ast.expr | ast.stmt


class Edit(Struct, frozen=True):
    """Replace `start` to `end` of a file's text, which is UTF-8 with LF line ends."""

    file: str
    start: int
    end: int
    new: bytes
    line: int = 0
    """The one that it blames."""
    weight: float = 0.0
    """How often people make the mistake that it mends, against 1 for a wrong comparison."""
    is_slip: bool = False
    """Whether, read the other way, it is a mistake that test data should catch."""
    other_line: int = 0
    """Where it is made of two edits, the one that the second blames."""


class SourceFile:
    def __init__(self, name: str, content: bytes, tree: ast.Module) -> None:
        self.name, self.tree = name, tree
        self._encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0]
        self.text = decode_source(content).encode()
        self.lines = self.text.split(b"\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parents = {child: up for up in ast.walk(tree) for child in ast.iter_child_nodes(up)}

    @classmethod
    def parsed(cls, name: str, content: bytes) -> "SourceFile | None":
        return cls(name, content, tree) if (tree := parse(content)) else None

    def content_with(self, edit: Edit) -> bytes:
        text = self.text[: edit.start] + edit.new + self.text[edit.end :]
        return text.decode().encode(self._encoding, "backslashreplace")

    def span(self, node: Node) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset

    def of(self, node: Node) -> str:
        return self.text[slice(*self.span(node))].decode(errors="replace")

    def line_span(self, first: int, last: int) -> tuple[int, int]:
        """Without the last line's end."""
        return self._starts[first - 1], self._starts[last] - 1

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def indent(self, statement: ast.stmt) -> str | None:
        """None if it does not begin its line."""
        before = self.lines[statement.lineno - 1][: statement.col_offset]
        return None if before.strip() else before.decode()

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def cuts(self) -> list[int]:
        """Where top-level statements start, if each can be compiled without those before it."""
        body = self.tree.body
        if any(isinstance(node, ast.ImportFrom) and node.module == "__future__" for node in body):
            return []
        plain = (n for n in body if not (n.col_offset or getattr(n, "decorator_list", None)))
        return [self._starts[node.lineno - 1] for node in plain]

    def names_on(self, line: int) -> tuple[list[str], list[str]]:
        """(those that the line reads, those that it sets or may change)"""
        read, written = dict[str, None](), dict[str, None]()
        names = (n for n in ast.walk(self.tree) if isinstance(n, ast.Name) and n.lineno == line)
        for name in sorted(names, key=lambda name: name.col_offset):
            whole: ast.AST = name
            while isinstance(up := self.parents[whole], ast.Subscript) and up.value is whole:
                whole = up
            is_set = isinstance(getattr(whole, "ctx", None), ast.Store)
            if is_set:
                written[name.id] = None
            if not is_set or isinstance(up, ast.AugAssign):
                read[name.id] = None
        return list(read), list(written)

    def loop_end(self, line: int) -> int:
        """The last line of the body of the `for` that starts there, or 0."""
        loops = (n for n in ast.walk(self.tree) if isinstance(n, ast.For) and n.lineno == line)
        return next((loop.body[-1].end_lineno or 0 for loop in loops), 0)

    def dead_lines(self) -> Iterator[int]:
        """Of the statements right after a jump, which may be meant for an outer block."""
        for node in ast.walk(self.tree):
            for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
                for jump, after in pairwise(block) if isinstance(block, list) else ():
                    if isinstance(jump, ast.Break | ast.Continue | ast.Return):
                        yield after.lineno
