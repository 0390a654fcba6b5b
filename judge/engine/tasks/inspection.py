"""Ask a program's toolchain about it: for its warnings, and for what a run with checks finds."""

import signal

from msgspec import Struct

from judge.engine.tasks.checking import check_output
from judge.engine.tasks.job import Job
from judge.engine.tasks.worker import Worker
from judge.engine.verdict import run_failure
from judge.formats.cases import read_data
from judge.languages import family_of
from judge.languages.inspector import Findings, Inspector
from judge.model.diagnosis import Cause, CompileError, Kind, Notice
from judge.model.program import Limits, Program, Runnable
from judge.model.result import RunOutcome, Verdict
from judge.sandbox import AnonymousFile, Request

_BAD_ADDRESS = ("SIGSEGV", "SIGBUS")
"""Which of them a wild index brings depends on where the stack happens to lie."""


class Warnings(Struct, frozen=True):
    program: Program
    limits: Limits

    def run(self, worker: Worker) -> tuple[Notice, ...]:
        inspector = _inspector(worker, self.program, self.limits)
        return inspector.warnings() if inspector else ()


class CheckedRun(Struct, frozen=True):
    job: Job
    """Of the one case that failed."""
    cause: Cause | None

    def run(self, worker: Worker) -> tuple[Findings, bool]:
        """(the findings, whether it passes once its variables start at zero)"""
        inspector = _inspector(worker, self.job.program, self.job.limits)
        plain = worker.build("submission", self.job.program, self.job.limits)
        if not inspector or isinstance(plain, CompileError):
            return Findings(), False
        if not (checked := inspector.with_checks(plain, finds_end=bool(self.cause))):
            return Findings(), False
        outcome, passes = self._run(worker, checked)
        findings = inspector.read_checks(checked, outcome)
        if not self._ends_alike(outcome):
            findings = Findings(findings.fault)
        # The checks alone may have changed what undefined code does.
        if passes and not findings.fault and (zeroed := inspector.with_zeroed_variables(plain)):
            return findings, self._run(worker, zeroed)[1]
        return findings, False

    def _ends_alike(self, outcome: RunOutcome) -> bool:
        """Another build may well crash in another way, which then says nothing of this crash."""
        if not self.cause:
            return False
        name = "SIGABRT" if self.cause.kind is Kind.EXCEPTION else self.cause.name
        alike = _BAD_ADDRESS if name in _BAD_ADDRESS else (name,)
        return -outcome.exit_code in (getattr(signal, known, None) for known in alike)

    def _run(self, worker: Worker, runnable: Runnable) -> tuple[RunOutcome, bool]:
        job, (case,) = self.job, self.job.cases
        runner = worker.runner_for("submission", job.program)
        text = read_data(case.input, raw=case.is_raw)
        with AnonymousFile.holding(text) as given, AnonymousFile() as output:
            outcome = runner.run(Request(runnable, job.limits, given, output, case.arguments))
            if run_failure(outcome, job.limits, refused_memory=False) or not case.is_judged:
                return outcome, False
            check = check_output(worker, job.rules, case, given, output)
            return outcome, check.verdict is Verdict.AC


def _inspector(worker: Worker, program: Program, limits: Limits) -> Inspector | None:
    compiler = worker.runner("compiler", program.language)
    return family_of(program.language).inspector(program, compiler, limits.compile_seconds)
