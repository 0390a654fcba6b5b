"""Find the problem's files that each test file needs: its helpers, fixtures and data.

A test runs with only these files, so a sample cannot show what a secret test holds.
"""

import os
import posixpath
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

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

LOADED_BY_PYTEST = ("__init__.py", "conftest.py")
"""pytest loads these files from each folder above a test file."""

_SOURCE_ENDINGS = (".py", ".java")
_LOADED_BY_JUNIT = "junit-platform.properties"
_MAX_MB = 16


def is_named_like_tests(name: str) -> bool:
    """True for a file that pytest, unittest or JUnit would look for in a folder."""
    stem, ending = posixpath.splitext(posixpath.basename(name))
    is_test = stem.lower().startswith("test") or stem.endswith(("_test", "Test", "Tests"))
    return is_test and ending in _SOURCE_ENDINGS


class _Claim(NamedTuple):
    """How surely a test file means one of the problem's files. A greater claim is surer."""

    is_certain: bool
    """True if the test imports the file, or names it from its own folder or one above."""
    depth: int = 0
    """The depth of the deepest folder above the file that the test lies in or names."""
    is_named: bool = False
    """True if a string ends in the file's name, and does not just cover it as a folder or glob."""
    letters: int = 0
    """The length of the longest glob or piece of a name that fits the file."""


_CERTAIN = _Claim(is_certain=True, is_named=True)


class ProblemFiles:
    """The files of a problem's folder that its tests may be given, by their relative paths."""

    def __init__(self, problem: Problem, module: str) -> None:
        self._problem, self._folder = problem, problem.folder
        stem = module.replace(".", "/")
        self._own_names = {PROBLEM_FILE, TEST_LIST_FILE, *(stem + end for end in _SOURCE_ENDINGS)}
        self._claims: dict[str, dict[str, _Claim]] = {}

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
        secret = [name for name in names if name not in samples]
        found = []
        for name in names:
            given = self._for_sample(name, secret) if name in samples else self._claims_of(name)
            files = tuple(
                CaseFile(one, self._folder / one, is_binary=True) for one in sorted(given)
            )
            if sum(file.content.stat().st_size for file in files) > _MAX_MB * MIB:
                raise UsageError(
                    f"{self._folder / name} and the files that it names hold over {_MAX_MB} MiB. "
                    f"List those that no test reads under `unused` in {PROBLEM_FILE}."
                )
            found.append(UnitTestFile(name, files))
        return tuple(found)

    def safe_to_show(self, test_file: str, secret_tests: Collection[str]) -> set[str]:
        """Return the files for a test whose report students see.

        It gets no file that one of the files in `secret_tests` means more surely, and none that
        both merely cover with a folder or a glob. A file under `handout` is no secret.
        """
        claims = self._claims_of(test_file)
        rivals = [self._claims_of(name) for name in secret_tests if name != test_file]
        safe = set()
        for name, claim in claims.items():
            others = (rival[name] for rival in rivals if name in rival)
            is_safe = all(claim > other or (claim == other and claim.is_named) for other in others)
            if is_safe or is_covered(name, self._problem.handed_out):
                safe.add(name)
        return safe

    def _for_sample(self, test_file: str, secret_tests: Collection[str]) -> set[str]:
        """Return a sample's files. It gets a whole folder only if it names no data in it."""
        safe, claims = self.safe_to_show(test_file, secret_tests), self._claims_of(test_file)
        named = {name for name in safe if claims[name].is_named}
        homes = {posixpath.dirname(name) for name in named if _is_data(name)}
        return named | {name for name in safe if posixpath.dirname(name) not in homes}

    def _claims_of(self, test_file: str) -> dict[str, _Claim]:
        """Return the files that a test file may use, also through its helpers."""
        if test_file not in self._claims:
            sources, paths = self._sources_and_paths(test_file)
            self._claims[test_file] = _claims_by(paths, test_file, self.names)
            self._claims[test_file].update(dict.fromkeys(sources, _CERTAIN))
        return self._claims[test_file]

    def _sources_and_paths(self, test_file: str) -> tuple[list[str], set[str]]:
        """Return the test file with its helpers, and their strings as paths."""
        homes = _folders_above(test_file)
        loaded = (posixpath.join(home, name) for home in homes for name in LOADED_BY_PYTEST)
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
        return pending, paths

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


def _is_data(name: str) -> bool:
    return not name.endswith(_SOURCE_ENDINGS)


def _folders_above(name: str) -> list[str]:
    """Return the folders from the problem's own, which is "", down to the file's."""
    return ["", *with_parents(name)][:-1]


def _claims_by(paths: set[str], test_file: str, names: Sequence[str]) -> dict[str, _Claim]:
    """Return the files that a test file's strings name, or cover as a folder or a glob."""
    homes = _folders_above(test_file)
    certain, likely = _resolved(paths, homes, names)
    folders = {folder for name in names for folder in _folders_above(name)}
    folder_paths = {*paths, *map(posixpath.dirname, paths)} - {""}
    own_folders = set(homes).union(*_resolved(folder_paths, homes, folders))
    claims = dict.fromkeys(certain, _CERTAIN)
    for name in set(names) - certain:
        above = _folders_above(name)
        fitting = [path for path in paths if _is_data(name) and _could_complete(path, name)]
        is_in_named_folder = _is_data(name) and any(_tails(one) & paths for one in above[1:])
        if name in likely or fitting or is_in_named_folder:
            depth = max(depth for depth, folder in enumerate(above) if folder in own_folders)
            letters = 0 if name in likely else max(map(len, fitting), default=0)
            claims[name] = _Claim(False, depth, name in likely, letters)
    return claims


def _resolved(
    paths: Collection[str], homes: Sequence[str], entries: Collection[str]
) -> tuple[set[str], set[str]]:
    """Return the files or folders that the paths certainly mean, and those that they may mean.

    A path starts at the deepest of the `homes` that has it. Only if none has it, it may be the last
    parts of any entry.
    """
    known, certain, likely, lost = set(entries), set(), set(), set()
    for path in paths:
        joined = (posixpath.join(home, path) for home in reversed(homes))
        if found := [entry for entry in joined if entry in known]:
            certain.add(found[0])
            likely.update(found[1:])
        else:
            lost.add(path)
    return certain, likely | {entry for entry in known if _tails(entry) & lost}


def _tails(name: str) -> set[str]:
    """Return the path itself, and each path that is made of its last parts."""
    parts = name.split("/")
    return {"/".join(parts[start:]) for start in range(len(parts))}


def _could_complete(path: str, name: str) -> bool:
    """True if the path is a glob that matches the file, or a piece of its name."""
    ending = posixpath.splitext(name)[1]
    if "*" in path and ending and path.endswith(ending) and fnmatchcase(name, f"*{path}"):
        return True
    # These are the pieces of a name such as f"data/input{number}.txt".
    return path == ending or ("/" in path and name.startswith(path.partition("{")[0] or "/"))
