"""Hints for a wrong answer that a Python source explains."""

import ast
import re
from collections.abc import Callable, Iterator

from judge.diagnose.hints.python_crashes import NO_PROCESSES
from judge.diagnose.hints.texts import PrintedText
from judge.languages.python.outline import INPUT, parse
from judge.model.diagnosis import Hint
from judge.model.program import Source
from judge.model.result import RunOutcome

NEVER_CALLED = Hint(
    "main function never called",
    "The file defines functions but never calls one. Add the call at the end.",
)
PRINTS_FOR_RETURN = Hint(
    "prints instead of returning",
    "Without the word None, this case passes. A function that prints its answer returns None, "
    "and that is printed too: `return` the answer instead, or call the function without print().",
)
NONE_PRINTED = Hint(
    "prints None",
    "The output has None where a value should be. A function gives None when it ends without a "
    "`return` of a value: check every way through it, also when a loop finds nothing or never "
    "runs. Methods such as sort(), append() and remove() give None too.",
    is_symptom=True,
)
SHARED_ROWS = Hint(
    "rows of a grid are one list",
    "[[0] * w] * h holds the same row h times, so a change to one row shows in all of them. "
    "Write [[0] * w for _ in range(h)].",
)

_NONE = re.compile(rb"\bNone\b")


def hint_for(
    source: Source,
    outcome: RunOutcome,
    expected: bytes,
    actual: bytes,
    passes: Callable[[bytes], bool],
) -> Hint | None:
    if not (tree := parse(source.main_text)):
        return None
    nodes = list(ast.walk(tree))
    if not actual.strip():
        return _why_silent(tree, nodes, outcome)
    texts = (node.value for node in nodes if isinstance(node, ast.Constant))
    is_none = _NONE.search(actual) and not _NONE.search(expected)
    if is_none and not any(isinstance(text, str) and text.strip() == "None" for text in texts):
        functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
        prints = any(_is_call(node, "print") for f in functions for node in ast.walk(f))
        rest = re.sub(rb"(?m)^None\n|\bNone\b", b"", actual)
        return PRINTS_FOR_RETURN if prints and rest.strip() and passes(rest) else NONE_PRINTED
    return SHARED_ROWS if _changes_shared_row(nodes) else None


def has_no_code(source: Source) -> bool:
    """A text in triple quotes is a comment to its author."""
    tree = parse(source.main_text)
    return tree is not None and all(
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) for node in tree.body
    )


def _why_silent(tree: ast.Module, nodes: list[ast.AST], outcome: RunOutcome) -> Hint | None:
    calls = (node for node in nodes if isinstance(node, ast.Call))
    # `os.system` reports a refusal only in its return value, which nobody looks at.
    if outcome.confined and any(getattr(call.func, "attr", "") == "system" for call in calls):
        return NO_PROCESSES
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    names = {function.name for function in functions}
    others = [node for node in tree.body if node not in functions]
    used = {node.id for top in others for node in ast.walk(top) if isinstance(node, ast.Name)}
    if names and not used & (names | {"print"}) and not any(f.decorator_list for f in functions):
        return NEVER_CALLED
    return None


def repeated_row(node: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """(the row, the count) of `[row] * count`, where the row is plainly a list."""
    match node:
        case ast.BinOp(ast.List([row]), ast.Mult(), count) | ast.BinOp(
            count, ast.Mult(), ast.List([row])
        ):
            sides = (row.left, row.right) if isinstance(row, ast.BinOp) else (row,)
            is_single = isinstance(count, ast.Constant) and count.value == 1
            if not is_single and any(isinstance(side, ast.List | ast.ListComp) for side in sides):
                return row, count
    return None


def _changes_shared_row(nodes: list[ast.AST]) -> bool:
    """A grid whose rows are replaced one by one shares nothing afterwards."""
    grids, changed, replaced = set[str](), set[str](), set[str]()
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value):
                (grids if repeated_row(value) else replaced).add(name)
            case ast.Subscript(ast.Subscript(ast.Name(name)), _, ast.Store()):
                changed.add(name)
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                replaced.add(name)
    return bool(grids & changed - replaced)


def printed_texts(source: Source) -> Iterator[PrintedText]:
    tree = parse(source.main_text)
    prompts_count = not (source.harness and source.harness.ignores_prompts)
    for node in ast.walk(tree) if tree else ():
        if prompts_count and isinstance(node, ast.Call) and _is_call(node, "input") and node.args:
            yield from (PrintedText(text, True, True) for text in _texts_in(node.args[0]))
        for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
            if isinstance(block, list):
                yield from _printed_in(block)


def _printed_in(block: list[ast.stmt]) -> Iterator[PrintedText]:
    for index, statement in enumerate(block):
        if not (isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call)):
            continue
        if _is_call(call, "print") or getattr(call.func, "attr", "") == "write":
            following = (node for after in block[index + 1 : index + 3] for node in ast.walk(after))
            names = (getattr(node, "id", None) or getattr(node, "attr", "") for node in following)
            reads = next((name in INPUT for name in names if name in {*INPUT, "print"}), False)
            parts = (*call.args, *(word.value for word in call.keywords if word.arg == "end"))
            texts = [list(_texts_in(part)) for part in parts]
            yield from (PrintedText(text, reads and all(texts)) for part in texts for text in part)


def _texts_in(expression: ast.expr) -> Iterator[bytes]:
    pending = [expression]
    for node in pending:
        match node:
            case ast.Constant(str(text)):
                yield text.encode(errors="replace")
            case ast.JoinedStr(parts):
                fixed = (str(p.value) if isinstance(p, ast.Constant) else "{}" for p in parts)
                yield "".join(fixed).encode(errors="replace")
            case ast.BinOp(left, _, right):
                pending += left, right
            case ast.Call(ast.Attribute(template, "format")):
                pending.append(template)


def _is_call(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == name
