"""The one way to run a solution on a case.

Submissions, reference solvers, second runs and experiments all come here. So whatever a case gives
to a program, such as its input and its arguments, is handed over in this file alone.
"""

import contextlib
from collections.abc import Iterable, Iterator

from msgspec import Struct

from judge.execution import allowances
from judge.execution.rules import JudgingRules
from judge.execution.worker import Worker
from judge.formats.cases import read_data
from judge.languages import family_of
from judge.model.problem import Case
from judge.model.program import Limits, Program, Runnable
from judge.model.result import RunOutcome
from judge.sandbox import AnonymousFile, Request, Runner, Stream


class BuiltSolution(Struct, frozen=True):
    """A solution that is ready to run on a worker, with the rules that it runs under."""

    worker: Worker
    program: Program
    runnable: Runnable
    rules: JudgingRules
    role: str = "submission"
    """The name of the program's purpose, such as "reference". See `Worker.runner`."""
    is_unbuffered: bool = False
    """True if it was built to lose none of its output when it is killed."""

    @property
    def runner(self) -> Runner:
        return self.worker.runner_for(self.role, self.program)

    @contextlib.contextmanager
    def on_case(self, case: Case, text: bytes | None = None) -> Iterator["CaseExecution"]:
        """Open the files for one run. A `text` takes the place of the case's own input."""
        chunks: Iterable[bytes] = read_data(case.input, raw=case.is_raw) if text is None else [text]
        with AnonymousFile.holding(chunks) as given, AnonymousFile() as output:
            yield CaseExecution(self, case, given, output)


class CaseExecution(Struct, frozen=True):
    """One solution on one case. A grader starts it, and decides what it has earned."""

    solution: BuiltSolution
    case: Case
    given: AnonymousFile
    """The case's input."""
    output: AnonymousFile
    """The output that is judged. It is empty until the solution has run."""
    needs_reasons: bool = True
    """False if only the verdict is wanted. A wrong output is then not described, to save time."""

    @property
    def worker(self) -> Worker:
        return self.solution.worker

    @property
    def program(self) -> Program:
        return self.solution.program

    @property
    def rules(self) -> JudgingRules:
        return self.solution.rules

    @property
    def limits(self) -> Limits:
        return self.rules.limits.for_language(self.program.language)

    def request(self, stdin: Stream, stdout: Stream) -> Request:
        """Return what the sandbox is asked to run for this case."""
        return Request(self.solution.runnable, self.limits, stdin, stdout, self.case.arguments)

    def start(self, stdin: Stream, stdout: Stream) -> RunOutcome:
        """Run the solution in the sandbox with these streams, and wait until it has ended."""
        allowed = self.rules.allowances
        outcome = allowances.run_with(allowed, self.solution.runner, self.request(stdin, stdout))
        return allowances.with_excused_exit(outcome, self.program, allowed)

    def was_refused_memory(self, outcome: RunOutcome) -> bool:
        """True if the run shows that the solution asked for memory and did not get it."""
        if not (outcome.stderr or outcome.exit_code):
            return False
        runnable = self.solution.runnable
        family = family_of(runnable.language)
        return family.was_refused_memory(outcome, self.program.source, runnable, self.limits)
