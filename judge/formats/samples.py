"""Sample submissions: `<verdict folder>/<submission>`."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct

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


def submissions_in(
    folder: Path,
    is_kept: Callable[[str], bool],
    other_folders: Iterable[tuple[str, tuple[Verdict, ...]]] = (),
) -> list[SampleSubmission]:
    """`other_folders` add to, or replace, the usual meanings of the folders' names."""
    verdicts = dict((*_FOLDERS, *other_folders))
    return [
        SampleSubmission(path, verdicts.get(path.parent.name, ()))
        for path in sorted(folder.glob("*/*"))
        if is_kept(path.name) and is_kept(path.parent.name)
    ]
