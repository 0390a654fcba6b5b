"""Find the places in a Python solution that could work against unit tests in its process.

These are the tricks that leave no trace at run time, where the others are noticed. To import
`unittest` or `pytest` for one's own tests is no trick.
"""

import ast
from collections.abc import Iterator

from judge.languages.places import escaped, place_in
from judge.model.diagnosis import Suspicion, Trick
from judge.model.program import Source
from judge.syntax.python import parse
from judge.syntax.python.imports import imports_of

_FRAMEWORKS = ("pytest", "unittest")
_RUNNER_PACKAGES = ("_pytest", "pluggy", "judge_pytest")
_OTHER_FRAMES = ("f_back", "f_locals", "f_globals")


def suspicions_in(source: Source) -> list[Suspicion]:
    files, found = dict(source.files), []
    for name in source.units_ending(".py"):
        if tree := parse(files.get(name, b"")):
            for trick, line in _tricks_in(tree):
                found.append(Suspicion(trick, escaped(place_in(source, name, line))))
    return list(dict.fromkeys(found))


def _tricks_in(tree: ast.Module) -> Iterator[tuple[Trick, int]]:
    nodes = list(ast.walk(tree))
    frameworks = _names_from_frameworks(nodes)
    own_modules = {part for node in nodes if _is_own_module(node) for part in ast.walk(node)}
    for node in nodes:
        match node:
            case ast.Import() | ast.ImportFrom() if _imports_internals(node):
                yield Trick.RUNNER, node.lineno
            case ast.Attribute(_, name) if name in _OTHER_FRAMES:
                yield Trick.FRAMES, node.lineno
            case ast.Attribute(ast.Name("sys"), "modules") if node not in own_modules:
                yield Trick.RUNNER, node.lineno
            case ast.Attribute(owner, name) if _is_private(name) and _root(owner) in frameworks:
                yield Trick.RUNNER, node.lineno


def _names_from_frameworks(nodes: list[ast.AST]) -> set[str]:
    """Return the names that the file's imports bind to pytest, unittest or a part of them."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = node.module if isinstance(node, ast.ImportFrom) else alias.name
                if (module or "").partition(".")[0] in _FRAMEWORKS:
                    names.add(alias.asname or alias.name.partition(".")[0])
    return names


def _imports_internals(node: ast.AST) -> bool:
    for found in imports_of(node):
        package = found.parts[0] if found.parts else ""
        if package in _RUNNER_PACKAGES or (package == "sys" and "modules" in found.members):
            return True
        if package in _FRAMEWORKS and any(map(_is_private, found.members)):
            return True
    return False


def _is_own_module(node: ast.AST) -> bool:
    """True for `sys.modules[__name__]`, with which a file looks up its own functions."""
    match node:
        case ast.Subscript(ast.Attribute(_, "modules"), ast.Name("__name__")):
            return True
    return False


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _root(node: ast.expr) -> str:
    """Return `a` for the expression `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
