"""Examine a Python program that failed: list what it lacks, and make variants for second runs.

A variant drops a notebook's commands or unused imports, or prints numbers as numpy 1 did.
"""

import ast
import posixpath
from collections.abc import Callable, Collection, Iterator
from functools import partial

from judge.languages.examination import Examination, Failure, Variant
from judge.languages.opened_files import distinct, lacks_among, names_from
from judge.languages.pasted import edited
from judge.languages.python.lacks import NOTEBOOK_NAMES, FailedProgram
from judge.model.blame import Lack, Obstacle
from judge.model.diagnosis import CompileError
from judge.syntax.python import parse
from judge.syntax.python.definitions import (
    bound_name,
    bound_names,
    last_name,
    string_constants,
    variable_names,
)

_NOTEBOOK_PACKAGES = ("google.colab", "IPython")
_OPENERS = frozenset({"open", "read_text", "read_bytes", "FileIO", "loadtxt", "read_csv"})
_PLAIN_NUMBERS = "__import__('numpy').set_printoptions(legacy='1.25')"
_MAX_NAME_LENGTH = 100

StatementEdit = Callable[[ast.stmt], str | None]
"""An edit returns the text to put in a statement's place, or None to keep the statement."""


def examine(failure: Failure) -> Examination:
    failed, program = FailedProgram(failure), failure.program
    lacks = list(failed.lacks())
    if isinstance(failure.built, CompileError):
        variants = edited(program, Obstacle.WRAPPED_CODE, _without_magic_lines)
        return Examination(tuple(lacks), tuple(variants))
    missed = [lack.name for lack in lacks if lack.obstacle is Obstacle.NAMED_FILE]
    names = distinct((*missed, *_opened_files(failed)))
    lacks += lacks_among(names, program.source)
    return Examination(tuple(dict.fromkeys(lacks)), tuple(_variants(failure, failed, lacks)), names)


def _variants(failure: Failure, failed: FailedProgram, lacks: list[Lack]) -> Iterator[Variant]:
    def with_statements(obstacle: Obstacle, edit: StatementEdit) -> Iterator[Variant]:
        return edited(failure.program, obstacle, partial(_with_statements_edited, edit))

    exceptions = {case.uncaught.exception for case in failure.cases if case.uncaught}
    if lacks and exceptions & {"ModuleNotFoundError", "ImportError", "NameError"}:
        names = _notebook_names(failed.nodes)
        yield from with_statements(Obstacle.WRAPPED_CODE, partial(_drop_notebook_statement, names))
    if lacks and exceptions & {"ModuleNotFoundError", "ImportError"}:
        yield from with_statements(
            Obstacle.UNUSED_IMPORTS, partial(_drop_unused_imports, _used_names(failed))
        )
    if "numpy" in failed.imported and any(not case.cause for case in failure.cases):
        # From version 2 on, a list of numpy's numbers is printed as [np.int64(3)].
        for variant in with_statements(Obstacle.PACKAGE_VERSION, _add_plain_numbers):
            yield Variant(variant.obstacle, variant.program, "numpy 1's way of printing numbers")


def _opened_files(failed: FailedProgram) -> list[str]:
    """Return the names of the files that the program opens.

    If it computes a name, add each of its strings that looks like a file name.
    """
    calls = [node for node in failed.nodes if isinstance(node, ast.Call) and _opens_file(node)]
    names = [name for name in map(_constant_argument, calls) if isinstance(name, str)]
    if len(names) < len(calls):
        for tree in failed.trees:
            names += filter(_looks_like_file_name, string_constants(tree))
    return names_from(names)


def _constant_argument(call: ast.Call) -> object:
    """Return the value of the call's first argument, or None if that is not a constant."""
    match call.args:
        case [ast.Constant(value), *_]:
            return value
    return None


def _opens_file(call: ast.Call) -> bool:
    if last_name(call.func) not in _OPENERS:
        return False
    is_descriptor = isinstance(_constant_argument(call), int)
    return not is_descriptor


def _looks_like_file_name(text: str) -> bool:
    stem, extension = posixpath.splitext(text)
    is_short_line = len(text) <= _MAX_NAME_LENGTH and text.isprintable()
    is_format = "%" in stem or "{" in stem
    is_data = extension[1:2].isalpha() and extension[1:].isalnum() and extension != ".py"
    return is_short_line and is_data and not is_format


def _without_magic_lines(text: str) -> str:
    """Return the text with `pass` for each notebook command, which starts with ! or %."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        code = line.lstrip()
        if code[:1] in ("!", "%") and code.lstrip("!%")[:1].isalpha():
            lines[number] = line.removesuffix(code) + "pass"
    return "\n".join(lines)


def _with_statements_edited(edit: StatementEdit, text: str) -> str:
    """Apply the edit to each statement that has no block. All other lines keep their numbers."""
    content = text.encode(errors="surrogateescape")
    tree = parse(content)
    if not tree:
        return text
    lines = content.splitlines(keepends=True)
    simple = (n for n in ast.walk(tree) if isinstance(n, ast.stmt) and not hasattr(n, "body"))
    for statement in sorted(simple, key=lambda n: (n.lineno, n.col_offset), reverse=True):
        new = edit(statement)
        if new is None:
            continue
        first, last = statement.lineno - 1, (statement.end_lineno or statement.lineno) - 1
        before = lines[first][: statement.col_offset]
        after = lines[last][statement.end_col_offset :]
        lines[first : last + 1] = [before + new.encode() + after] + [b"\n"] * (last - first)
    return b"".join(lines).decode(errors="surrogateescape")


def _is_notebook_import(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").startswith(_NOTEBOOK_PACKAGES)
    return isinstance(node, ast.Import) and node.names[0].name.startswith(_NOTEBOOK_PACKAGES)


def _notebook_names(nodes: list[ast.AST]) -> set[str]:
    """Return the names that exist only in a notebook.

    `display` is left out, because what it shows may be the program's answer.
    """
    names = set(NOTEBOOK_NAMES)
    for node in filter(_is_notebook_import, nodes):
        names |= bound_names(node)
    return names - {"display"}


def _drop_notebook_statement(names: Collection[str], statement: ast.stmt) -> str | None:
    if _is_notebook_import(statement) or not variable_names(statement).isdisjoint(names):
        return "pass"
    return None


def _used_names(failed: FailedProgram) -> set[str]:
    """Return the names whose imports must stay, also those that one module takes from another."""
    names = {"*", *failed.own_modules}
    for node in failed.nodes:
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.ImportFrom) and (node.level or node.module in failed.own_modules):
            names.update(alias.name for alias in node.names)
        elif (
            isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in failed.own_modules
        ):
            names.add(node.attr)
    return names


def _drop_unused_imports(used: Collection[str], statement: ast.stmt) -> str | None:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return None
    kept = [alias for alias in statement.names if bound_name(alias) in used]
    if kept == statement.names or getattr(statement, "module", None) == "__future__":
        return None
    statement.names = kept
    return ast.unparse(statement) if kept else "pass"


def _add_plain_numbers(statement: ast.stmt) -> str | None:
    """Follow an import of numpy with a call that makes it print numbers as version 1 did."""
    if isinstance(statement, ast.Import):
        imports_numpy = any(alias.name == "numpy" for alias in statement.names)
    else:
        imports_numpy = isinstance(statement, ast.ImportFrom) and statement.module == "numpy"
    return f"{ast.unparse(statement)}; {_PLAIN_NUMBERS}" if imports_numpy else None
