"""What the judge knows of a way to lay out a problem."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import UsageError
from judge.formats.workspace import Workspace
from judge.formats.yaml_file import YamlFile
from judge.model.problem import Problem
from judge.model.program import Source

if TYPE_CHECKING:
    from judge.formats.samples import SampleSubmission

PROBLEM_FILE = "problem.yaml"


class Format(ABC):
    """The defaults suit a package from elsewhere, which is judged but not made here."""

    name: str
    called: str
    """What a message calls a problem in it, such as `an ICPC package`."""
    is_strict = False
    """Whether it must keep our rules for setters, and each of its programs must run here."""
    has_own_solvers = False
    """Or else its accepted submissions serve as the references."""
    mixes_verdicts = False
    """Whether a sample submission may fail in a milder way before it gets its folder's verdict."""
    shares_files = False
    """Whether its programs may use other files than their own, as far as it `may_share` them."""

    @abstractmethod
    def detects(self, folder: Path, settings: YamlFile) -> bool:
        """Asked only where `problem.yaml` states no format."""

    @abstractmethod
    def read(
        self, folder: Path, settings: YamlFile, workspace: Workspace, *, with_cases: bool
    ) -> Problem:
        """Raises UsageError, with the file and what to do, for whatever it cannot take."""

    def accounted_files(self, problem: Problem, workspace: Workspace) -> list[Path]:
        """The files and folders that it reads or knows to be harmless, besides cases and programs.

        Every other file of the problem's folder is examined, and may stop a command.
        """
        return [problem.folder / PROBLEM_FILE]

    @abstractmethod
    def find_statement(self, problem: Problem, language: str | None) -> Path | None: ...

    @abstractmethod
    def sample_submissions(
        self, problem: Problem, workspace: Workspace
    ) -> "list[SampleSubmission]": ...

    def statements_with_samples(self, problem: Problem) -> list[Path] | None:
        """Markdown that must show the samples. None where the format puts those in itself."""
        return None

    def tidy_source(self, source: Source) -> Source:
        """One of its programs, without the files that the format does not count."""
        return source

    def may_share(self, problem: Problem, path: Path) -> bool:
        return False

    def require_plan(self, problem: Problem) -> None:
        raise UsageError(f"{problem.name} is {self.called}, which has no plan to generate from.")

    def judging_files(self, problem: Problem) -> dict[str, bytes]:
        """Those that make a folder of cases judge as the problem does."""
        raise UsageError(f"{problem.name} is {self.called}, which can be judged but not rewritten.")

    def handout_files(self, problem: Problem) -> dict[str, bytes]:
        """Those that go to students, besides the samples and statements."""
        return self.judging_files(problem)
