"""Find where a C or C++ program takes a name from a library, and not from its own code.

The setting `forbid` needs this: a program may define a `max` of its own, but not call `std::max`.
"""

import posixpath
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace
from tree_sitter import Node

from judge.syntax import Mention
from judge.syntax.c.preprocessor import UnitToken, preprocess
from judge.syntax.c.scopes import TEMPLATES, UnitScopes, read_declarator, resolve
from judge.syntax.c.types import ANY, FLOATING, TEXT, Types, is_number, may_be_iterator
from judge.syntax.scopes import TYPE_KINDS, Declaration, DeclarationKind, Scope, Type
from judge.syntax.trees import parse, parts, text_of

_TAKE_ONE_TYPE = ("min", "max", "minmax", "clamp", "swap")
"""The library's functions of these names refuse arguments of different types."""
_TAKE_THREE_NUMBERS = ("clamp", "fma", "hypot", "lerp")


def library_mentions(
    units: Sequence[str], grammar: str, texts: Mapping[str, bytes], wanted: Collection[str]
) -> Iterator[Mention]:
    """Yield each use of a `wanted` name that may be a library's.

    `units` are the files that are compiled, and the grammar is `c` or `cpp`.
    """
    resolvers = [_UnitResolver(file, grammar, texts, wanted) for file in units]
    exported = {name for unit in resolvers for name in unit.scopes.exported_functions}
    for unit in resolvers:
        yield from unit.mentions(exported)


class _UnitResolver:
    """Decides what each wanted name in one translation unit is bound to."""

    def __init__(
        self, file: str, grammar: str, texts: Mapping[str, bytes], wanted: Collection[str]
    ) -> None:
        self._wanted, self._is_cpp = wanted, grammar == "cpp"
        self._unit = preprocess(file, texts)
        self._index_at: dict[int, int] = {}
        """The index of each token, by its offset in the text that is parsed."""
        text = bytearray()
        for index, token in enumerate(self._unit.tokens):
            self._index_at[len(text)] = index
            text += token.text.encode() + b" "
        self.scopes = UnitScopes(parse(grammar, bytes(text)), wanted, is_cpp=self._is_cpp)
        self._types = Types(self.scopes)
        self._functions = set(self.scopes.defined_functions)
        declared = self.scopes.declared.values()
        self._values = {
            text_of(one.name) for one in declared if one.kind is not DeclarationKind.FUNCTION
        }

    def mentions(self, exported_functions: set[str]) -> Iterator[Mention]:
        self._functions |= exported_functions
        for header in self._unit.headers:
            name = posixpath.basename(header.text).partition(".")[0]
            if name in self._wanted:
                yield Mention(header.file, header.line, name)
        placed = {self._index_at.get(node.start_byte): (node, s) for node, s in self.scopes.names}
        for tokens in (self._unit.tokens, *self._unit.unplaced):
            for index, token in enumerate(tokens):
                if token.text not in self._wanted:
                    continue
                if tokens is self._unit.tokens and index in placed:
                    is_own = self._is_own(*placed[index], is_called=_is_called(tokens, index))
                else:
                    is_own = self._is_own_anywhere(tokens, index)
                if not is_own:
                    is_qualified = index > 1 and tokens[index - 1].text == "::"
                    owners = (tokens[index - 2].text,) if is_qualified else ()
                    yield Mention(token.file, token.line, token.text, owners)

    def _is_own_anywhere(self, tokens: Sequence[UnitToken], index: int) -> bool:
        """True if a name is almost certainly the program's own, though its scope is unknown."""
        name = tokens[index].text
        if index and tokens[index - 1].text.endswith("::"):
            return False
        if name in self._unit.macros or (name in self._functions and not self._is_cpp):
            return True
        has_type_arguments = index + 1 < len(tokens) and tokens[index + 1].text == "<"
        return name in self._values and not (_is_called(tokens, index) or has_type_arguments)

    def _is_own(self, node: Node, scope: Scope, *, is_called: bool) -> bool:
        name = text_of(node)
        # In code with a parse error, the grammar can take a call for a function's head.
        is_misread = is_called and node.start_byte in self.scopes.within_errors
        if is_misread or node.parent is None or node.parent.is_error:
            return self._is_own_anywhere(self._unit.tokens, self._index_at[node.start_byte])
        if node.type == "statement_identifier":  # a label
            return True
        if declaration := self.scopes.declared.get(node.start_byte):
            return self._is_defined(declaration)
        whole = _whole_name(node)
        parent = whole.parent or whole
        if parent.type == "field_initializer":
            return bool(resolve(whole, scope))
        if parent.type == "field_designator":
            return name in self._values
        if parent.type == "field_expression" and whole != parent.child_by_field_name("argument"):
            return self._is_own_member(name, parent, scope, is_called=is_called)
        return self._is_own_in_scope(node, whole, scope, is_called=is_called)

    def _is_own_member(self, name: str, access: Node, scope: Scope, *, is_called: bool) -> bool:
        """True if the name after `.` or `->` is a member of one of the program's own types."""
        owner = self._types.owner_in(access, scope)
        if owner is None or not self._is_cpp:
            return name in self._values and not (is_called and self._is_cpp)
        return bool(owner.members and owner.members.member(name))

    def _is_own_in_scope(self, node: Node, whole: Node, scope: Scope, *, is_called: bool) -> bool:
        """True if looking the name up leads to something that the program defines."""
        found = [one for one in resolve(whole, scope, self._kinds(node)) if self._is_defined(one)]
        if not found:
            return text_of(node) in self._functions and not self._is_cpp  # C needs no declaration
        if found[-1].kind is DeclarationKind.VARIABLE:
            # A number cannot be called, so such a call must mean a library's function.
            return not (is_called and is_number(self._types.declared(found[-1])))
        are_functions = all(one.kind is DeclarationKind.FUNCTION for one in found)
        parent = whole.parent or whole
        if self._is_cpp and are_functions and parent.type == "call_expression":
            return self._calls_own(parent, whole, found, scope)
        return True

    def _kinds(self, node: Node) -> Collection[DeclarationKind]:
        if node.type == "namespace_identifier":
            return TYPE_KINDS
        if node.type == "identifier" and not self._is_cpp:
            # In C, a structure's tag hides no other name.
            return DeclarationKind.VARIABLE, DeclarationKind.FUNCTION, DeclarationKind.ALIAS
        return tuple(DeclarationKind)

    def _is_defined(self, declaration: Declaration) -> bool:
        """False for a function that the program only declares, because a library defines it."""
        if declaration.kind is not DeclarationKind.FUNCTION or _is_method(declaration):
            return True
        return text_of(declaration.name) in self._functions

    def _calls_own(
        self, call: Node, callee: Node, functions: list[Declaration], scope: Scope
    ) -> bool:
        """True if one of these overloads is chosen, and not a library's of the same name."""
        is_qualified = callee.child_by_field_name("scope") is not None
        if is_qualified or _is_method(functions[0]):
            return True
        nodes = parts(call.child_by_field_name("arguments"))
        arguments = [self._types.of(node, scope) for node in nodes]
        has_rivals = any(outer.sees_library for outer in scope.outwards())
        for function in functions:
            parameters = self._parameters(function, len(arguments))
            if parameters is None:
                continue
            is_rivalled = has_rivals and _is_like_library(text_of(callee), parameters, arguments)
            if _is_chosen(parameters, arguments, has_rivals=is_rivalled):
                return True
        return False

    def _parameters(self, function: Declaration, count: int) -> list[Type | None] | None:
        """Return the types of the first `count` parameters. None if it cannot take as many."""
        nodes = [node for node in parts(function.parameters) if text_of(node) != "void"]
        required = [node for node in nodes if node.type == "parameter_declaration"]
        is_variadic = "..." in text_of(function.parameters)
        if count < len(required) or (count > len(nodes) and not is_variadic):
            return None
        types: list[Type | None] = []
        for node in nodes[:count]:
            declarator = read_declarator(node.child_by_field_name("declarator"))
            written = None if declarator.is_function_pointer else node.child_by_field_name("type")
            types.append(self._types.written(written, function.scope, declarator.depth))
        return types + [Type(ANY)] * (count - len(types))


