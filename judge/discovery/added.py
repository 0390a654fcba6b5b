"""Find the programs in a language that `judge.yaml` adds, whose syntax judge does not know."""

from collections.abc import Iterator

from judge.discovery.candidate import MAX_LINKED_ENTRIES, Candidate, Project, named_in, sources_of
from judge.discovery.file_names import stem
from judge.languages.compiled import MAX_COMPILED_APART


def candidates(project: Project, language: str) -> Iterator[Candidate]:
    """Yield a candidate for each source. A source is assumed to use each source that it names.

    A candidate is built with all the other sources. The unused ones could make the build fail, so a
    fallback is built without them.
    """
    tree, sources = project.tree, project.sources[language]
    compiler = project.compiler if len(sources) <= MAX_COMPILED_APART else None
    stems, source_for = {stem(name): name for name in sources}, sources_of(tree)
    named = {name: [stems[found] for found in named_in(tree[name], stems)] for name in sources}
    for number, entry in enumerate(sources):
        uses = [entry]
        if number < MAX_LINKED_ENTRIES:
            for name in uses:
                uses += sorted(set(named[name]) - set(uses))
        everything = (entry, *(name for name in sources if name != entry))
        yield Candidate(source=source_for(entry, everything), uses=tuple(uses))
        if compiler and len(uses) < len(sources) and compiler(language)[0].compile:
            yield Candidate(
                source=source_for(entry, uses),
                uses=tuple(uses),
                variation="without the other sources",
                is_fallback=True,
            )
