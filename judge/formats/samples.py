"""Sample submissions: `<verdict folder>/<submission>`."""

from pathlib import Path

from msgspec import Struct

from judge.model import Verdict

_FOLDERS = (
    ("accepted", (Verdict.AC,)),
    ("wrong_answer", (Verdict.WA, Verdict.PE)),
    ("time_limit_exceeded", (Verdict.TLE,)),
    ("run_time_error", (Verdict.RE,)),
    ("memory_limit_exceeded", (Verdict.MLE,)),
    ("output_limit_exceeded", (Verdict.OLE,)),
    ("compile_error", (Verdict.CE,)),
)


class SampleSubmission(Struct, frozen=True):
    path: Path
    verdicts: tuple[Verdict, ...]
    """Any of these is right."""

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"


def find_sample_submissions(folder: Path) -> list[SampleSubmission]:
    return [
        SampleSubmission(path, dict(_FOLDERS).get(path.parent.name, ()))
        for path in sorted(folder.glob("*/*"))
        if not any(part.name.startswith((".", "__")) for part in (path, path.parent))
    ]
