"""What each family of edits works with: a file, and what is known of its values."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeGuard

from msgspec import Struct

from judge.explain.edits.source import Edit, Node, SourceFile

_ATOMS = (
    *(ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.JoinedStr),
    *(ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
)
_TIGHT = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.Module)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_NUMBER_CALLS = frozenset({"int", "float", "len", "sum", "abs", "ord", "round", "pow", "count"})
_TEXT_CALLS = frozenset({"input", "str", "chr", "readline", "strip", "rstrip", "join", "format"})
_COLLECTION_CALLS = frozenset(
    {"list", "set", "sorted", "range", "map", "split", "tuple", "dict", "zip", "enumerate", "deque"}
)
_MAX_NAMES = 14


class Clues(Struct, frozen=True):
    kinds: Mapping[str, frozenset[str]] = {}
    """What each name was seen to hold: number, text, collection, code or other."""
    words: Sequence[str] = ()
    """Those that the answers often have."""


class Editor:
    def __init__(self, file: SourceFile, clues: Clues) -> None:
        self.file, self.clues = file, clues
        self._bound: dict[ast.AST, dict[str, list[int]]] = {}
        for node in ast.walk(file.tree):
            is_set = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            if isinstance(node, ast.arg | ast.Name) and (is_set or isinstance(node, ast.arg)):
                scope = next(self._scopes(node))
                name = node.arg if isinstance(node, ast.arg) else node.id
                self._bound.setdefault(scope, {}).setdefault(name, []).append(node.lineno)

    def splice(self, span: tuple[int, int], new: str, weight: float, *, slip: bool = False) -> Edit:
        line = self.file.line_at(span[0])
        return Edit(self.file.name, *span, new.encode(), line, weight, slip)

    def put(self, node: Node, new: str, weight: float, *, slip: bool = False) -> Edit:
        return self.splice(self.file.span(node), new, weight, slip=slip)

    def put_any(self, node: Node, choices: Iterable[str], weight: float) -> Iterator[Edit]:
        """The choices share the weight."""
        others = [new for new in dict.fromkeys(choices) if new != self.file.of(node)]
        return (self.put(node, new, weight / len(others)) for new in others)

    def atom(self, node: ast.expr) -> str:
        """Its text, fit to be any operator's operand."""
        return self.file.of(node) if isinstance(node, _ATOMS) else f"({self.file.of(node)})"

    def term(self, node: ast.expr) -> str:
        """Its text, fit to have something added."""
        is_tight = isinstance(node, ast.BinOp) and isinstance(node.op, _TIGHT)
        return self.file.of(node) if is_tight else self.atom(node)

    def fitted(self, node: ast.expr, new: str) -> str:
        """`new`, with brackets if the place of `node` needs them."""
        up, (start, end) = self.file.parents[node], self.file.span(node)
        is_operand = isinstance(up, ast.BinOp | ast.UnaryOp) or (
            isinstance(up, ast.Attribute | ast.Subscript | ast.Starred) and up.value is node
        )
        has_them = self.file.text[start - 1 : start] + self.file.text[end : end + 1] == b"()"
        return f"({new})" if is_operand and not has_them else new

    def kinds(self, node: ast.expr) -> frozenset[str]:
        """Empty where it is not known."""
        kind = ""
        match node:
            case ast.Name(name):
                return self.clues.kinds.get(name, frozenset())
            case ast.Constant(value):
                kind = "number" if isinstance(value, int | float) else "text"
            case ast.BinOp(left, op, right):
                sides = self.kinds(left) | self.kinds(right)
                return sides - {"number"} or sides if isinstance(op, ast.Mult) else self.kinds(left)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
                kind = "number" if name in _NUMBER_CALLS else "text" if name in _TEXT_CALLS else ""
                kind = "collection" if name in _COLLECTION_CALLS else kind
            case ast.Subscript(whole, ast.Slice()):
                return self.kinds(whole)
            case ast.Subscript(whole) if self.kinds(whole) == {"text"}:
                kind = "text"
            case ast.JoinedStr():
                kind = "text"
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Lambda():
                kind = "other"
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict():
                kind = "collection"
            case _ if isinstance(node, _COMPREHENSIONS):
                kind = "collection"
        return frozenset([kind] if kind else [])

    def may_be(self, node: ast.expr, *kinds: str) -> bool:
        known = self.kinds(node)
        return not known or not known.isdisjoint(kinds)

    def names_near(self, node: Node, kinds: Iterable[str] = ()) -> list[str]:
        """The variables in scope that may hold one of `kinds`, the most lately set first."""
        distances: dict[str, int] = {}
        for scope in self._scopes(node):
            for name, lines in self._bound.get(scope, {}).items():
                gaps = (
                    node.lineno - n if n <= node.lineno else 3 * (n - node.lineno) for n in lines
                )
                distances.setdefault(name, min(gaps))
        wanted, seen = set(kinds), self.clues.kinds

        def fits(name: str) -> bool:
            known = seen.get(name, frozenset())
            return known != {"code"} and not (known and wanted and known.isdisjoint(wanted))

        return sorted(filter(fits, distances), key=distances.__getitem__)[:_MAX_NAMES]

    @cached_property
    def constants(self) -> list[object]:
        """The file's own, the commonest first."""
        nodes = (node for node in ast.walk(self.file.tree) if isinstance(node, ast.Constant))
        counts = Counter(node.value for node in nodes if type(node.value) in (int, str))
        return [value for value, _ in counts.most_common()]

    @cached_property
    def answers(self) -> dict[ast.stmt, None]:
        """The statements that print or return something."""
        return dict.fromkeys(
            node
            for node in ast.walk(self.file.tree)
            if isinstance(node, ast.Return) or is_print(node)
        )

    def _scopes(self, node: ast.AST) -> Iterator[ast.AST]:
        around = self.file.ancestors(node)
        return (up for up in around if isinstance(up, _SCOPES + _COMPREHENSIONS))


def called(node: ast.AST) -> str:
    """The name of the function or method, if it is a call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def is_print(node: ast.AST) -> TypeGuard[ast.Expr]:
    return isinstance(node, ast.Expr) and called(node.value) == "print"
