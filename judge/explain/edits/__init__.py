"""The small edits of a Python file. A new family is a function here, and a line in `_FAMILIES`."""

import ast
from collections.abc import Container, Iterator

from judge.explain.edits.conditions import condition_edits
from judge.explain.edits.constants import constant_edits
from judge.explain.edits.editor import Clues, Editor
from judge.explain.edits.operators import operator_edits
from judge.explain.edits.source import Edit, SourceFile
from judge.explain.edits.statements import statement_edits
from judge.explain.edits.values import value_edits

__all__ = ["Clues", "Edit", "SourceFile", "edits_of"]

_FAMILIES = (operator_edits, constant_edits, value_edits, condition_edits, statement_edits)
_MAX_DEPTH = 60
_MAX_NODES = 4000


def edits_of(file: SourceFile, clues: Clues, lines: Container[int]) -> list[Edit]:
    """Of the statements that start on these lines; the likeliest to mend a mistake first."""
    editor, found = Editor(file, clues), dict[tuple[int, int, bytes], Edit]()
    for _, node in zip(range(_MAX_NODES), _editable(file, lines), strict=False):
        for edit in (edit for family in _FAMILIES for edit in family(editor, node)):
            key = edit.start, edit.end, edit.new
            is_better = key not in found or (
                edit.weight > found[key].weight and not found[key].is_slip
            )
            if is_better and edit.new != file.text[edit.start : edit.end]:
                found[key] = edit
    return sorted(found.values(), key=lambda edit: -edit.weight)


def _editable(file: SourceFile, lines: Container[int]) -> Iterator[ast.AST]:
    pending: list[ast.AST] = list(file.tree.body)
    for node in pending:
        if isinstance(node, ast.stmt):
            inner = list(ast.iter_child_nodes(node))
            blocks = (ast.stmt, ast.ExceptHandler, ast.match_case)
            pending += (child for child in inner if isinstance(child, blocks))
            parts = [child for child in inner if isinstance(child, ast.expr)]
            ran = [node.lineno, *(part.lineno for part in parts)]
            if any(line in lines for line in ran) and all(map(_is_shallow, parts)):
                yield node
                if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                    yield from (n for part in parts for n in _expressions(file, part))
        else:
            pending += getattr(node, "body", ())


def _is_shallow(node: ast.AST) -> bool:
    """Edits recurse over an expression, and repeat its text at each level."""
    level = [node]
    for _ in range(_MAX_DEPTH):
        level = [child for up in level for child in ast.iter_child_nodes(up)]
    return not level


def _expressions(file: SourceFile, node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from _expressions(file, child)
        return
    # Before Python 3.12, positions within an f-string can be wrong.
    for value in (part.value for part in node.values if isinstance(part, ast.FormattedValue)):
        if file.of(value).replace(" ", "") == ast.unparse(value).replace(" ", ""):
            yield from _expressions(file, value)
