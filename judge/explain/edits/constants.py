"""Edits of numbers and strings as they are written in the source."""

import ast
import math
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase, digits

from judge.explain.edits.editor import Editor, called
from judge.explain.edits.source import Edit

_MODULI = (998244353, 10**9 + 7)
_MAX_TEXT = 60
_MAX_OTHERS = 8


def constant_edits(editor: Editor, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Constant(bool(value)):
            yield editor.put(node, str(not value), 0.6, slip=True)
        case ast.Constant(int(value) | float(value)) if abs(value) < 1e300:
            yield from _numbers(editor, node, value)
        case ast.Constant(str(value)) if len(value) <= _MAX_TEXT:
            if not isinstance(editor.file.parents[node], ast.Expr):
                yield from _texts(editor, node, value)
        case ast.BinOp(ast.Constant(int()), ast.Pow() | ast.LShift(), ast.Constant(int())):
            yield from editor.put_any(node, ("10**18", "10**30"), 0.6)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) if 1 < len(items) <= 30:
            yield from _listed(editor, node, items)


def _numbers(editor: Editor, node: ast.Constant, value: float) -> Iterator[Edit]:
    def spelt(number: float) -> str:
        return editor.fitted(node, str(number)) if number < 0 else str(number)

    for step in (1, -1):
        yield editor.put(node, spelt(value + step), 1.0, slip=value < 10**6)
    others = [n for n in editor.constants if isinstance(n, int)][:_MAX_OTHERS]
    answers = [int(w) for w in editor.clues.words if w.lstrip("-").isdecimal() and len(w) < 20]
    near = [value + 2, value - 2, -value, 0, 1, 2 * value, 10 * value, value // 2, value // 10]
    yield from editor.put_any(node, map(spelt, near), 1.2)
    yield from editor.put_any(node, map(spelt, (*others, *answers[:4])), 0.6)
    yield from editor.put_any(node, editor.names_near(node, ["number"]), 0.6)
    if abs(value) > 5:
        larger = [100 * value, value * value, 10**18, *(_MODULI if value > 10**7 else ())]
        yield from editor.put_any(node, map(spelt, larger), 1.0)
        round_ones = (10 ** math.ceil(math.log10(abs(value))) + step for step in (0, 1))
        yield from editor.put_any(node, map(spelt, round_ones), 0.3)
    yield from editor.put_any(node, (spelt(value + step) for step in range(-9, 10)), 0.3)
    match editor.file.parents[node]:
        case ast.Compare():
            yield editor.put(node, repr(str(value)), 0.5)
        case ast.Assign() | ast.List():
            yield from editor.put_any(node, ("10**18", "-10**18"), 0.4)


def _texts(editor: Editor, node: ast.Constant, value: str) -> Iterator[Edit]:
    quote = '"' if editor.file.of(node).endswith('"') else "'"

    def spelt(text: str) -> str:
        plain = repr(text)
        return f"{quote}{plain[1:-1]}{quote}" if quote not in text else plain

    for word in editor.clues.words:
        if word != value and not word.lstrip("-").isdecimal():
            likeness = SequenceMatcher(None, word.lower(), value.lower()).ratio()
            yield editor.put(node, spelt(word), 3.0 if likeness > 0.6 else 0.4)
    cased = value.lower(), value.upper(), value.capitalize(), value.strip(), "", f"{value} "
    yield from editor.put_any(node, (spelt(new) for new in cased if new != value), 1.0)
    others = [text for text in editor.constants if isinstance(text, str) and text != value]
    alike = sorted(
        (t for t in others if len(t) <= _MAX_TEXT), key=lambda t: abs(len(t) - len(value))
    )
    yield from editor.put_any(node, map(spelt, alike[:_MAX_OTHERS]), 0.8)
    for whole in (ascii_lowercase, ascii_uppercase, digits):
        if value != whole and SequenceMatcher(None, value, whole).ratio() > 0.8:
            yield editor.put(node, spelt(whole), 3.0)
    if value.lstrip("-").isdecimal():
        yield editor.put(node, str(int(value)), 0.5)
    if len(value) > 1:
        places = range(len(value))
        shorter = (value[:at] + value[at + 1 :] for at in places)
        swapped = (
            value[: at - 1] + value[at] + value[at - 1] + value[at + 1 :] for at in places[1:]
        )
        yield from editor.put_any(node, map(spelt, (*shorter, *swapped, value[::-1])), 0.6)
    if called(editor.file.parents[node]) == "input":
        yield editor.put(node, "", 3.0)


def _listed(editor: Editor, node: ast.expr, items: list[ast.expr]) -> Iterator[Edit]:
    """Drop an item, swap it with the next, or add one that continues the list."""
    spans = [editor.file.span(item) for item in items]
    for index, (this, following) in enumerate(pairwise(spans)):
        one, other = editor.file.of(items[index]), editor.file.of(items[index + 1])
        between = editor.file.text[this[1] : following[0]].decode()
        yield editor.splice((this[0], following[1]), other + between + one, 0.6 / len(items))
        if len(items) > 2:
            yield editor.splice((this[0], following[0]), "", 0.5 / len(items))
    if len(items) > 2:
        yield editor.splice((spans[-2][1], spans[-1][1]), "", 0.5 / len(items))
    values = [item.value for item in items if isinstance(item, ast.Constant)]
    numbers = [value for value in values if isinstance(value, int)]
    if len(numbers) == len(items):
        missing = sorted({n + step for n in numbers for step in (-1, 1)} - set(numbers))
        for number in missing:
            yield editor.splice((spans[-1][1],) * 2, f", {number}", 0.5 / len(missing))
