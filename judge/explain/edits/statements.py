"""Edits of whole statements: dropped, added, moved, or indented otherwise."""

import ast
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from judge.explain.edits.conditions import comparisons_near
from judge.explain.edits.editor import Editor, called, is_print
from judge.explain.edits.source import Edit

_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Break, ast.Continue, ast.Return)
_LOOPS = (ast.For, ast.While)
_BLOCKS = (ast.For, ast.While, ast.If)


def statement_edits(editor: Editor, node: ast.AST) -> Iterator[Edit]:
    if not isinstance(node, _SIMPLE + _BLOCKS):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, _SIMPLE):
        yield editor.put(node, "pass", 1.0 if is_print(node) else 0.4, slip=True)
    yield from _rewritten(editor, node)
    indent, up = editor.file.indent(node), editor.file.parents[node]
    if indent is None:
        return
    if editor.file.of(node).startswith("elif"):
        start = editor.file.span(node)[0]
        yield editor.splice((start, start + 2), "", 0.5)
        yield from _missing_else(editor, node, indent)
        return
    yield from _missing_else(editor, node, indent)
    blocks = (getattr(up, name, []) for name in ("body", "orelse", "finalbody"))
    block: list[ast.stmt] = next(block for block in blocks if node in block)
    index = block.index(node)
    yield from _moved(editor, node, indent, block[index - 1] if index else None)
    for last in list(takewhile(is_print, block[index : index + 4]))[1:]:  # left from debugging
        yield editor.splice((editor.file.span(node)[0], editor.file.span(last)[1]), "pass", 0.5)
    if node is block[-1]:
        yield from _at_end_of_block(editor, node, indent, len(block))
        if isinstance(up, ast.FunctionDef) and not isinstance(node, ast.Return):
            yield from _missing_return(editor, node, indent, up)
    if not index and isinstance(up, _LOOPS):
        yield from _resets(editor, node, indent, up)
        start, tests = _lines(editor, node)[0], list(comparisons_near(editor, node))
        for test in tests:
            for jump, weight in (("continue", 0.5), ("break", 0.2)):
                guard = f"{indent}if {test}: {jump}\n"
                yield editor.splice((start, start), guard, weight / len(tests))


def _rewritten(editor: Editor, node: ast.stmt) -> Iterator[Edit]:
    of, start = editor.file.of, editor.file.span(node)[0]
    in_function = any(isinstance(up, ast.FunctionDef) for up in editor.file.ancestors(node))
    match node:
        case ast.Break():
            yield editor.put(node, "continue", 0.3, slip=True)
            yield editor.put(node, "return" if in_function else "exit()", 0.3)
        case ast.Continue():
            yield editor.put(node, "break", 0.6, slip=True)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            if editor.may_be(target, "number"):
                best = (f"{pick}({of(target)}, {of(value)})" for pick in ("min", "max"))
                yield from editor.put_any(value, best, 0.5)
            yield from editor.put_any(node, (f"{of(target)} {op}= {of(value)}" for op in "+|"), 0.4)
            yield from _unshared_rows(editor, value)
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield editor.put(node, f"{of(left)} = {of(right)}", 3.0)
        case ast.Expr(ast.Call(ast.Name("print"), [value])) if in_function:
            yield editor.put(node, f"return {of(value)}", 0.6)
        case ast.Expr(ast.Attribute() | ast.Name()):
            yield editor.put(node, f"{of(node)}()", 3.0)
        case ast.Expr(value):
            if called(value) != "print":
                yield editor.put(node, f"print({of(value)})", 0.1 if in_function else 0.3)
            if in_function:
                yield editor.put(node, f"return {of(value)}", 0.4)
            names = [n.id for n in ast.walk(value) if isinstance(n, ast.Name)]
            kept = [name for name in names if editor.clues.kinds.get(name, {"code"}) != {"code"}]
            if called(value) != "print":
                yield from editor.put_any(node, (f"{name} = {of(value)}" for name in kept), 0.3)
        case ast.If(test, _, otherwise) if of(node).startswith("if"):
            yield editor.splice((start, start + 2), "elif", 0.4)
            if not otherwise and not isinstance(test, ast.Constant):
                yield editor.splice((start, start + 2), "while", 0.3)
        case ast.While():
            yield editor.splice((start, start + 5), "if", 0.1)


def _unshared_rows(editor: Editor, value: ast.expr) -> Iterator[Edit]:
    match value:
        case ast.BinOp(ast.List([row]), ast.Mult(), count) if editor.may_be(row, "collection"):
            row_text, count_text = editor.file.of(row), editor.file.of(count)
            yield editor.put(value, f"[{row_text} for _ in range({count_text})]", 3.0)


def _lines(editor: Editor, node: ast.stmt) -> tuple[int, int]:
    return editor.file.line_span(node.lineno, node.end_lineno or node.lineno)


