"""Discover Java programs: each file with a `main` is one, with the files whose types it needs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from judge.discovery import added
from judge.discovery.candidate import MAX_LINKED_ENTRIES, Candidate, Project, sources_of
from judge.discovery.linking import Link, Symbols, links
from judge.discovery.ranking import MAX_CANDIDATES
from judge.syntax.java.outline import JavaOutline, outline_of


def resembles(text: bytes) -> bool:
    """True if a file whose name does not show its language looks like a Java program."""
    return b"void main" in text and b"System." in text


def candidates(project: Project, language: str) -> Iterator[Candidate]:
    tree, sources = project.tree, project.sources[language]
    if not all(name.lower().endswith(".java") for name in sources):
        yield from added.candidates(project, language)
        return
    outlines, source_for = {name: outline_of(tree[name]) for name in sources}, sources_of(tree)
    units = symbols_of_files(outlines)
    entries = [name for name in sources if outlines[name].mains]
    for number, entry in enumerate(entries or sources[:1]):
        entry_links = links(entry, units) if number < MAX_LINKED_ENTRIES else [Link((entry,))]
        for link in entry_links:
            candidate = Candidate(
                source=source_for(entry, link.units),
                uses=link.units,
                is_program=bool(entries),
                reads_input=any(outlines[name].reads_input for name in link.units),
                variation=link.variation,
                is_fallback=link.is_fallback,
            )
            yield candidate
            if not link.variation:
                yield from _from_each_main(candidate, outlines[entry].mains)


def symbols_of_files(outlines: Mapping[str, JavaOutline]) -> dict[str, Symbols]:
    """Return for each file the types that it defines, and those that it needs from the others."""
    packages = defaultdict(set)
    for outline in outlines.values():
        for name in outline.types:
            packages[name].add(outline.package)
    return {name: _symbols(outline, packages) for name, outline in outlines.items()}


def _from_each_main(candidate: Candidate, mains: list[str]) -> Iterator[Candidate]:
    """If several classes of the entry have a `main`, yield a fallback that starts from each."""
    if len(mains) < 2:
        return
    for main in mains[: MAX_CANDIDATES + 1]:
        source = replace(candidate.source, main=main)
        yield replace(candidate, source=source, variation=f"from {main}", is_fallback=True)


def _symbols(outline: JavaOutline, packages: Mapping[str, set[str]]) -> Symbols:
    """Return the types that a file defines and needs.

    `packages` maps each type's name to the packages that declare such a type.

    A type of another package is needed only where that package is mentioned too.
    """
    imported = {path.rpartition(".")[2]: path for path in outline.imports}
    needs = set()
    for name in outline.mentions & packages.keys():
        for package in packages[name]:
            is_mentioned = bool(package) and outline.mentions.issuperset(package.split("."))
            if package == outline.package or is_mentioned:
                needs.add(imported.get(name) or f"{package}.{name}")
    defines = frozenset(f"{outline.package}.{name}" for name in outline.types)
    return Symbols(defines, frozenset(needs))
