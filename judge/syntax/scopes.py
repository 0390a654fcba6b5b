"""Records for the scopes, declarations and types of a program, and how a name is looked up.

The name resolvers of C, C++ and Java share them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto

from msgspec import Struct, field
from tree_sitter import Node

from judge.syntax import TooComplexError
from judge.syntax.trees import text_of

_MAX_DEPTH = 500
_MAX_TOTAL_DEPTH = 3_000_000
"""This bounds the sum of all nodes' depths, as looking up a name costs more the deeper it is."""
_MAX_DECLARATIONS_OF_A_NAME = 100


class DeclarationKind(Enum):
    VARIABLE = auto()
    FUNCTION = auto()
    CLASS = auto()
    """Anything that has members: also a namespace, a structure or an enumeration."""
    ALIAS = auto()
    TYPE_PARAMETER = auto()


TYPE_KINDS = (DeclarationKind.CLASS, DeclarationKind.ALIAS, DeclarationKind.TYPE_PARAMETER)


class Declaration(Struct, eq=False):
    kind: DeclarationKind
    name: Node
    scope: Scope
    """The scope in which the type and the value are written."""
    type: Node | None = None
    """The type as it is written. For a function, this is the type that it returns."""
    depth: int = 0
    """How many pointers or array dimensions the declarator adds to that type."""
    value: Node | None = None
    """The initial value, from which the type follows if that is `auto` or `var`."""
    is_element: bool = False
    """True for a loop's variable that takes each element of `value` in turn."""
    parameters: Node | None = None
    members: Scope | None = None


class Type(Struct, frozen=True):
    name: str
    """The name is empty for a class of the program's own, which is known by its members."""
    depth: int = 0
    """How many pointers or array dimensions the type has."""
    arguments: tuple[Type | None, ...] = ()
    members: Scope | None = None


class Scope(Struct, eq=False):
    outer: Scope | None = None
    is_class: bool = False
    declarations: dict[str, list[Declaration]] = field(default_factory=dict)
    bases: list[Scope] = field(default_factory=list)
    """The program's own base classes and namespaces whose members are visible here."""
    sees_library: bool = False
    """True if a library's names are visible here as well, as after `using namespace std`."""

    def declare(self, declaration: Declaration) -> None:
        same_name = self.declarations.setdefault(text_of(declaration.name), [])
        same_name.append(declaration)
        if len(same_name) > _MAX_DECLARATIONS_OF_A_NAME:
            raise TooComplexError

    def outwards(self) -> Iterator[Scope]:
        """Yield this scope, and then each scope around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def member(
        self, name: str, kinds: Collection[DeclarationKind] = tuple(DeclarationKind)
    ) -> list[Declaration]:
        """Return the declarations of that name in this scope and in its bases."""
        scopes, found = [self], list[Declaration]()
        for scope in scopes:
            found += (one for one in scope.declarations.get(name, ()) if one.kind in kinds)
            scopes += [base for base in scope.bases if base not in scopes]
        return found

    def lookup(
        self, name: Node, kinds: Collection[DeclarationKind] = tuple(DeclarationKind)
    ) -> list[Declaration]:
        """Return the declarations in the innermost scope that has the name at that place."""
        text = text_of(name)
        for scope in self.outwards():
            visible = [
                one
                for one in scope.member(text, kinds)
                if scope.is_class
                or one.kind is DeclarationKind.CLASS
                or one.name.start_byte <= name.start_byte
            ]
            if visible:
                return visible
        return []

    def enclosing_class(self) -> Scope | None:
        return next((scope for scope in self.outwards() if scope.is_class), None)


def walk_scopes(
    root: Node, top: Scope, enter: Callable[[Node, Scope], Scope]
) -> Iterator[tuple[Node, Scope]]:
    """Yield each node with its scope, in the order of the text.

    `enter` returns the scope of a node's children. Raises TooComplexError if the tree is too deep.
    """
    pending, total_depth = [(root, top, 0)], 0
    while pending:
        node, scope, depth = pending.pop()
        total_depth += depth
        if depth > _MAX_DEPTH or total_depth > _MAX_TOTAL_DEPTH:
            raise TooComplexError
        yield node, scope
        if node.child_count:
            inner = enter(node, scope)
            pending += ((child, inner, depth + 1) for child in reversed(node.named_children))
