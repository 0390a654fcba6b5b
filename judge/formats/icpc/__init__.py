"""ICPC / Kattis problem packages, in the legacy, 2023-07 and 2025-09 formats."""

from pathlib import Path
from typing import TYPE_CHECKING

from judge.formats.format import Format
from judge.formats.workspace import Workspace
from judge.formats.yaml_file import YamlFile
from judge.model.problem import Problem
from judge.model.program import Source
from judge.model.result import Verdict

if TYPE_CHECKING:
    from judge.formats.samples import SampleSubmission

_ENTRIES = (
    *("problem_statement", "statement", "input_validators", ".timelimit"),
    *("output_validator", "output_validators", "input_format_validators", "domjudge-problem.ini"),
    *("data/testdata.yaml", "data/secret/testdata.yaml", "data/secret/test_group.yaml"),
)
_KEYS = ("problem_format_version", "validation", "validator_flags", "uuid", "license")
_ANY_FAILURE = (Verdict.WA, Verdict.TLE, Verdict.RE, Verdict.MLE, Verdict.OLE)
# The package format knows no MLE or OLE.
_VERDICT_FOLDERS = (
    ("wrong_answer", (Verdict.WA, Verdict.OLE)),
    ("run_time_error", (Verdict.RE, Verdict.MLE, Verdict.OLE)),
    ("brute_force", (Verdict.TLE, Verdict.RE, Verdict.MLE)),
    ("rejected", _ANY_FAILURE),
    ("partially_accepted", (*_ANY_FAILURE, Verdict.AC)),
)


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

    def find_statement(self, problem: Problem, language: str | None) -> Path | None:
        names = (f"problem.{language}.*",) if language else ("problem.en.*", "problem.*")
        found = (path for n in names for path in sorted(problem.folder.glob(f"*statement/{n}")))
        return next((path for path in found if path.suffix in (".md", ".tex")), None)

    def sample_submissions(
        self, problem: Problem, workspace: Workspace
    ) -> "list[SampleSubmission]":
        from judge.formats.icpc.names import is_kept
        from judge.formats.samples import submissions_in

        return submissions_in(problem.folder / "submissions", is_kept, _VERDICT_FOLDERS)

    def tidy_source(self, source: Source) -> Source:
        from judge.formats.icpc.names import without_misnamed

        return without_misnamed(source)
