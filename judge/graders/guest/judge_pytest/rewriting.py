"""Compile the teacher's files once, with assertions that show their values as pytest's do."""

from __future__ import annotations

import ast
import marshal
import warnings

from _pytest.assertion.rewrite import rewrite_asserts

OBSERVER = "@judge_compared"
"""The name of the function that gets each value which a test compares. No source can spell it."""


def compile_tests(sources: dict[str, bytes]) -> dict[str, bytes]:
    """Return the code of each source. One that does not compile fails when it is imported."""
    compiled = {}
    warnings.simplefilter("ignore")
    for name, text in sources.items():
        try:
            tree = ast.parse(text, name)
            rewrite_asserts(tree, text, name)
            tree = _ObserveComparisons().visit(tree)
            compiled[name] = marshal.dumps(compile(tree, name, "exec", dont_inherit=True))
        except SyntaxError:
            continue
    return compiled


class _ObserveComparisons(ast.NodeTransformer):
    """Pass the operands of `==` and `in`, and those of unittest's assertions, to `OBSERVER`."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if any(isinstance(one, (ast.Eq, ast.NotEq, ast.In)) for one in node.ops):
            node.left = _observed(node.left)
            node.comparators = [_observed(one) for one in node.comparators]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr.startswith("assert"):
            node.args = [_observed(one) for one in node.args]
        return node


def _observed(value: ast.expr) -> ast.expr:
    if isinstance(value, (ast.Constant, ast.Starred)):
        return value
    observer = ast.copy_location(ast.Name(OBSERVER, ast.Load()), value)
    return ast.copy_location(ast.Call(observer, [value], []), value)
