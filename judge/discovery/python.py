"""Each Python file as a program, with the rest of its folder beside it."""

import posixpath
import sys
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from judge.discovery.candidate import Candidate, Project, remoteness, source_of, sources_of
from judge.discovery.file_names import stem
from judge.languages.file_trees import Tree, fits
from judge.languages.python.outline import INPUT, Import, Outline, outline_of, parse
from judge.syntax.limits import has_any

_TEST_TOOLS = frozenset({"unittest", "pytest"})
_MAX_STEPS = 2_000_000
"""For following one hand-in's imports. Past it a file is simply run, with the others beside it."""


def resembles(text: bytes) -> bool:
    return has_any(text, b"print(", b"stdout.write(") and (
        has_any(text, b"input(", b"sys.stdin") or parse(text) is not None
    )


def candidates(project: Project, language: str) -> Iterator[Candidate]:
    tree, sources = project.tree, project.sources[language]
    outlines = {name: outline_of(tree[name]) for name in sources}
    parts = {part for name in sources for part in name.removesuffix(".py").split("/")}
    own_imports = {
        name: [found for found in outline.imports if parts & {*found.parts, *found.members}]
        for name, outline in outlines.items()
    }
    steps_left, source_for = _MAX_STEPS, sources_of(tree)
    for entry, outline in outlines.items():
        modules = _Modules(tree, outlines, own_imports, entry, steps_left)
        steps_left = modules.steps_left
        used = [outlines[name] for name in modules.uses]
        reads_input = _reaches_input(outline, used) or steps_left <= 0
        imported = {found.parts[0] for found in outline.imports if found.parts}
        is_driver = len(used) > 1
        reading = Candidate(
            source=(source_for if modules.tree is tree else sources_of(modules.tree))(
                entry, modules.places
            ),
            uses=modules.uses,
            is_program=outline.is_program or (is_driver and not outline.definitions),
            reads_input=reads_input,
            is_test=is_driver and bool(imported & _TEST_TOOLS or "StringIO" in outline.mentions),
            lacks=tuple(modules.lacks),
        )
        yield reading
        # On the student's machine such a file may have lain elsewhere.
        if shadows := [name for name in modules.shadows if name != entry]:
            rest = {name: text for name, text in modules.tree.items() if name not in shadows}
            yield replace(
                reading,
                source=source_of(rest, entry),
                variation=f"without {', '.join(shadows)}",
                is_fallback=True,
            )


class _Modules:
    """The modules that an entry imports, directly or not.

    An editor puts a project's top folder on the path, and a course site flattens folders. So a
    module that is not where Python would look is copied there, if one file is clearly meant.
    """

    def __init__(
        self,
        tree: Tree,
        outlines: Mapping[str, Outline],
        imports: Mapping[str, list[Import]],
        entry: str,
        steps_left: int,
    ) -> None:
        self._imports, self.steps_left = imports, steps_left
        self.tree, self._outlines, self._entry = tree, outlines, entry
        self._home = posixpath.dirname(entry)
        self.places = {entry: entry}
        """For each module's path in the sandbox, the file that was handed in."""
        self.lacks: list[str] = []
        self._edits_path = False
        pending = [entry]
        while pending and self.steps_left > 0:
            known = set(self.places)
            self._follow(pending.pop())
            pending += (place for place in self.places if place not in known)

    @property
    def uses(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.places.values()))

    @property
    def shadows(self) -> list[str]:
        """Files that would be imported in place of the standard library's."""
        beside = (name for name in self._outlines if posixpath.dirname(name) == self._home)
        return [name for name in beside if stem(name) in sys.stdlib_module_names]

    def _follow(self, place: str) -> None:
        outline = self._outlines[self.places[place]]
        self._edits_path |= outline.edits_path
        self.steps_left -= len(self.places) + len(outline.definitions)
        for found in self._imports[self.places[place]]:
            base = place if found.level else self._entry
            for _ in range(min(max(found.level, 1), 40)):
                base = posixpath.dirname(base)
            paths = [found.parts[:n] for n in range(1, min(len(found.parts), 40) + 1)]
            for parts in paths + [(*found.parts, member) for member in found.members]:
                if self.steps_left <= 0:
                    return
                self.steps_left -= 10
                if name := self._beside(base, parts):
                    self.places.setdefault(name, name)
                    if found.level and place == self._entry:  # a script is in no package
                        self.lacks.append(name)
                elif not found.level and parts[0] not in sys.stdlib_module_names:
                    self._fetch(parts, may_be_flat=parts == found.parts)

    def _beside(self, folder: str, parts: tuple[str, ...]) -> str | None:
        path = posixpath.join(folder, *parts)
        names = (f"{path}/__init__.py", f"{path}.py")
        return next((name for name in names if name in self._outlines), None)

    def _fetch(self, parts: tuple[str, ...], *, may_be_flat: bool) -> None:
        path, self.steps_left = "/".join(parts), self.steps_left - 3 * len(self.tree)
        options = [(f"{path}/__init__.py",) * 2, (f"{path}.py",) * 2]
        options += [(f"{parts[-1]}.py", f"{path}.py")] * (may_be_flat and len(parts) > 1)
        for ending, relative in options:
            found = [name for name in self._outlines if f"/{name}".endswith(f"/{ending}")]
            ranks = [remoteness(name, self._entry) for name in found]
            if not found:
                continue
            if ranks.count(min(ranks)) == 1:
                name, place = found[ranks.index(min(ranks))], posixpath.join(self._home, relative)
                if self._edits_path:  # it says itself where its modules are
                    self.places.setdefault(name, name)
                elif name != self._entry and fits(place, self.tree):
                    self.tree = {**self.tree, place: self.tree[name]}
                    self.places[place] = name
            return


def _reaches_input(entry: Outline, modules: Sequence[Outline]) -> bool:
    """By name alone, and so generously. What a module does merely on import does not count."""
    seen, pending = set[str](), set(entry.mentions)
    while pending:
        seen |= pending
        pending = {
            behind
            for module in modules
            for name in pending & module.definitions.keys()
            for behind in module.definitions[name]
        } - seen
    return bool(seen & INPUT)
