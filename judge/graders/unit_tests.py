"""What the graders of all test frameworks share: how a test's report becomes a verdict.

A case that is a unit test has a `test`, and its `files` are the teacher's files that it needs. A
framework subclasses `UnitTestGrader`, and `registry.py` chooses it by the test file's ending.
"""

from abc import abstractmethod
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.execution.case_execution import BuiltSolution, CaseExecution
from judge.execution.verdict import run_failure
from judge.graders.grader import Grader, Judgement
from judge.languages.crash import Crash
from judge.languages.places import escaped
from judge.model.diagnosis import Cause, CompileError, Hint, Kind, Place, Suspicion
from judge.model.problem import Case, Problem, UnitTest, UnitTestFile
from judge.model.program import Program, Source
from judge.model.result import CaseResult, RunOutcome, Verdict
from judge.report.causes import with_place
from judge.text import shorten, visible

_MAX_DETAIL_LINES = 30
_LEFT_EARLY = Hint(
    "ends the program during a test",
    "The program ended before the test had finished. Return from your function, and do not exit.",
)


class Status(StrEnum):
    """How a test ended, as its framework reports it."""

    PASSED = "passed"
    FAILED = "failed"
    """An assertion of the test did not hold."""
    ERROR = "error"
    """Any other exception ended the test."""
    SKIPPED = "skipped"
    MISSING = "missing"
    """With this solution, the test's file does not have the test."""
    NOT_COMPILED = "not compiled"
    """The test's file does not compile with this solution."""


class Report(Struct, frozen=True):
    """A framework's report on one test. Its texts are not escaped."""

    status: Status
    message: str = ""
    """One line, such as the assertion with its values."""
    details: str = ""
    """The lines that show where in the test it failed, and how the values differ."""
    place: Place | None = None
    """The student's line that a failed assertion is about, if that is known."""
    crash: Crash | None = None
    """The exception, if the status is `ERROR`."""
    compile_error: CompileError | None = None
    """The error, if the status is `NOT_COMPILED`. Students see its message for secret tests too."""
    score: float | None = None
    """The points, out of its weight, that the test has given for partial credit."""


class UnitTestRun(Struct, frozen=True):
    outcome: RunOutcome
    report: Report | None
    """None if the run ended without a report that is known to come from the framework."""
    suspicions: tuple[Suspicion, ...] = ()
    """What the solution was seen to do during the run."""


class _TestJudgement(Judgement, frozen=True, kw_only=True):
    run: UnitTestRun


class UnitTestGrader(Grader):
    """The grader for one test framework. It judges single cases, and claims no whole problem."""

    family: str
    """The family of languages whose programs the framework can test."""

    @abstractmethod
    def list_tests(
        self, solution: BuiltSolution, file: UnitTestFile, module: str
    ) -> list[UnitTest]:
        """Return the tests in the file, which is loaded together with the reference `solution`.

        Raise UsageError, with the file and the cause, if the file cannot be loaded.
        """

    @abstractmethod
    def run_test(self, execution: CaseExecution) -> UnitTestRun:
        """Run the one test `execution.case.test`. Raises JudgeError if the judge fails."""

    def suspicions_in(self, source: Source) -> Sequence[Suspicion]:
        """Return the places where the source seems to work against the tests."""
        return ()

    def check(self, problem: Problem) -> None:
        """Raise UsageError if the problem, whose tests are listed, cannot be judged."""

    def version(self, problem: Problem) -> str:
        """Return a text that changes whenever another framework would run the problem's tests."""
        return ""

    def carried_files(self, problem: Problem) -> dict[str, bytes]:
        """Return the framework's files that an export must carry, by their paths in its folder."""
        return {}

    def claims(self, problem: Problem) -> bool:
        return False

    def prepare(self, problem: Problem, program: Program) -> Program:
        if program.language.family != self.family:
            raise UsageError(
                f"{program.source.name} is in {program.language.name}, but {problem.name} has unit "
                f"tests in {self.family}. Write it in that language."
            )
        return program

    def answer(self, execution: CaseExecution) -> bytes:
        return b""

    def decide(self, execution: CaseExecution) -> Judgement:
        run = self.run_test(execution)
        refused_memory = execution.was_refused_memory(run.outcome)
        failure = run_failure(run.outcome, execution.limits, refused_memory=refused_memory)
        # A report says more than an exit code, but it excuses no broken limit.
        if run.report and failure in (None, Verdict.RE) and not run.outcome.stopped:
            return _TestJudgement(_verdict(run.report, execution.case), run.outcome, run=run)
        return _TestJudgement(failure or Verdict.RE, run.outcome, run=replace(run, report=None))

    def explain(self, execution: CaseExecution, judgement: Judgement) -> CaseResult:
        assert isinstance(judgement, _TestJudgement)
        run, test = judgement.run, execution.case.test
        assert test
        report = run.report
        result = super().explain(execution, replace(judgement, crash=report and report.crash))
        result = replace(result, suspicions=run.suspicions)
        if report:
            result = _with_report(result, report, test)
        elif result.cause and result.cause.kind is Kind.EXIT:
            message = f"{result.message} before the test had finished"
            result = replace(result, message=message, hint=_LEFT_EARLY)
        if test.failure_text and result.verdict is not Verdict.AC:
            return replace(result, team_message=visible(test.failure_text))
        return result


def _verdict(report: Report, case: Case) -> Verdict:
    assert case.test
    match report.status:
        case Status.PASSED if report.score is None or report.score >= (case.test.weight or 0):
            return Verdict.AC
        case Status.ERROR:
            return Verdict.RE
        case Status.NOT_COMPILED:
            return Verdict.CE
    return Verdict.WA


def _with_report(result: CaseResult, report: Report, test: UnitTest) -> CaseResult:
    """Add what the framework says about the test. An exception is described already."""
    if report.score is not None and test.weight:
        result = replace(result, share=report.score / test.weight)
    if result.verdict is Verdict.AC:
        return result
    lines = report.details.splitlines()
    shown = [shorten(visible(line[:400].expandtabs(4)), 200) for line in lines[:_MAX_DETAIL_LINES]]
    if lines[_MAX_DETAIL_LINES:]:
        shown.append("...")
    result = replace(result, test_report="\n".join(shown))
    if error := report.compile_error:
        missing = error.missing[0] if error.missing else None
        message, hint = error.message, error.hint
        return replace(result, message=message, team_message=message, hint=hint, missing=missing)
    if report.status is Status.ERROR:
        return result
    message = _message(report, test)
    cause = Cause(Kind.ASSERTION, detail=message, place=escaped(report.place))
    return replace(result, message=with_place(message, cause), cause=cause, hint=None)


def _message(report: Report, test: UnitTest) -> str:
    text = shorten(visible(report.message[:400]), 200)
    match report.status:
        case Status.PASSED:
            return f"the test gave {report.score:g} of its {test.weight or 0:g} points"
        case Status.SKIPPED:
            return f"the test was skipped, so it does not count as passed: {text}".rstrip(": ")
        case Status.MISSING:
            return "with this solution, the test's file does not have this test"
    return text or "an assertion of the test failed"
