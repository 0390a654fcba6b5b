"""List the programs that a folder's Python files could be: each file, with what it imports."""

import posixpath
import sys
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.discovery.candidate import Candidate, Project, remoteness, source_of, sources_of
from judge.discovery.file_names import stem
from judge.languages.file_trees import Tree, fits
from judge.syntax.limits import has_any
from judge.syntax.python import parse
from judge.syntax.python.imports import Import
from judge.syntax.python.outline import INPUT_NAMES, Outline, outline_of

_TEST_TOOLS = frozenset({"unittest", "pytest"})
_MAX_STEPS = 2_000_000
"""The limit on the work of following one hand-in's imports.

Past it, a file is simply run with the other files beside it.
"""
_MAX_PACKAGE_DEPTH = 40


class _PythonFiles(Struct, frozen=True):
    """A folder's files, with what is known about those in Python."""

    tree: Tree
    outlines: Mapping[str, Outline]
    own_imports: Mapping[str, list[Import]]
    """Each Python file's imports that may mean another of these files."""


def resembles(text: bytes) -> bool:
    """True if a file whose name does not show its language looks like a Python program."""
    if not has_any(text, b"print(", b"stdout.write("):
        return False
    return has_any(text, b"input(", b"sys.stdin") or parse(text) is not None


def candidates(project: Project, language: str) -> Iterator[Candidate]:
    """Yield a candidate for each Python file, and a fallback if a file hides a standard module."""
    files = _read_files(project.tree, project.sources[language])
    steps_left, shared_source_for = _MAX_STEPS, sources_of(files.tree)
    for entry, outline in files.outlines.items():
        modules = _ImportedModules(files, entry, steps_left)
        steps_left = modules.steps_left
        source_for = shared_source_for if modules.tree is files.tree else sources_of(modules.tree)
        used = [files.outlines[name] for name in modules.uses]
        imports_own_modules = len(used) > 1
        candidate = Candidate(
            source=source_for(entry, modules.places),
            uses=modules.uses,
            is_program=outline.is_program or (imports_own_modules and not outline.definitions),
            reads_input=_reaches_input(outline, used) or steps_left <= 0,
            is_test=imports_own_modules and _uses_test_tools(outline),
            lacks=tuple(modules.lacks),
        )
        yield candidate
        # On the student's machine, such a file may have been in another folder.
        if shadows := [name for name in modules.shadows if name != entry]:
            rest = {name: text for name, text in modules.tree.items() if name not in shadows}
            yield replace(
                candidate,
                source=source_of(rest, entry),
                variation=f"without {', '.join(shadows)}",
                is_fallback=True,
            )


def _read_files(tree: Tree, sources: Sequence[str]) -> _PythonFiles:
    outlines = {name: outline_of(tree[name]) for name in sources}
    parts = {part for name in sources for part in name.removesuffix(".py").split("/")}
    own_imports = {
        name: [found for found in outline.imports if parts & {*found.parts, *found.members}]
        for name, outline in outlines.items()
    }
    return _PythonFiles(tree, outlines, own_imports)


def _uses_test_tools(outline: Outline) -> bool:
    packages = {found.parts[0] for found in outline.imports if found.parts}
    return bool(packages & _TEST_TOOLS) or "StringIO" in outline.mentions


class _ImportedModules:
    """The folder's modules that an entry file imports, directly or through others.

    An editor puts a project's top folder on `sys.path`, and a course site may remove subfolders. So
    a module that is not where Python would look is copied there, if one file is clearly meant.
    """

    def __init__(self, files: _PythonFiles, entry: str, steps_left: int) -> None:
        self._outlines, self._imports = files.outlines, files.own_imports
        self._entry, self._home = entry, posixpath.dirname(entry)
        self.steps_left = steps_left
        self.tree = files.tree
        """The folder's files, with the copies that the imports need."""
        self.places = {entry: entry}
        """The file that was handed in, for each module's path in the sandbox."""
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
        """The files beside the entry that would be imported in place of a standard module."""
        beside = (name for name in self._outlines if posixpath.dirname(name) == self._home)
        return [name for name in beside if stem(name) in sys.stdlib_module_names]

    def _follow(self, place: str) -> None:
        """Add the modules that the module at this place imports."""
        outline = self._outlines[self.places[place]]
        self._edits_path |= outline.edits_path
        self.steps_left -= len(self.places) + len(outline.definitions)
        for found in self._imports[self.places[place]]:
            base = place if found.level else self._entry
            for _ in range(min(max(found.level, 1), _MAX_PACKAGE_DEPTH)):
                base = posixpath.dirname(base)
            for parts in found.possible_modules(_MAX_PACKAGE_DEPTH):
                if self.steps_left <= 0:
                    return
                self.steps_left -= 10
                if name := self._module_file(base, parts):
                    self.places.setdefault(name, name)
                    if found.level and place == self._entry:  # a script cannot import relatively
                        self.lacks.append(name)
                elif not found.level and parts[0] not in sys.stdlib_module_names:
                    self._find_elsewhere(parts, may_be_flat=parts == found.parts)

    def _module_file(self, folder: str, parts: tuple[str, ...]) -> str | None:
        path = posixpath.join(folder, *parts)
        names = (f"{path}/__init__.py", f"{path}.py")
        return next((name for name in names if name in self._outlines), None)

    def _find_elsewhere(self, parts: tuple[str, ...], *, may_be_flat: bool) -> None:
        """Look for a module in all folders. With `may_be_flat`, also outside its package."""
        self.steps_left -= 3 * len(self.tree)
        path = "/".join(parts)
        # Each key is an end of a file's path. Its value is where Python would look for that file.
        wanted = {name: name for name in (f"{path}/__init__.py", f"{path}.py")}
        if may_be_flat and len(parts) > 1:
            wanted[f"{parts[-1]}.py"] = f"{path}.py"
        for ending, relative in wanted.items():
            if found := [name for name in self._outlines if f"/{name}".endswith(f"/{ending}")]:
                self._add_nearest(found, posixpath.join(self._home, relative))
                return

    def _add_nearest(self, names: list[str], place: str) -> None:
        """Use the file that is nearest to the entry as the module at `place`, unless two tie."""
        ranks = [remoteness(name, self._entry) for name in names]
        if ranks.count(min(ranks)) > 1:
            return
        name = names[ranks.index(min(ranks))]
        if self._edits_path:  # the program itself says where its modules are
            self.places.setdefault(name, name)
        elif name != self._entry and fits(place, self.tree):
            self.tree = {**self.tree, place: self.tree[name]}
            self.places[place] = name


def _reaches_input(entry: Outline, modules: Sequence[Outline]) -> bool:
    """True if the entry's top-level code may lead to a read of standard input.

    Only names are followed, so the answer errs towards True. What another module does when it is
    merely imported does not count.
    """
    seen, pending = set[str](), set(entry.mentions)
    while pending:
        seen |= pending
        reached = set[str]()
        for module in modules:
            for name in pending & module.definitions.keys():
                reached |= module.definitions[name]
        pending = reached - seen
    return bool(seen & INPUT_NAMES)
