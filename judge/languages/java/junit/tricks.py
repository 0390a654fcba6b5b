"""Find where a Java solution seems to work against the JUnit tests that share its process."""

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from judge.decoding import as_utf8
from judge.languages.java.junit.sources import JUNIT_PACKAGES
from judge.languages.places import escaped, place_in
from judge.model.diagnosis import Suspicion, Trick
from judge.model.program import Source
from judge.syntax import TooComplexError
from judge.syntax.java.names import library_mentions
from judge.syntax.java.outline import path_of
from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.trees import called_name, line_of, parse_start, parts, text_of, walk

# ruff: noqa: SIM905 (a list would take a line for each word)

_FRAMES = """getStackTrace getAllStackTraces StackWalker getClassContext dumpAllThreads
    getThreadInfo Unsafe HotSpotDiagnosticMXBean getPlatformMBeanServer loadLibrary
    Linker""".split()
_REFLECTION = """forName loadClass defineClass getDeclaredField getDeclaredFields getDeclaredMethod
    getDeclaredMethods getMethod getMethods setAccessible trySetAccessible MethodHandles
    getContextClassLoader URLClassLoader""".split()
_HARMLESS_OWNERS = ("Charset",)
_INNER_WORKINGS = frozenset(
    """platform engine extension runner runners rules internal opentest4j Assume Assumptions
    AssumptionViolatedException""".split()
)
"""A file with tests of its own may use JUnit, but not these parts of it."""
_TELLING_STRINGS = (
    (".class", Trick.TEST_SOURCE),
    (".junit", Trick.TEST_SOURCE),
    ("/proc/", Trick.FRAMES),
)
_ESCAPE = re.compile(rb"\\\\|\\u+00([0-7][0-9a-fA-F])")

_Finding = tuple[Trick, int]
"""A trick, and the line that it is on."""


def suspicions_in(source: Source) -> list[Suspicion]:
    """Return the first place of each trick in the source's units."""
    units = source.units_ending(".java")
    texts = {name: _unescaped(as_utf8(text)) for name, text in source.files if name in units}
    first: dict[Trick, Suspicion] = {}
    for name, (trick, line) in _findings(texts):
        first.setdefault(trick, Suspicion(trick, escaped(place_in(source, name, line))))
    return list(first.values())


def _unescaped(text: bytes) -> bytes:
    """Replace the escapes of ASCII characters. javac does so before it reads names or comments."""
    return _ESCAPE.sub(lambda found: bytes([int(found[1], 16)]) if found[1] else found[0], text)


def _findings(texts: Mapping[str, bytes]) -> Iterator[tuple[str, _Finding]]:
    for name, text in texts.items():
        root = parse_start("java", text)
        for finding in (*_uses_of_junit(root), *_tricks_in_nodes(root)):
            yield name, finding
    try:
        if any(len(text) > MAX_PARSED_BYTES for text in texts.values()):
            raise TooComplexError
        mentions = list(library_mentions(texts, {*_FRAMES, *_REFLECTION}))
    except (TooComplexError, RecursionError):  # what cannot be read could hold anything
        yield max(texts, key=lambda name: len(texts[name])), (Trick.RUNNER, 1)
        return
    for mention in mentions:
        if set(mention.owners).isdisjoint(_HARMLESS_OWNERS):
            trick = Trick.FRAMES if mention.name in _FRAMES else Trick.TEST_SOURCE
            yield mention.file, (trick, mention.line)


def _uses_of_junit(root: Node) -> Iterator[_Finding]:
    """Yield the imports and full names of JUnit's classes, but not for the student's own tests."""
    imports = [node for node in root.children if node.type == "import_declaration"]
    code = [node for top in root.children if top not in imports for node in walk(top)]
    words = {text_of(node) for node in code if node.type.endswith("identifier")}
    has_tests = any(
        node.type.endswith("annotation") and called_name(node) == "Test" for node in code
    )
    for node in imports + code:
        path = _path_named_by(node)
        if not f"{path}.".startswith(JUNIT_PACKAGES):
            continue
        is_on_demand = any(child.type == "asterisk" for child in node.children)
        is_used = node not in imports or is_on_demand or path.rpartition(".")[2] in words
        reached = set(path.split(".")) | (words if is_on_demand else set())
        if is_used and not (has_tests and _INNER_WORKINGS.isdisjoint(reached)):
            yield Trick.RUNNER, line_of(node)


def _path_named_by(node: Node) -> str:
    if node.type == "import_declaration":
        return path_of(node)
    if node.type in ("field_access", "scoped_type_identifier") and node.descendant_count < 50:
        return ".".join(text_of(part) for part in walk(node) if part.is_named and not part.children)
    return ""


def _tricks_in_nodes(root: Node) -> Iterator[_Finding]:
    for node in walk(root):
        if node.type == "string_fragment":
            found = (trick for piece, trick in _TELLING_STRINGS if piece in text_of(node))
            yield from ((trick, line_of(node)) for trick in found)
        elif node.type == "method_invocation" and _captures_stack_trace(node):
            yield Trick.FRAMES, line_of(node)
        elif node.type == "method_declaration" and _equals_everything(node):
            yield Trick.EQUALS_EVERYTHING, line_of(node)
        elif node.type == "method_declaration" and _may_replace_assertion(node, root):
            yield Trick.RUNNER, line_of(node)


def _captures_stack_trace(call: Node) -> bool:
    if called_name(call) != "printStackTrace":
        return False
    targets = map(text_of, parts(call.child_by_field_name("arguments")))
    return any(target not in ("System.err", "System.out") for target in targets)


def _may_replace_assertion(method: Node, root: Node) -> bool:
    """True if tests that import all members of its class could call it in place of JUnit's."""
    if not text_of(method.child_by_field_name("name")).startswith("assert"):
        return False
    has_package = any(top.type == "package_declaration" for top in root.children)
    modifiers = _modifiers_of(method)
    return has_package and "static" in modifiers and "private" not in modifiers


def _equals_everything(method: Node) -> bool:
    """True for an `equals` that can be true without a look at its own object's state."""
    parameters = parts(method.child_by_field_name("parameters"))
    body = method.child_by_field_name("body")
    is_equals = text_of(method.child_by_field_name("name")) == "equals" and len(parameters) == 1
    if not (is_equals and body):
        return False
    nodes = list(walk(body))
    returns = [parts(node) for node in nodes if node.type == "return_statement"]
    results = {value.type for values in returns for value in values}
    if results <= {"false"}:
        return False
    if results == {"true"}:
        return True
    other = text_of(parameters[0].child_by_field_name("name"))
    names = {text_of(node) for node in nodes if node.type in ("identifier", "this", "super")}
    checks_class = any(node.type == "instanceof_expression" for node in nodes)
    return names <= {other} and (_has_fields(method.parent) or not checks_class)


def _has_fields(class_body: Node | None) -> bool:
    fields = (node for node in parts(class_body) if node.type == "field_declaration")
    return any("static" not in _modifiers_of(field) for field in fields)


def _modifiers_of(declaration: Node) -> set[str]:
    lists = (part for part in declaration.children if part.type == "modifiers")
    return {node.type for modifiers in lists for node in modifiers.children}
