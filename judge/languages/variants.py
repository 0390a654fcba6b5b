"""Make the changed copies of a compiled program that second runs try."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace
from tree_sitter import Node

from judge.decoding import as_utf8
from judge.hashing import key_of
from judge.languages.sources import make_program
from judge.model.program import Program
from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.trees import parse

Edit = tuple[Node, bytes]
"""(a part of a source, what takes its place)"""


def with_options(program: Program, *options: str) -> Program:
    """With more options for the compiler, after all others, and so with another digest."""
    language = program.language
    version = key_of(version=language.version, options=options)[:16]
    language = replace(language, compile=(*language.compile, *options), version=version)
    return make_program(program.source, language)


def with_edits(
    program: Program,
    grammar: str,
    names: Iterable[str],
    edits_of: Callable[[str, Node], Iterable[Edit]],
) -> Program:
    """With those files edited. `edits_of` gets a file's name and tree."""
    files = dict(program.source.files)
    for name in names:
        text = as_utf8(files[name])
        edits = edits_of(name, parse(grammar, text[:MAX_PARSED_BYTES]))
        if changes := sorted(edits, key=lambda edit: edit[0].start_byte):
            files[name] = b"".join(_edited(text, changes))
    return make_program(replace(program.source, files=tuple(files.items())), program.language)


def _edited(text: bytes, edits: list[Edit]) -> Iterator[bytes]:
    """The pieces of the new text. An edit inside an earlier one is dropped."""
    done = 0
    for node, new in edits:
        if node.start_byte >= done:
            line_ends = b"\n" * text.count(b"\n", node.start_byte, node.end_byte)
            yield from (text[done : node.start_byte], new, line_ends)
            done = node.end_byte
    yield text[done:]
