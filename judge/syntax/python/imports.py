"""Find what a Python source imports."""

import ast
from collections.abc import Iterator

from msgspec import Struct

from judge.syntax.python import parse


class Import(Struct, frozen=True):
    """One module that an import statement names."""

    level: int
    """The number of dots before the module's name. It is 0 unless the import is relative."""
    parts: tuple[str, ...]
    """The module's name, split at its dots. It is empty in `from . import x`."""
    members: tuple[str, ...] = ()
    """The names after `from ... import`. Each of them may be a module too."""

    @property
    def module(self) -> str:
        return ".".join(self.parts)

    def possible_modules(self, max_depth: int | None = None) -> list[tuple[str, ...]]:
        """Return each module that the import may load: its packages, itself and its members."""
        depth = len(self.parts[:max_depth])
        packages = [self.parts[:count] for count in range(1, depth + 1)]
        return packages + [(*self.parts, member) for member in self.members]


def imports_of(node: ast.AST) -> list[Import]:
    """Return the imports that this one node makes. Only an import statement makes any."""
    if isinstance(node, ast.Import):
        return [Import(0, tuple(alias.name.split("."))) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        parts = tuple(node.module.split(".")) if node.module else ()
        return [Import(node.level, parts, tuple(alias.name for alias in node.names))]
    return []


def imports_in(tree: ast.AST) -> list[Import]:
    """Return each import in the tree once, also those inside functions."""
    return list(dict.fromkeys(found for node in ast.walk(tree) for found in imports_of(node)))


def imported_modules(tree: ast.AST) -> set[str]:
    """Return the dotted names of the modules that the tree imports, without relative imports."""
    return {found.module for found in imports_in(tree) if not found.level}


def imported_on_loading(text: bytes) -> Iterator[str]:
    """Yield the top-level packages that a source imports outside its functions and classes."""
    tree = parse(text)
    if not tree:
        return
    pending: list[ast.AST] = [tree]
    for node in pending:
        match node:
            case ast.Import() | ast.ImportFrom():
                yield from (found.parts[0] for found in imports_of(node) if not found.level)
            case ast.If(ast.Name("TYPE_CHECKING")):
                pending += node.orelse
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                pass
            case _:
                for block in ("body", "handlers", "orelse", "finalbody"):
                    pending += getattr(node, block, ())
