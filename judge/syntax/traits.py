"""Read from a source what it defines, what it imports, and which files and arguments it reads.

From these traits, judge guesses what a program in a problem's folder is for, such as a checker.
"""

from __future__ import annotations

import ast
import posixpath
import sys
from typing import TYPE_CHECKING

from msgspec import Struct, field

from judge.syntax import python
from judge.syntax.trees import parse_start, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMARS = {
    **dict.fromkeys((".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx"), "cpp"),
    ".java": "java",
}
_PYTHON_ENDINGS = (".py", ".py3", ".pyw", ".pypy")
_OPENERS = frozenset(
    {"open", "fopen", "freopen", "ifstream", "fstream", "read_text", "read_bytes"}
    | {"FileReader", "FileInputStream", "File", "readString", "readAllLines", "readAllBytes"}
)
_WRITERS = frozenset({"ofstream", "FileWriter", "FileOutputStream", "PrintWriter", "PrintStream"})
_STARTERS = frozenset({"system", "popen", "subprocess", "fork", "ProcessBuilder"})
_STANDARD_INPUT = frozenset({"input", "stdin", "cin", "scanf", "scanf_s", "getchar", "gets"})
_WRITING_MODES = frozenset({"w", "wb", "wt", "w+", "a", "ab", "x"})
_NAMES = ("identifier", "type_identifier", "field_identifier", "namespace_identifier")
_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
# The grammar takes `ifstream file(argv[1]);` for a prototype, with `argv[1]` as its parameter.
_SUBSCRIPTS = ("subscript_expression", "array_access", "parameter_declaration")
_SCOPES = ("linkage_specification", "namespace_definition", "declaration_list", "preproc_ifdef")


class Traits(Struct):
    language: str
    """This is `python`, `java` or `cpp`. C is read as `cpp`."""
    defined: set[str] = field(default_factory=set)
    """The functions, and in Java the types, that the source defines at its top level."""
    declared: set[str] = field(default_factory=set)
    """The functions of which the source has a prototype."""
    imports: set[str] = field(default_factory=set)
    """The files that are included in quotes, or the imported modules outside Python's library."""
    names: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    arguments: int = 0
    """How many command-line arguments the program takes, at least."""
    fixed_reads: int = 0
    """How many files the program opens for reading by a name that stands in its source."""
    variable_reads: int = 0
    """How many files the program opens for reading by any other name."""

    @property
    def reads_standard_input(self) -> bool:
        return bool(self.names & _STANDARD_INPUT)

    @property
    def starts_programs(self) -> bool:
        return bool(self.names & _STARTERS)


def traits_of(name: str, text: bytes) -> Traits | None:
    """Return the traits. None for another language, and for Python that does not parse."""
    ending = posixpath.splitext(name)[1].lower()
    if ending in _PYTHON_ENDINGS:
        return _python_traits(text)
    if ending in _GRAMMARS:
        return _tree_traits(_GRAMMARS[ending], text)
    return None


def _python_traits(text: bytes) -> Traits | None:
    try:
        module = python.parse_valid(text)
    except python.PARSE_ERRORS:
        return None
    traits = Traits("python")
    for node in ast.walk(module):
        if name := _python_name(node):
            traits.names.add(name)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            traits.strings.add(node.value)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            _note_python_import(node, traits)
        elif isinstance(node, ast.Call):
            _note_python_call(node, traits)
        traits.arguments = max(traits.arguments, _python_arguments(node))
    return traits


def _python_name(node: ast.AST) -> str:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.arg if isinstance(node, ast.arg) else ""


def _note_python_import(node: ast.Import | ast.ImportFrom, traits: Traits) -> None:
    modules = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module:
        modules = [node.module]
    for module in modules:
        traits.names.update(module.split("."))
        if module.partition(".")[0] not in sys.stdlib_module_names:
            traits.imports.add(module)


def _note_python_call(call: ast.Call, traits: Traits) -> None:
    name = _python_name(call.func)
    traits.called.add(name)
    values = [*call.args, *(keyword.value for keyword in call.keywords)]
    if any(_python_name(value) == "open" for value in values):  # as in map(open, paths)
        traits.variable_reads += 1
    constants = [value.value for value in values if isinstance(value, ast.Constant)]
    if name not in _OPENERS or _WRITING_MODES.intersection(constants):
        return
    if not (call.args and isinstance(call.args[0], ast.Constant)):
        traits.variable_reads += 1
    elif call.args[0].value == 0:
        traits.names.add("stdin")
    else:
        traits.fixed_reads += 1


