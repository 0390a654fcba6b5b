"""Find the programs of a problem in judge's own format, by the names of their files.

They are its generators, validator, checker, interactor, driver and reference solvers.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from judge.errors import UsageError, suggestion
from judge.formats.format import PROBLEM_FILE
from judge.formats.globs import is_covered
from judge.formats.ignored_programs import PROGRAM_ENDINGS
from judge.formats.settings import ProblemSettings
from judge.model.problem import IgnoredProgram
from judge.model.program import CompiledDriver, LanguageSettings
from judge.text import natural_key

_BUILT_ENDINGS = ("", ".exe", ".class", ".jar")
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")  # a script, Linux's and macOS's binaries
_NO_SOURCE = "it is no source file whose ending names its language. Put that here instead"

_DRIVER_FILE = "driver.py"
_DRIVER_STEMS = ("driver", "grader")
_DRIVER_LANGUAGES = (
    (".c", "c"),
    *((ending, "cpp") for ending in (".cpp", ".cc", ".cxx")),
    (".java", "java"),
)


class _FoundPrograms(Struct, frozen=True):
    sources: list[Path]
    """The source files, and folders of them."""
    others: list[Path]
    """The binaries, and scripts without an ending, that have no source beside them."""


class ProgramFinder:
    """A finder for one problem's programs. It collects in `ignored` those that it cannot use."""

    def __init__(
        self, folder: Path, languages: Mapping[str, LanguageSettings], unused: Iterable[str]
    ) -> None:
        """Only an exact name in `unused` hides a program, so `*.cpp` cannot hide a checker."""
        self._folder, self._unused = folder, tuple(unused)
        self._names = sorted(set(os.listdir(folder)).difference(self._unused))
        self._endings = set(PROGRAM_ENDINGS.split()) | {
            ending.lower().lstrip("*.") for one in languages.values() for ending in one.extensions
        }
        self.ignored: list[IgnoredProgram] = []

    def generators(self, commands: Iterable[tuple[str, ...]]) -> tuple[Path, ...]:
        """Return the generators that the entries of `generate` and `stress` name as first word."""
        found = []
        for word in dict.fromkeys(command[0] for command in commands if command):
            path = self._folder / word
            if "=" in word or path.suffix[1:].lower() not in self._endings:
                continue
            if os.path.isfile(path) and not {"..", "data", os.sep} & set(Path(word).parts):
                found.append(path)
                continue
            self._note_missing(word)
        return tuple(found)

    def _note_missing(self, word: str) -> None:
        """Report a named generator that is not there, unless the word may be a mere argument.

        A word such as `node.js` counts as an argument if the problem has a default generator, and
        no file has a similar name.
        """
        from difflib import get_close_matches

        home = (self._folder / word).parent
        beside = sorted(os.listdir(home)) if os.path.isdir(home) else []
        near = get_close_matches(os.path.basename(word), beside, n=1, cutoff=0.75)
        if near or not any(name.lower().startswith("generator.") for name in self._names):
            message = (
                f"{self._folder / PROBLEM_FILE} names the generator {word}, which is not there"
            )
            advice = f"Did you mean {near[0]}? Correct it" if near else "Add it"
            self.ignored.append(IgnoredProgram("generator", f"{message}. {advice}"))

    def role(
        self, role: str, *, decides_verdicts: bool = False, named: Iterable[Path] = ()
    ) -> Path | None:
        """Return the program that is named after `role`, such as `checker.cpp`.

        Other programs of that name are reported as ignored, except those in `named`, which the
        plan uses by name.
        """
        names = (name for name in self._names if os.path.splitext(name)[0].lower() == role)
        found = self._programs(self._folder / name for name in names)
        # ROLE.py wins over other sources. judge 0.1 looked only for that file, so an old problem
        # may have an unused checker.cpp beside its checker.py.
        chosen = next((path for path in found.sources if path.name == f"{role}.py"), None)
        if len(found.sources) == 1:
            chosen = found.sources[0]
        rivals = [path for path in found.sources if path != chosen and path not in named]
        stops = decides_verdicts and not chosen
        for path in rivals + found.others:
            why = _NO_SOURCE
            if path in rivals:
                why = f"there is another {role}. Keep one, and move the other away"
            message = f"{path} would be ignored: {why}"
            self.ignored.append(IgnoredProgram(role, message, stops, (path,)))
        return chosen

    def driver(self) -> Path | None:
        """Return the problem's `driver.py`. Letter case is ignored, as on Windows and macOS."""
        for name in reversed(self._names):  # the name in lower case comes first
            if name.lower() == _DRIVER_FILE and (self._folder / name).is_file():
                return self._folder / name
        return None

    def compiled_drivers(self) -> tuple[CompiledDriver, ...]:
        """Return the drivers in C, C++ and Java, such as `driver.c` or an olympiad's grader."""
        languages, paths = dict(_DRIVER_LANGUAGES), []
        for name in self._names:
            stem, ending = os.path.splitext(name.lower())
            is_named = stem in _DRIVER_STEMS and ending in languages
            if is_named and not is_covered(name, self._unused) and (self._folder / name).is_file():
                paths.append((self._folder / name, languages[ending]))
        if not paths:
            return ()
        from judge.formats.own.drivers import read_drivers

        drivers, refused = read_drivers(paths)
        for path, why in refused.items():
            message = (
                f"{path} is not used as a driver, as it {why}. To judge without it, state "
                f"`unused: [{path.name}]` in {PROBLEM_FILE}"
            )
            self.ignored.append(IgnoredProgram("driver", message, True, (path,)))
        return drivers

    def solvers(self, folder: Path, settings: ProblemSettings) -> tuple[Path, ...]:
        """Return the reference solvers in `folder`. The one that writes the answers is first."""
        paths = sorted(folder.glob("[!.]*"), key=lambda path: natural_key(path.name))
        found = self._programs(paths)
        solvers = found.sources
        self.ignored += (
            IgnoredProgram("solver", f"{path} would be ignored: {_NO_SOURCE}")
            for path in found.others
        )
        for name in filter(None, (settings.reference, *settings.reference_groups)):
            if solvers and folder / name not in solvers:
                advice = suggestion(name, (path.name for path in solvers))
                raise UsageError(f"{folder} has no {name}, which {PROBLEM_FILE} names. {advice}")
        solvers.sort(
            key=lambda path: (
                path.name != settings.reference,
                path.name in settings.reference_groups,
                # Python goes first, so that adding a solver in another language changes no answer.
                path.suffix != ".py",
            )
        )
        return tuple(solvers)

    def _programs(self, paths: Iterable[Path]) -> _FoundPrograms:
        """Pick the programs among `paths`, without what a compiler has left beside a source."""
        programs = list(filter(self._is_program, paths))
        sources = list(filter(self._is_source, programs))
        stems = {path.stem.lower() for path in sources}
        others = []
        for path in programs:
            source_stem = path.stem.lower().partition("$")[0]  # Java writes `Checker$1.class`
            if path not in sources and source_stem not in stems:
                others.append(path)
        return _FoundPrograms(sources, others)

    def _is_source(self, path: Path) -> bool:
        if path.is_dir():
            return any(self._is_source(file) for file in self._programs_in(path))
        return path.suffix.lower() not in _BUILT_ENDINGS

    def _programs_in(self, folder: Path) -> Iterator[Path]:
        return (path for path in folder.rglob("[!.]*") if path.is_file() and self._is_program(path))

    def _is_program(self, path: Path) -> bool:
        if path.is_dir():
            return path.suffix != ".dSYM" and any(self._programs_in(path))
        if path.suffix:
            return path.suffix[1:].lower() in self._endings
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(4).startswith(_PROGRAM_STARTS)
