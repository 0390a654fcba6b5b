"""Summarise a Python file for discovery: is it a program, and what does it import and use?"""

import ast
from collections.abc import Iterator

from msgspec import Struct, field

from judge.syntax.limits import has_any
from judge.syntax.python import parse
from judge.syntax.python.definitions import DefinitionNode
from judge.syntax.python.imports import Import, imports_in

INPUT_NAMES = frozenset({"input", "raw_input", "stdin", "__stdin__"})
"""The names through which a program reads its standard input."""


class Outline(Struct, kw_only=True):
    is_program: bool = False
    """True if running the file calls something, apart from calls in assignments."""
    imports: list[Import] = field(default_factory=list)
    mentions: set[str] = field(default_factory=set)
    """The names that are read by the top-level statements, apart from definitions."""
    definitions: dict[str, set[str]] = field(default_factory=dict)
    """The file's top-level names, each with the names that its definition reads."""
    edits_path: bool = False
    """True if the file uses `sys.path`."""


def outline_of(text: bytes) -> Outline:
    """Return the file's outline. A file that does not parse is taken to be a program."""
    tree = parse(text)
    if not tree:
        mentions = {"input"} if has_any(text, b"input", b"stdin", b"open(0") else set()
        return Outline(is_program=True, mentions=mentions)
    outline = Outline(imports=imports_in(tree))
    outline.edits_path = b"path" in text and _uses_sys_path(tree)
    for statement in tree.body:
        _add_statement(outline, statement)
    return outline


def _add_statement(outline: Outline, statement: ast.stmt) -> None:
    names = set(_mentions_in(statement))
    if isinstance(statement, DefinitionNode):
        outline.definitions.setdefault(statement.name, set()).update(names)
    elif isinstance(statement, ast.Import | ast.ImportFrom):
        for alias in statement.names:
            if alias.asname:
                outline.definitions.setdefault(alias.asname, set()).add(alias.name)
    elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        outline.mentions |= names
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                outline.definitions.setdefault(node.id, set()).update(names)
    else:
        outline.mentions |= names
        outline.is_program |= any(isinstance(node, ast.Call) for node in ast.walk(statement))


def _uses_sys_path(tree: ast.Module) -> bool:
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name("sys"), "path"):
                return True
    return False


def _mentions_in(statement: ast.stmt) -> Iterator[str]:
    """Yield the names and attributes that are read. A call like `open(0)` counts as `stdin`."""
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
                yield name
            case ast.Call(
                ast.Name("open") | ast.Attribute(_, "open" | "read" | "fdopen" | "FileIO"),
                [ast.Constant(0 | "/dev/stdin"), *_],
            ):
                yield "stdin"
