"""The records of discovery: a `Project` goes in, and each `Candidate` program comes out."""

import posixpath
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from judge.discovery.file_names import is_set_aside, is_test
from judge.languages.file_trees import Tree
from judge.model.program import Language, Source
from judge.sandbox import Runner
from judge.syntax.limits import MAX_PARSED_BYTES

MAX_LINKED_ENTRIES = 40
"""Helper files are looked for only for this many programs of a hand-in, as that is costly."""


Compiler = Callable[[str], tuple[Language, Runner, float]]
"""This function takes a language's name, and returns the language, a runner and a time limit.

It raises JudgeError if the language's tools are not installed.
"""


class Project(Struct, frozen=True):
    """One student's files, in which to look for programs."""

    tree: Tree
    sources: Mapping[str, list[str]]
    """The paths of the source files, by the name of their language."""
    compiler: Compiler | None
    """The way to reach a compiler, or None if nothing may be run."""


class Candidate(Struct, frozen=True, kw_only=True):
    """A candidate is one way to make a program of a student's files."""

    source: Source
    uses: tuple[str, ...]
    """The files that make up the program. The first is the entry, where the program starts."""
    language: str = ""
    is_program: bool = True
    """True if the code does something when it is run, which a library does not."""
    reads_input: bool = True
    is_test: bool = False
    is_starter: bool = False
    """True if the entry is as the teacher handed it out, or its functions are still empty."""
    is_broken: bool = False
    """True if the compiler has refused the entry."""
    data: tuple[str, ...] = ()
    """The data files whose names stand in the program's sources."""
    variation: str = ""
    """How this differs from the first candidate with the same entry, such as `with old/calc.c`."""
    is_fallback: bool = False
    """True if the candidate is judged only to check whether our first choice caused a low score."""
    lacks: tuple[str, ...] = ()
    """The modules that the entry imports relatively, which fails when it is run as a script."""

    @property
    def entry(self) -> str:
        return self.uses[0]

    @property
    def label(self) -> str:
        """The name by which a report shows the candidate, and by which a person chooses it."""
        return f"{self.entry} {self.variation}".strip()


def source_of(tree: Tree, entry: str, units: Iterable[str] = ()) -> Source:
    """Return a source that starts at `entry` and holds the whole tree.

    Folders that enclose all the files are left out of the paths.
    """
    return sources_of(tree)(entry, units)


def sources_of(tree: Tree) -> Callable[[str, Iterable[str]], Source]:
    """Return `source_of` for this tree. The sources that it makes share one list of files."""
    prefix = posixpath.commonpath([posixpath.dirname(name) for name in tree])
    cut = len(f"{prefix}/") if prefix else 0
    files = tuple((name[cut:], tree[name]) for name in sorted(tree))
    return lambda entry, units: Source(
        entry, files, entry[cut:], len(tree) > 1, tuple(name[cut:] for name in units)
    )


def remoteness(name: str, entry: str) -> tuple[bool, bool, int]:
    """Return a sort key for a file that `entry` might use. The likeliest file sorts first."""
    shared = posixpath.commonpath([posixpath.dirname(name), posixpath.dirname(entry)])
    shared_depth = len(shared.split("/")) if shared else 0
    steps = name.count("/") + entry.count("/") - 2 * shared_depth
    return is_set_aside(name) != is_set_aside(entry), is_test(name), steps


def named_in(text: bytes, names: Iterable[str]) -> list[str]:
    """Return those of the files whose names stand in the text."""
    head = text[:MAX_PARSED_BYTES]
    return [name for name in names if posixpath.basename(name).encode() in head]
