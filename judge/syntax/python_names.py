"""Which names in a Python program are not bound to what the program itself defines."""

import ast
import posixpath
from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct

from judge.syntax import Mention
from judge.syntax.python_scopes import FUNCTIONS, Binding, ModuleScopes

_LOOK_UP_TEXT = ("getattr", "__import__", "import_module", "methodcaller")


class _Library(Struct, frozen=True):
    """A module that is not the program's own, or something that is reached through one."""

    path: tuple[str, ...]


class _OwnModule(Struct, frozen=True):
    name: str
    """The last part of its dotted name."""


class _Definition(Struct, frozen=True):
    """One of the program's functions or classes. A class stands for its instances too."""

    node: ast.AST
    module: ModuleScopes


_Value = _Library | _OwnModule | _Definition | None
"""What an expression may be. None is anything else."""


def library_mentions(
    trees: Mapping[str, ast.Module], entry: str, wanted: Collection[str]
) -> Iterator[Mention]:
    program = _Program(trees, entry, wanted)
    for file, module in program.modules.items():
        for node in module.scope_of:
            for name, line, owners in program.mentions_at(node, module):
                if name in wanted:
                    yield Mention(file, line, name, owners)


class _Program:
    def __init__(
        self, trees: Mapping[str, ast.Module], entry: str, wanted: Collection[str]
    ) -> None:
        self.modules = {file: ModuleScopes(tree) for file, tree in trees.items()}
        self._wanted = wanted
        self._importable: dict[str, list[ModuleScopes]] = {}
        self._stores: dict[str, list[tuple[ast.Attribute, ModuleScopes]]] = {}
        self._fields: set[str] = set()
        self._known: dict[ast.AST, set[_Value]] = {}
        for file, module in self.modules.items():
            if file != entry:
                path = file.removeprefix(f"{posixpath.dirname(entry)}/").removesuffix(".py")
                *packages, last = path.removesuffix("/__init__").split("/")
                self._importable.setdefault(last, []).append(module)
                for package in packages:
                    self._importable.setdefault(package, [])
            for node in module.scope_of:
                if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                    self._stores.setdefault(node.attr, []).append((node, module))
                    self._fields.add(node.attr)
                elif isinstance(node, ast.ClassDef):
                    for name, bindings in module.inner_scope[node].bindings.items():
                        if not all(_is_method(binding.node) for binding in bindings):
                            self._fields.add(name)

    def mentions_at(
        self, node: ast.AST, module: ModuleScopes
    ) -> Iterator[tuple[str, int, tuple[str, ...]]]:
        """The name, line and owners of each library's name that this node spells."""
        match node:
            case ast.alias():
                if path := self._library_path(node, module):
                    yield from ((part, node.lineno, path[:i]) for i, part in enumerate(path))
            case ast.Name(name, ast.Load()) if name in self._wanted:
                if owners := self._sources_of(node, module):
                    yield name, node.lineno, owners
            case ast.Attribute(receiver, name, ast.Load()) if name in self._wanted:
                for value in self._values(receiver, module) or {None}:
                    if not self._has_own(value, node, module):
                        owners = value.path if isinstance(value, _Library) else ()
                        yield name, node.end_lineno or node.lineno, owners
            case ast.Call(ast.Name(function) | ast.Attribute(_, function), arguments):
                for argument in arguments[:2]:
                    if function in _LOOK_UP_TEXT and isinstance(argument, ast.Constant):
                        for part in str(argument.value).split("."):
                            yield part, node.lineno, ()

    def _import_path(self, alias: ast.alias, module: ModuleScopes) -> tuple[str, ...]:
        package = getattr(module.parent[alias], "module", None)
        return tuple((f"{package}.{alias.name}" if package else alias.name).split("."))

    def _library_path(self, alias: ast.alias, module: ModuleScopes) -> tuple[str, ...] | None:
        path = self._import_path(alias, module)
        is_own = getattr(module.parent[alias], "level", 0) or path[0] in self._importable
        return None if is_own else path

    def _sources_of(self, name: ast.Name, module: ModuleScopes) -> tuple[str, ...]:
        """The modules that a bare name may come from. Empty if the program binds it."""
        stars = module.star_imports()
        bindings = module.bindings_of(name)
        reader = module.parent[name]
        if bindings:
            if not (isinstance(reader, ast.Call) and reader.func is name):
                return ()
            stars = [star for star in stars if module.may_be_replaced(bindings, star)]
        elif self._from_own_star(name.id, module):
            return ()
        else:
            stars = [
                star for one in self._seen_through_stars(module) for star in one.star_imports()
            ]
        paths = (self._star_path(star) for star in stars)
        libraries = tuple(part for path in paths for part in path)
        return libraries if bindings else ("builtins", *libraries)

    def _star_path(self, star: ast.alias) -> tuple[str, ...]:
        module = next(one for one in self.modules.values() if star in one.parent)
        return (self._library_path(star, module) or ())[:-1]

    def _seen_through_stars(self, module: ModuleScopes) -> list[ModuleScopes]:
        """The module, and the program's others of which it imports every name."""
        modules = [module]
        for one in modules:
            for star in one.star_imports():
                if not self._library_path(star, one):
                    name = ("", *self._import_path(star, one))[-2]
                    modules += [m for m in self._importable.get(name, ()) if m not in modules]
        return modules

    def _from_own_star(self, name: str, module: ModuleScopes) -> set[_Value]:
        others = self._seen_through_stars(module)[1:]
        return {
            v for one in others for v in self._bound_values(one.top.bindings.get(name, []), one)
        }

    def _has_own(self, value: _Value, node: ast.Attribute, module: ModuleScopes) -> bool:
        if isinstance(value, _Library):
            return False
        if value and self._members(value, node.attr) is not None:
            return True
        reader = module.parent[node]
        return node.attr in self._fields and not (
            isinstance(reader, ast.Call) and reader.func is node
        )

    def _members(self, owner: _OwnModule | _Definition, name: str) -> set[_Value] | None:
        """The values of a member; None if the program gives its owner no such member."""
        found: list[set[_Value]] = []
        if isinstance(owner, _OwnModule):
            for module in self._importable.get(owner.name, ()):
                if bindings := module.top.bindings.get(name):
                    found.append(self._bound_values(bindings, module))
                elif values := self._from_own_star(name, module):
                    found.append(values)
            if not found and name in self._importable:
                found.append({_OwnModule(name)})
        else:
            classes = self._with_bases(owner)
            for one in classes:
                if bindings := one.module.inner_scope[one.node].bindings.get(name):
                    found.append(self._bound_values(bindings, one.module))
            for target, module in self._stores.get(name, ()):
                if not self._values(target.value, module).isdisjoint(classes):
                    found.append(self._assigned(target, module))
        return set[_Value]().union(*found) if found else None

    def _with_bases(self, definition: _Definition) -> list[_Definition]:
        classes = [definition] if isinstance(definition.node, ast.ClassDef) else []
        for one in classes:
            for base in getattr(one.node, "bases", ()):
                values = self._values(base, one.module)
                classes += [v for v in values if isinstance(v, _Definition) and v not in classes]
        return classes

    def _values(self, node: ast.expr, module: ModuleScopes) -> set[_Value]:
        if node not in self._known:
            self._known[node] = set()  # for one that is defined in terms of itself
            self._known[node] = self._evaluate(node, module)
        return self._known[node]

    def _evaluate(self, node: ast.expr, module: ModuleScopes) -> set[_Value]:
        found: set[_Value] = set()
        match node:
            case ast.Constant(None):
                pass  # it has no member that could be used
            case ast.Name(name):
                if bindings := module.bindings_of(node):
                    return self._bound_values(bindings, module)
                return self._from_own_star(name, module) or {None}
            case ast.Attribute(receiver, name):
                for value in self._values(receiver, module):
                    if isinstance(value, _Library):
                        found.add(_Library((*value.path, name)))
                    else:
                        members = self._members(value, name) if value else None
                        found |= {None} if members is None else members
            case ast.Call(ast.Name("super")):
                scope = module.scope_of[node]
                while scope.outer and not isinstance(scope.node, ast.ClassDef):
                    scope = scope.outer
                for base in getattr(scope.node, "bases", ()):
                    found |= self._values(base, module)
            case ast.Call(function):
                for value in self._values(function, module):
                    found |= self._results(value) if isinstance(value, _Definition) else {None}
            case _:
                found.add(None)
        return found

    def _results(self, callee: _Definition) -> set[_Value]:
        if isinstance(callee.node, ast.ClassDef):
            return {callee}
        found: set[_Value] = set()
        for node in ast.walk(callee.node):
            if isinstance(node, ast.Return) and node.value:
                found |= self._values(node.value, callee.module)
        return found or {None}

    def _bound_values(self, bindings: list[Binding], module: ModuleScopes) -> set[_Value]:
        return {value for binding in bindings for value in self._bound_value(binding, module)}

    def _bound_value(self, binding: Binding, module: ModuleScopes) -> set[_Value]:
        match node := binding.node:
            case ast.ClassDef() | ast.FunctionDef():
                return {_Definition(node, module)}
            case ast.alias():
                return self._imported(node, module)
            case ast.arg() if node.annotation:
                values = self._values(node.annotation, module)
                return {value if isinstance(value, _Definition) else None for value in values}
            case ast.arg():
                method, outer = binding.scope.node, binding.scope.outer
                if outer and isinstance(outer.node, ast.ClassDef) and _is_self(node, method):
                    return {_Definition(outer.node, module)}
            case ast.Name():
                return self._assigned(node, module)
        return {None}

    def _assigned(self, target: ast.expr, module: ModuleScopes) -> set[_Value]:
        statement = module.parent[target]
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.NamedExpr) and statement.value:
            return self._values(statement.value, module)
        return {None}

    def _imported(self, alias: ast.alias, module: ModuleScopes) -> set[_Value]:
        path = self._import_path(alias, module)
        is_from = isinstance(module.parent[alias], ast.ImportFrom)
        if not (is_from or alias.asname):
            path = path[:1]
        if self._library_path(alias, module):
            return {_Library(path)}
        if not is_from or len(path) == 1:
            return {_OwnModule(path[-1])}
        if alias not in self._known:
            self._known[alias] = set()  # modules may import each other
            self._known[alias] = self._members(_OwnModule(path[-2]), path[-1]) or {None}
        return self._known[alias]


def _decorators(function: ast.AST) -> set[str]:
    return set(map(ast.unparse, getattr(function, "decorator_list", ())))


def _is_method(node: ast.AST) -> bool:
    return isinstance(node, FUNCTIONS) and "property" not in _decorators(node)


def _is_self(parameter: ast.arg, method: ast.AST) -> bool:
    if not isinstance(method, FUNCTIONS) or "staticmethod" in _decorators(method):
        return False
    return [*method.args.posonlyargs, *method.args.args][:1] == [parameter]
