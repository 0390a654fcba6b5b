"""Discover programs in C and C++.

Where it is not plain which sources belong together, each is compiled alone, and the symbols of the
object files decide.
"""

import os
import posixpath
import shlex
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from judge import cache
from judge.discovery.candidate import Candidate, Compiler, Project, named_in, source_of, sources_of
from judge.discovery.file_names import is_set_aside, is_test, stem
from judge.discovery.linking import Symbols, links
from judge.errors import JudgeError
from judge.languages.building import compile_with_tool
from judge.languages.c.options import GCC_RULES
from judge.languages.compiled import (
    MAX_COMPILED_APART,
    OUTPUT,
    build_key,
    compiler_command,
    run_compiler,
)
from judge.languages.file_trees import Tree
from judge.languages.sources import HEADERS, make_program
from judge.model.diagnosis import CompileError
from judge.model.program import Language, Program
from judge.sandbox import Runner
from judge.syntax.limits import has_any
from judge.syntax.trees import declared_name, parse_start

_INPUT = (b"scanf", b"stdin", b"getchar", b"gets", b"cin", b"read")
_INPUT_SYMBOLS = frozenset({"stdin", "stdinp", "getchar", "gets", "read", "mmap", "ZSt3cin"})
_WEAK = "CVWu"  # see nm(1); the other lower-case letters mark a file's private symbols


class _ObjectFile(msgspec.Struct, frozen=True):
    """What compiling one source alone has shown: its symbols, and the files that it includes."""

    compiles: bool
    strong: frozenset[str] = frozenset()
    weak: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    shared: frozenset[str] = frozenset()
    """The variables of inline functions and templates, which all files have in common."""
    initialises: bool = False
    """True if the file has code that runs before `main`."""
    includes: tuple[str, ...] = ()

    @property
    def symbols(self) -> Symbols:
        return Symbols(self.strong | self.weak, self.needs)

    @property
    def has_main(self) -> bool:
        return not self.strong.isdisjoint(("main", "_main"))

    @property
    def reads_input(self) -> bool:
        names = {symbol.lstrip("_") for symbol in self.needs}
        return bool(names & _INPUT_SYMBOLS) or any(
            name.rpartition("_")[2] == "scanf" or name.endswith("3cinE") for name in names
        )


def resembles_c(text: bytes) -> bool:
    return b"main" in text and b"#include" in text


def resembles_cpp(text: bytes) -> bool:
    return b"main" in text and has_any(text, b"std::", b"using namespace", b"<iostream>")


def candidates(project: Project, language: str) -> list[Candidate]:
    tree, own = project.tree, project.sources[language]
    helpers = project.sources.get("c", []) if language == "cpp" else []  # g++ takes those too
    sources, capitals = own + helpers, [name for name in own if name.endswith(".C")]
    is_unclear = bool(capitals) or not _are_separate_programs(tree, sources)
    compiler = project.compiler if is_unclear and len(sources) <= MAX_COMPILED_APART else None
    found = [one for one in _candidates(tree, sources, language, compiler) if one.entry in own]
    if capitals and all(candidate.is_broken for candidate in found):
        return list(_candidates_as_c(tree, capitals, helpers, compiler)) or found
    return found


def _candidates_as_c(
    tree: Tree, capitals: list[str], helpers: list[str], compiler: Compiler | None
) -> Iterator[Candidate]:
    """Yield the candidates that result if the files ending in `.C` are taken for C.

    To gcc, `.C` means C++. But on Windows, people do not notice the letter case of a name.
    """
    lower = {name: f"{name[:-1]}c" for name in capitals}
    original = {new: old for old, new in lower.items()}
    as_c = {lower.get(name, name): content for name, content in tree.items()}
    for candidate in _candidates(as_c, [*original, *helpers], "c", compiler):
        uses = tuple(original.get(name, name) for name in candidate.uses)
        yield replace(candidate, language="c", uses=uses)


def _are_separate_programs(tree: Tree, sources: Sequence[str]) -> bool:
    return len(sources) < 2 or all(_defines_main(tree[name]) for name in sources)


