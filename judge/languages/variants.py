"""Make the changed copies of a compiled program that second runs try."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace
from tree_sitter import Node

from judge.decoding import as_utf8
from judge.hashing import key_of
from judge.languages.sources import make_program
from judge.model.program import Program
from judge.syntax.trees import edited, parse_start

Edit = tuple[Node, bytes]
"""A part of a source, and the text that takes its place."""
EditsOf = Callable[[str, Node], Iterable[Edit]]
"""A function that gives the edits for a file, from its name and its tree."""


def with_options(program: Program, *options: str) -> Program:
    """Return the program with these compiler options after all others, and so a new digest."""
    language = program.language
    version = key_of(version=language.version, options=options)[:16]
    language = replace(language, compile=(*language.compile, *options), version=version)
    return make_program(program.source, language)


def with_edits(program: Program, grammar: str, names: Iterable[str], edits_of: EditsOf) -> Program:
    """Return the program with these files edited. Removed lines are left as empty lines."""
    files = dict(program.source.files)
    for name in names:
        text, changes = as_utf8(files[name]), []
        for node, new in edits_of(name, parse_start(grammar, text)):
            line_ends = b"\n" * text.count(b"\n", node.start_byte, node.end_byte)
            changes.append((node.start_byte, node.end_byte, new + line_ends))
        if changes:
            files[name] = edited(text, changes)
    return make_program(replace(program.source, files=tuple(files.items())), program.language)