def _reindented(editor: Editor, node: ast.stmt, old: str, new: str) -> str:
    lines = editor.file.text[slice(*_lines(editor, node))].decode().split("\n")
    return "\n".join(new + line[len(old) :] if line.startswith(old) else line for line in lines)


def _moved(editor: Editor, node: ast.stmt, indent: str, before: ast.stmt | None) -> Iterator[Edit]:
    """Into the block above it, or above the statement before it."""
    span, inner, weight = _lines(editor, node), before, 0.5
    while isinstance(inner, _BLOCKS):
        inner = (inner.orelse or inner.body)[-1]
        if (deeper := editor.file.indent(inner)) not in (None, indent):
            yield editor.splice(span, _reindented(editor, node, indent, str(deeper)), weight)
            weight /= 2
    if isinstance(before, _SIMPLE + _BLOCKS) and editor.file.indent(before) == indent:
        above, text = _lines(editor, before), editor.file.text
        swapped = text[slice(*span)] + text[above[1] : span[0]] + text[slice(*above)]
        edit = editor.splice((above[0], span[1]), swapped.decode(), 0.15)
        yield edit if isinstance(before, _SIMPLE) else replace(edit, line=node.lineno)
    match node:
        case ast.Assign([ast.Name() as name]) if editor.kinds(name) == {"collection"}:
            yield _added_after(editor, node, f"{indent}{name.id}.sort()", 0.3)


def _at_end_of_block(editor: Editor, node: ast.stmt, indent: str, size: int) -> Iterator[Edit]:
    around = list(editor.file.ancestors(node))
    outer = [editor.file.indent(up) for up in around[:2] if isinstance(up, _BLOCKS)]
    for weight, shallower in zip((0.6, 0.2), outer if size > 1 else (), strict=False):
        if shallower is not None:
            moved = _reindented(editor, node, indent, shallower)
            yield editor.splice(_lines(editor, node), moved, weight)
    if isinstance(around[0], ast.If) and not isinstance(
        node, ast.Break | ast.Continue | ast.Return
    ):
        in_function = any(isinstance(up, ast.FunctionDef) for up in around)
        jumps = ["return" if in_function else "exit()"]
        jumps += ["break", "continue"] * any(isinstance(up, _LOOPS) for up in around)
        yield from (_added_after(editor, node, indent + jump, 0.3) for jump in jumps)
    if isinstance(around[0], _BLOCKS):
        names = editor.names_near(node, ["number"])[:6]
        for new in (f"{name} {change}" for name in names for change in ("= 0", "+= 1", "-= 1")):
            yield _added_after(editor, node, indent + new, 0.2 / (3 * len(names)))


def _missing_else(editor: Editor, node: ast.stmt, indent: str) -> Iterator[Edit]:
    """It gives one of the answers that the program gives elsewhere."""
    if isinstance(node, ast.If) and not node.orelse and node.body[-1] in editor.answers:
        texts = dict.fromkeys(map(editor.file.of, editor.answers))
        for text in list(texts)[:6]:
            yield _added_after(editor, node, f"{indent}else: {text}", 0.8 / len(texts))


def _missing_return(
    editor: Editor, last: ast.stmt, indent: str, function: ast.FunctionDef
) -> Iterator[Edit]:
    answers = [node for node in ast.walk(function) if node in editor.answers]
    returned = [editor.file.of(n.value) for n in answers if isinstance(n, ast.Return) and n.value]
    if answers and not returned:
        return
    sizes = (f"len({name})" for name in editor.names_near(last, ["collection", "text"])[:3])
    values = (*returned[:4], *editor.names_near(last)[:6], *sizes, "True", "False", "0", "-1")
    for value in dict.fromkeys(values):
        yield _added_after(editor, last, f"{indent}return {value}", 0.2 if returned else 0.05)


def _added_after(editor: Editor, node: ast.stmt, line: str, weight: float) -> Edit:
    end = _lines(editor, node)[1]
    return editor.splice((end, end), f"\n{line}", weight)


def _resets(editor: Editor, first: ast.stmt, indent: str, loop: ast.stmt) -> Iterator[Edit]:
    """Repeat, at the top of the loop, what set a variable before it. That line is to blame."""
    inside = {node.id for node in ast.walk(loop) if isinstance(node, ast.Name)}
    start = _lines(editor, first)[0]
    for up in editor.file.ancestors(loop):
        for node in getattr(up, "body", ()):
            match node:
                case ast.Assign([ast.Name(name)], value) if node.lineno < loop.lineno:
                    if name in inside and "input" not in map(called, ast.walk(value)):
                        edit = editor.splice(
                            (start, start), f"{indent}{editor.file.of(node)}\n", 0.4
                        )
                        yield replace(edit, line=node.lineno)
