"""What a problem's `driver.py` takes from a solution."""

import ast
import builtins
from pathlib import Path

from judge.errors import UsageError
from judge.languages.python.definitions import bound_name
from judge.languages.python.guest.start import MODULE
from judge.languages.python.outline import parse
from judge.model.program import Driver
from judge.syntax.limits import MAX_PARSED_BYTES


def parse_driver(text: bytes, path: Path) -> Driver:
    """Raises UsageError for one that could test nothing."""
    if not (tree := parse(text)):
        raise UsageError(f"{path}{_complaint(text)}. Mend it.")
    nodes = list(ast.walk(tree))
    modules, names, has_star = set[str](), list[str](), False
    for node in nodes:
        match node:
            case ast.Import(aliases):
                modules |= {alias.asname or MODULE for alias in aliases if alias.name == MODULE}
            case ast.ImportFrom("solution", aliases, 0):
                has_star |= aliases[0].name == "*"
                names += (alias.name for alias in aliases if alias.name != "*")
    is_imported_by_text = any(isinstance(n, ast.Constant) and n.value == MODULE for n in nodes)
    if not (modules or names or has_star or is_imported_by_text):
        raise UsageError(
            f"{path} runs as the program, but never imports the student's file. "
            f"Add `import {MODULE}`, or rename it."
        )
    read = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(module), name, ast.Load()) if module in modules:
                names.append(name)
    if has_star:
        known = {*vars(builtins), *filter(None, map(bound_name, nodes))}
        names += (name for name in read if name not in known)
    is_script = not (names or has_star or is_imported_by_text or modules.intersection(read))
    return Driver(text, tuple(sorted({n for n in names if not n.startswith("__")})), is_script)


def _complaint(text: bytes) -> str:
    if len(text) > MAX_PARSED_BYTES:
        return f" has over {MAX_PARSED_BYTES >> 10} KiB"
    try:
        compile(text, "driver.py", "exec")
    except SyntaxError as error:
        return f", line {error.lineno or 1}: {error.msg}"
    except (ValueError, RecursionError, MemoryError):
        pass
    return " is no Python source, or is nested too deeply"
