"""Find where a Python program uses a library's name, and not its own name of the same spelling.

`forbid` needs this: `items.sort()` uses a library, unless `items` is an object of the program's own
class. So we follow each expression to the values that it may have.
"""

import ast
import posixpath
from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct

from judge.syntax import Mention
from judge.syntax.python.definitions import is_method, is_self, last_name
from judge.syntax.python.scopes import Binding, ModuleScopes

_LOOK_UP_TEXT = ("getattr", "__import__", "import_module", "methodcaller")


class _Library(Struct, frozen=True):
    """A module that is not the program's own, or something that is reached through one."""

    path: tuple[str, ...]


class _OwnModule(Struct, frozen=True):
    """A module or package of the program itself."""

    name: str
    """The last part of the module's dotted name."""


class _OwnDefinition(Struct, frozen=True):
    """One of the program's functions or classes. A class stands for its instances too."""

    node: ast.AST
    module: ModuleScopes


_Value = _Library | _OwnModule | _OwnDefinition | None
"""A value is one thing that an expression may stand for. None means anything else."""


def library_mentions(
    trees: Mapping[str, ast.Module], entry: str, wanted: Collection[str]
) -> Iterator[Mention]:
    """Yield each use of a `wanted` name, unless it is certain that the program defines it.

    `trees` has the program's files by name, and `entry` is the file that is run.
    """
    program = _PythonProgram(trees, entry, wanted)
    for file, module in program.modules.items():
        for node in module.scope_of:
            for mention in program.mentions_at(node, file):
                if mention.name in wanted:
                    yield mention


