"""Read the errors of javac, and find those that another JDK or class path might not raise."""

# ruff: noqa: SIM905 (a list would take a line for each word)

import re
from collections.abc import Collection, Iterator

from msgspec import Struct
from tree_sitter import Node

from judge.languages.compiled import compile_again
from judge.languages.examination import is_typo
from judge.languages.java.javac import JAVAC_RULES
from judge.model.blame import Lack, Obstacle
from judge.model.program import Program
from judge.sandbox import Runner
from judge.syntax.java.outline import TYPE_DECLARATIONS, path_of
from judge.syntax.trees import text_of, walk
from judge.text import visible

_RAW_ERROR = re.compile(r"(?m)^(.+\.java):(\d{1,9}):\d+: compiler\.err\.([\w.-]+)(?:: (.*?))?\r?$")
_SYMBOL = re.compile(r"kindname\.(\w+), ([\w$]+),")
_SUBJECT = re.compile(r"(?:kindname\.\w+, )?(?:<[^>]*>)?([\w$]+)")
_LOCATION = re.compile(r"compiler\.misc\.location[.\d]*: kindname\.(\w+), (.*)")

# What Java 18 to 25 added to java.lang, java.util, java.io, java.math, java.text and java.time.
_NEWER_TYPES = """Gatherer Gatherers IO ListFormat MatchException ScopedValue SequencedCollection
    SequencedMap SequencedSet StableValue StructuredTaskScope WrongThreadException""".split()
_NEWER_MEMBERS = """PRECISION TAU TWO addFirst addLast availableLocales ceilDiv ceilDivExact ceilMod
    charset clamp close compress divideExact equiDoubles exceptionNow expand firstEntry
    float16ToFloat floatToFloat16 floorDivExact from gather getChars getFirst getLast hasMatch
    isEmoji isPositive isTerminal isVirtual lastEntry namedGroups newHashMap newHashSet
    newLinkedHashMap newLinkedHashSet newThreadPerTaskExecutor newVirtualThreadPerTaskExecutor
    newWeakHashMap of ofPlatform ofVirtual parallelMultiply pollFirstEntry pollLastEntry powExact
    putFirst putLast readAllAsString readAllLines removeFirst removeLast repeat resultNow reversed
    sequencedEntrySet sequencedKeySet sequencedValues splitWithDelimiters startVirtualThread state
    threadId toIdentityString unmodifiableSequencedCollection unmodifiableSequencedMap
    unmodifiableSequencedSet unsignedMultiplyExact unsignedMultiplyHigh unsignedPowExact""".split()
_NEWER_OVERLOADS = (
    "kindname.method, indexOf, java.lang.String,int,int,",
    "kindname.method, indexOf, char,int,int,",
    "kindname.method, sleep, java.time.Duration,",
    "kindname.method, join, java.time.Duration,",
)
_NEWER_FEATURES = (
    "feature.not.supported",
    "preview.feature.disabled",
    "is.preview",
    "underscore.as.identifier",
    "call.must.be.first.stmt.in.ctor",
    "instanceof.pattern.no.subtype",
)
_NEWER_NODES = ("record_pattern", "underscore_pattern", "guard")
_SYNTAX_ERRORS = ("expected", "illegal.start")
_EVERYDAY_TYPES = "String System Scanner Math Integer Double Character ArrayList Arrays".split()


class JavacError(Struct, frozen=True):
    """One error, as `javac -XDrawDiagnostics` gives it."""

    file: str
    """The file's name, without its folder."""
    line: int
    key: str
    arguments: str

    @property
    def name(self) -> str:
        """The name of the class, method or variable that the error is about, if it names one."""
        found = _SUBJECT.match(self.arguments)
        return found[1] if found else ""

    @property
    def missing_package(self) -> str | None:
        if self.key in ("doesnt.exist", "package.not.visible"):
            return self.arguments.partition(",")[0]
        return None


def javac_errors_of(program: Program, compiler: Runner, seconds: float) -> list[JavacError]:
    output, _ = compile_again(
        JAVAC_RULES, program, ("-XDrawDiagnostics", "-nowarn"), compiler, seconds
    )
    found = _RAW_ERROR.findall(output.decode(errors="replace"))
    return [JavacError(file, int(line), key, arguments) for file, line, key, arguments in found]


def lacks_in(errors: list[JavacError], trees: dict[str, Node]) -> Iterator[Lack]:
    """Yield what the program needs that is missing here, but may exist on another system.

    `trees` has the tree of each source, by the file's name without its folder.
    """
    nodes = [node for root in trees.values() for node in walk(root)]
    imported = {path_of(node) for node in nodes if node.type == "import_declaration"}
    types = _declared(nodes, TYPE_DECLARATIONS) | {path.rpartition(".")[2] for path in imported}
    variables = _declared(nodes, ("variable_declarator", "formal_parameter"))
    for error in errors:
        if package := error.missing_package:
            # javac also reports a missing package for a typo such as `system.out.println()`.
            is_package = any(f"{path}.".startswith(f"{package}.") for path in imported)
            if (is_package or "." in package) and not package.startswith("java."):
                yield Lack(Obstacle.MISSING_PACKAGE, visible(package[:200]))
        elif error.key.startswith(("cant.resolve", "invalid.mref")):
            yield from _lack_of_symbol(error, types, variables)
        elif _is_about_newer_java(error, trees.get(error.file)):
            yield Lack(Obstacle.NEWER_VERSION)


def _declared(nodes: list[Node], kinds: Collection[str]) -> set[str]:
    return {text_of(node.child_by_field_name("name")) for node in nodes if node.type in kinds}


def _lack_of_symbol(error: JavacError, types: set[str], variables: set[str]) -> Iterator[Lack]:
    symbol, location = _SYMBOL.search(error.arguments), _LOCATION.search(error.arguments)
    if not symbol:
        return
    kind, name = symbol.groups()
    around, place = location.groups() if location else ("", "")
    # A variable is given by its name and its type, and a class or a package by its name.
    owner = place.partition(", ")[2] if around == "variable" else place
    is_of_library = owner.startswith(("java.", "javax."))
    # Before a dot, javac takes an unknown class for a variable.
    is_type = kind in ("class", "variable") and name[0].isupper() and not name.isupper()
    known = [*_EVERYDAY_TYPES, *types]
    if kind == "variable":
        known += variables
    if name in _NEWER_TYPES or (is_of_library and name in _NEWER_MEMBERS):
        yield Lack(Obstacle.NEWER_VERSION, name)
    elif is_type and not is_of_library and not is_typo(name, known):
        yield Lack(Obstacle.MISSING_NAME, visible(name[:200]))


def _is_about_newer_java(error: JavacError, root: Node | None) -> bool:
    if error.key.startswith(_SYNTAX_ERRORS):
        return root is not None and _has_newer_syntax(root)
    is_overload = error.arguments.startswith(_NEWER_OVERLOADS)
    return is_overload or error.key.startswith(_NEWER_FEATURES)


def _has_newer_syntax(root: Node) -> bool:
    """True if the tree has a construct of a newer Java.

    That the source parses is not enough, because the grammar is laxer than any javac.
    """
    imports = [node for node in root.children if node.type == "import_declaration"]
    if any(text_of(node).split()[1:2] == ["module"] for node in imports):
        return True  # our grammar cannot parse `import module`, so test this before `has_error`
    if root.has_error:
        return False
    methods = (node for node in root.children if node.type == "method_declaration")
    has_main = any(text_of(method.child_by_field_name("name")) == "main" for method in methods)
    return has_main or any(node.type in _NEWER_NODES for node in walk(root))
