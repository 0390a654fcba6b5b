"""Find the problem's files that each test file needs: its helpers, fixtures and data.

A test runs with only these files, so a sample cannot show what a secret test holds.
"""

import os
import posixpath
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from judge.errors import UsageError
from judge.formats.cases import is_hidden
from judge.formats.format import PROBLEM_FILE
from judge.formats.globs import is_covered, with_parents
from judge.formats.workspace import WORKSPACE_FILE
from judge.model.problem import CaseFile, Problem, UnitTestFile
from judge.model.program import MIB
from judge.syntax.python import parse
from judge.syntax.python.imports import imports_in
from judge.syntax.traits import traits_of

TEST_LIST_FILE = "tests.json"
"""The file in which an exported problem, which has no reference solver, keeps its list of tests."""

_SOURCE_ENDINGS = (".py", ".java")
_LOADED_BY_PYTEST = ("__init__.py", "conftest.py")
_LOADED_BY_JUNIT = "junit-platform.properties"
_MAX_MB = 16


def is_named_like_tests(name: str) -> bool:
    """True for a file that pytest, unittest or JUnit would look for in a folder."""
    stem, ending = posixpath.splitext(posixpath.basename(name))
    is_test = stem.lower().startswith("test") or stem.endswith(("_test", "Test", "Tests"))
    return is_test and ending in _SOURCE_ENDINGS


class ProblemFiles:
    """The files of a problem's folder that its tests may be given, by their relative paths."""

    def __init__(self, problem: Problem, module: str) -> None:
        self._problem, self._folder = problem, problem.folder
        stem = module.replace(".", "/")
        self._own_names = {PROBLEM_FILE, TEST_LIST_FILE, *(stem + end for end in _SOURCE_ENDINGS)}

    @cached_property
    def names(self) -> list[str]:
        """All files but the settings, the ordinary cases, and a starter for the student's file."""
        problem = self._problem
        withheld = {path for case in problem.cases for path in case.paths}
        withheld.update(problem.authoring.generators, problem.judging_programs)
        names = []
        for root, folders, files in os.walk(self._folder):
            folders[:] = sorted(name for name in folders if _is_searched(Path(root, name)))
            for path in (Path(root, name) for name in sorted(files) if not is_hidden(name)):
                name = path.relative_to(self._folder).as_posix()
                is_unused = is_covered(name, problem.authoring.unused)
                if not (path in withheld or name in self._own_names or is_unused):
                    names.append(name)
        return names

    def test_files(
        self, names: Sequence[str], samples: Collection[str]
    ) -> tuple[UnitTestFile, ...]:
        """Return each test file with what it needs. The files in `samples` hold sample tests."""
        uses = {name: self._uses_of(name) for name in names}
        secret = {one for name in names if name not in samples for one in uses[name][0]}
        found = []
        for name, (named, nearby) in uses.items():
            others = nearby.difference(names)
            if name in samples:
                # A sample gets a whole folder only if it names no file in it.
                homes = set(map(posixpath.dirname, named & nearby))
                others = {one for one in others - secret if posixpath.dirname(one) not in homes}
            files = tuple(
                CaseFile(one, self._folder / one, is_binary=True) for one in sorted(named | others)
            )
            if sum(file.content.stat().st_size for file in files) > _MAX_MB * MIB:
                raise UsageError(
                    f"{self._folder / name} and the files that it names hold over {_MAX_MB} MiB. "
                    f"List those that no test reads under `unused` in {PROBLEM_FILE}."
                )
            found.append(UnitTestFile(name, files))
        return tuple(found)

    def _uses_of(self, test_file: str) -> tuple[set[str], set[str]]:
        """Return the files that a test file names, also through its helpers, and those nearby.

        A file is nearby if a string names its folder, or is a pattern that matches it.
        """
        homes = ["", *with_parents(test_file)][:-1]
        loaded = (posixpath.join(home, name) for home in homes for name in _LOADED_BY_PYTEST)
        pending = [test_file]
        if test_file.endswith(".py"):
            pending += (name for name in loaded if name in self.names)
        strings = set() if test_file.endswith(".py") else {_LOADED_BY_JUNIT}
        for name in pending:
            text = (self._folder / name).read_bytes()
            if traits := traits_of(name, text):
                strings |= traits.strings
                helpers = self._helpers_of(name, text, traits.names | traits.strings, homes)
                pending += sorted(set(helpers).difference(pending))
        paths = {posixpath.normpath(text).removeprefix("../") for text in strings if text}
        if test_file.endswith(".java"):  # a resource's path starts at the top of the class path
            paths |= {path.removeprefix("/") for path in paths}
        # The name of the student's file means that file, and no solution in another folder.
        paths -= set(map(posixpath.basename, self._own_names))
        named = (name for name in self.names if _is_named(name, paths))
        nearby = (name for name in self.names if _is_nearby(name, paths))
        return {*pending, *named}, set(nearby)

    def _helpers_of(
        self, name: str, text: bytes, words: set[str], homes: Sequence[str]
    ) -> Iterator[str]:
        """Yield the sources that this source imports, or in Java the classes that it names."""
        if name.endswith(".java"):
            sources = (one for one in self.names if one.endswith(".java"))
            yield from (one for one in sources if Path(one).stem in words)
            return
        modules = set(words) if Path(name).name == "conftest.py" else set()  # `pytest_plugins`
        tree = parse(text)
        for found in imports_in(tree) if tree else ():
            modules.add(found.module)
            modules.update(f"{found.module}.{member}".lstrip(".") for member in found.members)
        stems = {stem for module in modules for stem in with_parents(module.replace(".", "/"))}
        for home in (*homes, posixpath.dirname(name)):
            for stem in (posixpath.join(home, stem) for stem in stems):
                yield from {f"{stem}.py", f"{stem}/__init__.py"}.intersection(self.names)


def _is_searched(folder: Path) -> bool:
    """False for a tool's folder, and for one that `grade` or `export students` has written."""
    marks = (folder / name for name in ("assignment.yaml", WORKSPACE_FILE))
    return not (is_hidden(folder.name) or any(map(os.path.isfile, marks)))


def _is_named(name: str, paths: Collection[str]) -> bool:
    """True if one of the paths is the file's own, or its last parts."""
    parts = name.split("/")
    return any("/".join(parts[start:]) in paths for start in range(len(parts)))


def _is_nearby(name: str, paths: Collection[str]) -> bool:
    """True if a path names a folder above a data file, or could be completed to its name."""
    if name.endswith(_SOURCE_ENDINGS):
        return False
    if any(_is_named(folder, paths) for folder in list(with_parents(name))[:-1]):
        return True
    ending = posixpath.splitext(name)[1]
    for path in paths:
        is_pattern = "*" in path and bool(ending) and path.endswith(ending)
        if is_pattern and fnmatchcase(name, f"*{path}"):
            return True
        # These are the pieces of a name such as f"data/input{number}.txt".
        if path == ending or ("/" in path and name.startswith(path.partition("{")[0] or "/")):
            return True
    return False
