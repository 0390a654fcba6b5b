"""Work out the types of C and C++ expressions, as far as the program's declarations give them.

The types decide which overload a call means. None stands for a type that is not known.
"""

from msgspec.structs import replace
from tree_sitter import Node

from judge.syntax.c.scopes import UnitScopes, read_declarator, resolve
from judge.syntax.scopes import TYPE_KINDS, Declaration, DeclarationKind, Scope, Type
from judge.syntax.trees import parts, text_of

ANY = "<template parameter>"
TEXT = Type("char", depth=1)
FLOATING = ("float", "double", "double long")
_ITERATOR = "<iterator>"
_RANKS = ("int", "unsigned", "long", "long unsigned", "long long", "long long unsigned", *FLOATING)
_SMALL = ("bool", "char", "char unsigned", "short", "short unsigned")
_ALIASES = {"size_t": "long unsigned", "int32_t": "int", "int64_t": "long"}
_SEQUENCES = ("vector", "array", "deque", "list", "set", "multiset", "queue", "stack", _ITERATOR)
_MAPS = ("map", "unordered_map")
_POINTERS = ("unique_ptr", "shared_ptr", _ITERATOR)
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||", "!")


def is_number(found: Type | None) -> bool:
    return found is not None and not found.depth and found.name in (*_RANKS, *_SMALL)


def may_be_iterator(found: Type | None) -> bool:
    return found is None or found.depth > 0 or found.name in (ANY, _ITERATOR)


def element_of(container: Type | None) -> Type | None:
    """Return the type of `container[i]` and of `*container`."""
    if container is None:
        return None
    if container.depth:
        return replace(container, depth=container.depth - 1)
    if container.members:
        return None
    if container.name in (*_SEQUENCES, *_POINTERS) and container.arguments:
        return container.arguments[0]
    if container.name in _MAPS and len(container.arguments) > 1:
        return container.arguments[1]
    return Type("char") if container.name == "string" else None


