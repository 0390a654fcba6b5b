"""Find the files in a compiled language that define what a teacher's code uses.

Such a solution is a library: a driver or a unit test starts it, so it needs no `main`.
"""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.decoding import as_utf8
from judge.discovery.candidate import MAX_LINKED_ENTRIES, Candidate, Project, remoteness, sources_of
from judge.discovery.java import symbols_of_files
from judge.discovery.linking import Link, Symbols, links
from judge.discovery.programs import Discovery, completed
from judge.languages.sources import HEADERS
from judge.model.program import CompiledDriver, Source
from judge.syntax.c import outline as c
from judge.syntax.java import outline as java
from judge.syntax.trees import parse_start, text_of, walk


class LibraryFile(Struct, frozen=True):
    """What one of a student's sources has to offer."""

    symbols: Symbols
    may_hide_more: bool = False
    """True if the file does not parse, so that it may define a wanted name which it mentions."""
    headers: tuple[str, ...] = ()
    """The student's files that this one includes."""


def java_libraries(
    discovery: Discovery, language: str, teacher_sources: Sequence[bytes]
) -> list[Candidate]:
    """Return the candidates that declare the types which the teacher's Java sources mention.

    A file that declares only types of the teacher's own is a copy, and is in no candidate.
    """
    project, teachers = discovery.project, list(map(java.outline_of, teacher_sources))
    given = {name for outline in teachers for name in outline.types}
    outlines = {
        name: java.outline_of(project.tree[name]) for name in project.sources.get(language, ())
    }
    files = {}
    for name, symbols in symbols_of_files(outlines).items():
        outline = outlines[name]
        own_types = set(outline.types) - given
        if own_types or not outline.types:
            offered = replace(symbols, defines=symbols.defines | own_types)
            files[name] = LibraryFile(offered)
    return libraries(discovery, language, files, java.types_taken_from_others(teachers))


def c_libraries(discovery: Discovery, driver: CompiledDriver) -> list[Candidate]:
    """Return the candidates in C or C++ that define what the driver uses.

    A copy of the driver is in no candidate, unless the student has written the solution into it.
    """
    tree, wanted = discovery.project.tree, set(driver.names)
    theirs = {name.lower(): c.outline_of(name, text) for name, text in driver.files}
    given = {name for outline in theirs.values() for name in outline.defined_names} - wanted
    included = {_base(name) for name in driver.included_files}
    sources = list(discovery.project.sources.get(driver.language, ()))
    headers = [
        name for name in tree if name.lower().endswith(HEADERS) and _base(name) not in theirs
    ]
    outlines = {name: c.outline_of(name, as_utf8(tree[name])) for name in (*sources, *headers)}
    # A class template, for one, may be written in nothing but the header that the driver includes.
    sources = sources or [name for name in headers if _base(name) in included]
    files = {}
    for name in sources:
        parts = _with_included(name, outlines)
        symbols = _c_symbols([outlines[part] for part in parts], given, driver.language)
        own = outlines[name]
        if symbols.defines & wanted or not _is_copy(name, own, driver):
            may_hide_more = own.root.has_error and not wanted.isdisjoint(own.mentions)
            asked_for = (header for header in headers if _base(header) in included)
            files[name] = LibraryFile(symbols, may_hide_more, (*parts[1:], *asked_for))
    return libraries(discovery, driver.language, files, wanted)


def functions_in(source: Source) -> set[str]:
    """Return the names of the functions or methods in the entry, other than `main`."""
    text = as_utf8(source.main_text)
    if source.entry.lower().endswith(".java"):
        nodes = walk(parse_start("java", text))
        methods = (node for node in nodes if node.type == "method_declaration")
        names = {text_of(method.child_by_field_name("name")) for method in methods}
    else:
        defined = c.outline_of(source.entry, text).defined
        names = {one.name for one in defined if one.sort is c.Sort.FUNCTION}
    return names - {"main"}


