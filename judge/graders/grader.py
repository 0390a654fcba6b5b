"""The interface of a grader, which runs and decides the cases of one kind of problem."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from judge.execution.case_execution import CaseExecution
from judge.execution.rules import JudgingRules
from judge.model.problem import Problem
from judge.model.program import Harness, Program
from judge.model.result import CaseResult, Check, RunOutcome, Verdict

if TYPE_CHECKING:
    from judge.languages.crash import Crash


class Judgement(Struct, frozen=True):
    """The verdict on one case, with the evidence for it."""

    verdict: Verdict
    outcome: RunOutcome
    check: Check | None = None
    """The verdict on the output. None if the run failed before its output was checked."""
    transcript: str = ""
    """The last lines of a dialogue with an interactor."""
    crash: "Crash | None" = None
    """The exception that failed the run, if the grader knows it without reading stderr."""


class Grader(ABC):
    """A grader keeps no state, because all workers share it."""

    name: str
    has_fixed_input = True
    """True if a solution gets its whole input at the start, whatever it prints.

    Only then can judge compute answers to new inputs, add to an input, and try edits.
    """

    @abstractmethod
    def claims(self, problem: Problem) -> bool:
        """True if the problem is of this grader's kind."""

    @abstractmethod
    def decide(self, execution: CaseExecution) -> Judgement:
        """Run the solution and decide its verdict. Raises JudgeError if the judge fails."""

    @abstractmethod
    def answer(self, execution: CaseExecution) -> bytes:
        """Run a trusted solution, and return the content of the case's answer file.

        Raises JudgeError if the solution fails.
        """

    def explain(self, execution: CaseExecution, judgement: Judgement) -> CaseResult:
        """Return the result to store and show, with the cause of a failure and a hint."""
        rules, outcome = execution.rules, judgement.outcome
        result = CaseResult(
            execution.case.name,
            judgement.verdict,
            outcome.cpu_seconds,
            outcome.wall_seconds,
            outcome.memory_mb,
            files_used=outcome.files_used,
        )
        if judgement.verdict is not Verdict.AC:
            return self._with_cause(result, execution, judgement)
        if check := judgement.check:
            result = replace(result, points=check.points, share=check.share)
        if rules.shown_lines and outcome.stderr:
            from judge.diagnose.printed import both_ends

            stderr = both_ends(outcome.stderr.splitlines(), rules.shown_lines)
            result = replace(result, stderr=stderr)
        return result

    def needs_answers(self, rules: JudgingRules) -> bool:
        """False if the answer files of such a problem are empty, so that no solver writes them."""
        return True

    def harness(self, problem: Problem) -> Harness | None:
        """Return the wrapper that starts the problem's solutions in Python, if they need one."""
        return Harness(ignores_prompts=True) if problem.ignores_prompts else None

    def prepare(self, problem: Problem, program: Program) -> Program:
        """Return the solution as this grader runs it. Raise UsageError if it cannot run it."""
        return program

    def _with_cause(
        self, result: CaseResult, execution: CaseExecution, judgement: Judgement
    ) -> CaseResult:
        from judge.diagnose.run import diagnose_run
        from judge.report.causes import describe_cause

        verdict, outcome, limits = judgement.verdict, judgement.outcome, execution.limits
        diagnosis = diagnose_run(
            verdict,
            outcome,
            limits,
            execution.program,
            is_interactive=not self.has_fixed_input,
            reported=judgement.crash,
            shown_lines=execution.rules.shown_lines,
        )
        check = judgement.check
        if not check or check.verdict is not verdict:  # the run failed, and not its output
            cause = diagnosis.cause
            check = Check(verdict, describe_cause(cause, outcome, limits) if cause else None)
        return replace(
            result,
            message=check.message,
            team_message=check.team_message,
            mismatch=check.mismatch,
            hint=diagnosis.hint,
            stderr=diagnosis.stderr,
            missing=diagnosis.missing,
            cause=diagnosis.cause,
            uncaught=diagnosis.uncaught,
        )
