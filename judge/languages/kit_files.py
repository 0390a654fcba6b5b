"""Put `judge.kit` beside a program that imports it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.model.program import Source

if TYPE_CHECKING:
    import ast

_PACKAGE = "judge.kit"


def with_kit(source: Source) -> Source:
    """Add to a setter's program the modules of `judge.kit` that it needs, and no others.

    A program that has its own copy of the kit, as in an exported package, keeps that copy.
    """
    unread = [
        content
        for name, content in source.files
        if (name.endswith(".py") or name == source.entry) and _PACKAGE.encode() in content
    ]
    if not unread or "judge/kit/__init__.py" in dict(source.files):
        return source
    paths = {path.stem: path for path in (Path(__file__).parents[1] / "kit").glob("*.py")}
    needed: dict[str, bytes] = {}
    while unread:
        for module in _modules_named(unread.pop(), set(paths)) - set(needed):
            needed[module] = paths[module].read_bytes()
            unread.append(_kit_imports(needed[module]))
    if not needed:
        return source
    modules = [(f"judge/kit/{module}.py", needed[module]) for module in sorted(needed)]
    return replace(source, files=(*source.files, ("judge/__init__.py", b""), *modules))


def _kit_imports(module: bytes) -> bytes:
    """Return the lines with which a kit module imports others. Parsing it all would slow `run`."""
    lines = map(bytes.strip, module.splitlines())
    return b"\n".join(line for line in lines if line.startswith(b"from judge.kit"))


def _modules_named(text: bytes, modules: set[str]) -> set[str]:
    """Return those of the kit's `modules` that the source imports."""
    from judge.syntax.python import parse

    if not (tree := parse(text)):  # perhaps for a newer Python, or not Python
        return {"__init__", *(module for module in modules if module.encode() in text)}
    found: set[str] = set()
    for name in _imported_names(tree):
        if name == _PACKAGE or name.startswith(f"{_PACKAGE}."):
            module = name.removeprefix(_PACKAGE).removeprefix(".").partition(".")[0]
            found.update(("__init__", module))
    return found & modules


def _imported_names(tree: "ast.AST") -> Iterator[str]:
    """Yield each imported name, and each string, because `import_module` may be given one."""
    import ast

    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
