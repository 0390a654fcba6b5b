"""Find where a Java program takes a name from a library, and not from its own code.

The setting `forbid` needs this: a program may define a `max` of its own, but not call `Math.max`.
"""

from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace
from tree_sitter import Node

from judge.syntax import Mention
from judge.syntax.java.outline import TYPE_DECLARATIONS
from judge.syntax.scopes import TYPE_KINDS, Declaration, DeclarationKind, Scope, Type, walk_scopes
from judge.syntax.trees import line_of, parse, parts, text_of

_BLOCKS = frozenset(
    {"block", "constructor_body", "switch_block", "for_statement", "enhanced_for_statement"}
    | {"catch_clause", "try_with_resources_statement", "lambda_expression"}
    | {"method_declaration", "constructor_declaration"}
)
_VARIABLES = frozenset(
    {"variable_declarator", "formal_parameter", "catch_formal_parameter", "resource"}
    | {"enhanced_for_statement", "enum_constant", "instanceof_expression"}
)
_LABEL_USERS = ("labeled_statement", "break_statement", "continue_statement")
_QUALIFIED = ("field_access", "scoped_identifier", "scoped_type_identifier", "method_reference")
_ELEMENT_GETTERS = ("get", "peek", "poll", "pop", "getFirst", "getLast")
_VALUE_KINDS = (DeclarationKind.VARIABLE, *TYPE_KINDS)


def library_mentions(texts: Mapping[str, bytes], wanted: Collection[str]) -> Iterator[Mention]:
    """Yield each use of a `wanted` name that may be a library's. `texts` has all the sources."""
    program = _ProgramResolver(wanted)
    names = {file: program.read(parse("java", text)) for file, text in texts.items()}
    program.link_bases()
    for file, found in names.items():
        for node, scope in found:
            if not program.is_own(node, scope):
                qualifier = _qualifier(node)
                owners = (text_of(qualifier).rpartition(".")[2],) if qualifier else ()
                yield Mention(file, line_of(node), text_of(node), owners)


