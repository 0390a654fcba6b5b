"""Put `judge.kit` beside a program that imports it."""

from pathlib import Path

from msgspec.structs import replace

from judge.model.program import Source

_PACKAGE = "judge.kit"


def with_kit(source: Source) -> Source:
    """A setter's program with the modules of `judge.kit` that it needs, and no more of us.

    One that has a copy of the kit, as in an exported package, keeps its own.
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
    """The kit keeps each import of its own on one line. To parse all of it would slow `run`."""
    lines = map(bytes.strip, module.splitlines())
    return b"\n".join(line for line in lines if line.startswith(b"from judge.kit"))


def _modules_named(text: bytes, modules: set[str]) -> set[str]:
    import ast

    from judge.syntax.python import parse

    if not (tree := parse(text)):  # perhaps for a newer Python, or not Python
        return {"__init__", *(module for module in modules if module.encode() in text)}
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names.update(f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):  # for `import_module`
            names.add(node.value)
    found = {f"{name}.".split(".")[2] for name in names if f"{name}.".startswith(f"{_PACKAGE}.")}
    return {"__init__", *(found & modules)} if found else set()