def _defines_main(text: bytes) -> bool:
    """True if the source defines `main` outside any `#if`. No other program can use that file."""
    functions = parse_start("cpp", text).children
    return any(f.type == "function_definition" and declared_name(f) == "main" for f in functions)


def _candidates(
    tree: Tree, sources: Sequence[str], language: str, compiler: Compiler | None
) -> Iterator[Candidate]:
    """Yield the candidates that the symbols show, and then those among the other sources."""
    objects: Mapping[str, _ObjectFile] = {}
    if compiler:
        objects = _object_files(tree, sources, *compiler(language))
        yield from _linked_candidates(tree, objects, language, compiler)
    yield from _guessed_candidates(tree, sources, objects)


def _linked_candidates(
    tree: Tree, objects: Mapping[str, _ObjectFile], language: str, compiler: Compiler
) -> Iterator[Candidate]:
    """Yield the candidates for each object file that has a `main`."""
    source_for = sources_of(tree)
    broken = [name for name, found in objects.items() if not found.compiles]
    broken_helpers = tuple(name for name in broken if not _may_be_program(tree[name]))
    helpers = {name: one for name, one in objects.items() if one.compiles and not one.has_main}

    def can_link(units: Sequence[str]) -> bool:
        toolchain, runner, seconds = compiler(language)
        program = make_program(source_for(units[0], units), toolchain)
        return not isinstance(compile_with_tool(GCC_RULES, program, runner, seconds), CompileError)

    def completed(units: tuple[str, ...]) -> tuple[str, ...]:
        plugins = tuple(_plugins(units, objects, helpers))
        if plugins and can_link(units + plugins):
            return units + plugins
        if broken_helpers and not can_link(units):
            return units + broken_helpers  # their compile errors explain more than a link error
        return units

    for entry in [name for name, found in objects.items() if found.has_main]:
        symbols = {name: objects[name].symbols for name in (*helpers, entry)}
        for link in links(entry, symbols):
            units = link.units if link.variation else completed(link.units)
            yield Candidate(
                source=source_for(entry, units),
                uses=_with_headers(units, lambda unit: objects[unit].includes),
                reads_input=any(objects[unit].reads_input for unit in units),
                variation=link.variation,
                is_fallback=link.is_fallback,
            )


def _guessed_candidates(
    tree: Tree, sources: Sequence[str], objects: Mapping[str, _ObjectFile]
) -> Iterator[Candidate]:
    """Yield a candidate for each possible program that was not compiled alone, or failed to.

    If nothing looks like a program, the first source is yielded as a library.
    """
    unknown = [name for name in sources if name not in objects or not objects[name].compiles]
    entries = _possible_programs(tree, unknown)
    has_program = bool(entries) or any(found.has_main for found in objects.values())
    helpers = [] if objects else [name for name in unknown if name not in entries]
    headers = [name for name in tree if name.lower().endswith(HEADERS)]
    named = {name: named_in(tree[name], headers) for name in unknown}
    readers = _files_that_may_read(tree, [*unknown, *headers])
    source_for = sources_of(tree)
    for entry in entries if has_program else sources[:1]:
        taken = helpers
        if len(sources) > MAX_COMPILED_APART:  # with so many files, some are probably broken
            taken = _sources_for_headers(helpers, named.get(entry, []))
        units = tuple(dict.fromkeys((entry, *taken)))
        uses = _with_headers(units, lambda unit: named.get(unit, ()))
        yield Candidate(
            source=source_for(entry, units),
            uses=uses,
            is_program=bool(entries),
            reads_input=not readers.isdisjoint(uses),
            is_broken=bool(objects),
        )


def _may_be_program(text: bytes) -> bool:
    """True if the word `main` stands anywhere in a source whose symbols are not known."""
    return b"main" in text


def _possible_programs(tree: Tree, names: Sequence[str]) -> list[str]:
    return [name for name in names if _may_be_program(tree[name])]


def _files_that_may_read(tree: Tree, names: Sequence[str]) -> set[str]:
    return {name for name in names if has_any(tree[name], *_INPUT)}


def _sources_for_headers(sources: Sequence[str], headers: Sequence[str]) -> list[str]:
    """Return the sources that are named like one of the headers."""
    stems = set(map(stem, headers))
    return [name for name in sources if stem(name) in stems]