class _ProgramResolver:
    """Collects the declarations of all files, and then decides what each name is bound to."""

    def __init__(self, wanted: Collection[str]) -> None:
        self._wanted = wanted
        self._top = Scope()
        self._declared: set[Node] = set()
        self._fields: set[str] = set()
        self._packages: set[str] = set()
        self._bases: list[tuple[Scope, Node]] = []
        self._types: dict[Declaration, Type | None] = {}

    def read(self, root: Node) -> list[tuple[Node, Scope]]:
        """Record a file's declarations, and return each wanted name in it with its scope."""
        names = []
        file_scope = Scope(self._top, is_class=True)  # a method may stand outside any class
        for node, scope in walk_scopes(root, file_scope, self._enter):
            if node.type in ("identifier", "type_identifier"):
                if text_of(node) in self._wanted:
                    names.append((node, scope))
            elif node.type == "package_declaration":
                self._packages.update(map(text_of, parts(node)))
        return names

    def link_bases(self) -> None:
        """Connect each class to its own base classes, once all files are read."""
        for members, written in self._bases:
            base = self._written(written, members.outer or members)
            if base and base.members:
                members.bases.append(base.members)

    def _declare(self, declaration: Declaration, scope: Scope) -> None:
        scope.declare(declaration)
        self._declared.add(declaration.name)
        if scope.is_class and declaration.kind is DeclarationKind.VARIABLE:
            self._fields.add(text_of(declaration.name))

    def _enter(self, node: Node, scope: Scope) -> Scope:
        """Record what the node declares, and return the scope of its children."""
        part = node.child_by_field_name
        inner = Scope(scope) if node.type in _BLOCKS else scope
        name = part("name")
        if node.type in TYPE_DECLARATIONS and name:
            return self._class(node, name, scope)
        if node.type == "class_body" and node.parent and node.parent.type not in TYPE_DECLARATIONS:
            inner = Scope(scope, is_class=True)
            if base := node.parent.child_by_field_name("type"):
                self._bases.append((inner, base))
        elif name:
            self._named_declaration(node, name, scope, inner)
        else:
            self._other_declaration(node, inner)
        return inner

    def _named_declaration(self, node: Node, name: Node, scope: Scope, inner: Scope) -> None:
        """Record a method, a constructor or a variable."""
        part = node.child_by_field_name
        if node.type == "method_declaration":
            method = Declaration(DeclarationKind.FUNCTION, name, inner, part("type"))
            method.parameters = part("parameters")
            self._declare(method, scope)
        elif node.type.endswith("constructor_declaration"):
            self._declared.add(name)
        elif node.type in _VARIABLES:
            self._variable(node, name, inner)

    def _other_declaration(self, node: Node, scope: Scope) -> None:
        """Record a lambda's parameters, the variable of a pattern, or a type parameter."""
        if node.type == "lambda_expression":
            parameters = node.child_by_field_name("parameters")
            for one in (parameters, *parts(parameters)):
                if one and one.type == "identifier":
                    self._declare(Declaration(DeclarationKind.VARIABLE, one, scope), scope)
        elif node.type in ("type_pattern", "record_pattern_component") and len(parts(node)) > 1:
            written_type, *_, name = parts(node)
            self._declare(Declaration(DeclarationKind.VARIABLE, name, scope, written_type), scope)
        elif node.type == "type_parameter":
            self._declare(Declaration(DeclarationKind.TYPE_PARAMETER, parts(node)[0], scope), scope)

    def _class(self, node: Node, name: Node, scope: Scope) -> Scope:
        members = Scope(scope, is_class=True)
        home = self._top if scope.outer is self._top else scope
        self._declare(Declaration(DeclarationKind.CLASS, name, scope, members=members), home)
        for clause in parts(node):
            if clause.type in ("superclass", "super_interfaces", "extends_interfaces"):
                for one in parts(clause):
                    bases = parts(one) if one.type == "type_list" else [one]
                    self._bases += ((members, base) for base in bases)
        for component in parts(node.child_by_field_name("parameters")):  # of a record
            if accessor := component.child_by_field_name("name"):
                written = component.child_by_field_name("type")
                members.declare(Declaration(DeclarationKind.FUNCTION, accessor, members, written))
        return members

    def _variable(self, node: Node, name: Node, scope: Scope) -> None:
        head = node.parent if node.type == "variable_declarator" and node.parent else node
        written = head.child_by_field_name("type") or head.child_by_field_name("right")
        depth = text_of(node.child_by_field_name("dimensions")).count("[")
        found = Declaration(DeclarationKind.VARIABLE, name, scope, written, depth)
        found.value = node.child_by_field_name("value")
        found.is_element = node.type == "enhanced_for_statement"
        self._declare(found, scope)

    def is_own(self, node: Node, scope: Scope) -> bool:
        """True if the name is bound to something that the program itself defines."""
        parent, name = node.parent or node, text_of(node)
        if node in self._declared or parent.type in _LABEL_USERS:
            return True
        if parent.type == "switch_label":
            return name in self._fields or bool(scope.lookup(node, _VALUE_KINDS))
        if parent.type == "method_invocation" and parent.child_by_field_name("name") == node:
            return bool(self._methods(parent, scope))
        if parent.is_error:
            following = node.next_sibling
            if text_of(following).startswith("(") or text_of(node.prev_sibling) in (".", "::"):
                return False
        qualifier = _qualifier(node)
        if qualifier is None:
            kinds = TYPE_KINDS if node.type == "type_identifier" else _VALUE_KINDS
            return bool(scope.lookup(node, kinds)) or self._is_package(node)
        return self._is_own_member(name, qualifier, parent, scope)

    def _is_own_member(self, name: str, qualifier: Node, access: Node, scope: Scope) -> bool:
        """True if `qualifier.name` is a package, class or member that the program defines."""
        if self._is_package(access):
            return True
        if text_of(qualifier) in self._packages:
            return bool(self._top.member(name))
        owner = self._type_of(qualifier, scope)
        if owner and owner.members:
            return bool(owner.members.member(name))
        return owner is None and access.type == "field_access" and name in self._fields

    def _is_package(self, node: Node) -> bool:
        return any(f"{package}.".startswith(f"{text_of(node)}.") for package in self._packages)

    def _methods(self, call: Node, scope: Scope) -> list[Declaration]:
        """Return the program's own methods that this call can mean."""
        name = text_of(call.child_by_field_name("name"))
        receiver = call.child_by_field_name("object")
        count = len(parts(call.child_by_field_name("arguments")))
        if receiver:
            owner = self._type_of(receiver, scope)
            classes = [owner.members] if owner and owner.members and not owner.depth else []
        else:
            classes = [outer for outer in scope.outwards() if outer.is_class]
        for members in classes:
            methods = [
                one
                for one in members.member(name, [DeclarationKind.FUNCTION])
                if _takes(one, count)
            ]
            if methods:
                return methods
        return []

    def _declared_type(self, declarations: list[Declaration]) -> Type | None:
        if not declarations:
            return None
        one = declarations[0]
        if one.kind is DeclarationKind.CLASS:
            return Type("", members=one.members)
        if one not in self._types:
            self._types[one] = None  # this ends the recursion if it refers to itself
            if text_of(one.type) == "var":
                found = self._type_of(one.value, one.scope)
                self._types[one] = _element_of(found) if one.is_element else found
            elif found := self._written(one.type, one.scope):
                self._types[one] = replace(found, depth=found.depth + one.depth)
        return self._types[one]

    def _written(self, node: Node | None, scope: Scope) -> Type | None:
        if node is None:
            return None
        if node.type == "array_type":
            found = self._written(node.child_by_field_name("element"), scope)
            depth = text_of(node.child_by_field_name("dimensions")).count("[")
            return replace(found, depth=depth) if found else None
        if node.type == "generic_type":
            base, *_, arguments = parts(node)
            found = self._written(base, scope)
            types = tuple(self._written(argument, scope) for argument in parts(arguments))
            return replace(found, arguments=types) if found else None
        if node.type == "scoped_type_identifier":
            return self._of_member(node, scope)
        own = scope.lookup(node, TYPE_KINDS)
        return self._declared_type(own) if own else Type(text_of(node))

    def _of_member(self, node: Node, scope: Scope) -> Type | None:
        qualifier, name = node.children[0], text_of(node.children[-1])
        if text_of(qualifier) in self._packages:
            return self._declared_type(self._top.member(name))
        owner = self._type_of(qualifier, scope)
        if name == "this":
            return owner
        if owner and owner.members:
            return self._declared_type(owner.members.member(name, _VALUE_KINDS))
        return Type(name) if owner else None

    def _type_of(self, node: Node | None, scope: Scope) -> Type | None:
        """Return an expression's type, or the class that a name stands for. None if unknown."""
        if node is None:
            return None
        part = node.child_by_field_name
        match node.type:
            case "identifier":
                own = scope.lookup(node, _VALUE_KINDS)
                return self._declared_type(own) if own else Type(text_of(node))
            case "type_identifier" | "generic_type":
                return self._written(node, scope)
            case "this":
                return Type("", members=scope.enclosing_class())
            case "super":
                members = scope.enclosing_class()
                return Type("", members=Scope(bases=members.bases) if members else None)
            case "field_access" | "scoped_identifier" | "scoped_type_identifier":
                return self._of_member(node, scope)
            case "object_creation_expression" | "cast_expression":
                return self._written(part("type"), scope)
            case "parenthesized_expression":
                return self._type_of(next(iter(parts(node)), None), scope)
            case "array_access":
                return _element_of(self._type_of(part("array"), scope))
            case "method_invocation":
                return self._of_call(node, scope)
        return None

    def _of_call(self, call: Node, scope: Scope) -> Type | None:
        name = text_of(call.child_by_field_name("name"))
        receiver = call.child_by_field_name("object")
        if name not in _ELEMENT_GETTERS or not receiver:
            return self._declared_type(self._methods(call, scope))
        owner = self._type_of(receiver, scope)
        if owner and owner.members:
            return self._declared_type(owner.members.member(name))
        return _element_of(owner)


def _element_of(container: Type | None) -> Type | None:
    """Return the type of the elements of an array or a collection, or of a map's values."""
    if container and container.depth:
        return replace(container, depth=container.depth - 1)
    if container and container.arguments and not container.members:
        return container.arguments[-1]
    return None


def _takes(method: Declaration, count: int) -> bool:
    """True if the method can be called with `count` arguments."""
    parameters = parts(method.parameters)
    if parameters and parameters[-1].type == "spread_parameter":
        return count >= len(parameters) - 1
    return count == len(parameters)


def _qualifier(name: Node) -> Node | None:
    """Return what stands before the name's `.` or `::`."""
    parent = name.parent
    if parent and parent.type == "method_invocation" and parent.child_by_field_name("name") == name:
        return parent.child_by_field_name("object")
    if parent and parent.type in _QUALIFIED and parent.children[0] != name:
        return parent.children[0]
    return None
