"""What is sent to an executor and what comes back: plain values."""

from concurrent.futures import Future
from typing import Protocol

from msgspec import Struct

from judge.model.diagnosis import CompileError
from judge.model.problem import Case, Comparison
from judge.model.program import Limits, Program
from judge.model.result import CaseResult


class JudgingRules(Struct, frozen=True):
    """What a case is judged by, besides its answer."""

    limits: Limits
    comparison: Comparison
    checker: Program | None = None
    checker_seconds: float = 5.0
    interactive: bool = False
    checker_memory_mb: float = 2048.0
    judge_message_is_public: bool = False
    """Our own format's checkers write `judgemessage.txt` for the student."""


class Job(Struct, frozen=True):
    """One program on some of one group's cases."""

    program: Program
    rules: JudgingRules
    cases: tuple[Case, ...]
    stop_at_failure: bool = True
    is_second_run: bool = False

    @property
    def limits(self) -> Limits:
        return self.rules.limits.for_language(self.program.language)


class JobResult(Struct, frozen=True):
    cases: tuple[CaseResult, ...] = ()
    """Results for the job's first cases. An executor may leave the others for a later job."""
    compile_error: CompileError | None = None


class JobExecutor(Protocol):
    @property
    def slots(self) -> int:
        """How many jobs it can work on at once."""

    @property
    def confirms_apart(self) -> bool:
        """Whether it has a quiet place for second runs. If not, all other work pauses for them."""

    def submit(self, job: Job) -> Future[JobResult]: ...
