"""Edits of a value as a whole: off by one, the wrong variable, a missing or needless call."""

import ast
from collections.abc import Iterator

from judge.explain.edits.editor import Editor, called
from judge.explain.edits.source import Edit

_CONFUSED_NAMES = (
    *(("min", "max"), ("any", "all"), ("floor", "ceil"), ("bisect_left", "bisect_right", "bisect")),
    *(("int", "float", "round"), ("len", "sum", "max"), ("find", "rfind"), ("index", "rindex")),
    *(("pop", "popleft"), ("append", "appendleft", "extend"), ("lower", "upper")),
    *(("list", "set", "sorted", "tuple"), ("keys", "values", "items"), ("copy", "deepcopy")),
    *(("strip", "rstrip", "lstrip", "split"), ("startswith", "endswith"), ("sort", "reverse")),
    *(("permutations", "combinations", "combinations_with_replacement"), ("sqrt", "isqrt")),
    *(("remove", "discard", "pop"), ("sorted", "reversed"), ("islower", "isupper"), ("int", "str")),
)
_SLIPS = _CONFUSED_NAMES[:4]
_VALUES = (ast.Name, ast.Subscript, ast.Call, ast.BinOp, ast.Attribute, ast.UnaryOp, ast.IfExp)


def value_edits(editor: Editor, node: ast.AST) -> Iterator[Edit]:
    if not isinstance(node, _VALUES):
        return
    up = editor.file.parents[node]
    if isinstance(up, ast.Call) and up.func is node:
        yield from _other_functions(editor, node)
        return
    if isinstance(node, ast.Name) and editor.kinds(node) != {"code"}:
        yield from _other_variables(editor, node)
    if isinstance(node, ast.Call):
        yield from _other_arguments(editor, node)
    if isinstance(node, ast.Subscript):
        yield from _other_parts(editor, node)
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    is_part = isinstance(up, ast.Attribute | ast.Subscript) and up.value is node
    if is_read and not is_part and not isinstance(up, ast.Expr):
        if editor.may_be(node, "number"):
            yield from _other_numbers(editor, node, up)
        if editor.may_be(node, "collection", "text"):
            yield from _other_collections(editor, node, up)
        if not isinstance(node, ast.Name) and not called(node):
            names = editor.names_near(node, editor.kinds(node))
            yield from editor.put_any(node, (*names, "0", "1"), 0.2)


def _other_functions(editor: Editor, node: ast.expr) -> Iterator[Edit]:
    name, end = called(editor.file.parents[node]), editor.file.span(node)[1]
    for names in _CONFUSED_NAMES:
        for other in names if name in names else ():
            if other != name:
                is_slip = names in _SLIPS
                weight = (1.0 if is_slip else 0.6) / (len(names) - 1)
                yield editor.splice((end - len(name), end), other, weight, slip=is_slip)
    own = [n.name for n in editor.file.tree.body if isinstance(n, ast.FunctionDef)]
    if name in own:
        yield from editor.put_any(node, own[:10], 0.3)


def _other_variables(editor: Editor, node: ast.Name) -> Iterator[Edit]:
    names = [name for name in editor.names_near(node, editor.kinds(node)) if name != node.id]
    is_read = isinstance(node.ctx, ast.Load)
    for name in names:
        is_alike = name.lower()[:-1] == node.id.lower()[:-1] and len(name) > 1
        is_alike |= name.lower() == node.id.lower()
        weight = (1.5 if is_read else 0.4) / (len(names) + 1)
        yield editor.put(node, name, weight * (3 if is_alike else 1))
    if is_read and editor.may_be(node, "number"):
        sizes = [f"len({name})" for name in editor.names_near(node, ["collection", "text"])[:4]]
        numbers = [str(n) for n in editor.constants if isinstance(n, int)][:4]
        yield from editor.put_any(node, ("0", "1", *numbers, *sizes), 0.3)


def _other_numbers(editor: Editor, node: ast.expr, up: ast.AST) -> Iterator[Edit]:
    if isinstance(up, ast.BinOp) and isinstance(up.op, ast.Add | ast.Sub):
        yield editor.put(node, f"2 * {editor.atom(node)}", 0.05)
        return  # the sum as a whole is changed
    is_bound = called(up) == "range" or isinstance(up, ast.Slice)
    weight = 1.5 if is_bound else 0.6 if isinstance(up, ast.Subscript) else 0.3
    term, atom, text = editor.term(node), editor.atom(node), editor.file.of(node)
    has_offset = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    if not (isinstance(node, ast.BinOp) and has_offset and isinstance(node.right, ast.Constant)):
        for sign in "+-":
            yield editor.put(node, editor.fitted(node, f"{term} {sign} 1"), weight, slip=is_bound)
    scaled = (f"{term} + 2", f"{term} - 2", f"2 * {atom}", f"{atom} // 2", f"-{atom}")
    yield from editor.put_any(node, (editor.fitted(node, new) for new in scaled), weight / 2)
    yield from editor.put_any(node, (f"abs({text})", f"max({text}, 0)", f"int({text})"), 0.4)
    names = editor.names_near(node, ["number"])
    for modulus in (name for name in names if name.lower().startswith("mod")):
        yield editor.put(node, editor.fitted(node, f"{atom} % {modulus}"), 0.5)
    joined = [f"{term} {op} {name}" for name in names for op in "+-"]
    joined += [f"{atom} {op} {name}" for name in names for op in ("*", "%", "//")]
    yield from editor.put_any(node, (editor.fitted(node, new) for new in joined), 0.4)
    bounded = (f"{pick}({text}, {name})" for name in (*names, "1") for pick in ("min", "max"))
    yield from editor.put_any(node, bounded, 0.25)
    if is_bound:
        yield from editor.put_any(node, ("100", "1000", f"{atom} * {atom}"), 0.15)


