"""What a Python file imports, defines and does, from its syntax tree."""

import ast
import threading
import warnings
from collections.abc import Iterator

from msgspec import Struct, field

from judge.syntax.limits import MAX_PARSED_BYTES, has_any

INPUT = frozenset({"input", "raw_input", "stdin", "__stdin__"})
_FILE_NAME = "<submission>"
_ONE_AT_A_TIME = threading.Lock()  # early releases of Python 3.11 count all threads' depth as one
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)


class Import(Struct, frozen=True):
    level: int
    parts: tuple[str, ...]
    members: tuple[str, ...] = ()
    """After `from ... import`: each may be a module too."""


class Outline(Struct, kw_only=True):
    is_program: bool = False
    imports: list[Import] = field(default_factory=list)
    mentions: set[str] = field(default_factory=set)
    """The names in the statements that run when the file does."""
    definitions: dict[str, set[str]] = field(default_factory=dict)
    """For each of its top-level names, the names that lie behind it."""
    edits_path: bool = False


def outline_of(text: bytes) -> Outline:
    module = parse(text)
    if not module:
        mentions = {"input"} if has_any(text, b"input", b"stdin", b"open(0") else set()
        return Outline(is_program=True, mentions=mentions)
    outline = Outline()
    for statement in module.body:
        names = set(_names_in(statement))
        if isinstance(statement, _DEFINITIONS):
            outline.definitions.setdefault(statement.name, set()).update(names)
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in (alias for alias in statement.names if alias.asname):
                outline.definitions.setdefault(str(alias.asname), set()).add(alias.name)
        else:
            outline.mentions |= names
            nodes = list(ast.walk(statement))
            if isinstance(statement, _ASSIGNMENTS):
                for node in nodes:
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        outline.definitions.setdefault(node.id, set()).update(names)
            else:
                outline.is_program |= any(isinstance(node, ast.Call) for node in nodes)
    for node in ast.walk(module):
        match node:
            case ast.Import(aliases):
                outline.imports += (Import(0, tuple(a.name.split("."))) for a in aliases)
            case ast.ImportFrom(name, aliases, level):
                parts = tuple(name.split(".")) if name else ()
                outline.imports.append(Import(level, parts, tuple(a.name for a in aliases)))
            case ast.Attribute(ast.Name("sys"), "path"):
                outline.edits_path = True
    outline.imports = list(dict.fromkeys(outline.imports))
    return outline


def imported_on_loading(text: bytes) -> Iterator[str]:
    """The top-level packages that it imports outside its functions and classes."""
    pending: list[ast.AST] = [module] if (module := parse(text)) else []
    for node in pending:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            pending += node.orelse
        elif not isinstance(node, _DEFINITIONS):
            for block in ("body", "handlers", "orelse", "finalbody"):
                pending += getattr(node, block, ())


def parse(text: bytes) -> ast.Module | None:
    """None for an error, for a newer Python's syntax, and for too much to parse unconfined."""
    if len(text) > MAX_PARSED_BYTES:
        return None
    warnings.filterwarnings("ignore", module=_FILE_NAME)  # such as an invalid escape sequence
    try:
        return parse_valid(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse_valid(text: bytes | str) -> ast.Module:
    with _ONE_AT_A_TIME:
        return ast.parse(text, _FILE_NAME)


def _names_in(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
                yield name
            case ast.Call(
                ast.Name("open") | ast.Attribute(_, "open" | "read" | "fdopen" | "FileIO"),
                [ast.Constant(0 | "/dev/stdin"), *_],
            ):
                yield "stdin"
