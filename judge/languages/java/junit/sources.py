"""Choose the files of a hand-in that a teacher's JUnit tests run with."""

import posixpath
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from judge.decoding import as_utf8
from judge.languages.file_trees import fits
from judge.languages.java.javac import is_java
from judge.model.program import Files, Source
from judge.syntax.java.outline import JavaOutline, outline_of, types_taken_from_others

JUNIT_PACKAGES = ("org.junit.", "junit.", "org.opentest4j.")
_RESERVED_PACKAGES = (*JUNIT_PACKAGES, "org.hamcrest.", "judge.junit.")
_LOADERS = ("forName", "loadClass")


class Needs(Struct, frozen=True):
    """What the tests of a problem ask of a solution."""

    types: frozenset[str]
    """The simple names of the solution's classes that the tests use."""
    given: frozenset[str]
    """The full names of the teacher's own classes. A student's copy of one is not compiled."""


def outlines_of(files: Iterable[tuple[str, bytes]]) -> dict[str, JavaOutline]:
    """Return each source's outline. A broken file still stands for the class of its own name."""
    outlines = {name: outline_of(as_utf8(text)) for name, text in files if is_java(name)}
    for name, outline in outlines.items():
        outline.types = outline.types or [posixpath.splitext(posixpath.basename(name))[0]]
    return outlines


def full_names(outline: JavaOutline) -> set[str]:
    return {f"{outline.package}.{name}".lstrip(".") for name in outline.types}


def names_used_by(tests: Collection[JavaOutline]) -> set[str]:
    """Return the words in the tests that may name a solution's class, also within a string."""
    words = types_taken_from_others(list(tests))
    return {word.rpartition(".")[2].partition("$")[0] for word in words}


def loads_by_name(tests: Iterable[JavaOutline]) -> bool:
    """True if the tests may work out a class's name as they run."""
    return any(not test.mentions.isdisjoint(_LOADERS) for test in tests)


def uses(one: JavaOutline, other: JavaOutline) -> bool:
    """True if the first file may use a class of the other."""
    is_in_reach = one.package == other.package or one.mentions >= set(other.package.split("."))
    return is_in_reach and not one.mentions.isdisjoint(other.types)


def part_under_test(source: Source, needs: Needs, *, keeps_units: bool) -> Source:
    """Return the source with, as its units, the files that the tests can reach.

    So a student's own tests and experiments are not compiled, unless they are among the source's
    units and `keeps_units` is set. Of two files with the same class, a unit is preferred.
    """
    files = tuple(file for file in source.files if file[0] == source.entry or _is_inert(file[0]))
    outlines = _one_for_each_class(files, (source.entry, *source.units), needs.given)
    units = [name for name, one in outlines.items() if not needs.types.isdisjoint(one.types)]
    if keeps_units:
        kept = (name for name in source.units_ending(".java") if not _is_beside_program(name))
        units = list(dict.fromkeys((*kept, *units)))
    for name in units:  # the list grows meanwhile
        if name in outlines:
            others = (other for other in outlines if other not in units)
            units += [other for other in others if uses(outlines[name], outlines[other])]
    units = units or [source.entry]
    files = _with_data_on_top(files, posixpath.dirname(source.entry))
    return replace(source, files=files, entry=units[0], units=tuple(units))


def _is_beside_program(name: str) -> bool:
    """True for a project's own tests, and for `module-info.java`, which would shut out JUnit."""
    return "/src/test/" in f"/{name}" or posixpath.basename(name) == "module-info.java"


def _with_data_on_top(files: Files, home: str) -> Files:
    """Copy the data in the entry's folder, where programs start, to the top, where tests start.

    Handed-out files are among it, so a copy replaces a file of the same name.
    """
    tree = dict(files)
    for name, content in files:
        top = name.removeprefix(f"{home}/")
        if not is_java(name) and (top in tree or fits(top, tree)):
            tree[top] = content
    return tuple(tree.items())


def _is_inert(name: str) -> bool:
    """False for a file from which Java or JUnit would take code or settings of its own accord."""
    *folders, base = name.lower().split("/")
    is_setting = "meta-inf" in folders or base == "junit-platform.properties"
    return not (is_setting or base.endswith(".class"))


def _one_for_each_class(
    files: Files, preferred: Collection[str], given: Collection[str]
) -> Mapping[str, JavaOutline]:
    """Return the sources that may be compiled together, the preferred ones first."""
    outlines, home = outlines_of(files), posixpath.dirname(next(iter(preferred)))

    def rank(name: str) -> tuple[bool, bool, int]:
        shared = posixpath.commonpath([home, name])
        return name not in preferred, _is_beside_program(name), -len(shared)

    chosen, declared = {}, set(given)
    for name in sorted(outlines, key=rank):
        outline = outlines[name]
        is_reserved = f"{outline.package}.".startswith(_RESERVED_PACKAGES)
        if declared.isdisjoint(full_names(outline)) and not is_reserved:
            chosen[name] = outline
            declared |= full_names(outline)
    return chosen
