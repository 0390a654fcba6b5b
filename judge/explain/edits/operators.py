"""Edits of comparisons, arithmetic and logic."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from types import MappingProxyType

from msgspec.structs import replace

from judge.explain.edits.editor import Editor
from judge.explain.edits.source import Edit

_SYMBOLS = MappingProxyType[type[ast.AST], str](
    {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
    | {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"}
    | {ast.Mod: "%", ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&"}
    | {ast.BitOr: "|", ast.BitXor: "^", ast.And: "and", ast.Or: "or", ast.Is: "is"}
)
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_ARITHMETIC = ("+", "-", "*", "//", "%", "/", "**")
_BITWISE = ("&", "|", "^", "<<", ">>")
_CONFUSED = frozenset(
    map(
        frozenset,
        (
            *(("<", "<="), (">", ">="), ("==", ">="), ("==", "<="), ("is", "==")),
            *(("+", "-"), ("/", "//"), ("//", "%"), ("^", "**"), ("^", "|"), ("and", "or")),
        ),
    )
)


def operator_edits(editor: Editor, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Compare(left, ops, rights):
            for before, op, after in zip((left, *rights), ops, rights, strict=False):
                yield from _swaps(editor, before, op, after, _COMPARISONS)
            yield from _shorter_comparisons(editor, node)
        case ast.BinOp(left, op, right):
            yield from _swaps(editor, left, op, right, _alternatives(op))
            yield from _rearranged(editor, node)
        case ast.AugAssign(target, op, value):
            yield from _swaps(editor, target, op, value, (*_alternatives(op), ""))
        case ast.BoolOp(op, values):
            for before, after in pairwise(values):
                yield from _swaps(editor, before, op, after, ("and", "or"))
            yield from _regrouped(editor, node)
        case ast.UnaryOp(_, operand):
            yield editor.put(node, editor.atom(operand), 0.5)


def _alternatives(op: ast.operator) -> tuple[str, ...]:
    return _ARITHMETIC if _SYMBOLS.get(type(op)) in _ARITHMETIC else (*_BITWISE, "+", "**")


def _swaps(
    editor: Editor, before: ast.expr, op: ast.AST, after: ast.expr, others: tuple[str, ...]
) -> Iterator[Edit]:
    gap = editor.file.span(before)[1], editor.file.span(after)[0]
    if isinstance(op, ast.In | ast.NotIn):
        old, others = ("in", ("not in", "==")) if isinstance(op, ast.In) else ("not in", ("in",))
    elif not (old := _SYMBOLS.get(type(op), "")):
        return
    if (start := editor.file.text.find(old.encode(), *gap)) < 0:
        return
    for new in others:
        if new != old:
            is_usual = frozenset((old, new)) in _CONFUSED
            is_known = new in (*_COMPARISONS, "") or {old, new} == {"+", "*"}
            weight = 1.0 if is_usual else 0.3 if is_known else 0.15
            is_slip = is_usual and not {"/", "**", "is"} & {old, new}
            yield editor.splice((start, start + len(old)), new, weight, slip=is_slip)


def _shorter_comparisons(editor: Editor, node: ast.Compare) -> Iterator[Edit]:
    if len(node.ops) == 2:
        (low, middle, high), ops = (node.left, *node.comparators), node.ops
        for left, op, right in ((low, ops[0], middle), (middle, ops[1], high)):
            yield editor.put(node, ast.unparse(ast.Compare(left, [op], [right])), 0.3)


def _rearranged(editor: Editor, node: ast.BinOp) -> Iterator[Edit]:
    left, op, right = node.left, node.op, node.right
    for kept, dropped in ((left, right), (right, left)):
        is_offset = isinstance(dropped, ast.Constant) and dropped.value == 1
        text = editor.file.of(kept) if isinstance(kept, ast.Name) else editor.atom(kept)
        if not isinstance(kept, ast.Constant):
            yield editor.put(node, text, 1.0 if is_offset else 0.3, slip=is_offset)
    rewritten = []
    if not isinstance(op, ast.Add | ast.Mult) or not editor.may_be(node, "number"):
        rewritten.append(ast.BinOp(right, op, left))
    if isinstance(left, ast.BinOp):
        rewritten.append(ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right)))
    if isinstance(right, ast.BinOp):
        rewritten.append(ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right))
    for new in rewritten:
        yield editor.put(node, editor.fitted(node, ast.unparse(new)), 0.3)
    if isinstance(op, ast.Div | ast.FloorDiv):
        top, bottom = editor.term(left), editor.atom(right)
        yield editor.put(node, editor.fitted(node, f"({top} + {bottom} - 1) // {bottom}"), 0.3)


def _regrouped(editor: Editor, node: ast.BoolOp) -> Iterator[Edit]:
    values = node.values
    for index, value in enumerate(values):
        rest = [*values[:index], *values[index + 1 :]]
        shorter = ast.BoolOp(node.op, rest) if rest[1:] else rest[0]
        weight = 0.6 if len(values) == 2 else 0.4
        yield replace(editor.put(node, ast.unparse(shorter), weight, slip=True), line=value.lineno)
    if len(values) == 2:
        first, second = values
        if isinstance(first, ast.BoolOp):
            inner = ast.BoolOp(node.op, [first.values[-1], second])
            yield editor.put(
                node, ast.unparse(ast.BoolOp(first.op, [*first.values[:-1], inner])), 0.3
            )
        if isinstance(second, ast.BoolOp):
            inner = ast.BoolOp(node.op, [first, second.values[0]])
            yield editor.put(
                node, ast.unparse(ast.BoolOp(second.op, [inner, *second.values[1:]])), 0.3
            )
        yield editor.put(node, ast.unparse(ast.BoolOp(node.op, [second, first])), 0.1)
    # `x == 1 or 2`
    if isinstance(test := values[0], ast.Compare) and isinstance(values[-1], ast.Constant):
        sides = (ast.Compare(test.left, test.ops, [value]) for value in values[1:])
        yield editor.put(node, ast.unparse(ast.BoolOp(node.op, [test, *sides])), 2.0)
