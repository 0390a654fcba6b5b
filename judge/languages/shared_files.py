"""Add to a setter's program those files of the problem's folder that it uses."""

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.languages.family import Dependencies, Family
from judge.languages.sources import MAX_SOURCE_FILES, MAX_SOURCE_MB, read_folder, read_source
from judge.model.program import MIB, TESTLIB_HEADER, Source


class SharedFiles:
    """This class collects the files that a program includes, imports or names, recursively.

    It looks for each file beside the program first, and then in the problem's folder.
    """

    def __init__(
        self, source: Source, family: Family, folder: Path, may_share: Callable[[Path], bool]
    ) -> None:
        path = Path(os.path.abspath(source.name))
        self._source, self._family, self._may_share = source, family, may_share
        self._own_folder = path if source.is_folder else path.parent
        self._problem_folder = Path(os.path.abspath(folder))
        self._texts = dict(source.files)
        self._units = [source.entry]
        self._has_data = False
        self._bytes = sum(map(len, self._texts.values()))
        self.paths: dict[str, Path] = {}
        """The path of each file that was added, by the name that it has beside the program."""
        self.only_named: set[Path] = set()
        """The files that were added only because a string in the program holds their name."""
        self.lacks_testlib = False

    def gather(self, stated: Sequence[str], extensions: tuple[str, ...]) -> Source:
        """Return the source with the files that it uses.

        `stated` lists the files and folders that it uses in ways that its text does not show.
        """
        self._extensions, source = extensions, self._source
        if source.is_folder:
            self._units = source.units_ending(posixpath.splitext(source.entry)[1])
        pending = list(self._units)
        for name in stated:
            pending += self._stated(name)
        for name in pending:
            if posixpath.basename(name) != TESTLIB_HEADER:  # it is long, and needs no other file
                pending += self._follow(name)
        return self._assembled() if self.paths else source

    def _stated(self, name: str) -> Iterator[str]:
        """Add a file or folder that `problem.yaml` names, and yield the sources in it."""
        self._has_data = True
        path = self._problem_folder / name
        inner = [f"{name}/{file}" for file, _ in read_folder(path, True)] if path.is_dir() else []
        for file in map(posixpath.normpath, inner or [name]):
            if file not in self._texts and (file.startswith("../") or not self._add(file)):
                raise UsageError(
                    f"problem.yaml says that {self._source.name} uses {file}, which is not in "
                    f"{self._problem_folder} or holds test data. Correct `programs` there."
                )
            if file.endswith(posixpath.splitext(self._source.entry)[1]):
                yield file

    def _follow(self, name: str) -> list[str]:
        """Add the files that this file refers to. Return those that must be followed in turn."""
        dependencies = self._family.dependencies(name, self._texts[name])
        added = [file for file in _tidy(dependencies.included) if self._add(file)]
        units = [file for file in _tidy(dependencies.compiled) if self._add(file)]
        units += self._companions(dependencies, added + units)
        self._units += units
        for file in _tidy(dependencies.texts):
            if not (file.startswith("../") or file.endswith(self._extensions)):
                if self._add(file):
                    self.only_named.add(self.paths[file])
                self._has_data |= file in self._texts
        if _has_testlib(dependencies.included) and not _has_testlib(list(self._texts)):
            self.lacks_testlib = True
        return added + units

    def _companions(self, dependencies: Dependencies, headers: Sequence[str]) -> Iterator[str]:
        """Add and yield `graph.cpp` for `graph.h`, unless it is a program of its own."""
        for header in headers:
            for ending in dependencies.companion_endings:
                name = posixpath.splitext(header)[0] + ending
                if name not in self._texts and (path := self._find(name)):
                    text = read_source(path).main_text
                    if not self._family.dependencies(name, text).has_main and self._add(name):
                        yield name

    def _find(self, name: str) -> Path | None:
        homes = (self._own_folder, self._problem_folder)
        for home in homes:
            path = Path(os.path.normpath(home / name))
            is_inside = any(map(path.is_relative_to, homes))
            if is_inside and os.path.isfile(path) and self._may_share(path):
                return path
        return None

    def _add(self, name: str) -> bool:
        """Add the file with this name. Return True if it was found and is new."""
        if name in self._texts or not (path := self._find(name)):
            return False
        self._bytes += path.stat().st_size
        if self._bytes > MAX_SOURCE_MB * MIB or len(self._texts) >= MAX_SOURCE_FILES:
            raise UsageError(
                f"with {path}, {self._source.name} uses more than {MAX_SOURCE_MB} MiB or "
                f"{MAX_SOURCE_FILES} files. Make them fewer or smaller."
            )
        self._texts[name], self.paths[name] = path.read_bytes(), path
        return True

    def _assembled(self) -> Source:
        """Return the new source, placed deep enough in folders for any `#include "../x.h"`."""
        depth = max(name.split("/").count("..") for name in self._texts)
        above = self._own_folder.parts[len(self._own_folder.parts) - depth :]

        def placed(name: str) -> str:
            return posixpath.normpath(posixpath.join(*above, name))

        return replace(
            self._source,
            files=tuple({placed(name): text for name, text in self._texts.items()}.items()),
            entry=placed(self._source.entry),
            units=tuple(map(placed, self._units)),
            is_folder=self._source.is_folder or self._has_data,
        )


def _tidy(names: Sequence[str]) -> Iterator[str]:
    return (posixpath.normpath(name) for name in names if not name.startswith("/"))


def _has_testlib(names: Sequence[str]) -> bool:
    return TESTLIB_HEADER in map(posixpath.basename, names)
