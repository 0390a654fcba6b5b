"""Read a source in C, C++ or Java into the `Code` that similarity compares.

The tree's leaves give the words. Its declarations show where each function, type and global
variable starts and ends.
"""

# ruff: noqa: SIM905 (a list would take a line for each word)

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from judge.syntax import TooComplexError, TooSlow
from judge.syntax.c.scopes import read_declarator
from judge.syntax.chosen_names import NAME_NODES, TYPE_NODES, shapes_of
from judge.syntax.code import END_OF_LINE, Code, Definition
from judge.syntax.tokens import (
    Line,
    Token,
    directive_of,
    enabled_lines,
    parse_source,
    with_plain_line_ends,
)
from judge.syntax.trees import parts, text_of

# Kinds of nodes, from the grammars of both C++ and Java.
_NAMESPACES = ("namespace_definition", "linkage_specification")
_CONDITIONALS = ("preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "preproc_elifdef")
_IMPORTS = ("import_declaration", "package_declaration")
_VARIABLES = ("declaration", "field_declaration", "type_definition")

# Words of a program.
_CALLED_BY_LIBRARY = frozenset(
    """main operator Override run call close toString equals hashCode compare compareTo iterator
    hasNext""".split()
)
_READING = frozenset(
    """BufferedReader InputStream DataInputStream StringTokenizer readLine read nextToken
    InputMismatchException getchar_unlocked fread""".split()
)
_PARSING = frozenset({"parseInt", "parseLong", "parseDouble"})
_PRINTING = frozenset({"print", "println", "printf", "append", "write", "puts", "cout"})
_MAX_READER_TOKENS, _MAX_PARSER_TOKENS = 150, 25


def read_code(text: str, deadline: float, grammar: str = "cpp") -> Code:
    """Read a source. Raises TooSlow once `time.thread_time()` has passed the deadline.

    The grammar of C++ also serves C, and any language for which judge has no grammar.
    """
    try:
        source = parse_source(grammar, with_plain_line_ends(text), deadline)
    except TooComplexError:
        raise TooSlow from None
    words = _words_of(enabled_lines(source.lines))
    shapes = shapes_of(source.root, words.tokens)
    # If the braces do not match, nobody can tell where a function ends.
    is_balanced = words.texts.count("{") == words.texts.count("}")
    if is_balanced:
        definitions = _DefinitionReader(words, shapes).read(source.root)
    else:
        imports = filter(_is_import, source.root.named_children)
        definitions = [Definition(*words.range_of(node), []) for node in imports]
    definitions += words.directives
    lines = [token.line for token in words.tokens]
    return Code(words.texts, shapes, lines, definitions, frozenset({"main"}))


class _Words(Struct):
    """The tokens of a source, with END_OF_LINE after each directive."""

    tokens: list[Token]
    texts: list[str]
    offsets: list[int]
    directives: list[Definition]

    def range_of(self, node: Node) -> tuple[int, int]:
        """Return the index of the node's first token, and the index after its last."""
        return bisect_left(self.offsets, node.start_byte), bisect_left(self.offsets, node.end_byte)


def _words_of(lines: Iterable[Line]) -> _Words:
    tokens, directives = list[Token](), []
    for line in lines:
        start = len(tokens)
        # A no-break space from a web page is a token to the grammar.
        tokens += [token for token in line if not token.text.isspace()]
        directive = directive_of(line)
        if directive is not None:
            macros = [token.text for token in line[2:3]] if directive == "define" else []
            tokens.append(replace(line[-1], text=END_OF_LINE, start=line[-1].end))
            directives.append(Definition(start, len(tokens), macros))
    return _Words(
        tokens, [token.text for token in tokens], [token.start for token in tokens], directives
    )


class _DefinitionReader:
    """Finds the types, functions, global variables and imports of one source."""

    def __init__(self, words: _Words, shapes: list[str]) -> None:
        self._words, self._shapes = words, shapes
        self._found: list[Definition] = []
        self._around_main: set[int] = set()

    def read(self, root: Node) -> list[Definition]:
        pending: list[tuple[Node, int | None]] = [(node, None) for node in reversed(parts(root))]
        while pending:
            node, parent = pending.pop()
            start, stop = self._words.range_of(node)
            if start == stop:  # it stands under `#if 0`
                continue
            if node.type in _CONDITIONALS:
                pending += ((child, parent) for child in reversed(parts(node)))
            elif _is_import(node):
                self._found.append(Definition(start, stop, [], parent))
            elif container := _container_defined_by(node):
                index = len(self._found)
                self._found.append(Definition(start, stop, _names_of_type(container), parent))
                pending += ((member, index) for member in reversed(_members_of(container)))
            elif not node.type.startswith("preproc_"):
                self._add_function_or_variables(_without_template(node), start, stop, parent)
        return self._found

    def _add_function_or_variables(
        self, node: Node, start: int, stop: int, parent: int | None
    ) -> None:
        words = self._words
        names = [words.texts[words.range_of(name)[1] - 1] for name in _names_declared_by(node)]
        if not names:
            return
        body = node.child_by_field_name("body")
        head = words.texts[start : words.range_of(body)[0] if body else stop]
        is_always_used = not _CALLED_BY_LIBRARY.isdisjoint(head)
        is_helper = "main" not in head and _is_input_helper(self._shapes[start:stop])
        self._found.append(
            Definition(start, stop, None if is_always_used else names, parent, is_helper)
        )
        if "main" in head:
            self._mark_as_always_used(parent)

    def _mark_as_always_used(self, index: int | None) -> None:
        """Mark a type that holds a `main`, and each type around it."""
        while index is not None and index not in self._around_main:
            self._around_main.add(index)
            self._found[index].names = None
            index = self._found[index].parent


def _is_import(node: Node) -> bool:
    if node.type == "using_declaration":
        return any(child.type == "namespace" for child in node.children)
    return node.type in _IMPORTS


def _without_template(node: Node) -> Node:
    while node.type == "template_declaration":
        node = parts(node)[-1]
    return node


def _container_defined_by(node: Node) -> Node | None:
    """Return the type or namespace whose body stands in this declaration, if there is one."""
    inner = _without_template(node)
    if inner.type in _VARIABLES:  # as in `struct Point { ... } origin;`
        inner = inner.child_by_field_name("type") or inner
    is_container = inner.type in TYPE_NODES or inner.type in _NAMESPACES
    return inner if is_container and inner.child_by_field_name("body") else None


def _names_of_type(container: Node) -> list[str] | None:
    """Return the type's name as a list. None if code can use the type without that name."""
    name, outer = container.child_by_field_name("name"), container.parent
    has_other_name = outer is not None and outer.child_by_field_name("declarator") is not None
    is_open = container.type in _NAMESPACES or container.type.startswith("enum")
    if name is None or name.type not in NAME_NODES or has_other_name or is_open:
        return None
    return [text_of(name)]


def _members_of(container: Node) -> list[Node]:
    if container.type.startswith("enum"):
        return []
    return parts(container.child_by_field_name("body"))


def _names_declared_by(node: Node) -> Iterator[Node]:
    """Yield the name of a function or an alias, or the names of the variables."""
    if name := node.child_by_field_name("name"):
        yield name
    for declarator in node.children_by_field_name("declarator"):
        if name := declarator.child_by_field_name("name") or read_declarator(declarator).name:
            yield name


def _is_input_helper(shapes: list[str]) -> bool:
    if len(shapes) > _MAX_READER_TOKENS or not _PRINTING.isdisjoint(shapes):
        return False
    is_parser = len(shapes) <= _MAX_PARSER_TOKENS and not _PARSING.isdisjoint(shapes)
    return is_parser or not _READING.isdisjoint(shapes)
