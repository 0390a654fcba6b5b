"""The scopes of a Python module, and which of its bindings hold where a name is read."""

from __future__ import annotations

import ast
import math
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct, field

from judge.syntax import TooComplexError

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.AugAssign, ast.FormattedValue)
_MAX_WEIGHED_BINDINGS = 500_000

Position = tuple[float, int]
"""A line and a column. The top level of a module runs in this order."""
_AFTER_IMPORT: Position = (math.inf, 0)


class Scope(Struct, eq=False):
    node: ast.AST
    outer: Scope | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    global_names: set[str] = field(default_factory=set)
    nonlocal_names: set[str] = field(default_factory=set)


class Binding(Struct, frozen=True):
    node: ast.AST
    """The target, parameter, definition or alias of an import."""
    scope: Scope
    """The scope in which it is written."""


class ModuleScopes:
    def __init__(self, tree: ast.Module) -> None:
        self.top = Scope(tree)
        self.scope_of: dict[ast.AST, Scope] = {}
        self.inner_scope: dict[ast.AST, Scope] = {}
        """The scope that each function, class and comprehension opens."""
        self.parent: dict[ast.AST, ast.AST] = {
            child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)
        }
        pending: list[tuple[ast.AST, Scope]] = [(tree, self.top)]
        while pending:
            node, scope = pending.pop()
            self.scope_of.setdefault(node, scope)
            scope = self.scope_of[node]
            if isinstance(node, ast.Global):
                scope.global_names.update(node.names)
            elif isinstance(node, ast.Nonlocal):
                scope.nonlocal_names.update(node.names)
            elif isinstance(node, (*FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
                self.scope_of.update(dict.fromkeys(_evaluated_outside(node), scope))
                scope = self.inner_scope[node] = Scope(node, scope)
            pending += ((child, scope) for child in ast.iter_child_nodes(node))
        for node, scope in self.scope_of.items():
            if name := _bound_name(node):
                self._home(node, name, scope).bindings.setdefault(name, []).append(
                    Binding(node, scope)
                )
        self._weighed_bindings = 0
        self._first_runs = self._find_first_runs()

    def _home(self, node: ast.AST, name: str, scope: Scope) -> Scope:
        """The scope that gets a name which is bound at this node."""
        is_walrus = isinstance(self.parent[node], ast.NamedExpr)
        while scope.outer and (
            name in scope.nonlocal_names or (is_walrus and isinstance(scope.node, _COMPREHENSIONS))
        ):
            scope = scope.outer
        return self.top if name in scope.global_names else scope

    def star_imports(self) -> list[ast.alias]:
        stars = (binding.node for binding in self.top.bindings.get("*", ()))
        return [node for node in stars if isinstance(node, ast.alias)]

    def bindings_of(self, name: ast.Name) -> list[Binding]:
        """The bindings that give the name its value here. Empty if it may come from elsewhere."""
        start = self.scope_of[name]
        scope = start
        while scope.outer and name.id not in scope.global_names:
            bindings = self._all_in(scope, name.id)
            if not isinstance(scope.node, ast.ClassDef):
                if bindings:
                    return bindings
            elif scope is start and (holding := self._holding(bindings, name, scope)):
                return holding
            scope = scope.outer
        return self._holding(self._all_in(self.top, name.id), name, self.top)

    def _all_in(self, scope: Scope, name: str) -> list[Binding]:
        bindings = scope.bindings.get(name, [])
        self._weighed_bindings += len(bindings)
        if self._weighed_bindings > _MAX_WEIGHED_BINDINGS:
            raise TooComplexError
        return bindings

    def _holding(self, bindings: list[Binding], name: ast.Name, scope: Scope) -> list[Binding]:
        """In a module or a class, a name is the built-in one until a statement has bound it."""
        reader = self.parent[name]
        if not bindings or isinstance(reader, _OPERATIONS):
            return bindings  # nobody computes with a built-in function
        now = self._time_of(name) if scope is self.top else _start(name)
        earlier = [one for one in bindings if one.scope is scope and self._end(one.node) <= now]
        earlier.sort(key=lambda binding: self._end(binding.node))
        deletions = [i for i, one in enumerate(earlier) if _is_deletion(one.node)]
        earlier = earlier[max(deletions, default=-1) + 1 :]
        if not (isinstance(reader, ast.Call) and reader.func is name):
            return earlier + [one for one in bindings if one.scope is not scope]
        is_sure = any(self._is_surely_run(one.node, now) for one in earlier)
        return earlier if is_sure else []

    def may_be_replaced(self, bindings: list[Binding], star: ast.alias) -> bool:
        """Whether `from module import *` runs after all of these bindings."""
        return all(one.scope is self.top and self._end(one.node) < _start(star) for one in bindings)

    def _ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            yield (node := self.parent[node])

    def _end(self, target: ast.AST) -> Position:
        """When a binding takes effect. In `sum = sum(x)` that is after the call."""
        if not isinstance(target, ast.Name):
            return _end(target) if isinstance(target, ast.stmt | ast.alias) else _start(target)
        for node in self._ancestors(target):
            if isinstance(node, ast.For | ast.AsyncFor):
                return _end(node.iter)
            if isinstance(node, ast.AnnAssign) and node.value is None:
                return (math.inf, 1)  # an annotation alone binds nothing
            if isinstance(node, ast.withitem):
                break
            if isinstance(node, ast.stmt | ast.NamedExpr):
                return _end(node)
        return _end(target)

    def _is_surely_run(self, target: ast.AST, now: Position) -> bool:
        """Whether the block that holds this earlier binding is still running at that time."""
        child = target
        for node in (target, *self._ancestors(target)):
            if isinstance(node, ast.If | ast.While | ast.For | ast.Try):
                blocks = (node.body, node.orelse, getattr(node, "finalbody", []))
                block = next((block for block in blocks if child in block), node.body)
                return now <= _end(block[-1])
            if isinstance(node, ast.ExceptHandler | ast.match_case):
                return now <= _end(node.body[-1])
            child = node
        return True

    def _definition_around(self, node: ast.AST) -> str | None:
        """The global function or class through which alone the code at this node can run."""
        scopes, scope = [], self.scope_of[node]
        while scope.outer:
            scopes.append(scope.node)
            scope = scope.outer
        if not any(isinstance(one, FUNCTIONS) for one in scopes):
            return None
        match scopes[-1], self.parent[scopes[-1]]:
            case ast.Lambda(), ast.Assign([ast.Name(name)]):
                return name
        return getattr(scopes[-1], "name", None)

    def _time_of(self, node: ast.Name) -> Position:
        """The earliest place in the module's top level at which this name can be read."""
        if definition := self._definition_around(node):
            return self._first_runs.get(definition, _AFTER_IMPORT)
        return _start(node)

    def _find_first_runs(self) -> dict[str, Position]:
        """For each global name, the first read at the top level that leads to it."""
        reads_in: dict[str, set[str]] = defaultdict(set)
        top_reads = []
        for node in self.scope_of:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                if definition := self._definition_around(node):
                    reads_in[definition].add(node.id)
                elif not isinstance(self.parent[node], ast.ClassDef | ast.arg):
                    top_reads.append(node)
                elif isinstance(heir := self.parent[node], ast.ClassDef):
                    reads_in[heir.name].add(node.id)
        first_runs: dict[str, Position] = {}
        for read in sorted(top_reads, key=_start):
            pending = [read.id]
            while pending:
                if (name := pending.pop()) not in first_runs:
                    first_runs[name] = _start(read)
                    pending += reads_in[name]
        return first_runs


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
            return name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
        case ast.MatchMapping():
            return node.rest
        case ast.alias(name, other):
            return other or name.partition(".")[0]
    return None


def _is_deletion(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del)


def _evaluated_outside(node: ast.AST) -> list[ast.AST]:
    """The parts of a function, class or comprehension that belong to the scope around it."""
    if isinstance(node, _COMPREHENSIONS):
        return [node.generators[0].iter]
    if isinstance(node, ast.ClassDef):
        return [*node.bases, *node.keywords, *node.decorator_list]
    assert isinstance(node, FUNCTIONS)
    outside = [*getattr(node, "decorator_list", ()), getattr(node, "returns", None)]
    for part in ast.iter_child_nodes(node.args):
        outside.append(part.annotation if isinstance(part, ast.arg) else part)
    return [part for part in outside if part]


def _start(node: ast.AST) -> Position:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _end(node: ast.AST) -> Position:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)
