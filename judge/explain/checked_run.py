"""Run a failed case again with the compiler's run-time checks, to find undefined behaviour."""

import signal

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.tasks.job import Job
from judge.engine.tasks.toolchain import inspector_of
from judge.execution.case_execution import BuiltSolution
from judge.execution.worker import Worker
from judge.graders.grader import Judgement
from judge.graders.registry import grader_of
from judge.languages.inspector import Findings
from judge.model.diagnosis import Cause, CompileError, Kind
from judge.model.program import Runnable
from judge.model.result import RunOutcome, Verdict

_BAD_ADDRESS = ("SIGSEGV", "SIGBUS")
"""An index far out of range can cause either signal, depending on where the stack lies."""


class CheckedRunResult(Struct, frozen=True):
    findings: Findings = Findings()
    passes_if_zeroed: bool = False
    """True if the case passes once the program's variables start at zero."""


class CheckedRun(Struct, frozen=True):
    job: Job
    """The job has only the case that failed."""
    cause: Cause | None
    """How the ordinary build crashed or was stopped on that case. None for a wrong answer."""

    def run(self, worker: Worker) -> CheckedRunResult:
        inspector = inspector_of(worker, self.job.program, self.job.limits)
        plain = self.job.build(worker)
        if not inspector or isinstance(plain, CompileError):
            return CheckedRunResult()
        checked = inspector.with_checks(plain.runnable, finds_end=bool(self.cause))
        if not checked:
            return CheckedRunResult()
        judgement = self._judge(plain, checked)
        findings = inspector.read_checks(checked, judgement.outcome)
        if not self._ends_alike(judgement.outcome):
            findings = Findings(findings.fault)
        if findings.fault or judgement.verdict is not Verdict.AC:
            return CheckedRunResult(findings)
        # The case passes with run-time checks, and they found no fault. So the checks have changed
        # some undefined behaviour, perhaps the value of an unset variable.
        zeroed = inspector.with_zeroed_variables(plain.runnable)
        passes = zeroed is not None and self._judge(plain, zeroed).verdict is Verdict.AC
        return CheckedRunResult(findings, passes)

    def _judge(self, plain: BuiltSolution, other_build: Runnable) -> Judgement:
        with replace(plain, runnable=other_build).on_case(self.job.cases[0]) as execution:
            return grader_of(self.job.rules).decide(execution)

    def _ends_alike(self, outcome: RunOutcome) -> bool:
        """True if this build crashed as the ordinary one did. Another crash explains nothing."""
        if not self.cause:
            return False
        name = "SIGABRT" if self.cause.kind is Kind.EXCEPTION else self.cause.name
        alike = _BAD_ADDRESS if name in _BAD_ADDRESS else (name,)
        return -outcome.exit_code in (getattr(signal, known, None) for known in alike)
