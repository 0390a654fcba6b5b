"""Sample submissions: `<verdict folder>/<submission>`."""

from pathlib import Path

from msgspec import Struct

from judge.formats.icpc import names
from judge.formats.workspace import Workspace
from judge.model.problem import Problem
from judge.model.result import Verdict

_FOLDERS = (
    ("accepted", (Verdict.AC,)),
    ("wrong_answer", (Verdict.WA, Verdict.PE)),
    ("time_limit_exceeded", (Verdict.TLE,)),
    ("run_time_error", (Verdict.RE,)),
    ("memory_limit_exceeded", (Verdict.MLE,)),
    ("output_limit_exceeded", (Verdict.OLE,)),
    ("compile_error", (Verdict.CE,)),
)


_ANY_FAILURE = (Verdict.WA, Verdict.TLE, Verdict.RE, Verdict.MLE, Verdict.OLE)
# The package format knows no MLE or OLE.
_ICPC_FOLDERS = (
    *_FOLDERS,
    ("wrong_answer", (Verdict.WA, Verdict.OLE)),
    ("run_time_error", (Verdict.RE, Verdict.MLE, Verdict.OLE)),
    ("brute_force", (Verdict.TLE, Verdict.RE, Verdict.MLE)),
    ("rejected", _ANY_FAILURE),
    ("partially_accepted", (*_ANY_FAILURE, Verdict.AC)),
)


class SampleSubmission(Struct, frozen=True):
    path: Path
    verdicts: tuple[Verdict, ...]
    """Any of these is right."""

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def is_partial(self) -> bool:
        return self.path.parent.name == "partially_accepted"


def find_sample_submissions(problem: Problem, workspace: Workspace) -> list[SampleSubmission]:
    folder, verdicts = problem.folder / "submissions", dict(_ICPC_FOLDERS)
    if problem.format == "judge":
        folder, verdicts = (
            workspace.home_of(problem.folder).submissions / problem.name,
            dict(_FOLDERS),
        )
    is_kept = _is_kept_by_us if problem.format == "judge" else names.is_kept
    return [
        SampleSubmission(path, verdicts.get(path.parent.name, ()))
        for path in sorted(folder.glob("*/*"))
        if is_kept(path.name) and is_kept(path.parent.name)
    ]


def _is_kept_by_us(name: str) -> bool:
    return not name.startswith((".", "__"))
