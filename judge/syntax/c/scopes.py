"""Build the scopes of a C or C++ translation unit from its tree, and look names up in them."""

from collections.abc import Collection, Iterator

from msgspec import Struct
from tree_sitter import Node

from judge.syntax.scopes import TYPE_KINDS, Declaration, DeclarationKind, Scope, walk_scopes
from judge.syntax.trees import parts, text_of

_NAMES = (
    "identifier",
    *(f"{kind}_identifier" for kind in ("field", "type", "namespace", "statement")),
)
TEMPLATES = ("template_type", "template_function", "template_method")
_BLOCKS = frozenset(
    {"compound_statement", "for_statement", "for_range_loop", "if_statement", "while_statement"}
    | {"switch_statement", "catch_clause", "lambda_expression", "requires_expression"}
)
_CLASSES = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_PARAMETERS = (
    "parameter_declaration",
    "optional_parameter_declaration",
    "variadic_parameter_declaration",
)
_DECLARATIONS = ("declaration", "field_declaration", "type_definition", "for_range_loop")
_TYPE_PARAMETERS = (
    "type_parameter_declaration",
    "optional_type_parameter_declaration",
    "variadic_type_parameter_declaration",
)


class Declarator(Struct):
    """The parts of a declarator such as `*name[3] = value`."""

    name: Node | None = None
    depth: int = 0
    """How many pointers and array dimensions it has."""
    parameters: Node | None = None
    is_function_pointer: bool = False
    value: Node | None = None


def read_declarator(node: Node | None) -> Declarator:
    found = Declarator()
    while node and node.type.endswith("declarator"):
        if node.type == "structured_binding_declarator":
            break
        if node.type == "init_declarator":
            found.value = node.child_by_field_name("value")
        elif node.type.endswith("function_declarator"):
            found.parameters = node.child_by_field_name("parameters")
        elif node.type.endswith(("pointer_declarator", "array_declarator")):
            found.depth += 1
            if found.parameters:
                found.parameters, found.is_function_pointer = None, True
        if node.type in ("reference_declarator", "parenthesized_declarator", "variadic_declarator"):
            node = next(reversed(parts(node)), None)
        else:
            node = node.child_by_field_name("declarator")
    found.name = node
    return found


def resolve(
    name: Node, scope: Scope, kinds: Collection[DeclarationKind] = tuple(DeclarationKind)
) -> list[Declaration]:
    """Return the program's own declarations of a name such as `a`, `a<T>` or `a::b::c`."""
    owner: Scope | None = None
    while name.type == "qualified_identifier":
        qualifier = name.child_by_field_name("scope")
        if qualifier is None:
            *_, owner = scope.outwards()
        elif not (owner := members_of(_find(qualifier, scope, owner, TYPE_KINDS))):
            return []
        name = name.child_by_field_name("name") or name.children[-1]
    return _find(name, scope, owner, kinds)


def _find(
    name: Node, scope: Scope, owner: Scope | None, kinds: Collection[DeclarationKind]
) -> list[Declaration]:
    if name.type in (*TEMPLATES, *_CLASSES):
        name = name.child_by_field_name("name") or name
    return owner.member(text_of(name), kinds) if owner else scope.lookup(name, kinds)


def _own_bases(definition: Node, scope: Scope) -> Iterator[Scope]:
    """Yield the members of each base class that the program defines itself."""
    for clause in definition.named_children:
        if clause.type == "base_class_clause":
            for base in parts(clause):
                if members := members_of(resolve(base, scope, TYPE_KINDS)):
                    yield members


def members_of(declarations: list[Declaration]) -> Scope | None:
    return next((one.members for one in declarations if one.members), None)


