"""Find out whether our JDK, its class path or the sandbox made a Java program fail."""

# ruff: noqa: SIM905 (a list would take a line for each word)

import posixpath
from collections.abc import Iterator

from tree_sitter import Node

from judge.decoding import as_utf8
from judge.languages import opened_files
from judge.languages.examination import Examination, Failure, Variant
from judge.languages.java.class_file import read_class
from judge.languages.java.compile_errors import JavacError, javac_errors_of, lacks_in
from judge.languages.java.compiling import as_javac_needs
from judge.languages.opened_files import StringFlow
from judge.languages.sources import make_program
from judge.languages.variants import Edit, with_edits, with_options
from judge.model.blame import Lack, Obstacle
from judge.model.diagnosis import CompileError
from judge.model.program import Runnable
from judge.model.result import CaseResult
from judge.syntax.java.outline import path_of
from judge.syntax.trees import called_name, line_of, parse_start, text_of, walk

_MAX_LACKS = 20
_ANY_MAIN_FROM = 25
_EVERYDAY_PACKAGES = """io math nio.file text time time.format util util.concurrent util.function
    util.regex util.stream""".split()
_NAMES_UNTIL_JAVA_8 = ("underscore.as.identifier", "restricted.type.not.allowed", "invalid.yield")

_FILE_CLASSES = frozenset(
    """File FileInputStream FileOutputStream FileReader FileWriter PrintStream PrintWriter
    RandomAccessFile""".split()
)
_FILE_EXCEPTIONS = ("java.io.FileNotFoundException", "java.nio.file.NoSuchFileException")
_REFUSED_CLASSES = frozenset(
    """ProcessBuilder Socket ServerSocket DatagramSocket HttpClient URL JOptionPane
    JFrame""".split()
)
_RUNTIME_ERRORS = (
    ("java.lang.SecurityException", Obstacle.SYSTEM_CALL),
    ("java.net.SocketException", Obstacle.SYSTEM_CALL),
    ("java.nio.file.AccessDeniedException", Obstacle.SYSTEM_CALL),
    ("java.awt.HeadlessException", Obstacle.SYSTEM_CALL),
    ("java.lang.UnsatisfiedLinkError", Obstacle.MISSING_PACKAGE),
    ("java.lang.ClassNotFoundException", Obstacle.MISSING_PACKAGE),
    ("java.lang.reflect.InaccessibleObjectException", Obstacle.STANDARD),
)


def examine(failure: Failure) -> Examination:
    program = failure.program
    program = make_program(as_javac_needs(program.source), program.language)
    files = dict(program.source.files)
    trees = {name: parse_start("java", as_utf8(files[name])) for name in program.source.units}
    if not isinstance(failure.built, CompileError):
        return _examine_run(failure, failure.built, list(trees.values()))
    if failure.built.cause is None:
        return Examination()

    # With the usual packages imported, a class that is still unknown is not in the JDK.
    probe = with_edits(program, "java", trees, _everyday_imports)
    errors = javac_errors_of(probe, failure.compiler, failure.compile_seconds)
    lacks = lacks_in(errors, {posixpath.basename(name): root for name, root in trees.items()})
    variants = []
    tidied = with_edits(
        program, "java", trees, lambda name, root: _needless_imports(name, root, errors)
    )
    if tidied.source != program.source:
        variants.append(Variant(Obstacle.UNUSED_IMPORTS, tidied))
    if any(error.key.startswith(_NAMES_UNTIL_JAVA_8) for error in errors):
        older = with_options(program, "--release", "8")
        variants.append(Variant(Obstacle.STANDARD, older, "Java 8"))
    return Examination(tuple(dict.fromkeys(lacks))[:_MAX_LACKS], tuple(variants))


def _everyday_imports(_: str, root: Node) -> Iterator[Edit]:
    """Yield the edit that imports the usual packages, before the first import or type."""
    imports = "".join(f"import java.{package}.*; " for package in _EVERYDAY_PACKAGES)
    for node in root.named_children:
        if node.type != "package_declaration" and not node.is_extra:
            first = node
            while first.children:
                first = first.children[0]
            yield first, (imports + text_of(first)).encode()
            return


def _needless_imports(name: str, root: Node, errors: list[JavacError]) -> Iterator[Edit]:
    """Yield edits that remove the imports which javac refuses, unless their names are used."""
    here = [each for each in errors if each.file == posixpath.basename(name)]
    imports = [node for node in root.children if node.type == "import_declaration"]
    code = (node for top in root.children if top not in imports for node in walk(top))
    used = {text_of(node) for node in code if node.type.endswith("identifier")}
    for declaration in imports:
        at_line = [each for each in here if each.line == line_of(declaration)]
        if at_line and _may_be_needless(declaration, at_line, used):
            yield declaration, b""


