"""Name a Java program's files as javac needs them, and choose the class to start.

Java ties a file's name to its public class, but course sites and students rename files.
"""

import posixpath

from msgspec.structs import replace

from judge.decoding import as_utf8
from judge.languages.file_trees import fits
from judge.languages.java.class_file import ClassFile, read_class
from judge.model.program import Files, Source
from judge.syntax.java.outline import outline_of

_MAX_NAME_CHARACTERS = 60  # a longer name may not fit a file name, so cut it; javac then complains


def as_javac_needs(source: Source) -> Source:
    """Return the program with only the sources to compile, each named after its public class."""
    files = {name: text for name, text in source.files if not name.lower().endswith(".java")}
    texts, names = dict(source.files), []
    others = (name for name in texts if name.lower().endswith(".java"))
    for name in dict.fromkeys((source.entry, *(source.units or others))):
        folder, base = posixpath.split(name)
        stem = _stem_for(as_utf8(texts[name]), base.rpartition(".")[0])
        names.append(posixpath.join(folder, f"{stem}.java"))
        files.setdefault(names[-1], texts[name])
    units = tuple(dict.fromkeys(names))
    # An IDE copies resource files to the top of the class path, so do the same.
    package = outline_of(as_utf8(source.main_text)).package.replace(".", "/")
    root = posixpath.dirname(source.entry).removesuffix(package).rstrip("/")
    for name in [name for name in files if name not in units]:
        top = f"/{name}".partition("/resources/")[2] or name.removeprefix(f"{root}/")
        if fits(top, files):
            files[top] = files[name]
    return replace(source, files=tuple(files.items()), entry=names[0], units=units)


def _stem_for(text: bytes, own_stem: str) -> str:
    """Return the name, without `.java`, under which javac takes this source."""
    outline = outline_of(text)
    if not outline.is_compact:
        return (outline.public or "")[:_MAX_NAME_CHARACTERS] or own_stem
    # `main` is outside any class, so Java names a class after the file. A capital letter keeps that
    # name from being a keyword, and underscores keep it from hiding another type.
    stem = "Main"
    if own_stem.isascii() and own_stem.isidentifier() and own_stem[0].isalpha():
        stem = own_stem[0].upper() + own_stem[1:]
    while stem in outline.mentions or stem in outline.types:
        stem += "_"
    return stem


def main_class(source: Source, made: Files) -> str:
    """Return the class to start, among those that javac `made` of `source`."""
    file = posixpath.basename(source.entry)

    def merit(found: ClassFile) -> tuple[bool, ...]:
        """Return the signs that this is the main class, the strongest first."""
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