class UnitScopes:
    """The scopes of one syntax tree, and the scope in which each wanted name stands."""

    def __init__(self, root: Node, wanted: Collection[str], *, is_cpp: bool) -> None:
        self.top = Scope()
        self.names: list[tuple[Node, Scope]] = []
        self.within_errors: set[int] = set()
        """The offsets of the wanted names that stand in code which the grammar does not accept."""
        self.declared: dict[int, Declaration] = {}
        """Each declaration, by the offset of its name."""
        self.defined_functions: set[str] = set()
        self.exported_functions: set[str] = set()
        """The functions with a body that other units can call."""
        self._is_cpp = is_cpp
        self._templates: set[Scope] = set()
        self._function_bodies: set[Scope] = set()
        self._parameter_lists: set[int] = set()
        self._argument_lists: set[int] = set()
        self._class_bodies: dict[int, Scope] = {}
        error_end = 0
        for node, scope in walk_scopes(root, self.top, self._enter):
            if node.is_error:
                error_end = max(error_end, node.end_byte)
            elif node.type in _NAMES and text_of(node) in wanted:
                self.names.append((node, scope))
                if node.start_byte < error_end:
                    self.within_errors.add(node.start_byte)

    def _enter(self, node: Node, scope: Scope) -> Scope:
        """Record what the node declares, and return the scope of its children."""
        kind = node.type
        if kind in _BLOCKS:
            scope = Scope(scope)
        if kind in _DECLARATIONS or kind in _PARAMETERS:
            self._declaration(node, scope)
        elif kind == "function_definition":
            return self._function(node, scope)
        elif kind in _CLASSES or kind == "namespace_definition":
            return self._class(node, scope)
        elif kind == "template_declaration":
            scope = Scope(scope)
            self._templates.add(scope)
        elif kind in ("lambda_expression", "catch_clause"):
            head = node.child_by_field_name("declarator") or node
            if parameters := head.child_by_field_name("parameters"):
                self._parameter_lists.add(parameters.id)
        elif kind == "parameter_list":
            return self._parameter_list(node, scope)
        else:
            self._other_declaration(node, scope)
        return scope

    def _declare(self, declaration: Declaration, scope: Scope) -> None:
        scope.declare(declaration)
        self.declared[declaration.name.start_byte] = declaration

    def _home(self, scope: Scope) -> Scope:
        """Return the scope that a declaration belongs to, which is outside any `template <...>`."""
        return next(outer for outer in scope.outwards() if outer not in self._templates)

    def _declaration(self, node: Node, scope: Scope) -> None:
        written_type = node.child_by_field_name("type")
        if self._is_value(written_type, scope):
            return  # the grammar has taken `a * max(b, c)` for a declaration
        if node.type in _PARAMETERS and node.parent and node.parent.id in self._argument_lists:
            return
        home = scope if node.type in _PARAMETERS else self._home(scope)
        for child in node.children_by_field_name("declarator"):
            declarator = read_declarator(child)
            if declarator.name is None:
                continue
            if declarator.name.type == "structured_binding_declarator":
                for name in parts(declarator.name):
                    self._declare(Declaration(DeclarationKind.VARIABLE, name, scope), home)
            elif declarator.name.type in _NAMES:
                self._declare(self._declared_by(node, declarator, declarator.name, scope), home)

    def _declared_by(
        self, node: Node, declarator: Declarator, name: Node, scope: Scope
    ) -> Declaration:
        written_type = node.child_by_field_name("type")
        found = Declaration(DeclarationKind.VARIABLE, name, scope, written_type, declarator.depth)
        found.value = declarator.value or node.child_by_field_name("value")
        if node.type == "for_range_loop":
            found.value, found.is_element = node.child_by_field_name("right"), True
        if node.type == "type_definition":
            found.kind = DeclarationKind.ALIAS
            found.members = self._aliased_members(written_type, scope)
        if declarator.is_function_pointer:
            found.type = found.value = None
        elif declarator.parameters:
            if node.type in _PARAMETERS or node.type == "type_definition":
                found.type = None
            elif self._are_arguments(declarator.parameters, scope):
                self._argument_lists.add(declarator.parameters.id)
            else:
                found.kind, found.parameters = DeclarationKind.FUNCTION, declarator.parameters
        return found

    def _aliased_members(self, written_type: Node | None, scope: Scope) -> Scope | None:
        if written_type is None:
            return None
        if written_type.child_by_field_name("body"):
            return self.body_of(written_type, scope)
        return members_of(resolve(written_type, scope, TYPE_KINDS))

    def body_of(self, node: Node, scope: Scope) -> Scope:
        """Return the scope of the members of the class that is defined at this node."""
        return self._class_bodies.setdefault(node.id, Scope(scope, is_class=True))

    def _is_value(self, written_type: Node | None, scope: Scope) -> bool:
        """True if what the grammar has taken for a type is the name of a variable."""
        found = resolve(written_type, scope) if written_type else []
        return bool(found) and all(one.kind is DeclarationKind.VARIABLE for one in found)

    def _are_arguments(self, parameters: Node, scope: Scope) -> bool:
        """True for the `(n)` of `vector<int> v(n)`, which reads like a function's head."""
        types = [one.child_by_field_name("type") for one in parts(parameters)]
        if not self._is_cpp or scope.is_class or not types:
            return False
        if any(self._is_value(one, scope) for one in types):
            return True
        is_local = not self._function_bodies.isdisjoint(scope.outwards())
        return is_local and not any(one and one.type == "primitive_type" for one in types)

    def _parameter_list(self, node: Node, scope: Scope) -> Scope:
        if node.id not in self._parameter_lists:
            return Scope(scope)
        for name in parts(node):
            if name.type == "identifier":  # in the style of K&R
                self._declare(Declaration(DeclarationKind.VARIABLE, name, scope), scope)
        return scope

    def _function(self, node: Node, scope: Scope) -> Scope:
        declarator = read_declarator(node.child_by_field_name("declarator"))
        name, inner = declarator.name, Scope(scope)
        self._function_bodies.add(inner)
        if declarator.parameters:
            self._parameter_lists.add(declarator.parameters.id)
        if name and name.type == "qualified_identifier":
            if declared := resolve(name, scope):
                inner.outer = self._home(declared[0].scope)
                self.defined_functions.add(text_of(declared[0].name))
            elif qualifier := name.child_by_field_name("scope"):  # an operator or a destructor
                inner.outer = members_of(resolve(qualifier, scope, TYPE_KINDS)) or scope
        elif name and name.type in _NAMES:
            returned = node.child_by_field_name("type")
            found = Declaration(DeclarationKind.FUNCTION, name, scope, returned, declarator.depth)
            found.parameters = declarator.parameters
            if returned is None and self._function_bodies.intersection(scope.outwards()):
                return inner  # this is no function, but a library's macro with a block after it
            home = self._home(scope)
            self._declare(found, home)
            if not home.is_class:
                self.defined_functions.add(text_of(name))
                if "static" not in map(text_of, node.children[:3]):
                    self.exported_functions.add(text_of(name))
        return inner

    def _class(self, node: Node, scope: Scope) -> Scope:
        name, home = node.child_by_field_name("name"), self._home(scope)
        if not node.child_by_field_name("body"):
            return scope
        if node.type == "namespace_definition":
            earlier = members_of(home.member(text_of(name), [DeclarationKind.CLASS]))
            members = earlier or Scope(scope)
        else:
            members = self.body_of(node, scope)
        if name and name.type in _NAMES:
            self._declare(Declaration(DeclarationKind.CLASS, name, scope, members=members), home)
        keywords = {child.type for child in node.children}
        if node.type == "enum_specifier" and keywords.isdisjoint({"class", "struct"}):
            home.bases.append(members)
            members.is_class = False
        elif "inline" in keywords or (name is None and self._is_anonymous(node)):
            home.bases.append(members)
        members.bases += _own_bases(node, scope)
        return members

    @staticmethod
    def _is_anonymous(node: Node) -> bool:
        """True if a nameless namespace or union gives its members to the scope around it."""
        if node.type == "namespace_definition" or node.parent is None:
            return True
        return node.parent.child_by_field_name("declarator") is None

    def _other_declaration(self, node: Node, scope: Scope) -> None:
        children = node.named_children
        if not children:
            return
        if node.type in ("enumerator", "lambda_capture_initializer"):
            self._declare(Declaration(DeclarationKind.VARIABLE, children[0], scope), scope)
        elif node.type in _TYPE_PARAMETERS:
            self._declare(Declaration(DeclarationKind.TYPE_PARAMETER, children[0], scope), scope)
        elif node.type in ("alias_declaration", "namespace_alias_definition"):
            target = children[-1]
            members = self._aliased_members(target.child_by_field_name("type") or target, scope)
            alias = Declaration(DeclarationKind.ALIAS, children[0], scope, target, members=members)
            self._declare(alias, self._home(scope))
        elif node.type == "using_declaration":
            found = resolve(children[-1], scope)
            if not found:
                scope.sees_library = True
            elif any(child.type == "namespace" for child in node.children):
                scope.bases += filter(None, [members_of(found)])
                scope.sees_library |= text_of(children[-1]) == "std"
            else:
                for declaration in found:
                    scope.declare(declaration)
