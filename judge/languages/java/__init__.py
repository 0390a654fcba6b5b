"""Java ties a file's name to its class, which course sites and students do not."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from judge.languages.java.class_file import ClassFile, read_class
from judge.languages.java.outline import Outline, outline_of
from judge.languages.linking import Unit, links
from judge.languages.reading import Compiler, Reading, Tree, source_of
from judge.model import Files, Source
from judge.text import as_utf8


def resembles(text: bytes) -> bool:
    return b"void main" in text and b"System." in text


def readings(tree: Tree, sources: Sequence[str], compiler: Compiler | None) -> Iterator[Reading]:
    outlines = {name: outline_of(tree[name]) for name in sources}
    units = {name: _unit(outline, outlines) for name, outline in outlines.items()}
    entries = [name for name in sources if outlines[name].mains]
    for entry in entries or sources[:1]:
        outline = outlines[entry]
        for link in links(entry, units):
            declared = {kind for name in link.units for kind in outlines[name].types}
            unmet = {word for name in link.units for word in outlines[name].mentions} - declared
            reading = Reading(
                source=source_of(tree, entry, link.units),
                uses=link.units,
                is_program=bool(entries),
                reads_input=any(outlines[name].reads_input for name in link.units),
                is_broken=outline.is_broken,
                variation=link.variation,
                is_fallback=link.is_fallback,
                lacks=tuple(name for name in sources if unmet.intersection(outlines[name].types)),
            )
            yield reading
            for main in outline.mains if len(outline.mains) > 1 and not link.variation else ():
                source = replace(reading.source, main=main)
                yield replace(reading, source=source, variation=f"from {main}", is_fallback=True)


def _unit(outline: Outline, everything: Mapping[str, Outline]) -> Unit:
    """A type of another package is needed only where that package is mentioned too."""
    packages = {
        other.package
        for other in everything.values()
        if other.package == outline.package
        or (other.package and outline.mentions.issuperset(other.package.split(".")))
    }
    imported = {path.rpartition(".")[2]: path for path in outline.imports}
    needs = {
        imported.get(word) or f"{package}.{word}"
        for word in outline.mentions
        for package in packages
    }
    return Unit(frozenset(f"{outline.package}.{name}" for name in outline.types), frozenset(needs))


def as_javac_needs(source: Source) -> Source:
    """With only the sources to compile, each named after its public class."""
    files = {name: text for name, text in source.files if not name.lower().endswith(".java")}
    texts, names = dict(source.files), []
    others = (name for name in texts if name.lower().endswith(".java"))
    for name in dict.fromkeys((source.entry, *(source.units or others))):
        folder, base = posixpath.split(name)
        public = outline_of(as_utf8(texts[name])).public
        names.append(posixpath.join(folder, f"{public or base.rpartition('.')[0]}.java"))
        files.setdefault(names[-1], texts[name])
    units = tuple(dict.fromkeys(names))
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
