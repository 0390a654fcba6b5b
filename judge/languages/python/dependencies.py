"""Find the other files that a Python source may need."""

import posixpath
import sys

from judge.languages.family import Dependencies
from judge.syntax.python import parse
from judge.syntax.python.definitions import string_constants
from judge.syntax.python.imports import imports_in


def dependencies_of(name: str, text: bytes) -> Dependencies:
    """Return the modules that the file `name` may import, and the strings that may name a file.

    A standard module's name is never matched to a file: `heapq.py` may be another exercise.
    """
    tree = parse(text)
    if not tree:
        return Dependencies(compiled=[], texts=[])
    modules = []
    for found in imports_in(tree):
        if not found.level and found.parts[0] in sys.stdlib_module_names | {"judge"}:
            continue
        base = posixpath.join(name, *[".."] * found.level) if found.level else ""
        for parts in found.possible_modules():
            path = posixpath.join(base, *parts)
            modules += [f"{path}/__init__.py", f"{path}.py"]
    return Dependencies(compiled=modules, texts=string_constants(tree))
