"""Where a program uses what its problem forbids."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from judge.decoding import as_utf8
from judge.languages.family import Family
from judge.model.program import Source
from judge.syntax import Mention, TooComplexError
from judge.text import visible

TOO_COMPLEX = "it is too large or too deeply nested, with its macros written out"
_MAX_SHOWN = 5
_MAX_READ_BYTES = 128 << 10


class Use(Struct, frozen=True, order=True):
    file: str
    line: int
    name: str


class Uses(Struct, frozen=True):
    found: Sequence[Use] = ()
    unchecked: Sequence[tuple[str, str]] = ()
    """(file, why)"""


def forbidden_in(
    source: Source, family: Family, names: Sequence[str], *, compiles: bool = True
) -> list[str]:
    """In words. What cannot be checked counts too, unless the program cannot run either."""
    uses = family.forbidden_uses(source, names)
    found = sorted(set(uses.found))
    said = [
        f"{use.file}, line {use.line}, uses {use.name}, which is forbidden"
        for use in found[:_MAX_SHOWN]
    ]
    if (rest := len(found) - _MAX_SHOWN) > 0:
        said[-1] += f" (and {rest} more)"
    if compiles:
        said += (
            f"{file} cannot be checked for {', '.join(names)}, as {why}"
            for file, why in uses.unchecked[:_MAX_SHOWN]
        )
    return list(map(visible, said))


def uses_in_c(source: Source, names: Sequence[str], endings: tuple[str, ...]) -> Uses:
    """The uses in a C or C++ program, whose compiled files have these endings."""
    from judge.syntax.c_names import library_mentions

    def mentions_in(texts: Mapping[str, str], wanted: Collection[str]) -> Iterable[Mention]:
        language = "c" if source.entry.endswith(".c") else "cpp"
        units = [file for file in source.units_ending(*endings) if file in texts]
        return library_mentions(units, language, texts, wanted)

    return _uses(source, names, _with_included(source, endings), mentions_in)


def uses_in_java(source: Source, names: Sequence[str]) -> Uses:
    from judge.syntax.java_names import library_mentions

    return _uses(source, names, source.units_ending(".java"), library_mentions)


def _with_included(source: Source, endings: tuple[str, ...]) -> list[str]:
    """The compiled files, and each other file that an `#include` in those may name."""
    files = dict(source.files)
    read = [name for name in source.units_ending(*endings) if name in files]
    for name in read:
        lines = as_utf8(files[name][:_MAX_READ_BYTES]).lower().splitlines()
        text = b"\n".join(line for line in lines if b"#" in line and b"include" in line)
        for other in files:
            base = posixpath.basename(other).lower().encode(errors="replace")
            if other not in read and (base + b'"' in text or base + b">" in text):
                read.append(other)
    return read


def _uses(
    source: Source,
    names: Sequence[str],
    read: Sequence[str],
    mentions_in: Callable[[Mapping[str, str], Collection[str]], Iterable[Mention]],
) -> Uses:
    """In these languages `Arrays.sort` forbids any library's `sort`."""
    texts, unchecked = {}, []
    for file, content in source.files:
        if file in read and len(content) > _MAX_READ_BYTES:
            unchecked.append((file, f"it has over {_MAX_READ_BYTES >> 10} KiB"))
        elif file in read:
            lines = as_utf8(content).splitlines()
            texts[file] = b"\n".join([*lines, b""]).decode("utf-8-sig", errors="replace")
    paths = {name: name.removesuffix(".h").replace("::", ".").split(".") for name in names}
    try:
        mentions = list(mentions_in(texts, {path[-1] for path in paths.values()}))
    except (TooComplexError, RecursionError):
        return Uses(unchecked=[(source.entry, TOO_COMPLEX)])
    found = []
    for mention in mentions:
        written = [*mention.owners, mention.name]
        name = next((name for name, path in paths.items() if path[-2:] == written), mention.name)
        found.append(Use(mention.file, mention.line, name))
    return Uses(found, unchecked)
