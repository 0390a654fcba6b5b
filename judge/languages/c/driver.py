"""Join a solution in C or C++ with the problem's driver, into one program for the compiler.

The student's code is edited as little as possible, and no edit moves a line. So messages and
addresses still point to the lines that were handed in.
"""

import itertools
import posixpath
from collections.abc import Iterator, Mapping

from msgspec.structs import replace
from tree_sitter import Node

from judge.decoding import as_utf8
from judge.languages.file_trees import fits
from judge.languages.sources import HEADERS
from judge.model.program import CompiledDriver, Source
from judge.syntax.c.outline import (
    Entity,
    Outline,
    Sort,
    included_path,
    outline_of,
    renamings,
    undefined_in,
)
from judge.syntax.trees import Replacement, edited, replacement, text_of, walk

_SOURCES = (".c", ".cpp", ".cc", ".cxx", ".c++")
_ALIASES = ("type_definition", "alias_declaration")


class Joining:
    """A solution and its driver, as they are read in order to join them."""

    def __init__(self, source: Source) -> None:
        assert source.compiled_driver
        self._source, self._home = source, posixpath.dirname(source.entry)
        self.driver: CompiledDriver = source.compiled_driver
        self.theirs = {name: outline_of(name, text) for name, text in self.driver.files}
        """The outline of each of the driver's files, by its name in the problem's folder."""
        self._files = dict(source.files)
        self._places = {name: self._beside_entry(name) for name in self.theirs}
        # The dot keeps the driver apart from a student's file of the same name.
        self.place = self._places[self.driver.name] = self._beside_entry(f".{self.driver.name}")
        self._included = self._students_files_for_driver()
        self.own: dict[str, Outline] = {}
        """The outline of each of the student's files that the compiler will read."""
        self._shared: set[str] = set()
        """The driver's files that the student includes too."""
        self.units = self._units()
        self._read_own_files()

    def joined(self) -> Source:
        """Return the whole program. The student's file remains its entry."""
        files = {name: text for name, text in self._files.items() if not self._is_replaced(name)}
        for name in self._files.keys() - files.keys():
            place = self._places[self._replacement_of(name)]
            if posixpath.dirname(name) != posixpath.dirname(place):
                files[name] = b'#include "%s"\n' % _relative(place, name)
        callbacks, repeated = list(self._callbacks()), list(self._repeated_types())
        for number, (name, outline) in enumerate(self.own.items()):
            edits = [*_without_main(outline, number), *_as_prototypes(outline, callbacks)]
            edits += (_without_definition(one) for one in outline.defined if one in repeated)
            files[name] = edited(outline.text, edits)
        new_names = {name: f"driver_{name}" for name in self._clashes(callbacks)}
        members = {name for outline in self._private.values() for name in outline.fields}
        for name, outline in self.theirs.items():
            edits = list(self._redirected_includes(name))
            edits += (_without_definition(one) for one in outline.defined if one in repeated)
            if name in self._private and new_names:
                edits += renamings(outline, new_names, members)
            place = self._places[name]
            files = {one: text for one, text in files.items() if fits(place, [one])}
            files[place] = edited(outline.text, edits)
        units = [name for name in self.units if name not in self._included.values()]
        return replace(self._source, files=tuple(files.items()), units=(*units, self.place))

    def _beside_entry(self, name: str) -> str:
        return posixpath.join(self._home, name)

    def _replacement_of(self, name: str) -> str:
        """Return the driver's header of which this file of the student's is a copy, or ""."""
        base = posixpath.basename(name).lower()
        headers = (other for other in self.theirs if other != self.driver.name)
        return next((other for other in headers if posixpath.basename(other).lower() == base), "")

    def _is_replaced(self, name: str) -> bool:
        return name != self._source.entry and bool(self._replacement_of(name))

    def _students_files_for_driver(self) -> dict[str, str]:
        """Map each name by which the driver includes the solution to the student's file for it.

        The entry takes the place of a file that the student has called otherwise.
        """
        entry, found = self._source.entry, {}
        for name in self.driver.included_files:
            is_header = name.lower().endswith(HEADERS)
            namesakes = self._namesakes(name, entry)
            usable = [one for one in namesakes if is_header or one in self._source.units_ending()]
            if usable:
                found[name] = usable[0]
        unmatched = [name for name in self.driver.included_files if name not in found]
        if unmatched and entry not in found.values():
            sources = [name for name in unmatched if not name.lower().endswith(HEADERS)]
            found[(sources or unmatched)[0]] = entry
        return found

    def _namesakes(self, included: str, includer: str) -> list[str]:
        """Return the student's files that an `#include` may mean, the likeliest first."""
        exact = posixpath.normpath(posixpath.join(posixpath.dirname(includer), included))
        base = posixpath.basename(included).lower()
        names = [name for name in self._files if posixpath.basename(name).lower() == base]
        return sorted(names, key=lambda name: (name not in (includer, exact), len(name)))

    def _units(self) -> list[str]:
        """Return the student's sources, without copies of the driver and rivals of the entry.

        A rival defines one of the driver's functions as the entry does. Starter code is one.
        """
        entry, *others = self._source.units_ending(*_SOURCES)
        taken = self._functions_for_driver(self._outline(entry))
        units = [] if entry.lower().endswith(HEADERS) else [entry]
        for name in others:
            outline = self._outline(name)
            offered = self._functions_for_driver(outline)
            is_copy = _is_named_like(name, self.driver.name) and outline.main and not offered
            if not (is_copy or taken & offered or self._is_replaced(name)):
                units.append(name)
        return units

    def _functions_for_driver(self, outline: Outline) -> set[object]:
        return {
            (one.scope, one.name, one.parameters)
            for one in outline.defined
            if one.sort is Sort.FUNCTION and one.name in self.driver.names and not one.is_static
        }

    def _outline(self, name: str) -> Outline:
        return outline_of(name, as_utf8(self._files[name]))

    def _read_own_files(self) -> None:
        """Read the student's sources, and follow their `#include` lines."""
        pending = list(dict.fromkeys((*self.units, *self._included.values())))
        for name in pending:  # the list grows meanwhile
            self.own[name] = self._outline(name)
            for included in self.own[name].included:
                found = self._namesakes(included, name)[:1]
                if header := self._replacement_of(included):
                    self._share(header)
                elif found:
                    pending += (one for one in found if one not in pending)
                elif _is_named_like(included, self.driver.name) and not self._included:
                    pending += self._lend_driver(included, name)

    def _lend_driver(self, included: str, includer: str) -> list[str]:
        """Give a student who includes the driver a copy. It is then treated as pasted code."""
        copy = posixpath.normpath(posixpath.join(posixpath.dirname(includer), included))
        if copy.startswith(("..", "/")) or not fits(copy, self._files):
            return []
        self._files[copy] = self.driver.text
        return [copy]

    def _share(self, header: str) -> None:
        if header not in self._shared:
            self._shared.add(header)
            for inner in filter(None, map(self._replacement_of, self.theirs[header].included)):
                self._share(inner)

    @property
    def _private(self) -> Mapping[str, Outline]:
        return {name: one for name, one in self.theirs.items() if name not in self._shared}

    def _callbacks(self) -> Iterator[Entity]:
        """Yield the functions that the driver defines for the solution to call.

        They are those in its headers. If it has none, they are those that it never uses itself.
        """
        driver, *headers = self.theirs.values()
        declared = {one.name for header in headers for one in header.declared}
        for one in driver.defined:
            if one.sort is Sort.FUNCTION and not one.is_static and one.name != "main":
                is_unused = not headers and not one.is_member and driver.mentions[one.name] == 1
                if one.name in declared or is_unused:
                    yield one

    def _clashes(self, callbacks: list[Entity]) -> set[str]:
        """Return the names that the driver and the solution each define for their own use."""
        own = [one for outline in self.own.values() for one in self._visible(outline)]
        theirs = [one for outline in self._private.values() for one in self._visible(outline)]
        if self.driver.language == "c":  # it has no overloads
            pasted = (one for one in own if any(_is_same(one, other) for other in callbacks))
            kept = {one.name for one in pasted}
        else:
            kept = {one.name for one in callbacks}
        kept |= {"main", *self.driver.names, *self._types_in_common()}
        for name in self._shared:
            kept |= {one.name for one in (*self.theirs[name].declared, *self.theirs[name].defined)}
        return ({one.name for one in own} & {one.name for one in theirs}) - kept

    def _visible(self, outline: Outline) -> Iterator[Entity]:
        """Yield the definitions that can clash with those in the other party's files."""
        for one in outline.defined:
            if not one.scope and (self._included or not one.is_static):
                yield one

    def _types_in_common(self) -> set[str]:
        """Return the driver's types that a solution's type of the same name may stand for."""
        outlines = self.theirs.values()
        types = {one.name for each in outlines for one in each.defined if one.sort is Sort.TYPE}
        if self._included or self.driver.language == "c":
            return types
        driver = self.theirs[self.driver.name]
        heads = (*undefined_in([driver]), *self._callbacks())
        passed = {word for one in heads for part in (one.result, *one.parameters) for word in part}
        aliases = (one for one in driver.root.children if one.type in _ALIASES)
        passed |= {text_of(word) for alias in aliases for word in walk(alias)}
        return types - (driver.defined_names - passed)

    def _repeated_types(self) -> Iterator[Entity]:
        """Yield the later of two equal types, if the driver includes the solution and both have it.

        A student copies such a type from the statement, so that the file compiles by itself.
        """
        own = [
            one
            for name in self._included.values()
            for one in self.own[name].defined
            if one.sort is Sort.TYPE
        ]
        for name, outline in self._private.items():
            start = min((start for start, _, _ in self._redirected_includes(name)), default=None)
            for theirs, ours in itertools.product(outline.defined, own):
                is_namesake = (theirs.scope, theirs.name) == (ours.scope, ours.name)
                if is_namesake and _tokens(theirs.node) == _tokens(ours.node):
                    yield ours if start is None or theirs.node.start_byte < start else theirs

    def _redirected_includes(self, name: str) -> Iterator[Replacement]:
        for path in self.theirs[name].includes:
            written = posixpath.join(posixpath.dirname(name), included_path(path))
            if own := self._included.get(posixpath.normpath(written)):
                yield path.start_byte, path.end_byte, b'"%s"' % _relative(own, self._places[name])


