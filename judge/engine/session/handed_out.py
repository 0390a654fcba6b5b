"""Add a problem's handed-out files to each program, because students have them in their folders."""

import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.format import PROBLEM_FILE
from judge.formats.globs import with_parents
from judge.formats.inventory.kinds import is_header, is_source_name
from judge.formats.own.handed_out import files_for_programs
from judge.hashing import files_digest
from judge.languages import MAX_SOURCE_MB, family_of, make_program
from judge.model.problem import Problem
from judge.model.program import MIB, Program, Source
from judge.syntax.traits import traits_of

_ATTACHMENTS = "attachments/"


class HandedOutFiles:
    """The handed-out files. A program gets all data files, but only the sources that it uses."""

    def __init__(self, problem: Problem, extensions: tuple[str, ...]) -> None:
        """A file is a source if it has one of the `extensions` of the configured languages."""
        self.paths = files_for_programs(problem)
        _require_small(problem, self.paths)
        self.data: dict[str, bytes] = {}
        self.sources: dict[str, bytes] = {}
        for name, path in self.paths.items():
            is_source = is_source_name(name) or name.endswith(extensions)
            files = self.sources if is_source else self.data
            files[name] = path.read_bytes()
            # Other judges offer each attachment as a download, so programs name it without its
            # folder.
            files.setdefault(name.removeprefix(_ATTACHMENTS), files[name])

    @property
    def digest(self) -> str:
        return files_digest(sorted((self.data | self.sources).items()))

    def added_to(self, program: Program) -> Program:
        """Add the files. A data file replaces the student's own copy, but a source does not."""
        source, home = program.source, posixpath.dirname(program.source.entry)
        needed, compiled = self._needed_by(program) if self.sources else ({}, [])
        added = {posixpath.join(home, name): text for name, text in (self.data | needed).items()}
        if not added:
            return program
        # A file system may take `Data.txt` and `data.txt` for one file.
        files_added = {name.lower() for name in added}
        taken = {part for name in files_added for part in with_parents(name)}
        own = {
            name: text
            for name, text in source.files
            if name.lower() not in taken and files_added.isdisjoint(with_parents(name.lower()))
        }
        units = source.units
        if needed:
            units = (*_units_of(program), *(posixpath.join(home, name) for name in compiled))
        whole = replace(
            source,
            files=tuple((own | added | {source.entry: source.main_text}).items()),
            units=units,
            is_folder=source.is_folder or bool(self.data),
        )
        return make_program(whole, program.language)

    def removed_from(self, source: Source) -> Source:
        """Return the student's own part of a program, without the sources that were handed out."""
        given = set(self.sources.values())
        files = {n: text for n, text in source.files if n == source.entry or text not in given}
        units = tuple(name for name in source.units if name in files)
        return replace(source, files=tuple(files.items()), units=units)

    def _needed_by(self, program: Program) -> tuple[dict[str, bytes], list[str]]:
        """Return the handed-out sources that the program needs, and which of them to compile."""
        source, family = program.source, family_of(program.language)
        own, home = dict(source.files), posixpath.dirname(source.entry)
        present = {posixpath.basename(name).lower() for name in own} - {"__init__.py"}
        is_python = program.language.family == "python"
        pending = [
            (posixpath.relpath(f"/{name}", f"/{home}"), text)
            for name, text in own.items()
            if name in _units_of(program) or is_header(name)
        ]
        defined = {name for file in pending for name in _defined_in(*file)}
        needed, compiled = {}, []

        def lacking(names: Iterable[str]) -> Iterator[str]:
            for name in map(posixpath.normpath, names):
                is_own = posixpath.basename(name).lower() in present
                is_there = is_own or name in needed or posixpath.join(home, name) in own
                if name in self.sources and not is_there:
                    yield name

        for file, text in pending:
            dependencies = family.dependencies(file, text)
            for name in lacking(dependencies.included):
                needed[name] = self.sources[name]
                pending.append((name, needed[name]))
            stems = [posixpath.splitext(name)[0] for name in dependencies.included]
            companions = [
                stem + ending for stem in stems for ending in dependencies.companion_endings
            ]
            for name in lacking([*dependencies.compiled, *companions]):
                # Skip starter code, whatever its file is called: it defines `main`, or a name that
                # the student's files define too.
                if _defined_in(name, self.sources[name]).isdisjoint({*defined, "main"}):
                    needed[name] = self.sources[name]
                    pending.append((name, needed[name]))
                    if not is_python:
                        compiled.append(name)
        return needed, compiled


def _units_of(program: Program) -> list[str]:
    is_python = program.language.family == "python"
    return program.source.units_ending(*((".py",) if is_python else program.language.extensions))


def _defined_in(name: str, text: bytes) -> set[str]:
    traits = traits_of(name, text)
    return traits.defined if traits else set()


def _require_small(problem: Problem, paths: dict[str, Path]) -> None:
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    if sum(sizes.values()) > MAX_SOURCE_MB * MIB:
        largest = max(sizes, key=sizes.__getitem__)
        raise UsageError(
            f"{problem.folder / PROBLEM_FILE}: what `handout` lists is laid beside each program, "
            f"and may hold {MAX_SOURCE_MB} MiB at most. If no program reads {largest}, list it "
            "under `unused` too."
        )