class Types:
    """The types of the declarations and expressions in one translation unit."""

    def __init__(self, scopes: UnitScopes) -> None:
        self._scopes = scopes
        self._known: dict[Declaration, Type | None] = {}

    def declared(self, declaration: Declaration) -> Type | None:
        """Return a variable's type, a function's result, or what a type's name stands for."""
        if declaration not in self._known:
            self._known[declaration] = None  # this ends the recursion if it refers to itself
            self._known[declaration] = self._declared(declaration)
        return self._known[declaration]

    def _declared(self, declaration: Declaration) -> Type | None:
        if declaration.kind is DeclarationKind.CLASS:
            return Type("", members=declaration.members)
        if declaration.kind is DeclarationKind.TYPE_PARAMETER:
            return Type(ANY)
        if text_of(declaration.type) != "auto":
            return self.written(declaration.type, declaration.scope, declaration.depth)
        found = self.of(declaration.value, declaration.scope)
        if not declaration.is_element:
            return found
        return None if found and found.name in _MAPS else element_of(found)

    def written(self, node: Node | None, scope: Scope, depth: int = 0) -> Type | None:
        """Return the type that this node spells, with `depth` more pointers."""
        found = self._written(node, scope) if node else None
        return _deeper(found, depth)

    def _written(self, node: Node, scope: Scope) -> Type | None:
        if node.type == "type_descriptor":
            depth = read_declarator(node.child_by_field_name("declarator")).depth
            return self.written(node.child_by_field_name("type"), scope, depth)
        if node.type in ("primitive_type", "sized_type_specifier"):
            words = sorted(word for word in text_of(node).split() if word not in ("int", "signed"))
            name = " ".join(words) or "int"
            return Type(_ALIASES.get(name, name))
        if node.type == "placeholder_type_specifier":
            return Type(ANY)
        if node.child_by_field_name("body"):
            return Type("", members=self._scopes.body_of(node, scope))
        if own := resolve(node, scope, TYPE_KINDS):
            return self.declared(own[-1])
        while node.type == "qualified_identifier":
            node = node.children[-1]
        if node.type == "template_type":
            arguments = parts(node.child_by_field_name("arguments"))
            types = tuple(self.written(argument, scope) for argument in arguments)
            return Type(text_of(node.child_by_field_name("name")), arguments=types)
        return Type(text_of(node)) if node.type == "type_identifier" else None

    def of(self, node: Node | None, scope: Scope) -> Type | None:
        """Return the type of an expression."""
        if node is None:
            return None
        part = node.child_by_field_name
        match node.type:
            case "identifier" | "qualified_identifier":
                return self._of_variable(resolve(node, scope))
            case "this":
                members = scope.enclosing_class()
                return Type("", depth=1, members=members) if members else None
            case "parenthesized_expression":
                return self.of(next(iter(parts(node)), None), scope)
            case "cast_expression" | "compound_literal_expression":
                return self.written(part("type"), scope)
            case "new_expression":
                return self.written(part("type"), scope, depth=1)
            case "subscript_expression":
                return element_of(self.of(part("argument"), scope))
            case "field_expression":
                return self._of_field(node, scope)
            case "call_expression":
                return self._of_call(node, scope)
        return _of_literal(node) or self._of_operation(node, scope)

    def _of_operation(self, node: Node, scope: Scope) -> Type | None:
        part = node.child_by_field_name
        operator, operand = text_of(part("operator")), part("argument") or part("left")
        match node.type:
            case "pointer_expression":
                found = self.of(operand, scope)
                return element_of(found) if operator == "*" else _deeper(found, 1)
            case "update_expression" | "assignment_expression":
                return self.of(operand, scope)
            case "unary_expression" | "binary_expression":
                if operator in _COMPARISONS:
                    return Type("bool")
                left = self.of(operand, scope)
                if part("right") is None or operator in ("<<", ">>"):
                    return _common(left, left)
                return _common(left, self.of(part("right"), scope))
            case "conditional_expression":
                consequence = self.of(part("consequence"), scope)
                return _common(consequence, self.of(part("alternative"), scope))
        return None

    def owner_in(self, access: Node, scope: Scope) -> Type | None:
        """Return the type that has the member in `a.member` or `a->member`."""
        found = self.of(access.child_by_field_name("argument"), scope)
        if text_of(access.child_by_field_name("operator")) == "->":
            found = element_of(found)
        return None if found is None or found.name == ANY else found

    def _of_variable(self, declarations: list[Declaration]) -> Type | None:
        if declarations and declarations[-1].kind is DeclarationKind.VARIABLE:
            return self.declared(declarations[-1])
        return None

    def _of_field(self, node: Node, scope: Scope) -> Type | None:
        owner, name = self.owner_in(node, scope), text_of(node.child_by_field_name("field"))
        if owner and owner.members:
            return self._of_variable(owner.members.member(name))
        if owner and owner.name == "pair" and len(owner.arguments) == 2:
            return dict(zip(("first", "second"), owner.arguments, strict=True)).get(name)
        return None

    def _of_call(self, node: Node, scope: Scope) -> Type | None:
        function = node.child_by_field_name("function")
        if function is None or function.type == "primitive_type":
            return self.written(function, scope)
        if function.type != "field_expression":
            return self._returned_by(resolve(function, scope))
        owner, name = self.owner_in(function, scope), text_of(function.child_by_field_name("field"))
        if owner and owner.members and (methods := owner.members.member(name)):
            return self._returned_by(methods)
        if name in ("begin", "end", "rbegin", "rend", "cbegin", "cend"):
            return Type(_ITERATOR, arguments=(element_of(owner),))
        if name in ("size", "length"):
            return Type(_ALIASES["size_t"])
        return element_of(owner) if name in ("at", "front", "back", "top") else None

    def _returned_by(self, functions: list[Declaration]) -> Type | None:
        types = {
            None if one.kind is DeclarationKind.VARIABLE else self.declared(one)
            for one in functions
        }
        return types.pop() if len(types) == 1 else None


def _deeper(found: Type | None, pointers: int) -> Type | None:
    """Return the type with that many more levels of pointer."""
    return replace(found, depth=found.depth + pointers) if found else None


def _of_literal(node: Node) -> Type | None:
    match node.type:
        case "number_literal":
            return _of_number(text_of(node).lower())
        case "char_literal":
            return Type("char")
        case "string_literal":
            return TEXT
        case "true" | "false":
            return Type("bool")
        case "initializer_list":
            return Type("initializer_list")
    return None


def _of_number(text: str) -> Type:
    if "." in text or ("e" in text and "x" not in text):
        return Type({"f": "float", "l": "double long"}.get(text[-1], "double"))
    words = ["long"] * text.count("l") + ["unsigned"] * text.count("u")
    return Type(" ".join(words) or "int")


def _common(left: Type | None, right: Type | None) -> Type | None:
    """Return the type that arithmetic on values of these two types has."""
    if left is None or right is None:
        return None
    if is_number(left) and is_number(right):
        names = [one.name for one in (left, right) if one.name in _RANKS]
        return Type(max(names, key=_RANKS.index, default="int"))
    if left.depth or left.name == _ITERATOR:
        return left if is_number(right) else Type("long")
    return left if left == right else None
