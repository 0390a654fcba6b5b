"""What a language is given to assemble programs from, and what it gives back."""

import posixpath
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from judge.discovery.file_names import is_set_aside, is_test
from judge.languages.file_trees import Tree
from judge.model.program import Language, Source
from judge.sandbox import Runner
from judge.syntax.limits import MAX_PARSED_BYTES

MAX_LINKED_ENTRIES = 40
"""Further programs of one hand-in are taken without their helpers, as linking each is costly."""


Compiler = Callable[[str], tuple[Language, Runner, float]]
"""Gives a language's toolchain, a runner and its seconds. Raises JudgeError if there is none."""


class Project(Struct, frozen=True):
    tree: Tree
    sources: Mapping[str, list[str]]
    """For each language, its files."""
    compiler: Compiler | None
    """None where nothing may be run."""


class Candidate(Struct, frozen=True, kw_only=True):
    """One way to make a program of someone's files."""

    source: Source
    uses: tuple[str, ...]
    """The files that it is made of, the entry first. The source's others only lie beside it."""
    language: str = ""
    is_program: bool = True
    """It does something when it is run, which a library does not."""
    reads_input: bool = True
    is_test: bool = False
    is_starter: bool = False
    """Its entry is as the teacher handed it out, or its functions are still empty."""
    is_broken: bool = False
    """The compiler has refused its entry."""
    data: tuple[str, ...] = ()
    """The other files that its sources name."""
    variation: str = ""
    """What sets it apart from the entry's first reading, such as `with old/calc.c`."""
    is_fallback: bool = False
    """It is judged only to see whether a low score might be our doing."""
    lacks: tuple[str, ...] = ()
    """Modules that it imports as part of a package, which a script cannot."""

    @property
    def entry(self) -> str:
        return self.uses[0]

    @property
    def label(self) -> str:
        return f"{self.entry} {self.variation}".strip()


def source_of(tree: Tree, entry: str, units: Iterable[str] = ()) -> Source:
    """`entry` with all of `tree` beside it, without the folders that merely wrap them."""
    return sources_of(tree)(entry, units)


def sources_of(tree: Tree) -> Callable[[str, Iterable[str]], Source]:
    """As `source_of`, for many entries that share one list of files."""
    prefix = posixpath.commonpath([posixpath.dirname(name) for name in tree])
    cut = len(prefix) + bool(prefix)
    files = tuple((name[cut:], tree[name]) for name in sorted(tree))
    return lambda entry, units: Source(
        entry, files, entry[cut:], len(tree) > 1, tuple(name[cut:] for name in units)
    )


def remoteness(name: str, entry: str) -> tuple[bool, bool, int]:
    """A sort key for the files that could serve `entry`, the likeliest first."""
    shared = posixpath.commonpath([posixpath.dirname(name), posixpath.dirname(entry)])
    steps = name.count("/") + entry.count("/") - 2 * (shared.count("/") + bool(shared))
    return is_set_aside(name) != is_set_aside(entry), is_test(name), steps


def named_in(text: bytes, names: Iterable[str]) -> list[str]:
    """Those of these files whose names stand in a source."""
    head = text[:MAX_PARSED_BYTES]
    return [name for name in names if posixpath.basename(name).encode() in head]