def _is_named_like(name: str, driver: str) -> bool:
    return posixpath.basename(name).lower() == driver.lower()


def _relative(target: str, includer: str) -> bytes:
    path = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(includer)}")
    return path.encode(errors="surrogateescape")


def _is_same(one: Entity, other: Entity) -> bool:
    """True for two functions that the linker cannot tell apart."""
    is_linked = one.sort is other.sort is Sort.FUNCTION and not one.is_static
    has_same_name = (one.scope, one.name) == (other.scope, other.name)
    return is_linked and has_same_name and one.parameters == other.parameters


def _without_main(outline: Outline, number: int) -> Iterator[Replacement]:
    """Yield the edits that make an ordinary function of the student's `main`."""
    if outline.main and outline.main.sort is Sort.FUNCTION:
        yield from _as_unused_function(outline.main, outline)
    # The grammar cannot see a `main` inside a macro, or among code that it cannot parse.
    if outline.main or outline.root.has_error or "main" not in outline.defined_names:
        yield from renamings(outline, {"main": f"own_main{number or ''}"}, ["main"])


def _as_unused_function(main: Entity, outline: Outline) -> Iterator[Replacement]:
    """Yield the edits that supply what only `main` may leave out: its type and its `return`.

    It also becomes inline, so that the compiler drops it, and what it calls need not be there.
    """
    function, head = main.node, b""
    is_declared = any(one.name == "main" for one in outline.declared)
    if function.parent == outline.root and not (is_declared or main.is_static):
        head = b"static __inline__ "
    if not main.result:
        head += b"int "
    yield function.start_byte, function.start_byte, head
    body = function.child_by_field_name("body")
    if body and not body.has_error and main.result != ("void",):
        yield body.end_byte - 1, body.end_byte - 1, b"return 0; "


def _tokens(node: Node) -> list[str]:
    return [text_of(one) for one in walk(node) if not one.children and one.type != "comment"]


def _without_definition(kind: Entity) -> Replacement:
    """Return the edit that leaves only the name of a class, or removes a `typedef`."""
    return replacement(kind.node.child_by_field_name("body") or kind.node, b"")


def _as_prototypes(outline: Outline, callbacks: list[Entity]) -> Iterator[Replacement]:
    """Yield the edits that take the bodies off the student's copies of the driver's functions."""
    for one in outline.defined:
        body = one.node.child_by_field_name("body")
        if body and not one.scope and any(_is_same(one, other) for other in callbacks):
            yield replacement(body, b";")
