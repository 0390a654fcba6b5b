"""Find the names that the author of a C, C++ or Java source chose, which a copier can change.

They are the names that the source declares. If the tree has errors, it cannot be trusted, so the
words before and after a name are used too.
"""

# ruff: noqa: SIM905 (a list would take a line for each word)

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress, count

from msgspec import Struct, field
from tree_sitter import Node

from judge.syntax.code import OWN_NAME
from judge.syntax.java.outline import TYPE_DECLARATIONS
from judge.syntax.tokens import Token

# Kinds of nodes, from the grammars of both C++ and Java.
NAME_NODES = frozenset({"identifier", "type_identifier", "field_identifier"})
TYPE_NODES = TYPE_DECLARATIONS | {
    f"{kind}_specifier" for kind in ("class", "struct", "union", "enum")
}
_DECLARES_ITS_NAME = TYPE_NODES | set(
    """preproc_def preproc_function_def enumerator alias_declaration method_declaration
    variable_declarator formal_parameter catch_formal_parameter resource enhanced_for_statement
    instanceof_expression enum_constant""".split()
)
_DECLARES_ITS_CHILDREN = frozenset(
    """reference_declarator parenthesized_declarator structured_binding_declarator preproc_params
    variadic_declarator type_parameter_declaration type_parameter inferred_parameters""".split()
)
_BODIES_OF_TYPES = frozenset(
    "field_declaration_list enumerator_list class_body interface_body enum_body".split()
)
_BODIES_OF_FUNCTIONS = frozenset({"compound_statement", "block", "constructor_body"})
_EXPRESSIONS = frozenset(
    """expression_statement return_statement parenthesized_expression
    binary_expression assignment_expression update_expression""".split()
)

# Words of a program.
_DECLARES_IN_EXPRESSION = frozenset({"{", "->", "instanceof"})
"""An expression without one of these declares no name, so it need not be searched."""
_PRIMITIVES = frozenset(
    "int long short char float double void signed unsigned auto bool boolean byte".split()
)
_NEVER_CHOSEN = _PRIMITIVES | set(
    """main if else for while do switch case default break continue return goto try catch throw
    new delete this sizeof class struct union enum typedef using namespace const static inline
    public private protected final operator""".split()
)
"""These words never count as chosen, even if a macro or a parse error seems to declare them."""
_MEMBER_OF = frozenset({".", "->", "::"})
_AFTER_A_DECLARED_NAME = frozenset({"=", ";", ",", "(", ")", "[", "{", ":"})
_OPERATORS_IN_TYPES = ("*", "&", ">")
_TYPE_KEYWORDS = frozenset({"class", "struct", "union", "enum", "interface"})
_BEFORE_A_USE = frozenset(
    "extends implements instanceof import package throws assert and or not".split()
)


def shapes_of(root: Node, tokens: Sequence[Token]) -> list[str]:
    """Return the text of each token, with OWN_NAME in place of each name that the author chose."""
    words = [token.text for token in tokens]
    padded = [*words, "", ""]
    own = _own_names(root, tokens, padded)
    declared = own.declared
    shapes = [OWN_NAME if word in declared else word for word in words]
    for at in compress(count(1), map(_MEMBER_OF.__contains__, words)):
        if padded[at] in declared and _is_library_member(padded, at, own):
            shapes[at] = words[at]
    return shapes


class _OwnNames(Struct):
    """The names that a source declares, which its author was therefore free to choose."""

    declared: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    members: set[str] = field(default_factory=set)
    """The names that are declared in the body of a type, outside its functions."""

    def add(self, name: str, following: str, *, is_member: bool) -> None:
        if name.isidentifier() and name not in _NEVER_CHOSEN:
            self.declared.add(name)
            if following == "(":
                self.functions.add(name)
            if is_member:
                self.members.add(name)


