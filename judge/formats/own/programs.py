"""Find a problem's generators, validator, checker, interactor and solvers."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from judge.errors import UsageError, suggestion
from judge.formats.format import PROBLEM_FILE
from judge.formats.ignored_programs import PROGRAM_ENDINGS
from judge.formats.settings import ProblemSettings
from judge.model.problem import IgnoredProgram
from judge.model.program import LanguageSettings
from judge.text import natural_key

_BUILT_ENDINGS = ("", ".exe", ".class", ".jar")
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")  # a script, Linux's and macOS's binaries
_NO_SOURCE = "it is no source file whose ending names its language. Put that here instead"


class ProgramFinder:
    """What it comes across and cannot use, it lists in `ignored`."""

    def __init__(
        self, folder: Path, languages: Mapping[str, LanguageSettings], unused: Iterable[str]
    ) -> None:
        """Only its very name makes a program `unused`, so that no `*.cpp` takes a checker away."""
        self._folder, self._names = folder, sorted(set(os.listdir(folder)).difference(unused))
        self._endings = set(PROGRAM_ENDINGS.split()) | {
            ending.lower().lstrip("*.") for one in languages.values() for ending in one.extensions
        }
        self.ignored: list[IgnoredProgram] = []

    def generators(self, commands: Iterable[tuple[str, ...]]) -> tuple[Path, ...]:
        """Those that the first words of the plan's and the ladder's entries name."""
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
        """A word such as `node.js` may be the usual generator's argument, or a misspelt name."""
        from difflib import get_close_matches

        home = (self._folder / word).parent
        beside = sorted(os.listdir(home)) if os.path.isdir(home) else []
        near = get_close_matches(os.path.basename(word), beside, n=1, cutoff=0.75)
        if near or not any(name.lower().startswith("generator.") for name in self._names):
            said = f"{self._folder / PROBLEM_FILE} names the generator {word}, which is not there"
            advice = f"Did you mean {near[0]}? Correct it" if near else "Add it"
            self.ignored.append(IgnoredProgram("generator", f"{said}. {advice}"))

    def role(
        self, role: str, *, decides_verdicts: bool = False, named: Iterable[Path] = ()
    ) -> Path | None:
        """`named` are those that have a use even if they do not get the role."""
        names = (name for name in self._names if os.path.splitext(name)[0].lower() == role)
        sources, others = self._programs(self._folder / name for name in names)
        # Where version 1 of the format found ROLE.py, it still does.
        chosen = sources[0] if len(sources) == 1 else None
        chosen = next((path for path in sources if path.name == f"{role}.py"), chosen)
        rivals = [path for path in sources if path != chosen and path not in named]
        why = f"there is another {role}. Keep one, and move the other away"
        self.ignored += (
            IgnoredProgram(
                role,
                f"{path} would be ignored: {why if path in rivals else _NO_SOURCE}",
                decides_verdicts and not chosen,
                (path,),
            )
            for path in rivals + others
        )
        return chosen

    def solvers(self, folder: Path, settings: ProblemSettings) -> tuple[Path, ...]:
        """The one that writes the answers comes first."""
        paths = sorted(folder.glob("[!.]*"), key=lambda path: natural_key(path.name))
        solvers, others = self._programs(paths)
        self.ignored += (
            IgnoredProgram("solver", f"{path} would be ignored: {_NO_SOURCE}") for path in others
        )
        for name in filter(None, (settings.reference, *settings.reference_groups)):
            if solvers and folder / name not in solvers:
                advice = suggestion(name, (path.name for path in solvers))
                raise UsageError(f"{folder} has no {name}, which {PROBLEM_FILE} names. {advice}")
        solvers.sort(
            key=lambda path: (
                path.name != settings.reference,
                path.name in settings.reference_groups,
                path.suffix != ".py",  # or a solver in another language would change stored data
            )
        )
        return tuple(solvers)

    def _programs(self, paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
        """(sources, other programs), without what a compiler has left beside a source."""
        programs = list(filter(self._is_program, paths))
        sources = list(filter(self._is_source, programs))
        stems = {path.stem.lower() for path in sources}
        others = (path for path in programs if path not in sources)
        return sources, [p for p in others if p.stem.lower().partition("$")[0] not in stems]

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
