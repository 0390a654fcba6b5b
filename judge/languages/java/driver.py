"""Join a solution in Java with the problem's driver, into one program for javac.

The driver moves into the student's package, so the student's files need hardly any edit.
"""

import posixpath
from collections.abc import Iterator, Mapping

from msgspec.structs import replace
from tree_sitter import Node

from judge.decoding import as_utf8
from judge.model.program import Source
from judge.syntax.java.outline import TYPE_DECLARATIONS, JavaOutline, outline_of, path_of
from judge.syntax.trees import Replacement, edited, parse_start, replacement, text_of, walk

_FOLDER = ".problem"
_MEMBERS = ("method_declaration", "constructor_declaration", "field_declaration")


def joined(source: Source) -> Source:
    """Return the whole program. The student's file remains its entry, and `main` starts it."""
    driver = source.compiled_driver
    assert driver
    files, units = dict(source.files), source.units_ending(".java")
    own = {name: as_utf8(files[name]) for name in units}
    theirs = outline_of(driver.text)
    copies = _copied_types(own, theirs, driver.names)
    for name, text in own.items():
        files[name] = edited(text, list(_without_types(text, copies)))
    outlines = [outline_of(files[name]) for name in units]
    packages = {name: outline.package for outline in reversed(outlines) for name in outline.types}
    new_names = {name: f"{name}_" for name in theirs.types if name in packages}
    # Of a file beside the driver, the student may have a version: it may be starter code.
    helpers = [file for file in driver.files[1:] if _stem(file[0]) not in packages]
    package = next((one.package for one in outlines if set(one.types) & set(driver.names)), "")
    for name, text in (driver.files[0], *helpers):
        renamed = new_names if name == driver.name else {}
        units.append(f"{_FOLDER}/{name}")
        files[units[-1]] = _moved(text, package, packages, renamed)
    main = next(filter(None, theirs.mains))
    main = f"{package}.{new_names.get(main, main)}".lstrip(".")
    return replace(source, files=tuple(files.items()), units=tuple(units), main=main)


def is_of_driver(name: str) -> bool:
    """True if this file of a joined program is the problem's, and not the student's."""
    return name.startswith(f"{_FOLDER}/")


def _stem(name: str) -> str:
    return posixpath.splitext(name)[0]


def _copied_types(
    own: Mapping[str, bytes], driver: JavaOutline, names: tuple[str, ...]
) -> set[str]:
    """Return the driver's types for which the student's types of the same names only stand in.

    They are the driver's main class, and each type that the driver hands to the solution or gets
    from it. Any other namesake is the student's own.
    """
    copies = set()
    for text in own.values():
        outline = outline_of(text)
        copies |= set(outline.mains) & set(driver.mains)
        for top in _top_types(text):
            if _name_of(top) in names:
                copies |= set(_types_in_heads(top, names)) & set(driver.types)
    return copies


def _types_in_heads(declaration: Node, names: tuple[str, ...]) -> Iterator[str]:
    """Yield the types in the class's head, and in the heads of the members that the driver uses."""
    heads = [declaration]
    for node in walk(declaration):
        named = [node, *node.children_by_field_name("declarator")]
        if node.type in _MEMBERS and any(_name_of(one) in names for one in named):
            heads.append(node)
    for head in heads:
        body = head.child_by_field_name("body")
        for part in head.children:
            if part != body:
                yield from (text_of(node) for node in walk(part) if node.type == "type_identifier")


def _top_types(text: bytes) -> list[Node]:
    return [top for top in parse_start("java", text).children if top.type in TYPE_DECLARATIONS]


def _name_of(declaration: Node) -> str:
    return text_of(declaration.child_by_field_name("name"))


def _without_types(text: bytes, names: set[str]) -> Iterator[Replacement]:
    for top in _top_types(text):
        if _name_of(top) in names:
            yield replacement(top)


def _moved(
    text: bytes, package: str, packages: Mapping[str, str], new_names: Mapping[str, str]
) -> bytes:
    """Return one of the driver's files as a part of the student's package.

    `packages` has the package of each of the student's types.
    """
    root, outline = parse_start("java", text, len(text)), outline_of(text)
    edits, imported = [], set()
    for top in root.children:
        if top.type == "package_declaration":
            edits.append(replacement(top))
        elif top.type == "import_declaration":
            imported.add(path_of(top).rpartition(".")[2])
            edits += _corrected_import(top, packages)
    for node in walk(root):
        if node.type in ("identifier", "type_identifier") and text_of(node) in new_names:
            edits.append((node.start_byte, node.end_byte, new_names[text_of(node)].encode()))
    head = f"package {package}; " if package else ""
    for name in sorted(outline.mentions & packages.keys() - imported):
        if packages[name] not in ("", package):
            head += f"import {packages[name]}.{name}; "
    return head.encode() + edited(text, edits)


def _corrected_import(declaration: Node, packages: Mapping[str, str]) -> Iterator[Replacement]:
    """Yield the edit that imports a student's class from the package in which it really is."""
    path = path_of(declaration)
    package, _, name = path.rpartition(".")
    if name in packages and not path.startswith(("java.", "javax.")) and package != packages[name]:
        start, end, lines = replacement(declaration)
        corrected = f"import {packages[name]}.{name};" if packages[name] else ""
        yield start, end, corrected.encode() + lines
