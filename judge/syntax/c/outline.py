"""Read what a C or C++ file defines and declares outside its functions, and rename such things."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto

from msgspec import Struct, field
from tree_sitter import Node

from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.trees import Replacement, called_name, parse_start, parts, text_of, walk

_MAX_BYTES = 4 * MAX_PARSED_BYTES
_NAMES = ("identifier", "type_identifier", "namespace_identifier", "field_identifier")
_TYPES = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_DECLARATIONS = ("declaration", "field_declaration", "function_definition", "type_definition")
_CONTAINERS = frozenset(
    {"linkage_specification", "declaration_list", "template_declaration", "friend_declaration"}
    | {"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "ERROR"}
)
_UNNAMED = "(unnamed)"
_BEFORE_MACRO_BODY = b"void f() { "


class Sort(Enum):
    FUNCTION = auto()
    VARIABLE = auto()
    TYPE = auto()


class Entity(Struct, frozen=True):
    """A function, a variable or a type, at one place where it is declared or defined."""

    name: str
    sort: Sort
    node: Node
    """The whole declaration."""
    scope: tuple[str, ...] = ()
    """The namespaces and classes around it."""
    is_static: bool = False
    is_member: bool = False
    result: tuple[str, ...] = ()
    """The tokens of a function's result type."""
    parameters: tuple[tuple[str, ...], ...] = ()
    """The tokens of the type of each of a function's parameters."""


class Outline(Struct):
    text: bytes
    root: Node
    defined: list[Entity] = field(default_factory=list)
    declared: list[Entity] = field(default_factory=list)
    """The prototypes, and the `extern` variables."""
    mentions: Counter[str] = field(default_factory=Counter)
    called: set[str] = field(default_factory=set)
    fields: set[str] = field(default_factory=set)
    """The names of the members that the file's own types have."""
    includes: list[Node] = field(default_factory=list)
    """The path of each `#include`, with its quotes or angle brackets."""

    @property
    def defined_names(self) -> set[str]:
        return {entity.name for entity in self.defined}

    @property
    def main(self) -> Entity | None:
        mains = (one for one in self.defined if one.name == "main" and not one.scope)
        return next(mains, None)

    @property
    def included(self) -> list[str]:
        return [included_path(path) for path in self.includes]


def included_path(path: Node) -> str:
    return text_of(path)[1:-1]


def outline_of(name: str, text: bytes) -> Outline:
    """Read the UTF-8 text of the file with this name."""
    outline = Outline(text, _best_tree(name, text))
    nodes = list(walk(outline.root))
    for node in nodes:
        _note_use(node, outline)
        if node.type == "preproc_arg":
            for inner in _macro_body(node):
                _note_use(inner, outline)
    _note_scopes(outline)
    for node in nodes:
        if node.type == "declaration" and node.parent and node.parent.type == "compound_statement":
            outline.declared += _local_prototypes(node, outline.called)
    return outline


def renamings(
    outline: Outline, new_names: Mapping[str, str], members: Collection[str]
) -> Iterator[Replacement]:
    """Yield the edits that rename these things, also inside macros.

    A name after `.` or `->` changes only if it is among `members`, and one of `std` never does.
    """
    for node in walk(outline.root):
        inner, shift = [node], 0
        if node.type == "preproc_arg":
            inner, shift = list(_macro_body(node)), node.start_byte - len(_BEFORE_MACRO_BODY)
        for word in inner:
            name = text_of(word) if word.type in _NAMES else ""
            is_foreign = word.type == "field_identifier" and name not in members
            if name in new_names and not is_foreign and not _is_of_std(word):
                yield word.start_byte + shift, word.end_byte + shift, new_names[name].encode()


def _is_of_std(word: Node) -> bool:
    outer = word.parent
    if outer and outer.type in ("template_type", "template_function"):
        outer = outer.parent
    return outer is not None and text_of(outer.child_by_field_name("scope")) == "std"


def _best_tree(name: str, text: bytes) -> Node:
    """Parse as C++ first, whose grammar also knows old C's functions without a result type."""
    root = parse_start("cpp", text, _MAX_BYTES)
    if root.has_error and name.lower().endswith((".c", ".h")):
        as_c = parse_start("c", text, _MAX_BYTES)  # C may have a variable called `new`
        if _errors_in(as_c) < _errors_in(root):
            return as_c
    return root


def _errors_in(root: Node) -> int:
    return sum(node.is_error or node.is_missing for node in walk(root))


def _macro_body(body: Node) -> Iterator[Node]:
    """Yield the nodes of a macro's body, which the grammar leaves as text."""
    text = body.text or b""
    start, end = len(_BEFORE_MACRO_BODY), len(_BEFORE_MACRO_BODY) + len(text)
    root = parse_start("cpp", _BEFORE_MACRO_BODY + text + b"\n; }")
    return (node for node in walk(root) if start <= node.start_byte and node.end_byte <= end)


def _note_use(node: Node, outline: Outline) -> None:
    if node.type in _NAMES:
        outline.mentions[text_of(node)] += 1
    elif node.type == "call_expression":
        outline.called.add(called_name(node))
    elif node.type == "preproc_include":
        path = node.child_by_field_name("path")
        if path and path.type in ("string_literal", "system_lib_string"):
            outline.includes.append(path)


