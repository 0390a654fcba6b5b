"""Find the files in a compiled language that define what a teacher's code uses.

Such a solution is a library: a driver or a unit test starts it, so it needs no `main`.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.discovery.candidate import MAX_LINKED_ENTRIES, Candidate, Project, sources_of
from judge.discovery.linking import Link, Symbols, links
from judge.discovery.programs import Discovery, completed


class LibraryFile(Struct, frozen=True):
    """What one of a student's sources has to offer."""

    symbols: Symbols
    has_main: bool
    headers: tuple[str, ...] = ()
    """The student's files that this one includes."""


def java_libraries(
    discovery: Discovery, language: str, teacher_sources: Sequence[bytes]
) -> list[Candidate]:
    """Return the candidates that declare the types which the teacher's Java sources mention.

    A file that declares only types of the teacher's own is a copy, and is in no candidate.
    """
    from judge.discovery.java import symbols_of_files
    from judge.syntax.java.outline import outline_of, types_taken_from_others

    project, teachers = discovery.project, list(map(outline_of, teacher_sources))
    given = {name for outline in teachers for name in outline.types}
    outlines = {name: outline_of(project.tree[name]) for name in project.sources.get(language, ())}
    files = {}
    for name, symbols in symbols_of_files(outlines).items():
        outline = outlines[name]
        own_types = set(outline.types) - given
        if own_types or not outline.types:
            is_test = any(path.startswith(("org.junit", "junit.")) for path in outline.imports)
            offered = replace(symbols, defines=symbols.defines | own_types)
            files[name] = LibraryFile(offered, has_main=bool(outline.mains) or is_test)
    return libraries(discovery, language, files, types_taken_from_others(teachers))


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
        may_be_meant = not (attempts and files[name].has_main)
        yield replace(candidate(link), is_program=False, reads_input=may_be_meant)


def _distinct_links(entries: Sequence[str], links_from: Callable[[str], list[Link]]) -> list[Link]:
    """Return each set of files once, however many of its files could be called its entry."""
    found = [link for entry in entries[:MAX_LINKED_ENTRIES] for link in links_from(entry)]
    found += (Link((entry,)) for entry in entries[MAX_LINKED_ENTRIES:])
    first: dict[frozenset[str], Link] = {}
    for link in sorted(found, key=lambda link: bool(link.variation)):
        first.setdefault(frozenset(link.units), link)
    return list(first.values())
