"""Find the course folder (the workspace), read its `judge.yaml`, and find problems by name."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from msgspec import Struct, field

from judge.errors import UsageError, suggestion
from judge.formats.settings import WorkspaceSettings
from judge.formats.yaml_file import YamlFile
from judge.text import natural_key

WORKSPACE_FILE = "judge.yaml"


def bundled_root() -> Path:
    """Return the folder with judge's own `problems/` and `reference/`.

    That is a folder of the installed package, or the root of a checkout.
    """
    package = Path(__file__).parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


class Workspace(Struct, frozen=True):
    root: Path
    settings: WorkspaceSettings = field(default_factory=WorkspaceSettings)

    @classmethod
    def find(cls, start: Path) -> Self | None:
        """Return the workspace of the nearest `judge.yaml` at or above `start`."""
        for folder in (start, *start.parents):
            if os.path.isfile(folder / WORKSPACE_FILE):
                return cls(folder, YamlFile(folder / WORKSPACE_FILE).read(WorkspaceSettings))
        return None

    @classmethod
    def current(cls) -> Self:
        return cls.find(Path.cwd()) or cls(Path.cwd())

    @property
    def problems(self) -> Path:
        return self.root / self.settings.folders.problems

    @property
    def reference(self) -> Path:
        return self.root / self.settings.folders.reference

    @property
    def submissions(self) -> Path:
        return self.root / self.settings.folders.submissions

    @property
    def python(self) -> str | None:
        """The interpreter that `judge.yaml` states. A relative path starts at that file."""
        python = self.settings.python
        if python and os.path.dirname(python):
            return str(self.root / os.path.expanduser(python))
        return python

    @property
    def junit(self) -> tuple[Path, ...]:
        """The jars that `judge.yaml` states for JUnit. A relative path starts at that file."""
        return tuple(self.root / os.path.expanduser(jar) for jar in self.settings.junit)

    def problem_folders(self) -> dict[str, Path]:
        """Return each problem's folder by name. A workspace's problem replaces a bundled one."""
        return _subfolders(bundled_root() / "problems") | _subfolders(self.problems)

    def locate(self, argument: str) -> Path:
        """Return the folder of the problem that a command's argument means.

        The argument is tried as a folder, as a problem's name, and then as a zip, which is
        unpacked.
        """
        path, named = Path(argument), self.problem_folders()
        # A student's own folder called `lightsout` should not hide the problem of that name.
        if argument and os.path.isdir(path) and (argument not in named or _holds_problem(path)):
            return Path(os.path.abspath(path))
        if argument.rstrip("/") in named:
            return named[argument.rstrip("/")]
        if os.path.isfile(path) and path.suffix.lower() in (".zip", ".kpp"):
            from judge.formats.zipped_problem import unpacked

            return unpacked(path)
        if os.path.isfile(path):
            raise UsageError(
                f"{argument} is a file, but a problem is a folder, a zip or a name. "
                "The solution comes first: judge run SOLUTION PROBLEM."
            )
        raise UsageError(f"no problem or folder '{argument}'. {suggestion(path.name, named)}")

    def locate_all(self, arguments: Sequence[str]) -> list[Path]:
        """Return the folders of the named problems.

        With no names, return the workspace's problems, or the bundled ones if it has none.
        """
        if arguments:
            return list(dict.fromkeys(map(self.locate, arguments)))
        return list((_subfolders(self.problems) or self.problem_folders()).values())

    def home_of(self, folder: Path) -> "Workspace":
        """Return the workspace that holds the solvers and sample submissions of a problem."""
        if folder.parent == self.problems:
            return self
        if folder.parent != bundled_root() / "problems" and (found := self.find(folder)):
            return found
        return Workspace(folder.parent.parent)


def _holds_problem(folder: Path) -> bool:
    marks = ("problem.yaml", "data", "sample", "secret")
    return any(name in marks or name.lower().endswith(".in") for name in os.listdir(folder))


def _subfolders(folder: Path) -> dict[str, Path]:
    names = sorted(os.listdir(folder), key=natural_key) if folder.is_dir() else []
    return {
        name: folder / name
        for name in names
        if not name.startswith((".", "_")) and (folder / name).is_dir()
    }


def is_installed(folder: Path) -> bool:
    """True if the folder lies within judge's own package, as a bundled problem may."""
    return folder.resolve().is_relative_to(Path(__file__).resolve().parents[1])
