"""Each Java file with a `main` as a program, with the files whose types it needs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from judge.discovery import added
from judge.discovery.candidate import MAX_LINKED_ENTRIES, Candidate, Project, sources_of
from judge.discovery.linking import Link, Unit, links
from judge.discovery.ranking import MAX_CANDIDATES
from judge.languages.java.outline import Outline, outline_of


def resembles(text: bytes) -> bool:
    return b"void main" in text and b"System." in text


def candidates(project: Project, language: str) -> Iterator[Candidate]:
    tree, sources = project.tree, project.sources[language]
    if not all(name.lower().endswith(".java") for name in sources):
        yield from added.candidates(project, language)
        return
    outlines, source_for = {name: outline_of(tree[name]) for name in sources}, sources_of(tree)
    packages = defaultdict(set)
    for outline in outlines.values():
        for name in outline.types:
            packages[name].add(outline.package)
    units = {name: _unit(outline, packages) for name, outline in outlines.items()}
    entries = [name for name in sources if outlines[name].mains]
    for number, entry in enumerate(entries or sources[:1]):
        mains = outlines[entry].mains
        for link in links(entry, units) if number < MAX_LINKED_ENTRIES else [Link((entry,))]:
            reading = Candidate(
                source=source_for(entry, link.units),
                uses=link.units,
                is_program=bool(entries),
                reads_input=any(outlines[name].reads_input for name in link.units),
                variation=link.variation,
                is_fallback=link.is_fallback,
            )
            yield reading
            for main in mains[: MAX_CANDIDATES + 1] if mains[1:] and not link.variation else ():
                source = replace(reading.source, main=main)
                yield replace(reading, source=source, variation=f"from {main}", is_fallback=True)


def _unit(outline: Outline, packages: Mapping[str, set[str]]) -> Unit:
    """A type of another package is needed only where that package is mentioned too."""
    imported = {path.rpartition(".")[2]: path for path in outline.imports}
    needs = {
        imported.get(name) or f"{package}.{name}"
        for name in outline.mentions & packages.keys()
        for package in packages[name]
        if package == outline.package
        or (package and outline.mentions.issuperset(package.split(".")))
    }
    return Unit(frozenset(f"{outline.package}.{name}" for name in outline.types), frozenset(needs))