def _may_be_needless(declaration: Node, errors: list[JavacError], used_names: set[str]) -> bool:
    path = path_of(declaration)
    package, _, name = path.rpartition(".")
    if any(node.type == "asterisk" for node in declaration.children):
        # Only compiling without this import shows whether it was needed.
        missing = filter(None, (each.missing_package for each in errors))
        return not {path, package}.isdisjoint(missing)
    return name not in used_names


def _examine_run(failure: Failure, built: Runnable, roots: list[Node]) -> Examination:
    nodes = [node for root in roots for node in walk(root)]
    lacks = [Lack(Obstacle.SYSTEM_CALL, name) for name in _refused_by_sandbox(nodes)]
    names = []
    for case in failure.cases:
        lacks += _lacks_shown_by(case)
        if case.missing and _has_missed_file(case):
            names.append(case.missing)
    if names or lacks or not _asks_for_online_judge(nodes):
        names += _opened_file_names(roots, nodes)
    file_names = opened_files.distinct(names)
    named = list(opened_files.lacks_among(file_names, failure.program.source))
    if named:
        lacks = [lack for lack in lacks if lack != Lack(Obstacle.NAMED_FILE)] + named
    if _needs_newer_launcher(built):
        lacks.append(Lack(Obstacle.NEWER_VERSION, "main"))
    return Examination(tuple(dict.fromkeys(lacks))[:_MAX_LACKS], file_names=file_names)


def _asks_for_online_judge(nodes: list[Node]) -> bool:
    """True if the program mentions `ONLINE_JUDGE`. Then it probably opens no files when judged."""
    return any(text_of(node) == "ONLINE_JUDGE" for node in nodes if node.type == "string_fragment")


def _error_output(case: CaseResult) -> str:
    """Return all text that may name an exception. A program may catch one, and print it."""
    return case.stderr + (case.uncaught.exception if case.uncaught else "")


def _has_missed_file(case: CaseResult) -> bool:
    return any(name in _error_output(case) for name in _FILE_EXCEPTIONS)


def _lacks_shown_by(case: CaseResult) -> Iterator[Lack]:
    output = _error_output(case)
    for exception, obstacle in _RUNTIME_ERRORS:
        if exception in output:
            yield Lack(obstacle, exception)
    if _has_missed_file(case) and not case.missing:
        yield Lack(Obstacle.NAMED_FILE)


def _opened_file_names(roots: list[Node], nodes: list[Node]) -> Iterator[str]:
    strings = StringFlow(roots)
    for node in nodes:
        if path := _path_opened_by(node):
            yield from opened_files.names_from(strings.reaching(path))


def _refused_by_sandbox(nodes: list[Node]) -> list[str]:
    """Return the library's classes and methods that the program uses, and that cannot work here."""
    classes = (node for node in nodes if node.type == "class_declaration")
    declared = {text_of(node.child_by_field_name("name")) for node in classes}
    return [name for name in _system_names(nodes) if name not in declared]


def _system_names(nodes: list[Node]) -> Iterator[str]:
    """Yield each name in use that needs another process, a network, a screen or a terminal."""
    for node in nodes:
        if node.type == "object_creation_expression" and called_name(node) in _REFUSED_CLASSES:
            yield called_name(node)
        elif node.type == "method_invocation":
            owner, name = text_of(node.child_by_field_name("object")), called_name(node)
            if owner in _REFUSED_CLASSES:
                yield owner
            elif (owner, name) in (("System", "console"), ("Runtime.getRuntime()", "exec")):
                yield name


def _path_opened_by(node: Node) -> Node | None:
    if node.type == "object_creation_expression":
        opens = called_name(node) in _FILE_CLASSES
    elif node.type == "method_invocation":
        owner = text_of(node.child_by_field_name("object")).rpartition(".")[2]
        opens = (owner, called_name(node)) in (("Path", "of"), ("Paths", "get"))
    else:
        return None
    arguments = node.child_by_field_name("arguments")
    if not (opens and arguments and arguments.named_children):
        return None
    path = arguments.named_children[0]
    return None if path.type == "object_creation_expression" else path


def _needs_newer_launcher(built: Runnable) -> bool:
    """True if `main` is not public and static or takes no arguments, which only Java 25 allows."""
    content = dict(built.files).get(f"{built.main.replace('.', '/')}.class")
    if content is None:
        return False
    started = read_class(content)
    return started.release < _ANY_MAIN_FROM and started.has_main and not started.has_classic_main
