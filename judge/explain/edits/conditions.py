"""Edits of what an `if` or a `while` tests."""

import ast
from collections.abc import Iterator
from itertools import combinations

from judge.explain.edits.editor import Editor
from judge.explain.edits.source import Edit, Node

_MAX_TERMS = 7


def condition_edits(editor: Editor, node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.comprehension):
        tests = node.ifs
    else:
        tests = [node.test] if isinstance(node, ast.If | ast.While | ast.IfExp) else []
    for test in tests:
        text = (
            editor.atom(test) if isinstance(test, ast.BoolOp | ast.IfExp) else editor.file.of(test)
        )
        yield editor.put(test, f"not {text}", 0.3)
        yield editor.put(test, "False", 0.1, slip=True)
        yield editor.put(test, "True", 0.1)
        extras = list(comparisons_near(editor, test))
        yield from editor.put_any(test, (f"{text} and {extra}" for extra in extras), 0.8)
        yield from editor.put_any(test, (f"{text} or {extra}" for extra in extras), 0.6)
        yield from editor.put_any(test, extras, 0.1)
        yield from editor.put_any(test, _further_clauses(editor, test), 0.8)


def comparisons_near(editor: Editor, test: Node) -> Iterator[str]:
    """Of what it reads already, and of the variables nearby."""
    parts = ast.walk(test) if isinstance(test, ast.expr) else ()
    inner = (n for n in parts if isinstance(n, ast.Subscript) and editor.may_be(n, "number"))
    terms = [*map(editor.file.of, inner), *editor.names_near(test, ["number"])]
    terms = list(dict.fromkeys(terms))[:_MAX_TERMS]
    for term in terms:
        yield from (f"{term} {end}" for end in ("== 0", "!= 0", "> 0", ">= 0", "== 1", "> 1"))
    for one, other in combinations(terms, 2):
        yield from (f"{one} {op} {other}" for op in ("==", "!=", "<", "<=", ">", ">="))
    for name in editor.names_near(test, ["collection", "text"])[:3]:
        yield from (name, f"not {name}")


def _further_clauses(editor: Editor, test: ast.expr) -> Iterator[str]:
    """A forgotten clause is often one that is there, with another value or the other way round."""
    is_joined = isinstance(test, ast.BoolOp)
    clause = test.values[-1] if isinstance(test, ast.BoolOp) else test
    joins = ("and", "or")
    if isinstance(test, ast.BoolOp):
        joins = ("and", "and") if isinstance(test.op, ast.And) else ("or", "or")
    (start, end), text = editor.file.span(clause), editor.file.text
    for leaf in ast.walk(clause):
        if isinstance(leaf, ast.Name) and editor.kinds(leaf) != {"code"}:
            others = editor.names_near(leaf, editor.kinds(leaf))[:5]
        elif isinstance(leaf, ast.Constant) and isinstance(leaf.value, int):
            others = [str(leaf.value + step) for step in (-1, 1)]
        elif isinstance(leaf, ast.Constant) and isinstance(leaf.value, str):
            texts = (value for value in editor.constants if isinstance(value, str))
            others = [
                repr(new) for new in (leaf.value[::-1], *texts) if len(new) == len(leaf.value)
            ]
        else:
            continue
        first, last = editor.file.span(leaf)
        for other in others[:6]:
            changed = text[start:first].decode() + other + text[last:end].decode()
            if is_joined and isinstance(clause, ast.BoolOp):
                changed = f"({changed})"
            yield from (f"{editor.file.of(test)} {join} {changed}" for join in joins)
