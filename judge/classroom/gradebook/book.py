"""The gradebook: all that grades and outputs are made from, but for what a person decides."""

from collections.abc import Sequence

from msgspec import Struct, field

from judge.classroom.gradebook.lateness import Deadline
from judge.classroom.gradebook.records import FileNote, Student, Work
from judge.classroom.gradebook.upload import FeedbackZip, Upload
from judge.hashing import files_digest
from judge.model.blame import Leniency, Obstacle
from judge.model.explanation import Evidence, Suspect
from judge.model.problem import Problem
from judge.model.program import Source


class Policy(Struct, frozen=True):
    weights: dict[str, float]
    late_penalty: float = 0.0
    """The per cent of the score that is taken off for each day begun."""
    due: Deadline | None = None
    leniency: dict[Obstacle, Leniency] = field(default_factory=dict)
    days_late: int | None = None
    """How late work counts where the site says only that it is late."""

    def maxima(self, problems: Sequence[Problem]) -> dict[str | None, float]:
        """Each problem's points, and under None the weighted total."""
        total = sum(self.weights[problem.name] * problem.max_score for problem in problems)
        return {**{problem.name: problem.max_score for problem in problems}, None: total}


class FileChoice(Struct, frozen=True):
    """A file that a person has named, or with no problem the key of a whole hand-in."""

    students: tuple[str, ...]
    problem: str | None
    file: str


class Suspects(Struct, frozen=True):
    """Lines of a failing program. Nothing here comes from an input."""

    lines: tuple[Suspect, ...] = ()
    is_confident: bool = False
    cut_seconds: float | None = None
    """What the search had, if that was too little."""
    has_failed: bool = False
    """The judge could not make the search."""

    @property
    def for_student(self) -> "Suspects":
        """A run chooses the line that it crashes on, so only lines that an edit repairs."""
        lines = (line for line in self.lines if line.kind is Evidence.FULL_FIX)
        return Suspects(tuple(lines) if self.is_confident else (), self.is_confident)


def suspects_key(fingerprint: str, source: Source) -> str:
    return f"{fingerprint} {files_digest(source.files)} {source.entry}"


class Gradebook(Struct, frozen=True, kw_only=True):
    problems: tuple[Problem, ...]
    policy: Policy
    students: tuple[Student, ...]
    files: tuple[FileNote, ...] = ()
    choices: tuple[tuple[FileChoice, Student | None], ...] = ()
    """Those that it was judged with, each with the unmatched hand-in that it claimed."""
    refused_choices: tuple[tuple[FileChoice, str], ...] = ()
    """Those that it could not be judged with, each with the reason."""
    upload: Upload | None = None
    feedback_zip: FeedbackZip | None = None
    layout: str = ""
    show_secret: bool = False
    show_suspects: bool = False
    executed: int = 0
    reused: int = 0
    """Both count the cases of first runs."""
    sandboxed: bool = False
    fingerprints: dict[str, str] = field(default_factory=dict)
    """For each problem, a hash of its tests, limits and points."""
    installations: str = ""
    """Hashes of the toolchains that were used, with their packages."""
    token_digests: dict[str, str] = field(default_factory=dict)
    """Of each source, by `similarity.content_key`."""
    lexers_version: str = ""
    suspects: dict[str, Suspects | None] = field(default_factory=dict)
    """By `suspects_key`; None for a program that there was no time for."""

    def suspects_of(self, problem: str, work: Work) -> Suspects:
        if not (self.suspects and work.source):
            return Suspects()
        return (
            self.suspects.get(suspects_key(self.fingerprints[problem], work.source)) or Suspects()
        )

    def may_send_to(self, student: Student) -> bool:
        """One who is excused on the site, or not in its export, gets no grade and no feedback."""
        return not self.upload or student.key in self.upload.rows

    @property
    def maxima(self) -> dict[str | None, float]:
        return self.policy.maxima(self.problems)

    @property
    def max_total(self) -> float:
        return self.maxima[None]
