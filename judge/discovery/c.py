"""Programs in C and C++: the object files' symbols say which sources make one."""

import os
import posixpath
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from judge import cache
from judge.discovery.candidate import Candidate, Compiler, Project, named_in, source_of, sources_of
from judge.discovery.file_names import is_set_aside, is_test, stem
from judge.discovery.linking import Unit, links
from judge.errors import JudgeError
from judge.languages.building import compile_with_tool
from judge.languages.compiled import (
    MAX_COMPILED_APART,
    OUTPUT,
    build_key,
    compiler_command,
    run_compiler,
)
from judge.languages.file_trees import Tree
from judge.languages.opened_files import declared_name
from judge.languages.sources import HEADERS, make_program
from judge.model.diagnosis import CompileError
from judge.model.program import Language, Program
from judge.sandbox import Runner
from judge.syntax.limits import MAX_PARSED_BYTES, has_any
from judge.syntax.trees import parse

_INPUT = (b"scanf", b"stdin", b"getchar", b"gets", b"cin", b"read")
_INPUT_SYMBOLS = frozenset({"stdin", "stdinp", "getchar", "gets", "read", "mmap", "ZSt3cin"})
_WEAK = "CVWu"  # see nm(1); other small letters are for a file's private symbols


class _Object(msgspec.Struct, frozen=True):
    compiles: bool
    strong: frozenset[str] = frozenset()
    weak: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    shared: frozenset[str] = frozenset()
    """The variables of inline functions and templates, which all files have in common."""
    initialises: bool = False
    """It has code that runs before `main`."""
    includes: tuple[str, ...] = ()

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
    capitals, count = [name for name in own if name.endswith(".C")], len(own + helpers)
    is_unclear = capitals or (count > 1 and not all(_defines_main(tree[n]) for n in own + helpers))
    compiler = project.compiler if is_unclear and count <= MAX_COMPILED_APART else None
    found = [r for r in _readings(tree, own + helpers, language, compiler) if r.entry in own]
    if not capitals or not all(reading.is_broken for reading in found):
        return found
    # To gcc a capital means C++, but on Windows the case of a name is nobody's choice.
    lower = {name: f"{name[:-1]}c" for name in capitals}
    original = {new: old for old, new in lower.items()}
    as_c = {lower.get(name, name): content for name, content in tree.items()}
    return [
        replace(reading, language="c", uses=tuple(original.get(n, n) for n in reading.uses))
        for reading in _readings(as_c, [*original, *helpers], "c", compiler)
    ] or found


def _defines_main(text: bytes) -> bool:
    """Whether it plainly does, under no `#if`. Such a file is nobody's helper."""
    functions = parse("cpp", text[:MAX_PARSED_BYTES]).children
    return any(f.type == "function_definition" and declared_name(f) == "main" for f in functions)


def _readings(
    tree: Tree, sources: Sequence[str], language: str, compiler: Compiler | None
) -> Iterator[Candidate]:
    """A file that has not compiled has no symbols: with the word main, it may be a program."""
    objects = _survey(tree, sources, *compiler(language)) if compiler else {}
    source_for = sources_of(tree)
    unknown = [name for name in sources if name not in objects or not objects[name].compiles]
    unknown_helpers = [name for name in unknown if b"main" not in tree[name]]
    helpers = {name: o for name, o in objects.items() if o.compiles and not o.has_main}
    entries = [name for name, found in objects.items() if found.has_main]

    def can_link(units: Sequence[str]) -> bool:
        assert compiler
        found, runner, seconds = compiler(language)
        program = make_program(source_for(units[0], units), found)
        return not isinstance(compile_with_tool(program, runner, seconds), CompileError)

    for entry in entries:
        usable = {name: _unit(found) for name, found in {**helpers, entry: objects[entry]}.items()}
        for link in links(entry, usable):
            units = link.units
            plugins = () if link.variation else tuple(_plugins(units, objects, helpers))
            if plugins and can_link(units + plugins):
                units += plugins
            elif unknown_helpers and not link.variation and not can_link(units):
                units += tuple(unknown_helpers)  # their errors say more than the linker's
            parts = [objects[name] for name in units]
            yield Candidate(
                source=source_for(entry, units),
                uses=tuple(dict.fromkeys((*units, *(n for part in parts for n in part.includes)))),
                reads_input=any(part.reads_input for part in parts),
                variation=link.variation,
                is_fallback=link.is_fallback,
            )
    maybe_entries = [name for name in unknown if name not in unknown_helpers]
    headers = [name for name in tree if name.lower().endswith(HEADERS)]
    named = {name: named_in(tree[name], headers) for name in unknown}
    reading = {name for name in (*unknown, *headers) if has_any(tree[name], *_INPUT)}
    for entry in maybe_entries or ([] if entries else sources[:1]):
        helpers_taken = [] if objects else unknown_helpers
        if len(sources) > MAX_COMPILED_APART:  # a collection: any file in it may be broken
            included = set(map(stem, named.get(entry, ())))
            helpers_taken = [name for name in helpers_taken if stem(name) in included]
        units = tuple(dict.fromkeys((entry, *helpers_taken)))
        uses = tuple(dict.fromkeys((*units, *(n for unit in units for n in named.get(unit, ())))))
        yield Candidate(
            source=source_for(entry, units),
            uses=uses,
            is_program=bool(maybe_entries),
            reads_input=not reading.isdisjoint(uses),
            is_broken=bool(objects),
        )