def _python_arguments(node: ast.AST) -> int:
    """Return how many command-line arguments this one expression or assignment takes."""
    if isinstance(node, ast.Subscript) and _python_name(node.value) == "argv":
        is_slice = isinstance(node.slice, ast.Slice)
        index = node.slice.upper if isinstance(node.slice, ast.Slice) else node.slice
        if isinstance(index, ast.Constant) and isinstance(index.value, int):
            return index.value - 1 if is_slice else index.value
    if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Tuple):
        if _python_name(node.value) == "argv":
            return len(target.elts) - 1
        if isinstance(node.value, ast.Subscript) and _python_name(node.value.value) == "argv":
            return len(target.elts)
    return 1 if _python_name(node) in ("argv", "parse_args") else 0


def _tree_traits(grammar: str, text: bytes) -> Traits:
    root, traits = parse_start(grammar, text, len(text)), Traits(grammar)
    _note_top_level(root, traits)
    nodes = list(walk(root))
    argument_lists = {name for node in nodes if (name := _argument_list_of(node))}
    for node in nodes:
        kind = node.type
        if kind in _NAMES:
            traits.names.add(text_of(node))
        elif kind == "string_literal":
            traits.strings.add(_unquoted(node))
        elif kind == "field_access" and text_of(node) == "System.in":
            traits.names.add("stdin")
        elif kind == "preproc_include":
            _note_include(node, traits)
        elif kind in _SUBSCRIPTS:
            traits.arguments = max(traits.arguments, _arguments_read(node, argument_lists, grammar))
        elif kind in ("argument_list", "parameter_list"):
            _note_call(node, traits)
    return traits


def _note_include(include: Node, traits: Traits) -> None:
    path = include.child_by_field_name("path")
    if path and path.type == "string_literal":
        traits.imports.add(_unquoted(path))


def _arguments_read(subscript: Node, argument_lists: set[str], grammar: str) -> int:
    """Return how many command-line arguments a subscript such as `argv[2]` needs."""
    children = subscript.named_children
    if len(children) < 2 or text_of(children[0]) not in argument_lists:
        return 0
    index = text_of(children[-1]).strip("[] ")
    if not index.isdecimal() or len(index) > 2:
        return 1
    return int(index) + 1 if grammar == "java" else int(index)


def _unquoted(string: Node) -> str:
    return text_of(string).strip('"')


def _note_top_level(scope: Node, traits: Traits) -> None:
    pending = scope.named_children[:]
    for node in pending:
        if node.type in _SCOPES:
            pending += node.named_children
        elif node.type in _TYPES:
            traits.defined.add(text_of(node.child_by_field_name("name")))
        elif node.type == "template_declaration":
            pending.append(node.named_children[-1])
        elif node.type in ("function_definition", "declaration") and (
            function := _function_declarator(node)
        ):
            found = traits.declared if node.type == "declaration" else traits.defined
            found.add(text_of(function.child_by_field_name("declarator")).rpartition("::")[2])


def _function_declarator(node: Node) -> Node | None:
    """Return the function's declarator, from within those of a returned pointer or reference."""
    inner = node.child_by_field_name("declarator")
    while inner and inner.type in ("pointer_declarator", "reference_declarator"):
        inner = inner.named_children[-1] if inner.named_children else None
    return inner if inner and inner.type == "function_declarator" else None


def _argument_list_of(node: Node) -> str:
    """If the node declares `main`, return its parameter that holds the command line."""
    if node.type not in ("function_declarator", "method_declaration"):
        return ""

    name = node.child_by_field_name("declarator") or node.child_by_field_name("name")
    parameters = node.child_by_field_name("parameters")
    if text_of(name) != "main" or not parameters:
        return ""
    names = [text_of(inner) for inner in walk(parameters) if inner.type == "identifier"]
    return names[min(len(names), 2) - 1] if names else ""


def _note_call(arguments: Node, traits: Traits) -> None:
    """Note what is called with these arguments, and whether that opens a file for reading."""
    name = _callee(arguments)
    if arguments.type == "argument_list":
        traits.called.add(name)
    values = arguments.named_children
    strings = {_unquoted(value) for value in values if value.type == "string_literal"}
    outer = arguments.parent and arguments.parent.parent
    is_written = outer and outer.type == "argument_list" and _callee(outer) in _WRITERS
    if name not in _OPENERS or not values or strings & _WRITING_MODES or is_written:
        return
    if values[0].type == "string_literal":
        traits.fixed_reads += 1
    elif values[0].type != "object_creation_expression":  # in `new A(new B(x))`, only `B` counts
        traits.variable_reads += 1


def _callee(arguments: Node) -> str:
    """Return the last part of the name of the called function, or of the type that is made."""
    call = arguments.parent
    if call and call.type in ("init_declarator", "function_declarator"):
        call = call.parent
    if not call:
        return ""
    field_of = call.child_by_field_name
    callee = text_of(field_of("function") or field_of("name") or field_of("type"))
    return callee.replace("::", ".").rpartition(".")[2]
