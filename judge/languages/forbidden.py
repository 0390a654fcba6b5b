"""Find where a program uses the names that its problem forbids, and report those places."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from judge.decoding import as_text
from judge.model.program import Source
from judge.syntax import Mention, TooComplexError
from judge.text import visible

TOO_COMPLEX = "it is too large or too deeply nested, with its macros written out"
_MAX_SHOWN = 5
_MAX_READ_BYTES = 128 << 10


class Use(Struct, frozen=True, order=True):
    """One place where a program uses a forbidden name."""

    file: str
    line: int
    name: str


class Uses(Struct, frozen=True):
    found: Sequence[Use] = ()
    unchecked: Sequence[tuple[str, str]] = ()
    """The name of each file that could not be checked, with the reason."""


class FindsUses(Protocol):
    """The part of a language's `Family` that finds forbidden names."""

    def forbidden_uses(self, source: Source, names: Sequence[str]) -> Uses: ...


def forbidden_in(
    source: Source, family: FindsUses, names: Sequence[str], *, compiles: bool = True
) -> list[str]:
    """Return a message for each use of a forbidden name, and for each file that is not checked.

    A file that is not checked does not matter if the program does not compile either.
    """
    uses = family.forbidden_uses(source, names)
    found = sorted(set(uses.found))
    messages = [
        f"{use.file}, line {use.line}, uses {use.name}, which is forbidden"
        for use in found[:_MAX_SHOWN]
    ]
    if len(found) > _MAX_SHOWN:
        messages[-1] += f" (and {len(found) - _MAX_SHOWN} more)"
    if compiles:
        messages += (
            f"{file} cannot be checked for {', '.join(names)}, as {reason}"
            for file, reason in uses.unchecked[:_MAX_SHOWN]
        )
    return list(map(visible, messages))


def uses_in_c(source: Source, names: Sequence[str], endings: tuple[str, ...]) -> Uses:
    """Return the uses in a C or C++ program, whose compiled files have these endings."""
    from judge.syntax.c.names import library_mentions

    def mentions_in(texts: Mapping[str, bytes], wanted: Collection[str]) -> Iterable[Mention]:
        grammar = "c" if source.entry.endswith(".c") else "cpp"
        units = [file for file in source.units_ending(*endings) if file in texts]
        return library_mentions(units, grammar, texts, wanted)

    try:
        files = _units_and_included_files(source, endings)
    except TooComplexError:
        return Uses(unchecked=[(source.entry, TOO_COMPLEX)])
    return _uses(source, names, files, mentions_in)


def uses_in_java(source: Source, names: Sequence[str]) -> Uses:
    from judge.syntax.java.names import library_mentions

    return _uses(source, names, source.units_ending(".java"), library_mentions)


def _units_and_included_files(source: Source, endings: tuple[str, ...]) -> list[str]:
    """Return the compiled files, and each other file that an `#include` in those may name."""
    from judge.syntax.c.includes import includes_in
    from judge.syntax.tokens import parse_source, with_plain_line_ends

    files = dict(source.files)
    reached = [name for name in source.units_ending(*endings) if name in files]
    for name in reached:  # the list grows meanwhile
        if len(reached) == len(files):
            break
        text = with_plain_line_ends(as_text(files[name][:_MAX_READ_BYTES]))
        headers = [one.header.lower() for one in includes_in(parse_source("cpp", text).lines)]
        for other in files:
            base = posixpath.basename(other).lower()
            if other not in reached and any(header.endswith(base) for header in headers):
                reached.append(other)
    return reached


def _uses(
    source: Source,
    names: Sequence[str],
    files_to_check: Sequence[str],
    mentions_in: Callable[[Mapping[str, bytes], Collection[str]], Iterable[Mention]],
) -> Uses:
    """Find the uses in C, C++ or Java. Forbidding `Arrays.sort` forbids any library's `sort`."""
    from judge.syntax.tokens import with_plain_line_ends

    texts, unchecked = {}, []
    for file, content in source.files:
        if file in files_to_check and len(content) > _MAX_READ_BYTES:
            unchecked.append((file, f"it has over {_MAX_READ_BYTES >> 10} KiB"))
        elif file in files_to_check:
            texts[file] = with_plain_line_ends(as_text(content))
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
