"""Work out, from its syntax trees, the names of the files that a C, C++ or Java program opens."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tree_sitter import Node

from judge.model.blame import Lack, Obstacle
from judge.model.program import Source
from judge.syntax.trees import called_name, declared_name, function_around, text_of, walk
from judge.text import visible

_MAX_NAMES, _MAX_STEPS = 8, 200
_CALLS = ("call_expression", "method_invocation", "object_creation_expression")
_STREAMS = ("/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null")


class StringFlow:
    """Follows string literals through a program's variables and calls, by their names alone."""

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
        """Return the string literals that can flow into the expression."""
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
        """If the variable may be a parameter, return the arguments of its function's calls."""
        function = function_around(variable)
        if function is None:
            return []
        field = function.child_by_field_name
        head = field("parameters") or field("declarator")
        if head is None or text_of(variable) not in map(text_of, walk(head)):
            return []
        return self._arguments.get(declared_name(function), [])


def names_from(texts: Sequence[str]) -> list[str]:
    """Return the file names that these strings could form: each stem, joined to each extension."""
    endings = [text for text in texts if text.startswith(".") and text[1:].isalnum()]
    stems = [text for text in texts if text and text not in endings and text not in _STREAMS]
    return [stem + ending for stem in stems for ending in endings or [""]]


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Return the first few different names."""
    return tuple(dict.fromkeys(names))[:_MAX_NAMES]


def lacks_among(names: Iterable[str], source: Source) -> Iterator[Lack]:
    """Yield a lack for each of these files that the program does not have."""
    own = dict(source.files)
    for name in names:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(source.entry), name))
        if path not in own:
            yield Lack(Obstacle.NAMED_FILE, visible(name[:200]))


def _content(literal: Node) -> str:
    parts = ("string_content", "string_fragment", "escape_sequence")
    text = "".join(text_of(node) for node in walk(literal) if node.type in parts)
    return text.replace("\\\\", "\\")
