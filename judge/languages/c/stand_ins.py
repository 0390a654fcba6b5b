"""Give a C or C++ program stand-ins for the headers and names of other systems, such as Windows."""

import posixpath
from collections.abc import Iterator

from tree_sitter import Node

from judge.languages.c.options import OUR_HEADERS, headers_named_in
from judge.languages.c.sources import grammar_of, with_code_edited
from judge.languages.variants import Edit, with_options
from judge.model.program import Program
from judge.syntax.c.survey import Survey
from judge.syntax.trees import parse, text_of, walk

_NAMES, _COMMON = f"{OUR_HEADERS}/windows/names.h", f"{OUR_HEADERS}/standard/common.h"
_WANTS = "WANTS_"
_PLATFORM_HEADERS = ("conio.h", "dos.h", "io.h", "process.h", "tchar.h", "windows.h")
_PARTLY_SUPPLIED = "-DJUDGE_PLATFORM_HEADER"
_PROJECT_HEADERS = ("stdafx.h", "pch.h", "targetver.h", "sdkddkver.h")  # of Visual Studio
_BEFORE_THE_STANDARD = ("iostream.h", "iomanip.h", "fstream.h")


def with_stand_ins(program: Program, survey: Survey) -> Program:
    """Return the program with stand-ins, or the same object if it needs no more of them."""
    if _NAMES in program.language.compile:
        return program
    own = [name for name, _ in program.source.files]

    def edits_of(_: str, root: Node) -> Iterator[Edit]:
        for node in walk(root):
            if node.type == "preproc_include":
                yield from _include_edits(node, own)
            elif node.type == "function_definition" and grammar_of(program) == "cpp":
                yield from _main_edits(node)
            elif node.type in ("string_content", "preproc_arg") and "%I64" in text_of(node):
                yield node, text_of(node).replace("%I64", "%ll").encode()

    edited = with_code_edited(program, edits_of)
    wanted = sorted(_supplied_names() & (survey.mentioned - survey.declared))
    if grammar_of(program) == "cpp":
        wanted = [name for name in wanted if name not in ("min", "max")]  # `std` already has these
    if not wanted and edited.source == program.source:
        return program
    options = ["-include", _NAMES, *(f"-D{_WANTS}{name}" for name in wanted)]
    if _includes_platform_header(survey):
        options.append(_PARTLY_SUPPLIED)
    return with_options(edited, *options)


def with_common_headers(program: Program) -> Program:
    """Return the program with the standard headers that another library may include unasked."""
    if _COMMON in program.language.compile:
        return program
    return with_options(program, "-include", _COMMON)


def is_partly_supplied(program: Program) -> bool:
    """True if the program included a header such as `windows.h`, of which we imitate only part."""
    return _PARTLY_SUPPLIED in program.language.compile


def _includes_platform_header(survey: Survey) -> bool:
    return any(name.lower() in _PLATFORM_HEADERS for name in survey.includes)


def _supplied_names() -> set[str]:
    """Return the names for which our header has a stand-in."""
    ((_, text),) = headers_named_in([_NAMES])
    conditions = (node for node in walk(parse("c", text)) if node.type == "preproc_ifdef")
    names = (text_of(node.child_by_field_name("name")) for node in conditions)
    return {name.removeprefix(_WANTS) for name in names if name.startswith(_WANTS)}


def _include_edits(include: Node, own: list[str]) -> Iterator[Edit]:
    """Yield the edit that makes an `#include` work here.

    On Windows a path may have backslashes, and its letter case does not count.
    """
    path = include.child_by_field_name("path")
    if path is None or path.type not in ("string_literal", "system_lib_string"):
        return
    written = text_of(path)[1:-1]
    if any(f"/{name}".endswith(f"/{posixpath.normpath(written)}") for name in own):
        return
    plain = posixpath.normpath(written.replace("\\", "/").strip()).lower()
    base = posixpath.basename(plain)
    if alike := [name for name in own if posixpath.basename(name).lower() == base]:
        if not written.endswith(posixpath.basename(alike[0])) or "\\" in written:
            yield path, f'"{alike[0]}"'.encode()
    elif plain in _PLATFORM_HEADERS or plain in _PROJECT_HEADERS:
        yield path, b"<stdio.h>"
    elif plain in _BEFORE_THE_STANDARD:
        yield path, f"<{plain.removesuffix('.h')}>\nusing namespace std;".encode()
    elif plain != written:
        yield path, f"<{plain}>".encode()


def _main_edits(function: Node) -> Iterator[Edit]:
    """Yield the edits that make `main` return an int.

    Visual C++ accepts `void main()`, and some versions of gcc accept `main()` without a type.
    """
    head = function.child_by_field_name("declarator")
    name = head.child_by_field_name("declarator") if head else None
    if name is None or text_of(name) != "main":
        return
    result = function.child_by_field_name("type")
    if result is None:
        yield name, b"int main"
    elif text_of(result) == "void":
        yield result, b"int"
        for node in walk(function):
            if node.type == "return_statement" and not node.named_children:
                yield node, b"return 0;"