def _own_names(root: Node, tokens: Sequence[Token], words: list[str]) -> _OwnNames:
    own, offsets, is_broken = _OwnNames(), [token.start for token in tokens], root.has_error
    marks = list(compress(offsets, map(_DECLARES_IN_EXPRESSION.__contains__, words)))
    for name, is_member in _declared_names(root, marks):
        at = bisect_left(offsets, name.start_byte)
        if at == len(offsets) or offsets[at] >= name.end_byte:  # it stands under `#if 0`
            continue
        # After a `;` that is left out, the grammar can take a call for a declaration.
        if not (is_broken and words[at + 1] == "(") or _follows_type(tokens, at):
            own.add(words[at], words[at + 1], is_member=is_member)
    # The tree has no declarations in the body of a macro, and may miss some around an error.
    for at in compress(count(1), map(_PRIMITIVES.__contains__, words)):
        if words[at + 1] in _AFTER_A_DECLARED_NAME:
            own.add(words[at], words[at + 1], is_member=False)
    if is_broken:
        for at in _declared_by_neighbours(tokens, words):
            own.add(words[at], words[at + 1], is_member=False)
    # A name of one letter is not a library's, even if we have not seen it declared.
    own.declared.update(word for word in set(words) if len(word) == 1 and word.isidentifier())
    return own


def _declared_by_neighbours(tokens: Sequence[Token], words: list[str]) -> Iterator[int]:
    """Yield the index of each name that seems declared, as in `Point origin;` or `class Point`."""
    for at in range(1, len(tokens)):
        before = words[at - 1]
        ends_line = at + 1 < len(tokens) and tokens[at].line < tokens[at + 1].line
        if before in _TYPE_KEYWORDS or (before in _PRIMITIVES and ends_line):
            yield at
        elif before in _OPERATORS_IN_TYPES:
            continue
        elif words[at + 1] in _AFTER_A_DECLARED_NAME and _follows_type(tokens, at):
            yield at


def _follows_type(tokens: Sequence[Token], at: int) -> bool:
    """True if the word before this token can be the end of a type."""
    before = tokens[at - 1]
    if before.text in _PRIMITIVES:
        return True
    if (
        before.line != tokens[at].line
        or before.text in _NEVER_CHOSEN
        or before.text in _BEFORE_A_USE
    ):
        return False
    if before.text == "]":
        return tokens[at - 2].text == "["
    return before.text.isidentifier() or before.text in _OPERATORS_IN_TYPES


def _declared_names(root: Node, marks: list[int]) -> Iterator[tuple[Node, bool]]:
    """Yield each name that is declared, and whether it is declared as a member of a type.

    `marks` has the offset of each word that is in `_DECLARES_IN_EXPRESSION`.
    """
    pending = [(root, False)]
    while pending:
        node, is_member = pending.pop()
        node_type = node.type
        if node_type in _EXPRESSIONS and not _has_offset(node, marks):
            continue
        children = node.named_children
        if node_type in _BODIES_OF_TYPES or node_type in _BODIES_OF_FUNCTIONS:
            is_member = node_type in _BODIES_OF_TYPES
        if node_type in _DECLARES_ITS_CHILDREN:
            declared = children
        elif node_type in _DECLARES_ITS_NAME:
            declared = node.children_by_field_name("name")
        elif node_type == "lambda_expression":
            declared = node.children_by_field_name("parameters")
        else:
            declared = node.children_by_field_name("declarator")
        for name in declared:
            if name.type in NAME_NODES:
                yield name, is_member
        for child in children:
            if child.child_count:
                pending.append((child, is_member))


def _has_offset(node: Node, offsets: list[int]) -> bool:
    return bisect_left(offsets, node.start_byte) < bisect_left(offsets, node.end_byte)


def _is_library_member(words: list[str], at: int, own: _OwnNames) -> bool:
    """True for the last name in `Math.max` or `v.size()`, even if a variable has that name too."""
    name, operator, owner = words[at], words[at - 1], words[at - 2]
    if len(name) == 1:
        return False
    if owner not in own.declared and (owner[:1].isupper() or owner == "std"):
        return True
    if words[at + 1] == "(":
        return name not in own.functions
    return operator != "->" and name not in own.members  # in Java, `->` starts a lambda's body