def _is_copy(name: str, outline: c.Outline, driver: CompiledDriver) -> bool:
    """True if the file has the driver's text, or its name and a `main`."""
    has_its_name = _base(name) == driver.name.lower() and bool(outline.main)
    return has_its_name or outline.text.split() == driver.text.split()


def _base(name: str) -> str:
    return posixpath.basename(name).lower()


def _with_included(name: str, outlines: Mapping[str, c.Outline]) -> list[str]:
    """Return the file, and then the student's files that it includes, directly or not."""
    reached = [name]
    for file in reached:  # the list grows meanwhile
        for included in outlines[file].included:
            namesakes = [other for other in outlines if _base(other) == _base(included)]
            nearest = min(namesakes, key=lambda other: remoteness(other, file), default=file)
            if nearest not in reached:
                reached.append(nearest)
    return reached


def _c_symbols(outlines: Sequence[c.Outline], given: set[str], language: str) -> Symbols:
    """Describe a source by its own outline and those of the files that it includes.

    The driver defines the `given` names, so they need no other file.
    """
    own = outlines[0]
    defined = {name for outline in outlines for name in outline.defined_names}
    offered = {
        one.name
        for outline in outlines
        for one in outline.defined
        if not one.is_static and (outline is own or one.sort is not c.Sort.TYPE)
    }
    needs = {one.name for outline in outlines for one in outline.declared}
    needs &= own.mentions.keys()
    if language == "c":  # it may call a function without a prototype
        needs |= own.called
    return Symbols(frozenset(offered - {"main"}), frozenset(needs - defined - given))


def libraries(
    discovery: Discovery, language: str, files: Mapping[str, LibraryFile], wanted: Collection[str]
) -> list[Candidate]:
    """Return a candidate for each set of these files that defines `wanted` symbols.

    Each other file is a candidate too, but no program. It may have the right code under a wrong
    name, and its compile error says so.
    """
    found = _candidates(discovery.project, files, frozenset(wanted))
    return completed([replace(candidate, language=language) for candidate in found], discovery)


def _candidates(
    project: Project, files: Mapping[str, LibraryFile], wanted: frozenset[str]
) -> Iterator[Candidate]:
    if not files:
        return
    source_for = sources_of(project.tree)
    symbols = {name: file.symbols for name, file in files.items()}

    def links_from(entry: str) -> list[Link]:
        own = symbols[entry]
        return list(links(entry, symbols | {entry: replace(own, needs=own.needs | wanted)}))

    def candidate(link: Link) -> Candidate:
        headers = (header for unit in link.units for header in files[unit].headers)
        return Candidate(
            source=source_for(link.units[0], link.units),
            uses=tuple(dict.fromkeys((*link.units, *headers))),
            variation=link.variation,
            is_fallback=link.is_fallback,
        )

    entries = [name for name in files if symbols[name].defines & wanted]
    entries.sort(key=lambda name: -len(symbols[name].defines & wanted))
    attempts = list(map(candidate, _distinct_links(entries, links_from)))
    yield from attempts
    used = {name for attempt in attempts for name in attempt.uses}
    for number, name in enumerate(name for name in files if name not in used):
        link = next(links(name, symbols)) if number < MAX_LINKED_ENTRIES else Link((name,))
        may_be_meant = not attempts or files[name].may_hide_more
        yield replace(candidate(link), is_program=False, reads_input=may_be_meant)


def _distinct_links(entries: Sequence[str], links_from: Callable[[str], list[Link]]) -> list[Link]:
    """Return each set of files once, however many of its files could be called its entry."""
    found = [link for entry in entries[:MAX_LINKED_ENTRIES] for link in links_from(entry)]
    found += (Link((entry,)) for entry in entries[MAX_LINKED_ENTRIES:])
    first: dict[frozenset[str], Link] = {}
    for link in sorted(found, key=lambda link: bool(link.variation)):
        first.setdefault(frozenset(link.units), link)
    return list(first.values())
