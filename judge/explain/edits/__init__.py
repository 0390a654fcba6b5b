"""List the small edits of a Python file that could fix a mistake in it, or plant one.

Each module beside this one proposes one family of edits. To add a family, write a function that
takes an `Editor` and a node of the syntax tree, and add it to `_FAMILIES`.
"""

import ast
from collections.abc import Container, Iterator
from itertools import islice

from judge.explain.edits.conditions import condition_edits
from judge.explain.edits.constants import constant_edits
from judge.explain.edits.editor import Editor, ObservedValues
from judge.explain.edits.operators import operator_edits
from judge.explain.edits.source import Edit, SourceFile
from judge.explain.edits.statements import statement_edits
from judge.explain.edits.values import value_edits

__all__ = ["Edit", "ObservedValues", "SourceFile", "edits_of"]

_FAMILIES = (operator_edits, constant_edits, value_edits, condition_edits, statement_edits)
_HOLDS_STATEMENTS = (ast.stmt, ast.ExceptHandler, ast.match_case)
_MAX_DEPTH = 60
_MAX_NODES = 4000


def edits_of(file: SourceFile, observed: ObservedValues, lines: Container[int]) -> list[Edit]:
    """Return the edits of the statements on `lines`, those likeliest to fix a mistake first."""
    editor = Editor(file, observed)
    found: dict[tuple[int, int, bytes], Edit] = {}
    for node in islice(_editable_nodes(file, lines), _MAX_NODES):
        for family in _FAMILIES:
            for edit in family(editor, node):
                if edit.new == file.text[edit.start : edit.end]:
                    continue
                key = edit.start, edit.end, edit.new
                same = found.get(key)
                if not same or (edit.weight > same.weight and not same.is_mutant):
                    found[key] = edit
    return sorted(found.values(), key=lambda edit: -edit.weight)


def _editable_nodes(file: SourceFile, lines: Container[int]) -> Iterator[ast.AST]:
    """Yield each statement that starts on one of `lines`, and then the expressions in it."""
    for statement in _statements(file.tree):
        parts = [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
        is_wanted = statement.lineno in lines or any(part.lineno in lines for part in parts)
        if is_wanted and all(map(_is_shallow, parts)):
            yield statement
            if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
                for part in parts:
                    yield from _expressions(file, part)


def _statements(tree: ast.Module) -> Iterator[ast.stmt]:
    """Yield every statement, the outer ones first."""
    pending: list[ast.AST] = list(tree.body)
    for node in pending:
        children = ast.iter_child_nodes(node)
        pending += (child for child in children if isinstance(child, _HOLDS_STATEMENTS))
        if isinstance(node, ast.stmt):
            yield node


def _is_shallow(node: ast.AST) -> bool:
    """True if the expression is not nested too deeply to edit.

    Edits recurse over an expression, and repeat its text at each level.
    """
    level = [node]
    for _ in range(_MAX_DEPTH):
        level = [child for parent in level for child in ast.iter_child_nodes(parent)]
    return not level


def _expressions(file: SourceFile, node: ast.AST) -> Iterator[ast.AST]:
    """Yield the node, and each node below it whose position can be trusted."""
    yield node
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from _expressions(file, child)
        return
    # Before Python 3.12, positions within an f-string can be wrong.
    for value in (part.value for part in node.values if isinstance(part, ast.FormattedValue)):
        if file.text_of(value).replace(" ", "") == ast.unparse(value).replace(" ", ""):
            yield from _expressions(file, value)
