"""Find the scopes of a Python module, and the bindings that give each name its value."""

from __future__ import annotations

import ast
import math
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct, field

from judge.syntax import TooComplexError
from judge.syntax.python.definitions import FUNCTIONS, bound_name

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.AugAssign, ast.FormattedValue)
_MAX_BINDINGS_CHECKED = 500_000

SourcePosition = tuple[float, int]
"""A position is a line and a column. A module's top-level code runs in order of position."""
_AFTER_IMPORT: SourcePosition = (math.inf, 0)


class PythonScope(Struct, eq=False):
    """A module, function, class or comprehension, with the names that are local to it."""

    node: ast.AST
    outer: PythonScope | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    global_names: set[str] = field(default_factory=set)
    nonlocal_names: set[str] = field(default_factory=set)


class Binding(Struct, frozen=True):
    """One place where a name is bound or deleted."""

    node: ast.AST
    """The assignment's target, the parameter, the definition or the import's alias."""
    scope: PythonScope
    """The scope in which the binding is written. With `global`, the name belongs to another."""


class ModuleScopes:
    """The scope of every node in one module."""

    def __init__(self, tree: ast.Module) -> None:
        self.top = PythonScope(tree)
        self.scope_of: dict[ast.AST, PythonScope] = {}
        self.inner_scope: dict[ast.AST, PythonScope] = {}
        """The scope that each function, class and comprehension opens."""
        self.parent: dict[ast.AST, ast.AST] = {
            child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)
        }
        self._find_scopes(tree)
        for node, scope in self.scope_of.items():
            if name := _changed_name(node):
                home = self._home(node, name, scope)
                home.bindings.setdefault(name, []).append(Binding(node, scope))
        self._bindings_checked = 0
        self._first_runs = self._find_first_runs()

    def _find_scopes(self, tree: ast.Module) -> None:
        pending: list[tuple[ast.AST, PythonScope]] = [(tree, self.top)]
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
                scope = self.inner_scope[node] = PythonScope(node, scope)
            pending += ((child, scope) for child in ast.iter_child_nodes(node))

    def _home(self, node: ast.AST, name: str, scope: PythonScope) -> PythonScope:
        """Return the scope that owns a name which is bound at this node."""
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
        """Return the bindings that give the name its value, or none if it may come from outside."""
        start = self.scope_of[name]
        scope = start
        while scope.outer and name.id not in scope.global_names:
            bindings = self._all_in(scope, name.id)
            if not isinstance(scope.node, ast.ClassDef):
                if bindings:
                    return bindings
            elif scope is start and (in_effect := self._in_effect(bindings, name, scope)):
                return in_effect
            scope = scope.outer
        return self._in_effect(self._all_in(self.top, name.id), name, self.top)

    def _all_in(self, scope: PythonScope, name: str) -> list[Binding]:
        """Return the scope's bindings of a name, and count them against the limit on work."""
        bindings = scope.bindings.get(name, [])
        self._bindings_checked += len(bindings)
        if self._bindings_checked > _MAX_BINDINGS_CHECKED:
            raise TooComplexError
        return bindings

    def _in_effect(
        self, bindings: list[Binding], name: ast.Name, scope: PythonScope
    ) -> list[Binding]:
        """Return those bindings of a module or a class that have run when the name is read.

        In these scopes a name means the built-in one until a statement has bound it.
        """
        if not bindings or isinstance(self.parent[name], _OPERATIONS):
            return bindings  # an operand is hardly a built-in function
        now = self._time_of(name) if scope is self.top else _start(name)
        earlier = self._bindings_before(now, bindings, scope)
        if not self.is_called(name):
            return earlier + [one for one in bindings if one.scope is not scope]
        is_sure = any(self._is_surely_run(one.node, now) for one in earlier)
        return earlier if is_sure else []

    def _bindings_before(
        self, now: SourcePosition, bindings: list[Binding], scope: PythonScope
    ) -> list[Binding]:
        """Return the scope's own bindings from the name's last deletion until `now`."""
        earlier = [
            one for one in bindings if one.scope is scope and self._bound_at(one.node) <= now
        ]
        earlier.sort(key=lambda binding: self._bound_at(binding.node))
        deletions = [i for i, one in enumerate(earlier) if _is_deletion(one.node)]
        return earlier[max(deletions, default=-1) + 1 :]

    def bases_of_class_around(self, node: ast.AST) -> list[ast.expr]:
        scope = self.scope_of[node]
        while scope.outer and not isinstance(scope.node, ast.ClassDef):
            scope = scope.outer
        return scope.node.bases if isinstance(scope.node, ast.ClassDef) else []

    def is_called(self, expression: ast.expr) -> bool:
        """True if the expression is the function of a call."""
        parent = self.parent[expression]
        return isinstance(parent, ast.Call) and parent.func is expression

    def may_be_replaced(self, bindings: list[Binding], star: ast.alias) -> bool:
        """True if this `from module import *` runs after all of these bindings."""
        return all(
            one.scope is self.top and self._bound_at(one.node) < _start(star) for one in bindings
        )

    def _ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def _bound_at(self, target: ast.AST) -> SourcePosition:
        """Return where a binding takes effect. In `sum = sum(x)` that is after the call."""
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

    def _is_surely_run(self, target: ast.AST, now: SourcePosition) -> bool:
        """True if this earlier binding is unconditional, or `now` is inside the same branch."""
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
        """Return the top-level function or class that must be used for this node to run.

        Return None for a node that runs when the module is loaded.
        """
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

    def _time_of(self, node: ast.Name) -> SourcePosition:
        """Return the earliest position in the module's top level at which this name is read."""
        if definition := self._definition_around(node):
            return self._first_runs.get(definition, _AFTER_IMPORT)
        return _start(node)

    def _find_first_runs(self) -> dict[str, SourcePosition]:
        """Return, for each global name, where the top-level code first uses it, even indirectly."""
        reads_in: dict[str, set[str]] = defaultdict(set)
        top_reads = []
        for node in self.scope_of:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                parent = self.parent[node]
                if definition := self._definition_around(node):
                    reads_in[definition].add(node.id)
                elif isinstance(parent, ast.ClassDef):  # a base is used when its subclass is
                    reads_in[parent.name].add(node.id)
                elif not isinstance(parent, ast.arg):
                    top_reads.append(node)
        first_runs: dict[str, SourcePosition] = {}
        for read in sorted(top_reads, key=_start):
            pending = [read.id]
            while pending:
                name = pending.pop()
                if name not in first_runs:
                    first_runs[name] = _start(read)
                    pending += reads_in[name]
        return first_runs


def _changed_name(node: ast.AST) -> str | None:
    """Return the name that this node binds or deletes. Either makes it local to the scope."""
    match node:
        case ast.Name(name, ast.Del()):
            return name
    return bound_name(node)


def _is_deletion(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del)


def _evaluated_outside(node: ast.AST) -> list[ast.AST]:
    """Return the parts of a function, class or comprehension that run in the scope around it."""
    if isinstance(node, _COMPREHENSIONS):
        return [node.generators[0].iter]
    if isinstance(node, ast.ClassDef):
        return [*node.bases, *node.keywords, *node.decorator_list]
    assert isinstance(node, FUNCTIONS)
    outside = [*getattr(node, "decorator_list", ()), getattr(node, "returns", None)]
    for part in ast.iter_child_nodes(node.args):
        outside.append(part.annotation if isinstance(part, ast.arg) else part)
    return [part for part in outside if part]


def _start(node: ast.AST) -> SourcePosition:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _end(node: ast.AST) -> SourcePosition:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)
