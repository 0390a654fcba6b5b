"""The tree-sitter syntax trees of C, C++ and Java."""

import importlib
from collections.abc import Iterator

from tree_sitter import Language, Node, Parser

_GRAMMARS = {"c": "tree_sitter_c", "cpp": "tree_sitter_cpp", "java": "tree_sitter_java"}


def parse(language: str, text: bytes) -> Node:
    """The root of the tree of UTF-8 text in `c`, `cpp` or `java`.

    Any text has a tree. What the grammar does not accept stands in nodes of the type `ERROR`.
    """
    grammar = importlib.import_module(_GRAMMARS[language])
    return Parser(Language(grammar.language())).parse(text).root_node


def walk(top: Node) -> Iterator[Node]:
    """The node and all below it, punctuation included, in the order of the text."""
    pending = [top]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children)


def text_of(node: Node | None) -> str:
    """The node's source, or the empty text if there is no node."""
    if node is None or node.text is None:
        return ""
    return node.text.decode(errors="replace")


def line_of(node: Node) -> int:
    """The line on which the node starts, counted from 1."""
    row, _ = node.start_point
    return row + 1
