"""`Edit`, one replacement in a Python file, and `SourceFile`, a parsed file that it applies to."""

import ast
import io
import tokenize
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Self

from msgspec import Struct

from judge.languages.sources import with_file
from judge.model.program import Program
from judge.syntax.python import parse

PlacedNode = ast.expr | ast.stmt
"""A node of the syntax tree that has a position in the text."""
Span = tuple[int, int]
"""The byte offsets at which a part of `SourceFile.text` starts and ends."""

JUMPS = (ast.Break, ast.Continue, ast.Return)
_HOLDS_STATEMENTS = (ast.stmt, ast.ExceptHandler, ast.match_case)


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
        # Python lets a comment hold bytes that are not valid in the file's encoding.
        valid = content.decode(errors="ignore").encode()
        self._encoding, _ = tokenize.detect_encoding(io.BytesIO(valid).readline)
        self.text = io.TextIOWrapper(io.BytesIO(content), self._encoding, "replace").read().encode()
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

    def applied_to(self, program: Program, edit: Edit) -> Program:
        """Return the program that this file is part of, with the edit made."""
        return with_file(program, self.name, self.content_with(edit))

    def edit(self, span: Span, new: str, weight: float = 0, *, is_mutant: bool = False) -> Edit:
        """Return the edit that puts `new` in place of a span of the text."""
        return Edit(self.name, *span, new.encode(), self.line_at(span[0]), weight, is_mutant)

    def combined(self, edits: Iterable[Edit]) -> Edit:
        """Return one edit that makes all of these, which must not overlap."""
        first, *others = sorted(edits, key=lambda edit: edit.start)
        pieces, end = [first.new], first.end
        for edit in others:
            pieces += self.text[end : edit.start], edit.new
            end = edit.end
        return Edit(self.name, first.start, end, b"".join(pieces), first.line, first.weight)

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

    def whole_lines(self, node: PlacedNode) -> Span:
        return self.line_span(node.lineno, node.end_lineno or node.lineno)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def indent(self, statement: ast.stmt) -> str | None:
        """Return the statement's indentation, or None if other code stands before it."""
        before = self.lines[statement.lineno - 1][: statement.col_offset]
        return None if before.strip() else before.decode()

    def statements(self) -> Iterator[ast.stmt]:
        """Yield every statement, the outer ones first."""
        pending: list[ast.AST] = list(self.tree.body)
        for node in pending:
            children = ast.iter_child_nodes(node)
            pending += (child for child in children if isinstance(child, _HOLDS_STATEMENTS))
            if isinstance(node, ast.stmt):
                yield node

    def walk(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the node, and each node below it whose position can be trusted."""
        pending = [node]
        while pending:
            node = pending.pop()
            yield node
            children = list(ast.iter_child_nodes(node))
            if isinstance(node, ast.JoinedStr):
                values = (part.value for part in children if isinstance(part, ast.FormattedValue))
                children = [value for value in values if self._has_right_position(value)]
            pending += reversed(children)

    def _has_right_position(self, value: ast.expr) -> bool:
        """Before Python 3.12, the position of a value within an f-string can be wrong."""
        try:
            return self.text_of(value).replace(" ", "") == ast.unparse(value).replace(" ", "")
        except (ValueError, RecursionError):
            return False

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes around this one, from the inside out."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def future_imports(self) -> list[ast.ImportFrom]:
        imports = (node for node in self.tree.body if isinstance(node, ast.ImportFrom))
        return [node for node in imports if node.module == "__future__"]

    def cuts(self) -> list[int]:
        """Return the offsets at which the file can be cut into pieces that compile separately."""
        if self.future_imports():
            return []
        return [
            self._line_starts[node.lineno - 1]
            for node in self.tree.body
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
        """Yield the line of each statement that follows a `break`, `continue` or `return`.

        Such a statement never runs, so it may belong in an outer block.
        """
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