def _other_collections(editor: Editor, node: ast.expr, up: ast.AST) -> Iterator[Edit]:
    text, atom = editor.file.of(node), editor.atom(node)
    share = 1.0 if editor.kinds(node) else 0.2
    if called(up) == "print":
        yield editor.put(node, f"*{atom}", share)
    wrapped = [f"{name}({text})" for name in ("sorted", "set", "list", "len")]
    wrapped += [f"{atom}[::-1]", f"{atom}[1:]", f"{atom}[:-1]"]
    if editor.may_be(node, "text"):
        wrapped += [f"{atom}.strip()", f"{atom}.split()", f"int({text})"]
    if editor.may_be(node, "collection"):
        wrapped += [f"[row[:] for row in {atom}]", f"tuple({text})"]
    yield from editor.put_any(node, wrapped, 0.7 * share)


def _other_arguments(editor: Editor, node: ast.Call) -> Iterator[Edit]:
    name, end = called(node), editor.file.span(node)[1] - 1
    arguments, spans = node.args, [editor.file.span(argument) for argument in node.args]
    if name != "print" and not isinstance(editor.file.parents[node], ast.Expr):
        inner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        yield from editor.put_any(node, map(editor.atom, (*arguments, *inner)), 0.4)
    for index in range(1, len(arguments)):
        (start, stop), (next_start, next_stop) = spans[index - 1 : index + 1]
        pair = editor.file.of(arguments[index]), editor.file.of(arguments[index - 1])
        if name not in ("min", "max", "range", "map"):
            yield editor.splice((start, next_stop), ", ".join(pair), 0.4)
        yield editor.splice((start, next_start), "", 0.5 if name == "range" else 0.15)
        yield editor.splice((stop, next_stop), "", 0.15)
    if name == "range" and len(arguments) == 1:
        bound = editor.term(arguments[0])
        yield editor.put(arguments[0], f"1, {bound}", 0.6, slip=True)
        yield editor.put(arguments[0], f"1, {bound} + 1", 0.8)
        yield editor.put(arguments[0], f"0, {bound}, 2", 0.1)
        starts = (
            f"{n}{more}" for n in editor.names_near(node, ["number"]) for more in ("", " + 1")
        )
        yield from editor.put_any(arguments[0], (f"{start}, {bound}" for start in starts), 0.4)
    if name == "range":
        yield editor.put(node, f"reversed({editor.file.of(node)})", 0.15)
    if name in ("sort", "sorted") and all(word.arg != "reverse" for word in node.keywords):
        yield editor.splice(
            (end, end), ", " * bool(arguments or node.keywords) + "reverse=True", 0.5
        )
    if name == "split" and called(editor.file.parents[node]) != "map":
        yield editor.put(node, f"list(map(int, {editor.file.of(node)}))", 1.0)
    if name == "pop" and not arguments:
        yield editor.splice((end, end), "0", 0.3)
    if name in ("min", "max") and len(arguments) > 1:
        extras = (*editor.names_near(node, ["number"]), "0")
        yield from (editor.splice((end, end), f", {new}", 0.3 / len(extras)) for new in extras)
    for word in node.keywords:
        rest = ast.Call(
            node.func, arguments, [other for other in node.keywords if other is not word]
        )
        yield editor.put(node, ast.unparse(rest), 0.4)


def _other_parts(editor: Editor, node: ast.Subscript) -> Iterator[Edit]:
    whole, part = node.value, node.slice
    if isinstance(whole, ast.Subscript) and not isinstance(part, ast.Slice):
        swapped = ast.Subscript(ast.Subscript(whole.value, part), whole.slice)
        yield editor.put(node, ast.unparse(swapped), 0.4)
    if isinstance(node.ctx, ast.Load):
        yield editor.put(node, editor.atom(whole), 0.4 if isinstance(part, ast.Slice) else 0.1)
        if not isinstance(part, ast.Slice):
            yield editor.put(node, editor.atom(part), 0.1)