class _PythonProgram:
    def __init__(
        self, trees: Mapping[str, ast.Module], entry: str, wanted: Collection[str]
    ) -> None:
        self.modules = {file: ModuleScopes(tree) for file, tree in trees.items()}
        self._wanted = wanted
        self._importable: dict[str, list[ModuleScopes]] = {}
        """The program's own modules and packages, by the last part of their dotted names."""
        self._stores: dict[str, list[tuple[ast.Attribute, ModuleScopes]]] = {}
        """The assignments to attributes, by the attribute's name."""
        self._fields: set[str] = set()
        """The names of the program's attributes that are not methods."""
        self._known: dict[ast.AST, set[_Value]] = {}
        for file, module in self.modules.items():
            if file != entry:
                self._add_importable(file.removeprefix(f"{posixpath.dirname(entry)}/"), module)
            self._add_fields(module)

    def _add_importable(self, path: str, module: ModuleScopes) -> None:
        *packages, last = path.removesuffix(".py").removesuffix("/__init__").split("/")
        self._importable.setdefault(last, []).append(module)
        for package in packages:
            self._importable.setdefault(package, [])

    def _add_fields(self, module: ModuleScopes) -> None:
        for node in module.scope_of:
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self._stores.setdefault(node.attr, []).append((node, module))
                self._fields.add(node.attr)
            elif isinstance(node, ast.ClassDef):
                for name, bindings in module.inner_scope[node].bindings.items():
                    if not all(is_method(binding.node) for binding in bindings):
                        self._fields.add(name)

    def mentions_at(self, node: ast.AST, file: str) -> Iterator[Mention]:
        """Yield the library names that this one node uses."""
        module = self.modules[file]
        match node:
            case ast.alias():
                path = self._library_path(node, module) or ()
                for index, part in enumerate(path):
                    yield Mention(file, node.lineno, part, path[:index])
            case ast.Name(name, ast.Load()) if name in self._wanted:
                if owners := self._sources_of(node, module):
                    yield Mention(file, node.lineno, name, owners)
            case ast.Attribute(_, name, ast.Load()) if name in self._wanted:
                for owners in self._owners_of(node, module):
                    yield Mention(file, node.end_lineno or node.lineno, name, owners)
            case ast.Call():
                for name in _names_given_as_text(node):
                    yield Mention(file, node.lineno, name)

    def _owners_of(self, node: ast.Attribute, module: ModuleScopes) -> Iterator[tuple[str, ...]]:
        """Yield the path of each library that may own the attribute. An unknown path is empty."""
        for value in self._values(node.value, module) or {None}:
            if isinstance(value, _Library):
                yield value.path
            elif not self._is_own_member(value, node, module):
                yield ()

    def _import_path(self, alias: ast.alias, module: ModuleScopes) -> tuple[str, ...]:
        package = getattr(module.parent[alias], "module", None)
        return tuple((f"{package}.{alias.name}" if package else alias.name).split("."))

    def _library_path(self, alias: ast.alias, module: ModuleScopes) -> tuple[str, ...] | None:
        """Return the dotted path that the alias imports, or None if it is the program's own."""
        path = self._import_path(alias, module)
        is_own = getattr(module.parent[alias], "level", 0) or path[0] in self._importable
        return None if is_own else path

    def _sources_of(self, name: ast.Name, module: ModuleScopes) -> tuple[str, ...]:
        """Return the libraries that a bare name may come from, or none if the program binds it."""
        if bindings := module.bindings_of(name):
            if not module.is_called(name):
                return ()
            stars = module.star_imports()
            return self._star_paths([one for one in stars if module.may_be_replaced(bindings, one)])
        if self._from_own_star(name.id, module):
            return ()
        stars = [star for one in self._seen_through_stars(module) for star in one.star_imports()]
        return ("builtins", *self._star_paths(stars))

    def _star_paths(self, stars: list[ast.alias]) -> tuple[str, ...]:
        """Return the parts of the names of the libraries that these `import *` take from."""
        parts: list[str] = []
        for star in stars:
            module = next(one for one in self.modules.values() if star in one.parent)
            if path := self._library_path(star, module):
                parts += path[:-1]
        return tuple(parts)

    def _seen_through_stars(self, module: ModuleScopes) -> list[ModuleScopes]:
        """Return the module, and then the program's others that it reaches by `import *`."""
        modules = [module]
        for one in modules:
            for star in one.star_imports():
                if not self._library_path(star, one):
                    name = ("", *self._import_path(star, one))[-2]
                    modules += [m for m in self._importable.get(name, ()) if m not in modules]
        return modules

    def _from_own_star(self, name: str, module: ModuleScopes) -> set[_Value]:
        """Return the values that the name gets by `import *` from the program's own modules."""
        values: set[_Value] = set()
        for other in self._seen_through_stars(module)[1:]:
            values |= self._bound_values(other.top.bindings.get(name, []), other)
        return values

    def _is_own_member(
        self, owner: _OwnModule | _OwnDefinition | None, node: ast.Attribute, module: ModuleScopes
    ) -> bool:
        """True if the owner has the attribute, or if it is not called and names a known field."""
        if owner and self._members(owner, node.attr) is not None:
            return True
        return node.attr in self._fields and not module.is_called(node)

    def _members(self, owner: _OwnModule | _OwnDefinition, name: str) -> set[_Value] | None:
        """Return the values of a member, or None if the program gives the owner no such member."""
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

    def _with_bases(self, definition: _OwnDefinition) -> list[_OwnDefinition]:
        classes = [definition] if isinstance(definition.node, ast.ClassDef) else []
        for one in classes:
            for base in getattr(one.node, "bases", ()):
                values = self._values(base, one.module)
                classes += [v for v in values if isinstance(v, _OwnDefinition) and v not in classes]
        return classes

    def _values(self, node: ast.expr, module: ModuleScopes) -> set[_Value]:
        if node not in self._known:
            self._known[node] = set()  # this ends the recursion if it refers to itself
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
                    found |= self._attribute_values(value, name)
            case ast.Call(ast.Name("super")):
                for base in module.bases_of_class_around(node):
                    found |= self._values(base, module)
            case ast.Call(function):
                for value in self._values(function, module):
                    found |= self._results(value) if isinstance(value, _OwnDefinition) else {None}
            case _:
                found.add(None)
        return found

    def _attribute_values(self, owner: _Value, name: str) -> set[_Value]:
        if isinstance(owner, _Library):
            return {_Library((*owner.path, name))}
        members = self._members(owner, name) if owner else None
        return {None} if members is None else members

    def _results(self, callee: _OwnDefinition) -> set[_Value]:
        """Return the values that a call of this function or class may give."""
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
        node = binding.node
        match node:
            case ast.ClassDef() | ast.FunctionDef():
                return {_OwnDefinition(node, module)}
            case ast.alias():
                return self._imported(node, module)
            case ast.arg() if node.annotation:
                values = self._values(node.annotation, module)
                return {value if isinstance(value, _OwnDefinition) else None for value in values}
            case ast.arg():
                method, outer = binding.scope.node, binding.scope.outer
                if outer and isinstance(outer.node, ast.ClassDef) and is_self(node, method):
                    return {_OwnDefinition(outer.node, module)}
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


def _names_given_as_text(call: ast.Call) -> Iterator[str]:
    """Yield the names that a call such as `getattr(x, "sort")` looks up."""
    if last_name(call.func) in _LOOK_UP_TEXT:
        for argument in call.args[:2]:
            if isinstance(argument, ast.Constant):
                yield from str(argument.value).split(".")
