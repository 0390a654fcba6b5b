"""The other files that a Python source names."""

import ast
import posixpath
import sys

from judge.languages.family import Dependencies
from judge.languages.python.outline import outline_of, parse


def dependencies_of(name: str, text: bytes) -> Dependencies:
    """A file called like a standard module is no module here: `heapq.py` may be an exercise."""
    modules = []
    for found in outline_of(text).imports:
        if not found.level and found.parts[0] in sys.stdlib_module_names | {"judge"}:
            continue
        base = posixpath.join(name, *[".."] * found.level) if found.level else ""
        paths = [found.parts[:count] for count in range(1, len(found.parts) + 1)]
        for parts in paths + [(*found.parts, member) for member in found.members]:
            path = posixpath.join(base, *parts)
            modules += [f"{path}/__init__.py", f"{path}.py"]
    nodes = ast.walk(module) if (module := parse(text)) else ()
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    return Dependencies(compiled=modules, texts=texts)
