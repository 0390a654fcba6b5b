"""Read the outline of a Java file: its package, imports, types and `main` methods."""

from collections.abc import Sequence

from msgspec import Struct, field
from tree_sitter import Node

from judge.syntax.limits import has_any
from judge.syntax.trees import parse_start, text_of, walk

TYPE_DECLARATIONS = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)
_WORDS = ("identifier", "type_identifier", "string_fragment")  # a string may name a class too
_LIBRARIES = ("java.", "javax.", "org.junit.", "junit.")


class JavaOutline(Struct, kw_only=True):
    package: str = ""
    public: str | None = None
    """The name of the first public type, which javac wants the file to be named after."""
    types: list[str] = field(default_factory=list)
    """The types that are declared at the top level."""
    mains: list[str] = field(default_factory=list)
    """The top-level types that hold a `main`. The empty name is for a `main` outside any class."""
    mentions: set[str] = field(default_factory=set)
    """The names and strings in the file, without the types that it declares itself."""
    imports: set[str] = field(default_factory=set)
    reads_input: bool = False
    is_compact: bool = False
    """True if a `main` stands outside any class, as Java 25 allows."""


def outline_of(text: bytes) -> JavaOutline:
    root = parse_start("java", text)
    outline, declared = JavaOutline(), set()
    for top in root.named_children:
        if top.type == "package_declaration":
            outline.package = path_of(top)
            continue
        type_name = _type_name(top)
        _note_top_level(top, type_name, outline)
        for node in walk(top):
            if node.type in _WORDS:
                outline.mentions.add(text_of(node))
            elif node.type in TYPE_DECLARATIONS:
                declared.add(_type_name(node))
            elif _is_main(node) and type_name not in outline.mains:
                outline.mains.append(type_name)
    outline.reads_input = _mentions_standard_input(outline.mentions)
    if root.has_error:
        if not outline.mains and has_any(text, b"main"):
            outline.mains = [""]
        outline.reads_input |= has_any(text, b"System.in")
    outline.mentions -= declared
    return outline


def types_taken_from_others(outlines: Sequence[JavaOutline]) -> set[str]:
    """Return the names in these files that may be the types of other sources.

    They are all names that the files neither declare as types nor import from a known library.
    """
    names = set()
    for outline in outlines:
        of_library = (path for path in outline.imports if path.startswith(_LIBRARIES))
        names |= outline.mentions - {path.rpartition(".")[2] for path in of_library}
    return names - {name for outline in outlines for name in outline.types}


def path_of(declaration: Node) -> str:
    """Return the dotted path in an import or a package declaration, without a final `.*`."""
    names = (node for node in declaration.named_children if node.type.endswith("identifier"))
    return "".join(map(text_of, names))


def public_keywords(declaration: Node) -> list[Node]:
    """Return the `public` among the declaration's modifiers, if it has one."""
    modifiers = (part for part in declaration.children if part.type == "modifiers")
    return [node for part in modifiers for node in part.children if node.type == "public"]


def _note_top_level(top: Node, type_name: str, outline: JavaOutline) -> None:
    if top.type == "import_declaration":
        outline.imports.add(path_of(top))
    elif type_name:
        outline.types.append(type_name)
        if not outline.public and public_keywords(top):
            outline.public = type_name
    elif _is_main(top):
        outline.is_compact = True


def _type_name(node: Node) -> str:
    """Return the name of the type that the node declares, or the empty text."""
    return text_of(node.child_by_field_name("name")) if node.type in TYPE_DECLARATIONS else ""


def _mentions_standard_input(mentions: set[str]) -> bool:
    other_ways = ("FileDescriptor", "readln", "console", "/dev/stdin")
    return {"System", "in"} <= mentions or not mentions.isdisjoint(other_ways)


def _is_main(node: Node) -> bool:
    if node.type != "method_declaration" or text_of(node.child_by_field_name("name")) != "main":
        return False
    parameters = text_of(node.child_by_field_name("parameters"))
    return "String" in parameters or not parameters.strip("() \t\n")