def _unit(found: _Object) -> Unit:
    return Unit(found.strong | found.weak, found.needs)


def _plugins(
    units: Sequence[str], objects: Mapping[str, _Object], helpers: Mapping[str, _Object]
) -> Iterator[str]:
    """Helpers that nothing calls, but that call the program before `main`, to register."""
    defined = {symbol for name in units for symbol in objects[name].strong | objects[name].weak}
    strong = {symbol for name in units for symbol in objects[name].strong}
    for name, found in helpers.items():
        is_spare = name not in units and not (is_test(name) or is_set_aside(name))
        calls = found.needs & strong or found.shared & defined
        if is_spare and found.initialises and calls and not found.strong & strong:
            yield name


def _survey(
    tree: Tree, sources: Sequence[str], language: Language, runner: Runner, seconds: float
) -> Mapping[str, _Object]:
    whole = source_of(tree, sources[0])
    wrapping = sources[0].removesuffix(whole.entry)
    program = make_program(whole, language)
    key = f"{build_key(program, runner)}-{seconds:g}"
    if known := cache.recall("symbols", key):
        objects = msgspec.msgpack.decode(known, type=dict[str, _Object])
    else:
        units = [name.removeprefix(wrapping) for name in sources]
        objects = {unit: _compile_alone(program, unit, runner, seconds) for unit in units}
        cache.remember("symbols", key, msgspec.msgpack.encode(objects))
    return {
        wrapping + unit: replace(
            found, includes=tuple(n for i in found.includes if (n := wrapping + i) in tree)
        )
        for unit, found in objects.items()
    }


def _compile_alone(program: Program, unit: str, runner: Runner, seconds: float) -> _Object:
    command = [".object" if word == OUTPUT else word for word in compiler_command(program, [unit])]
    options = ("-c", "-O0", "-MMD", "-MF", ".includes", "-MT", "object")
    run = run_compiler(program, (*command, *options), runner, seconds=seconds)
    made = dict(run.made)
    rule = made.pop(".includes", b"").replace(b"\\\n", b" ").decode(errors="replace")
    try:
        includes = tuple(map(posixpath.normpath, shlex.split(rule)[2:]))
    except ValueError:  # make's quoting is not quite a shell's
        includes = ()
    if run.failed or len(made) != 1:
        return _Object(False, includes=includes)
    symbols = list(_symbols(program, made.popitem()[1], runner))
    return _Object(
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
    folders = os.pathsep.join((os.path.dirname(program.language.compile[0]), os.defpath))
    if not (nm := shutil.which("nm", path=folders)):
        raise JudgeError("a program of several files needs nm. Install the package binutils.")
    run = run_compiler(program, (nm, "-P", "unit.o"), runner, files=(("unit.o", code),))
    if run.failed:
        raise JudgeError(f"{nm} cannot read what the compiler made: {run.last_words}")
    for line in run.stdout.decode(errors="replace").splitlines():
        if len(fields := line.split()) > 1:
            yield fields[0], fields[1]
