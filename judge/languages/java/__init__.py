"""Java ties a file's name to its class, which course sites and students do not."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from judge.decoding import as_utf8
from judge.languages.java.class_file import ClassFile, read_class
from judge.languages.java.outline import Outline, outline_of
from judge.languages.linking import Link, Unit, links
from judge.languages.ranking import MAX_READINGS
from judge.languages.reading import MAX_LINKED_ENTRIES, Compiler, Reading, Tree, fits, sources_of
from judge.model.program import Files, Source

_MAX_NAME_CHARACTERS = 60  # a longer one may fit no file's name; javac then says so


def resembles(text: bytes) -> bool:
    return b"void main" in text and b"System." in text


def readings(tree: Tree, sources: Sequence[str], compiler: Compiler | None) -> Iterator[Reading]:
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
            reading = Reading(
                source=source_for(entry, link.units),
                uses=link.units,
                is_program=bool(entries),
                reads_input=any(outlines[name].reads_input for name in link.units),
                variation=link.variation,
                is_fallback=link.is_fallback,
            )
            yield reading
            for main in mains[: MAX_READINGS + 1] if mains[1:] and not link.variation else ():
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


def as_javac_needs(source: Source) -> Source:
    """With only the sources to compile, each named after its public class."""
    files = {name: text for name, text in source.files if not name.lower().endswith(".java")}
    texts, names = dict(source.files), []
    others = (name for name in texts if name.lower().endswith(".java"))
    for name in dict.fromkeys((source.entry, *(source.units or others))):
        folder, base = posixpath.split(name)
        public = (outline_of(as_utf8(texts[name])).public or "")[:_MAX_NAME_CHARACTERS]
        names.append(posixpath.join(folder, f"{public or base.rpartition('.')[0]}.java"))
        files.setdefault(names[-1], texts[name])
    units = tuple(dict.fromkeys(names))
    # An editor copies resources to the top of the class path, as javac does classes.
    package = outline_of(as_utf8(source.main_text)).package.replace(".", "/")
    root = posixpath.dirname(source.entry).removesuffix(package).rstrip("/")
    for name in [name for name in files if name not in units]:
        top = f"/{name}".partition("/resources/")[2] or name.removeprefix(f"{root}/")
        if fits(top, files):
            files[top] = files[name]
    return replace(source, files=tuple(files.items()), entry=names[0], units=units)


def main_class(source: Source, made: Files) -> str:
    """The class to start, of those that javac `made` of `source`."""
    file = posixpath.basename(source.entry)

    def merit(found: ClassFile) -> tuple[bool, ...]:
        name = found.name.rpartition(".")[2]
        outer = name.partition("$")[0]
        return (
            found.has_classic_main or (found.has_main and name == outer),
            found.source_file == file,
            outer == source.main,
            found.has_classic_main,
            f"{outer}.java" == file,
            name == outer,
            name == "Main",
        )

    classes = [read_class(content) for name, content in made if name.endswith(".class")]
    return max(classes, key=merit).name if classes else "Main"
