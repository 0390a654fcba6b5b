"""Programs in C and C++: the object files' symbols say which sources make one."""

import os
import posixpath
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from judge import cache
from judge.errors import JudgeError
from judge.languages.compiled import OUTPUT, build_key, compiler_command, run_compiler
from judge.languages.linking import Unit, links
from judge.languages.reading import Compiler, Reading, Tree, has_any, source_of
from judge.languages.sources import HEADERS, make_program
from judge.model import Language, Program
from judge.sandbox import Runner

_INPUT = ("scanf", "stdin", "getchar", "gets", "cin", "read")
_INPUT_SYMBOLS = frozenset({"stdin", "stdinp", "getchar", "gets", "read", "mmap", "ZSt3cin"})
_UNDEFINED, _WEAK = "Uvw", "VWu"  # see nm(1)


class _Object(msgspec.Struct, frozen=True):
    compiles: bool
    strong: frozenset[str] = frozenset()
    weak: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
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


def resembles_cpp(text: bytes) -> bool:
    return b"main" in text and has_any(text, b"std::", b"using namespace", b"<iostream>")


def resembles_c(text: bytes) -> bool:
    return b"main" in text and b"#include" in text and not resembles_cpp(text)


def readings(tree: Tree, sources: Sequence[str], compiler: Compiler | None) -> Iterator[Reading]:
    """Without a compiler, every source that may have a `main` is taken with those that have not."""
    objects = _survey(tree, sources, *compiler()) if compiler else {}
    unknown = [name for name in sources if name not in objects or not objects[name].compiles]
    doubtful_helpers = [name for name in unknown if b"main" not in tree[name]]
    helpers = {name: _unit(o) for name, o in objects.items() if o.compiles and not o.has_main}
    entries = [name for name, found in objects.items() if found.has_main]
    for entry in entries:
        for link in links(entry, {**helpers, entry: _unit(objects[entry])}):
            parts = [objects[name] for name in link.units]
            unmet = {symbol for part in parts for symbol in part.needs}
            unmet -= {symbol for part in parts for symbol in part.strong | part.weak}
            # Its own error says more than the linker's would, if it is the file that is missed.
            broken = [name for name in doubtful_helpers if _may_define(tree[name], unmet)]
            includes = [name for part in parts for name in part.includes]
            yield Reading(
                source=source_of(tree, entry, (*link.units, *broken)),
                uses=tuple(dict.fromkeys((*link.units, *broken, *includes))),
                reads_input=any(part.reads_input for part in parts),
                variation=link.variation,
                is_fallback=link.is_fallback,
                lacks=(
                    *(name for name in entries if objects[name].strong & unmet),
                    *(n for n in unknown if n not in broken and _may_define(tree[n], unmet)),
                ),
            )
    maybe_entries = [name for name in unknown if name not in doubtful_helpers]
    for entry in maybe_entries or ([] if entries else sources[:1]):
        units = tuple(dict.fromkeys((entry, *(() if objects else doubtful_helpers))))
        named = _named_headers(tree, units)
        yield Reading(
            source=source_of(tree, entry, units),
            uses=(*units, *named),
            is_program=bool(maybe_entries),
            reads_input=any(has_any(tree[n], *map(str.encode, _INPUT)) for n in (*units, *named)),
            is_broken=bool(objects),
        )


def _unit(found: _Object) -> Unit:
    return Unit(found.strong | found.weak, found.needs)


def _may_define(text: bytes, symbols: set[str]) -> bool:
    """For a file that does not compile: whether a line of it opens with one of these functions."""
    heads = (line.partition(b"(")[0].split() for line in text.splitlines() if b"(" in line)
    names = {head[-1].lstrip(b"*&").rpartition(b":")[2] for head in heads if len(head) > 1}
    spellings = {name.decode(errors="replace") for name in names if name.isascii()}
    mangled = [symbol for symbol in symbols if symbol.startswith("_Z")]
    return any(
        name in symbols or any(f"{len(name)}{name}" in symbol for symbol in mangled)
        for name in spellings
        if name.isidentifier()
    )


def _named_headers(tree: Tree, units: Sequence[str]) -> list[str]:
    return [
        name
        for name in tree
        if name.lower().endswith(HEADERS)
        and any(posixpath.basename(name).encode() in tree[unit] for unit in units)
    ]


def _survey(
    tree: Tree, sources: Sequence[str], language: Language, runner: Runner
) -> Mapping[str, _Object]:
    whole = source_of(tree, sources[0])
    wrapping = sources[0].removesuffix(whole.entry)
    program = make_program(whole, language)
    key = build_key(program, runner)
    if known := cache.recall("symbols", key):
        objects = msgspec.msgpack.decode(known, type=dict[str, _Object])
    else:
        units = [name.removeprefix(wrapping) for name in sources]
        objects = {unit: _compile_alone(program, unit, runner) for unit in units}
        cache.remember("symbols", key, msgspec.msgpack.encode(objects))
    return {
        wrapping + unit: msgspec.structs.replace(
            found, includes=tuple(n for i in found.includes if (n := wrapping + i) in tree)
        )
        for unit, found in objects.items()
    }


def _compile_alone(program: Program, unit: str, runner: Runner) -> _Object:
    command = [".object" if word == OUTPUT else word for word in compiler_command(program, [unit])]
    options = ("-c", "-O0", "-MMD", "-MF", ".includes", "-MT", "object")
    run = run_compiler(program, (*command, *options), runner)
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
        strong=frozenset(name for name, kind in symbols if kind not in _UNDEFINED + _WEAK),
        weak=frozenset(name for name, kind in symbols if kind in _WEAK),
        needs=frozenset(name for name, kind in symbols if kind == "U"),
        includes=includes,
    )


def _symbols(program: Program, code: bytes, runner: Runner) -> Iterator[tuple[str, str]]:
    folders = os.pathsep.join((os.path.dirname(program.language.compile[0]), os.defpath))
    if not (nm := shutil.which("nm", path=folders)):
        raise JudgeError("a program of several files needs nm. Install the package binutils.")
    run = run_compiler(program, (nm, "-P", "-g", "unit.o"), runner, files=(("unit.o", code),))
    if run.failed:
        raise JudgeError(f"{nm} cannot read what the compiler made: {run.last_words}")
    for line in run.stdout.decode(errors="replace").splitlines():
        if len(fields := line.split()) > 1:
            yield fields[0], fields[1]