def _note_scopes(outline: Outline) -> None:
    pending = [(node, tuple[str, ...](), False) for node in outline.root.named_children]
    for node, scope, is_member in pending:  # the list grows meanwhile
        name, body = text_of(node.child_by_field_name("name")), node.child_by_field_name("body")
        if node.type in _CONTAINERS:
            pending += ((inner, scope, is_member) for inner in node.named_children)
        elif node.type == "namespace_definition" and body:
            pending.append((body, (*scope, name or _UNNAMED), False))
        elif node.type in _TYPES and body:
            if name:
                outline.defined.append(Entity(name, Sort.TYPE, node, scope))
            pending += ((inner, (*scope, name or _UNNAMED), True) for inner in body.named_children)
        elif node.type in _DECLARATIONS:
            if kind := node.child_by_field_name("type"):
                pending.append((kind, scope, is_member))
            for declarator in node.children_by_field_name("declarator"):
                _note_declarator(_entity(node, declarator, scope, is_member), outline)


def _note_declarator(entity: Entity, outline: Outline) -> None:
    node = entity.node
    if entity.is_member:
        outline.fields.add(entity.name)
    if node.type in ("function_definition", "type_definition"):
        outline.defined.append(entity)
    elif entity.sort is Sort.VARIABLE:
        if not entity.is_member:
            (outline.declared if _has_word(node, "extern") else outline.defined).append(entity)
    elif entity.is_member or entity.name in outline.called or not _may_be_variable(entity):
        if node.child_by_field_name("default_value") is None:  # it is not pure virtual
            outline.declared.append(entity)
    else:
        outline.defined.append(Entity(entity.name, Sort.VARIABLE, node, entity.scope))


def _local_prototypes(declaration: Node, called: set[str]) -> Iterator[Entity]:
    for declarator in declaration.children_by_field_name("declarator"):
        entity = _entity(declaration, declarator, (), False)
        if entity.sort is Sort.FUNCTION and entity.name in called and not _may_be_variable(entity):
            yield entity


def _may_be_variable(prototype: Entity) -> bool:
    """True for `vector<int> a(n)`, which the grammar takes for a function with a type `n`."""
    lists = (node for node in walk(prototype.node) if node.type == "parameter_list")
    kinds = [[one.type for one in parts(parameter)] for parameter in parts(next(lists, None))]
    return bool(kinds) and all(kind == ["type_identifier"] for kind in kinds)


def _entity(declaration: Node, declarator: Node, scope: tuple[str, ...], is_member: bool) -> Entity:
    inner, function, marks = declarator, None, list[str]()
    while inner.type.endswith("declarator") and (deeper := _inner_declarator(inner)):
        function = inner if inner.type == "function_declarator" else None
        if inner.type in ("pointer_declarator", "reference_declarator"):
            marks.append(text_of(inner.children[0]))
        inner = deeper
    *owners, name = "".join(text_of(inner).split()).split("::")
    scope, is_static = (*scope, *owners), _has_word(declaration, "static")
    if declaration.type == "type_definition":
        return Entity(name, Sort.TYPE, declaration, scope)
    if function is None:
        return Entity(name, Sort.VARIABLE, declaration, scope, is_static, is_member)
    result = (*_type_tokens(declaration.child_by_field_name("type")), *marks)
    listed = map(_type_tokens, parts(function.child_by_field_name("parameters")))
    parameters = tuple(tokens for tokens in listed if tokens != ("void",))
    return Entity(name, Sort.FUNCTION, declaration, scope, is_static, is_member, result, parameters)


def _inner_declarator(declarator: Node) -> Node | None:
    return declarator.child_by_field_name("declarator") or next(iter(parts(declarator)), None)


def _type_tokens(node: Node | None) -> tuple[str, ...]:
    """Return the tokens of a type or a parameter, without its name and without `std::`."""
    if node is None:
        return ()
    leaves = (one for one in walk(node) if not one.children)
    words = (text_of(one) for one in leaves if one.type not in ("identifier", "comment"))
    return tuple(word for word in words if word not in ("std", "::"))


def _has_word(declaration: Node, word: str) -> bool:
    specifiers = (one for one in declaration.children if one.type == "storage_class_specifier")
    return word in map(text_of, specifiers)


def undefined_in(outlines: Collection[Outline]) -> list[Entity]:
    """Return what these files declare and use, but leave to another file to define."""
    defined = {_identity(one) for outline in outlines for one in outline.defined}
    declared = [one for outline in outlines for one in outline.declared]
    uses = sum((outline.mentions for outline in outlines), Counter[str]())
    uses.subtract(one.name for one in declared)
    return [
        one
        for one in declared
        if _identity(one) not in defined and (uses[one.name] > 0 or one.is_member)
    ]


def _identity(entity: Entity) -> tuple[str, Sort, int]:
    """Return what a definition has in common with its prototype, however its types are spelt."""
    return entity.name, entity.sort, len(entity.parameters)
