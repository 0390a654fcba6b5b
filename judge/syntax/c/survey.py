"""List what the sources of a C or C++ program declare, call and include, whatever the scope.

This is enough to tell whether a name that the compiler reports as unknown is the program's own.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct, field
from tree_sitter import Node

from judge.syntax.trees import called_name, declared_name, parse, parse_start, text_of, walk

_NAMED = ("preproc_def", "preproc_function_def", "enumerator", "alias_declaration")
_TAGGED = ("struct_specifier", "class_specifier", "enum_specifier", "union_specifier")
# The grammar takes TRUE and FALSE for keywords.
_WORDS = ("identifier", "type_identifier", "true", "false")
_TEMPLATES = ("template_type", "template_function")


class Survey(Struct):
    mentioned: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    """The functions that are called, and the templates that are used."""
    declared: set[str] = field(default_factory=set)
    globals: Counter[str] = field(default_factory=Counter)
    """How often each name is declared outside all functions and classes."""
    includes: set[str] = field(default_factory=set)
    fits_grammar: bool = True
    """True if every file parses. The grammar is that of the newest standard."""


def survey_of(grammar: str, texts: Iterable[bytes]) -> Survey:
    """Survey the files of one program. The grammar is `c` or `cpp`, and the texts are UTF-8."""
    survey = Survey()
    for text in texts:
        root = parse_start(grammar, text)
        survey.fits_grammar &= not root.has_error
        for top in root.children:
            survey.globals.update(map(declared_name, top.children_by_field_name("declarator")))
        for node in walk(root):
            _note_use(node, survey)
            survey.declared.update(_declared_by(node))
            if node.type == "preproc_include":
                survey.includes.add(text_of(node.child_by_field_name("path"))[1:-1])
            elif node.type == "preproc_arg":  # the grammar leaves a macro's body as text
                for inner in walk(parse(grammar, b"void f() { %s\n; }" % (node.text or b""))):
                    _note_use(inner, survey)
    return survey


def _note_use(node: Node, survey: Survey) -> None:
    if node.type in _WORDS:
        survey.mentioned.add(text_of(node))
    elif node.type == "call_expression" or node.type in _TEMPLATES:
        survey.called.add(called_name(node))


def _declared_by(node: Node) -> Iterator[str]:
    if node.type in _NAMED or (node.type in _TAGGED and node.child_by_field_name("body")):
        yield text_of(node.child_by_field_name("name"))
    elif node.type == "reference_declarator":
        yield from map(declared_name, node.named_children)
    else:
        yield from map(declared_name, node.children_by_field_name("declarator"))