def _is_chosen(
    parameters: Sequence[Type | None], arguments: Sequence[Type | None], *, has_rivals: bool
) -> bool:
    """True if the compiler certainly chooses the function with these parameters for the call.

    With `has_rivals`, a library's template could take the call too. A template needs no conversion,
    so it wins if an argument would have to be converted.
    """
    pairs = list(zip(parameters, arguments, strict=True))
    inexact = [pair for pair in pairs if not _is_exact(*pair)]
    if not all(_may_convert(*pair) for pair in inexact):
        return False
    return not (inexact and has_rivals)


def _is_like_library(
    name: str, parameters: Sequence[Type | None], arguments: Sequence[Type | None]
) -> bool:
    """True if a library's function could take this call too.

    This is a guess from the usual signatures: a few numbers, two values of one type, or the two
    ends of a range followed by other arguments.
    """
    if len(arguments) < 2 or arguments[0] is arguments[1] is None:
        return True
    if name in _TAKE_ONE_TYPE and None not in arguments[:2]:
        return arguments[0] == arguments[1]
    if is_number(parameters[0]) != is_number(parameters[1]):
        return all(map(may_be_iterator, arguments[:2]))
    return len(arguments) == 2 or not is_number(parameters[0]) or name in _TAKE_THREE_NUMBERS


def _is_exact(parameter: Type | None, argument: Type | None) -> bool:
    if parameter and parameter.name == ANY:
        return not parameter.depth or bool(argument and argument.depth)
    if parameter is None or argument is None:
        return False
    if (parameter.name, argument) == ("string", TEXT):
        return True
    if replace(parameter, arguments=()) != replace(argument, arguments=()):
        return False
    pairs = zip(parameter.arguments, argument.arguments, strict=False)
    return all(first == second or _is_exact(first, second) for first, second in pairs)


def _may_convert(parameter: Type | None, argument: Type | None) -> bool:
    if parameter is None or argument is None or argument.name == ANY:
        return True
    # C's maths functions take floating numbers and need no `using`, so they may get such a call.
    loses_fraction = argument.name in FLOATING and parameter.name not in FLOATING
    return is_number(parameter) and is_number(argument) and not loses_fraction


def _is_method(function: Declaration) -> bool:
    return function.scope.enclosing_class() is not None


def _is_called(tokens: Sequence[UnitToken], index: int) -> bool:
    return index + 1 < len(tokens) and tokens[index + 1].text == "("


def _whole_name(node: Node) -> Node:
    """Return the name with its template arguments and the qualifiers before it."""
    while parent := node.parent:
        is_last = parent.child_by_field_name("name") == node
        if not (is_last and parent.type in ("qualified_identifier", *TEMPLATES)):
            break
        node = parent
    return node
