"""Programs in a language that `judge.yaml` adds, of which only the commands are known."""

from collections.abc import Iterator, Sequence

from judge.languages.file_names import stem
from judge.languages.reading import Compiler, Reading, Tree, source_of


def readings(tree: Tree, sources: Sequence[str], compiler: Compiler | None) -> Iterator[Reading]:
    """Each file with those whose names it holds; and, as a compiler may need that, with all."""
    for entry in sources:
        uses = [entry]
        for name in uses:
            uses += [n for n in sources if n not in uses and stem(n).encode() in tree[name]]
        everything = (entry, *(name for name in sources if name != entry))
        yield Reading(source=source_of(tree, entry, everything), uses=tuple(uses))
        if compiler and len(uses) < len(sources) and compiler()[0].compile:
            yield Reading(
                source=source_of(tree, entry, uses),
                uses=tuple(uses),
                variation="without the other sources",
                is_fallback=True,
            )
