"""Make copies of a Python program, each with one usual mistake fixed.

The mistake's hint is given only if a run of the copy then passes.
"""

import ast
import contextlib
from collections.abc import Callable, Iterator
from itertools import islice

from judge.diagnose.hints.language import Fix
from judge.diagnose.hints.python_source import SHARED_ROWS, repeated_row
from judge.model.diagnosis import Hint
from judge.syntax.python import parse, parse_valid

WRAPS = Hint(
    "negative index wraps around",
    "An index goes below 0, which in Python is no error: x[-1] is the last item. With such "
    "places left alone, this case passes. Check that the index is at least 0 first.",
)
RETURNS_EARLY = Hint(
    "returns inside the loop",
    "A `return` stands inside a loop and belongs after it: moved there, this case passes. Inside, "
    "it ends the function on the first round that reaches it, and is missed if none does.",
)
LOOPS_OVER_CHANGED = Hint(
    "changes a collection while looping over it",
    "A list is changed during a loop over it, which makes the loop skip or repeat items. With "
    "the loop over a copy, this case passes.",
)
RESULT_UNUSED = Hint(
    "statement has no effect",
    "A line works out a value and drops it, as sorted(x), text.strip(), x == 1 or x.sort without "
    "( ) do. With that line taking effect, this case passes.",
)

_MAX_SITES = 4
_RESIZING = frozenset({"remove", "pop", "insert", "append"})
_COPYING = frozenset({"strip", "rstrip", "lstrip", "lower", "upper", "replace"})
_BOUNDED = """
class _JudgeOutside(int):
    def __getitem__(self, index): return self
    def __setitem__(self, index, value): pass

class _JudgeBounded:
    def __init__(self, items, isinstance=isinstance, sequences=(list, tuple, str)):
        self.items, self.is_sequence = items, isinstance(items, sequences)
    def wraps(self, index, isinstance=isinstance, int=int):
        return self.is_sequence and isinstance(index, int) and index < 0
    def __getitem__(self, index):
        return _JudgeOutside() if self.wraps(index) else self.items[index]
    def __setitem__(self, index, value):
        if not self.wraps(index): self.items[index] = value
    def __delitem__(self, index):
        if not self.wraps(index): del self.items[index]
"""

_Site = tuple[list[ast.stmt], int]
"""A site is the block that holds a statement, and the statement's index in it."""
_Change = Callable[[list[ast.stmt], int], int | None]
"""A change fixes the statement at a site and returns its line. It returns None if it cannot."""


def fixes(text: bytes) -> Iterator[Fix]:
    with contextlib.suppress(RecursionError, ValueError):  # `ast.unparse` refuses some f-strings
        for hint, change in (
            (SHARED_ROWS, _copy_rows),
            (RETURNS_EARLY, _return_after_loop),
            (LOOPS_OVER_CHANGED, _loop_over_copy),
            (RESULT_UNUSED, _use_result),
        ):
            yield from islice(_at_each_site(text, hint, change), _MAX_SITES)
        if (tree := parse(text)) and _guard_indexes(tree):
            yield Fix(WRAPS, _source_of(tree))


def _at_each_site(text: bytes, hint: Hint, change: _Change) -> Iterator[Fix]:
    """Yield a fix for each site where the change applies. Each starts from a fresh tree."""
    done = 0
    while tree := parse(text):
        for number, site in enumerate(_sites(tree)[done:], done + 1):
            if line := change(*site):
                done = number
                yield Fix(hint, _source_of(tree), line)
                break
        else:
            return


def _sites(tree: ast.Module) -> list[_Site]:
    blocks = (getattr(node, part, None) for node in ast.walk(tree) for part in ("body", "orelse"))
    return [(block, i) for block in blocks if isinstance(block, list) for i in range(len(block))]


def _source_of(tree: ast.Module) -> bytes:
    return ast.unparse(ast.fix_missing_locations(tree)).encode(errors="backslashreplace")


def _copy_rows(block: list[ast.stmt], index: int) -> int | None:
    statement = block[index]
    if not (isinstance(statement, ast.Assign | ast.Return) and statement.value):
        return None
    if not (found := repeated_row(statement.value)):
        return None
    row, count = ast.unparse(found.row), ast.unparse(found.count)
    (rows,) = parse_valid(f"[{row} for _ in range({count})]").body
    assert isinstance(rows, ast.Expr)
    statement.value = rows.value
    return statement.lineno


def _return_after_loop(block: list[ast.stmt], index: int) -> int | None:
    loop = block[index]
    if not isinstance(loop, ast.For | ast.While):
        return None
    ending = loop.body
    while isinstance(ending[-1], ast.If) and ending[-1].orelse:
        ending = ending[-1].orelse
    last = ending[-1]
    if not isinstance(last, ast.Return):
        return None
    ending[-1] = ast.Pass()
    block.insert(index + 1, last)
    return last.lineno


def _loop_over_copy(block: list[ast.stmt], index: int) -> int | None:
    loop = block[index]
    match loop:
        case ast.For(_, ast.Name(name) as items):
            for node in ast.walk(loop):
                match node:
                    case ast.Attribute(ast.Name(own), method) if (
                        own == name and method in _RESIZING
                    ):
                        loop.iter = ast.List([ast.Starred(items)])
                        return loop.lineno
    return None


def _use_result(block: list[ast.stmt], index: int) -> int | None:
    statement = block[index]
    if not isinstance(statement, ast.Expr):
        return None
    value = statement.value
    match value:
        case ast.Call(ast.Name("sorted" | "int" | "list" | "abs"), [ast.Name() as target]):
            block[index] = ast.Assign([target], value)
        case ast.Call(ast.Attribute(ast.Name() as target, method)) if method in _COPYING:
            block[index] = ast.Assign([target], value)
        case ast.BinOp(ast.Name() as target):
            block[index] = ast.Assign([target], value)
        case ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right]):
            block[index] = ast.Assign([left], right)
        case ast.Attribute():
            block[index] = ast.Expr(ast.Call(value, [], []))
        case _:
            return None
    return statement.lineno


def _guard_indexes(tree: ast.Module) -> bool:
    """Change the tree so that a computed index below 0 reads 0 and writes nothing.

    `x[-1]` and `x[-i]` stay, because their author meant them. Return False if no index is computed.
    """
    computed = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name | ast.BinOp)
    ]
    for node in computed:
        node.value = ast.Call(ast.Name("_JudgeBounded"), [node.value], [])
    futures = [
        i for i, top in enumerate(tree.body, 1) if getattr(top, "module", "") == "__future__"
    ]
    start = max(futures, default=0)
    tree.body[start:start] = parse_valid(_BOUNDED).body
    return bool(computed)
