"""What a Java file declares and mentions, from its syntax tree."""

from collections.abc import Iterator

import tree_sitter_java
from msgspec import Struct, field
from tree_sitter import Language, Node, Parser

from judge.syntax.limits import MAX_PARSED_BYTES, has_any

TYPE_DECLARATIONS = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)
_WORDS = ("identifier", "type_identifier", "string_fragment")  # a text may name a class too


class Outline(Struct, kw_only=True):
    package: str = ""
    public: str | None = None
    types: list[str] = field(default_factory=list)
    """Those at the top level."""
    mains: list[str] = field(default_factory=list)
    """Those of them in which a `main` stands; the empty name for one outside any class."""
    mentions: set[str] = field(default_factory=set)
    """Without the types that it declares itself."""
    imports: set[str] = field(default_factory=set)
    reads_input: bool = False
    is_compact: bool = False
    """Its `main` stands outside any class, as Java 25 allows."""


def outline_of(text: bytes) -> Outline:
    root = Parser(Language(tree_sitter_java.language())).parse(text[:MAX_PARSED_BYTES]).root_node
    outline, declared = Outline(), set()
    for top in root.named_children:
        name = _text(top.child_by_field_name("name")) if top.type in TYPE_DECLARATIONS else ""
        if top.type in ("package_declaration", "import_declaration"):
            path = "".join(_text(n) for n in top.named_children if n.type.endswith("identifier"))
            if top.type == "package_declaration":
                outline.package = path
                continue
            outline.imports.add(path)
        elif name:
            outline.types.append(name)
            modifiers = (
                n for part in top.children if part.type == "modifiers" for n in part.children
            )
            if any(modifier.type == "public" for modifier in modifiers):
                outline.public = outline.public or name
        elif top.type == "method_declaration" and _is_main(top):
            outline.is_compact = True
        for node in _walk(top):
            if node.type in _WORDS:
                outline.mentions.add(_text(node))
            elif node.type in TYPE_DECLARATIONS:
                declared.add(_text(node.child_by_field_name("name")))
            elif node.type == "method_declaration" and _is_main(node) and name not in outline.mains:
                outline.mains.append(name)
    outline.reads_input = {"System", "in"} <= outline.mentions or bool(
        outline.mentions & {"FileDescriptor", "readln", "console", "/dev/stdin"}
    )
    if root.has_error:
        outline.mains = outline.mains or [""] * has_any(text, b"main")
        outline.reads_input |= has_any(text, b"System.in")
    outline.mentions -= declared
    return outline


def _is_main(method: Node) -> bool:
    if _text(method.child_by_field_name("name")) != "main":
        return False
    parameters = _text(method.child_by_field_name("parameters"))
    return "String" in parameters or not parameters.strip("() \t\n")


def _walk(top: Node) -> Iterator[Node]:
    pending = [top]
    while pending:
        yield (node := pending.pop())
        pending += node.named_children


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
