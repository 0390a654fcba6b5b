"""Java ties a file's name to its class, which course sites and students do not."""

import posixpath

from msgspec.structs import replace

from judge.decoding import as_utf8
from judge.languages.java.class_file import ClassFile, read_class
from judge.languages.java.outline import outline_of
from judge.languages.reading import fits
from judge.model.program import Files, Source

_MAX_NAME_CHARACTERS = 60  # a longer one may fit no file's name; javac then says so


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
