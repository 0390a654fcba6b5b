"""The hints for a wrong answer whose reason shows in the Python source."""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import chain

from msgspec import Struct

from judge.diagnose.hints.python_crashes import NO_PROCESSES
from judge.diagnose.hints.texts import PrintedText
from judge.model.diagnosis import Hint
from judge.model.program import Source
from judge.model.result import RunOutcome
from judge.syntax.python import parse
from judge.syntax.python.definitions import last_name, string_constants, variable_names
from judge.syntax.python.outline import INPUT_NAMES

NEVER_CALLED = Hint(
    "main function never called",
    "The file defines functions but never calls one. Add the call at the end.",
)
PRINTS_FOR_RETURN = Hint(
    "prints instead of returning",
    "Without the word None, this case passes. A function that prints its answer returns None, "
    "and that is printed too: `return` the answer instead, or call the function without print().",
)
PRINTS_FOR_DRIVER = Hint(
    PRINTS_FOR_RETURN.label,
    "Without the word None, this case passes. The driver prints what your function returns, and "
    "a function that only prints its answer returns None. `return` the answer instead.",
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


class RepeatedRow(Struct, frozen=True):
    """The parts of the expression `[row] * count`."""

    row: ast.expr
    count: ast.expr


def hint_for(
    source: Source,
    outcome: RunOutcome,
    expected: bytes,
    actual: bytes,
    passes: Callable[[bytes], bool],
) -> Hint | None:
    tree = parse(source.main_text)
    if not tree:
        return None
    if not actual.strip():
        # If the sandbox refuses `os.system`, there is no exception, so only the source shows it.
        if outcome.confined and any(_is_method_call(node, "system") for node in ast.walk(tree)):
            return NO_PROCESSES
        return NEVER_CALLED if not is_called_by_driver(source) and _only_defines(tree) else None
    if _prints_none_by_mistake(tree, expected, actual):
        rest = re.sub(rb"(?m)^None\n|\bNone\b", b"", actual)
        if _prints_in_function(tree) and rest.strip() and passes(rest):
            return PRINTS_FOR_DRIVER if is_called_by_driver(source) else PRINTS_FOR_RETURN
        return NONE_PRINTED
    return SHARED_ROWS if _changes_shared_row(tree) else None


def is_called_by_driver(source: Source) -> bool:
    """True if a driver calls the source's functions, and does not only run it as a script."""
    return bool(source.driver and not source.driver.is_script)


def _prints_none_by_mistake(tree: ast.Module, expected: bytes, actual: bytes) -> bool:
    if not _NONE.search(actual) or _NONE.search(expected):
        return False
    return all(text.strip() != "None" for text in string_constants(tree))


def _prints_in_function(tree: ast.Module) -> bool:
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return any(_is_call(node, "print") for function in functions for node in ast.walk(function))


def has_no_code(source: Source) -> bool:
    """True if the main file has only comments and bare constants, such as triple-quoted text."""
    tree = parse(source.main_text)
    return tree is not None and all(
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) for node in tree.body
    )


def _only_defines(tree: ast.Module) -> bool:
    """True if the file has functions, and its top level neither uses one nor prints."""
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    if not functions or any(function.decorator_list for function in functions):
        return False
    signs_of_work = {"print", *(function.name for function in functions)}
    others = (statement for statement in tree.body if statement not in functions)
    return not any(variable_names(statement) & signs_of_work for statement in others)


def repeated_row(node: ast.AST) -> RepeatedRow | None:
    """Return the parts of `[row] * count`, if the node is that and the row is plainly a list."""
    match node:
        case ast.BinOp(ast.List([row]), ast.Mult(), count) | ast.BinOp(
            count, ast.Mult(), ast.List([row])
        ):
            sides = (row.left, row.right) if isinstance(row, ast.BinOp) else (row,)
            is_single = isinstance(count, ast.Constant) and count.value == 1
            if not is_single and any(isinstance(side, ast.List | ast.ListComp) for side in sides):
                return RepeatedRow(row, count)
    return None


def _changes_shared_row(tree: ast.Module) -> bool:
    """True if the program assigns to a cell of a grid whose rows are all one list.

    A grid whose rows are replaced one by one does not count, as it then shares nothing.
    """
    grids, changed, replaced = set[str](), set[str](), set[str]()
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], value) if repeated_row(value):
                grids.add(name)
            case ast.Assign([ast.Name(name)]):
                replaced.add(name)
            case ast.Subscript(ast.Subscript(ast.Name(name)), _, ast.Store()):
                changed.add(name)
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                replaced.add(name)
    return bool((grids & changed) - replaced)


def printed_texts(source: Source) -> Iterator[PrintedText]:
    """Yield the string constants that the program prints, or shows as prompts."""
    tree = parse(source.main_text)
    if not tree:
        return
    prompts_count = not (source.harness and source.harness.ignores_prompts)
    for node in ast.walk(tree):
        if prompts_count and isinstance(node, ast.Call) and _is_call(node, "input") and node.args:
            for text in _texts_in(node.args[0]):
                yield PrintedText(text, precedes_read=True, is_surely_prompt=True)
        for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
            if isinstance(block, list):
                yield from _printed_in(block)


def _printed_in(block: list[ast.stmt]) -> Iterator[PrintedText]:
    for index, statement in enumerate(block):
        call = statement.value if isinstance(statement, ast.Expr) else None
        if not isinstance(call, ast.Call):
            continue
        if _is_call(call, "print") or _is_method_call(call, "write"):
            endings = [keyword.value for keyword in call.keywords if keyword.arg == "end"]
            texts = [list(_texts_in(argument)) for argument in (*call.args, *endings)]
            precedes_read = all(texts) and _reads_before_printing(block[index + 1 : index + 3])
            yield from (PrintedText(text, precedes_read) for text in chain(*texts))


def _reads_before_printing(statements: list[ast.stmt]) -> bool:
    for statement in statements:
        for name in map(last_name, ast.walk(statement)):
            if name in INPUT_NAMES:
                return True
            if name == "print":
                return False
    return False


def _texts_in(expression: ast.expr) -> Iterator[bytes]:
    """Yield the string constants in an expression, with `{}` for each value in an f-string."""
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


def _is_method_call(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") == name
