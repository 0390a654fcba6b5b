"""Have a trusted solution, usually the problem's reference solver, answer an input."""

from pathlib import Path

from msgspec import Struct

from judge.errors import UsageError
from judge.execution.case_execution import BuiltSolution
from judge.execution.rules import JudgingRules
from judge.execution.worker import TOOL_LIMITS, Worker
from judge.graders.registry import grader_of
from judge.model.problem import Case, Comparison
from judge.model.program import Program

_PLAIN_CASE = Case("", Path(), Path())


class Solver(Struct, frozen=True):
    program: Program | None
    rules: JudgingRules = JudgingRules(TOOL_LIMITS, Comparison())
    role: str = "reference"
    refusal: str = ""
    """The reason that there is no program. It becomes an error only when an answer is needed."""
    is_absent: bool = False
    """True if the problem simply comes without a solver, as a handout does."""

    def answer(self, worker: Worker, text: bytes, like: Case = _PLAIN_CASE) -> bytes:
        """Return the answer to the input `text`. All else, such as arguments, comes from `like`."""
        grader = grader_of(self.rules)
        if not grader.needs_answers(self.rules):
            return b""
        if not self.program:
            raise UsageError(self.refusal)
        runnable = worker.build_tool(self.role, self.program)
        solution = BuiltSolution(worker, self.program, runnable, self.rules, self.role)
        with solution.on_case(like, text) as execution:
            return grader.answer(execution)


class Solve(Struct, frozen=True):
    """The task that answers one input."""

    solver: Solver
    text: bytes
    like: Case

    def run(self, worker: Worker) -> bytes:
        return self.solver.answer(worker, self.text, self.like)
