"""Programs in a language that `judge.yaml` adds, of which only the commands are known."""

from collections.abc import Iterator, Sequence

from judge.languages.file_names import stem
from judge.languages.reading import (
    MAX_LINKED_ENTRIES,
    Compiler,
    Reading,
    Tree,
    named_in,
    sources_of,
)


def readings(tree: Tree, sources: Sequence[str], compiler: Compiler | None) -> Iterator[Reading]:
    """Each file with those whose names it holds; and, as a compiler may need that, with all."""
    stems, source_for = {stem(name): name for name in sources}, sources_of(tree)
    named = {name: [stems[found] for found in named_in(tree[name], stems)] for name in sources}
    for number, entry in enumerate(sources):
        uses = [entry]
        for name in uses if number < MAX_LINKED_ENTRIES else ():
            uses += sorted(set(named[name]) - set(uses))
        everything = (entry, *(name for name in sources if name != entry))
        yield Reading(source=source_for(entry, everything), uses=tuple(uses))
        if compiler and len(uses) < len(sources) and compiler()[0].compile:
            yield Reading(
                source=source_for(entry, uses),
                uses=tuple(uses),
                variation="without the other sources",
                is_fallback=True,
            )
