"""ICPC / Kattis problem packages, in the legacy, 2023-07 and 2025-09 formats."""

from pathlib import Path
from typing import TYPE_CHECKING

from judge.formats.format import Format
from judge.formats.workspace import Workspace
from judge.formats.yaml_file import YamlFile
from judge.model.problem import Problem
from judge.model.program import Source

if TYPE_CHECKING:
    from judge.formats.samples import SampleSubmission

_ENTRIES = (
    *("problem_statement", "statement", "input_validators", ".timelimit"),
    *("output_validator", "output_validators", "input_format_validators", "domjudge-problem.ini"),
    *("data/testdata.yaml", "data/secret/testdata.yaml", "data/secret/test_group.yaml"),
)
_KEYS = ("problem_format_version", "validation", "validator_flags", "uuid", "license")


class IcpcFormat(Format):
    name, called = "icpc", "an ICPC package"
    mixes_verdicts = True

    def detects(self, folder: Path, settings: YamlFile) -> bool:
        keys = settings.keys()
        return any(key in keys for key in _KEYS) or any((folder / n).exists() for n in _ENTRIES)

    def read(
        self, folder: Path, settings: YamlFile, workspace: Workspace, *, with_cases: bool
    ) -> Problem:
        from judge.formats.icpc.package import load_package

        return load_package(folder, workspace.settings.limits)

    def accounted_files(self, problem: Problem, workspace: Workspace) -> list[Path]:
        from judge.formats.icpc.accounted import accounted_files

        return accounted_files(problem)

    def find_statement(self, problem: Problem, language: str | None) -> Path | None:
        names = (f"problem.{language}.*",) if language else ("problem.en.*", "problem.*")
        found = (path for n in names for path in sorted(problem.folder.glob(f"*statement/{n}")))
        return next((path for path in found if path.suffix in (".md", ".tex")), None)

    def sample_submissions(
        self, problem: Problem, workspace: Workspace
    ) -> "list[SampleSubmission]":
        from judge.formats.icpc.config import Config
        from judge.formats.icpc.jury import read_jury

        version = Config(problem.folder / "problem.yaml").words("problem_format_version")
        is_legacy = not version or version[0].startswith("legacy")
        return read_jury(problem.folder, problem.groups, is_legacy=is_legacy).sound()

    def tidy_source(self, source: Source) -> Source:
        from judge.formats.icpc.names import without_misnamed

        return without_misnamed(source)