def _with_headers(
    units: Sequence[str], headers_of: Callable[[str], Sequence[str]]
) -> tuple[str, ...]:
    headers = (header for unit in units for header in headers_of(unit))
    return tuple(dict.fromkeys((*units, *headers)))


def _plugins(
    units: Sequence[str], objects: Mapping[str, _ObjectFile], helpers: Mapping[str, _ObjectFile]
) -> Iterator[str]:
    """Yield the files that nothing calls, but whose start-up code calls into the program."""
    defined = {symbol for name in units for symbol in objects[name].strong | objects[name].weak}
    strong = {symbol for name in units for symbol in objects[name].strong}
    for name, found in helpers.items():
        is_spare = name not in units and not (is_test(name) or is_set_aside(name))
        calls = found.needs & strong or found.shared & defined
        if is_spare and found.initialises and calls and not found.strong & strong:
            yield name


def _object_files(
    tree: Tree, sources: Sequence[str], language: Language, runner: Runner, seconds: float
) -> Mapping[str, _ObjectFile]:
    """Compile each source alone, unless the cache has the result."""
    whole = source_of(tree, sources[0])
    folder = sources[0].removesuffix(whole.entry)
    program = make_program(whole, language)
    key = f"{build_key(program, runner)}-{seconds:g}"
    if known := cache.recall("symbols", key):
        objects = msgspec.msgpack.decode(known, type=dict[str, _ObjectFile])
    else:
        units = [name.removeprefix(folder) for name in sources]
        objects = {unit: _compile_alone(program, unit, runner, seconds) for unit in units}
        cache.remember("symbols", key, msgspec.msgpack.encode(objects))
    by_name = {}
    for unit, found in objects.items():
        includes = tuple(folder + name for name in found.includes if folder + name in tree)
        by_name[folder + unit] = replace(found, includes=includes)
    return by_name


def _compile_alone(program: Program, unit: str, runner: Runner, seconds: float) -> _ObjectFile:
    command = [
        ".object" if word == OUTPUT else word
        for word in compiler_command(GCC_RULES, program, [unit])
    ]
    options = ("-c", "-O0", "-MMD", "-MF", ".includes", "-MT", "object")
    run = run_compiler(GCC_RULES, program, (*command, *options), runner, seconds=seconds)
    made = dict(run.made)
    rule = made.pop(".includes", b"").replace(b"\\\n", b" ").decode(errors="replace")
    try:
        includes = tuple(map(posixpath.normpath, shlex.split(rule)[2:]))
    except ValueError:  # make's quoting is not quite a shell's
        includes = ()
    if run.failed or len(made) != 1:
        return _ObjectFile(False, includes=includes)
    return _object_file(list(_symbols(program, made.popitem()[1], runner)), includes)


def _object_file(symbols: list[tuple[str, str]], includes: tuple[str, ...]) -> _ObjectFile:
    return _ObjectFile(
        True,
        strong=frozenset(name for name, kind in symbols if kind.isupper() and kind not in "CUVW"),
        weak=frozenset(name for name, kind in symbols if kind in _WEAK),
        needs=frozenset(name for name, kind in symbols if kind == "U"),
        shared=frozenset(
            name for name, kind in symbols if kind == "u" and not name.startswith("_ZSt")
        ),
        initialises=any("GLOBAL__sub_I" in name for name, _ in symbols),
        includes=includes,
    )


def _symbols(program: Program, code: bytes, runner: Runner) -> Iterator[tuple[str, str]]:
    """Yield the name of each symbol in an object file, with the letter that nm has for its kind."""
    folders = os.pathsep.join((os.path.dirname(program.language.compile[0]), os.defpath))
    if not (nm := shutil.which("nm", path=folders)):
        raise JudgeError("a program of several files needs nm. Install the package binutils.")
    run = run_compiler(GCC_RULES, program, (nm, "-P", "unit.o"), runner, files=(("unit.o", code),))
    if run.failed:
        raise JudgeError(f"{nm} cannot read what the compiler made: {run.last_words}")
    for line in run.stdout.decode(errors="replace").splitlines():
        if len(fields := line.split()) > 1:
            yield fields[0], fields[1]
