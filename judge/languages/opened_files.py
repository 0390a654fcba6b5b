"""Work out the names of the files that a program opens."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tree_sitter import Node

from judge.model.blame import Lack, Obstacle
from judge.model.program import Source
from judge.syntax.trees import text_of, walk
from judge.text import visible

_MAX_NAMES, _MAX_STEPS = 8, 200
_CALLS = ("call_expression", "method_invocation", "object_creation_expression")
_FUNCTIONS = ("function_definition", "method_declaration", "constructor_declaration")
_STREAMS = ("/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null")


class Texts:
    """The literal texts that can flow into an expression, as far as names show it."""

    def __init__(self, roots: Iterable[Node]) -> None:
        self._values: dict[str, list[Node]] = defaultdict(list)
        self._arguments: dict[str, list[Node]] = defaultdict(list)
        for node in (node for root in roots for node in walk(root)):
            field = node.child_by_field_name
            if node.type in _CALLS and (arguments := field("arguments")):
                self._arguments[called_name(node)].append(arguments)
            elif node.type in ("init_declarator", "variable_declarator"):
                if value := field("value"):
                    self._values[declared_name(node)].append(value)
            elif node.type == "assignment_expression" and (value := field("right")):
                self._values[text_of(field("left"))].append(value)

    def reaching(self, expression: Node) -> list[str]:
        texts, pending, seen = [], [expression], set[int]()
        while pending and len(seen) < _MAX_STEPS:
            node = pending.pop()
            if node.id in seen:
                continue
            seen.add(node.id)
            if node.type in ("string_literal", "concatenated_string"):
                texts.append(_content(node))
            elif node.type in ("identifier", "type_identifier"):
                pending += self._values.get(text_of(node)) or self._passed_as(node)
            else:
                pending += reversed(node.named_children)
        return texts

    def _passed_as(self, variable: Node) -> list[Node]:
        """What callers give to the function of which this may be a parameter."""
        function = function_around(variable)
        if function is None:
            return []
        head = function.child_by_field_name("parameters") or function.child_by_field_name(
            "declarator"
        )
        if head is None or text_of(variable) not in map(text_of, walk(head)):
            return []
        return self._arguments.get(declared_name(function), [])


def called_name(call: Node) -> str:
    """Of a function, method or class, without what qualifies it."""
    node = call
    fields = ("function", "name", "field", "type")
    while inner := next(filter(None, map(node.child_by_field_name, fields)), None):
        node = inner
    return text_of(node).rpartition(".")[2]


def declared_name(declaration: Node) -> str:
    node = declaration
    while inner := node.child_by_field_name("declarator") or node.child_by_field_name("name"):
        node = inner
    return text_of(node)


def function_around(node: Node) -> Node | None:
    outer = node.parent
    while outer is not None and outer.type not in _FUNCTIONS:
        outer = outer.parent
    return outer


def names_from(texts: Sequence[str]) -> list[str]:
    """The file names that one path's texts make: each alone, or joined to an ending."""
    endings = [text for text in texts if text.startswith(".") and text[1:].isalnum()]
    stems = [text for text in texts if text and text not in endings and text not in _STREAMS]
    return [stem + ending for stem in stems for ending in endings or [""]]


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))[:_MAX_NAMES]


def lacks_among(names: Iterable[str], source: Source) -> Iterator[Lack]:
    """One for each of these files that the program does not have."""
    own = dict(source.files)
    for name in names:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(source.entry), name))
        if path not in own:
            yield Lack(Obstacle.NAMED_FILE, visible(name[:200]))


def _content(literal: Node) -> str:
    parts = ("string_content", "string_fragment", "escape_sequence")
    text = "".join(text_of(node) for node in walk(literal) if node.type in parts)
    return text.replace("\\\\", "\\")
