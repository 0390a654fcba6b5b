"""A setter's program, with those files of the problem's folder that it uses."""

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
    """Follows what a program includes, imports or names, and what those files do in turn.

    A file is looked for beside the program, and then in the problem's folder.
    """

    def __init__(
        self, source: Source, family: Family, folder: Path, may_share: Callable[[Path], bool]
    ) -> None:
        path = Path(os.path.abspath(source.name))
        self._source, self._family, self._may_share = source, family, may_share
        self._homes = path if source.is_folder else path.parent, Path(os.path.abspath(folder))
        self._texts, self._units, self._has_data = dict(source.files), [source.entry], False
        self._bytes = sum(map(len, self._texts.values()))
        self.paths: dict[str, Path] = {}
        """Of the files that were added, by their names beside the program."""
        self.only_named: set[Path] = set()
        self.lacks_testlib = False

    def gather(self, stated: Sequence[str], extensions: tuple[str, ...]) -> Source:
        """`stated` are files and folders that it uses in ways that its source does not show."""
        self._extensions, source = extensions, self._source
        if source.is_folder:
            self._units = source.units_ending(posixpath.splitext(source.entry)[1])
        pending = list(self._units)
        for name in stated:
            pending += self._stated(name)
        for name in pending:
            if posixpath.basename(name) != TESTLIB_HEADER:  # it is long, and uses nothing of ours
                pending += self._follow(name)
        return self._assembled() if self.paths else source

    def _stated(self, name: str) -> Iterator[str]:
        path, self._has_data = self._homes[1] / name, True
        inner = [f"{name}/{file}" for file, _ in read_folder(path, True)] if path.is_dir() else []
        for file in map(posixpath.normpath, inner or [name]):
            if file not in self._texts and (file.startswith("../") or not self._add(file)):
                raise UsageError(
                    f"problem.yaml says that {self._source.name} uses {file}, which is not in "
                    f"{self._homes[1]} or holds test data. Correct `programs` there."
                )
            if file.endswith(posixpath.splitext(self._source.entry)[1]):
                yield file

    def _follow(self, name: str) -> list[str]:
        dependencies = self._family.dependencies(name, self._texts[name])
        added = [file for file in _tidy(dependencies.included) if self._add(file)]
        added += (units := [file for file in _tidy(dependencies.compiled) if self._add(file)])
        added += (companions := list(self._companions(dependencies, added)))
        self._units += units + companions
        for file in _tidy(dependencies.texts):
            if not (file.startswith("../") or file.endswith(self._extensions)):
                if self._add(file):
                    self.only_named.add(self.paths[file])
                self._has_data |= file in self._texts
        if _has_testlib(dependencies.included) and not _has_testlib(list(self._texts)):
            self.lacks_testlib = True
        return added

    def _companions(self, dependencies: Dependencies, headers: Sequence[str]) -> Iterator[str]:
        """`graph.cpp` goes with `graph.h`, unless it is a program of its own."""
        for header in list(headers):
            for ending in dependencies.companion_endings:
                name = posixpath.splitext(header)[0] + ending
                if name not in self._texts and (path := self._find(name)):
                    is_program = self._family.dependencies(
                        name, read_source(path).main_text
                    ).has_main
                    if not is_program and self._add(name):
                        yield name

    def _find(self, name: str) -> Path | None:
        for home in self._homes:
            path = Path(os.path.normpath(home / name))
            is_inside = any(map(path.is_relative_to, self._homes))
            if is_inside and os.path.isfile(path) and self._may_share(path):
                return path
        return None

    def _add(self, name: str) -> bool:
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
        """As deep in folders as its `#include "../x.h"` needs."""
        depth = max(name.split("/").count("..") for name in self._texts)
        above = self._homes[0].parts[len(self._homes[0].parts) - depth :]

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
