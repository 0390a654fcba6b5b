"""A course folder: its `judge.yaml`, and where problems are found."""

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
    """Where `problems/` and `reference/` are: in an installed package, or in a checkout."""
    package = Path(__file__).parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


class Workspace(Struct, frozen=True):
    root: Path
    settings: WorkspaceSettings = field(default_factory=WorkspaceSettings)

    @classmethod
    def find(cls, start: Path) -> Self | None:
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
        """The configured interpreter; a relative path counts from `judge.yaml`."""
        python = self.settings.python
        is_path = python and os.path.dirname(python)
        return str(self.root / os.path.expanduser(python)) if python and is_path else python

    def problem_folders(self) -> dict[str, Path]:
        """Every problem that can be named; the workspace's own hide bundled ones."""
        return _subfolders(bundled_root() / "problems") | _subfolders(self.problems)

    def locate(self, argument: str) -> Path:
        """A path, else a name in the workspace, else a bundled problem."""
        path, named = Path(argument), self.problem_folders()
        # A student's own folder called `lightsout` should not hide the problem of that name.
        if argument and os.path.isdir(path) and (argument not in named or _holds_problem(path)):
            return Path(os.path.abspath(path))
        if argument.rstrip("/") in named:
            return named[argument.rstrip("/")]
        if os.path.isfile(path) and path.suffix.lower() in (".zip", ".kpp"):
            from judge.formats.icpc.zipped import unpacked

            return unpacked(path)
        if os.path.isfile(path):
            raise UsageError(
                f"{argument} is a file, but a problem is a folder, a zip or a name. "
                "The solution comes first: judge run SOLUTION PROBLEM."
            )
        raise UsageError(f"no problem or folder '{argument}'. {suggestion(path.name, named)}")

    def locate_all(self, arguments: Sequence[str]) -> list[Path]:
        """The named problems; for no name, the workspace's own, or else the bundled ones."""
        if arguments:
            return list(dict.fromkeys(map(self.locate, arguments)))
        return list((_subfolders(self.problems) or self.problem_folders()).values())

    def home_of(self, folder: Path) -> "Workspace":
        """The workspace that holds a problem's solvers and sample submissions."""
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
    return folder.resolve().is_relative_to(Path(__file__).resolve().parents[1])
