"""The solver for `stress --against`: another solution of the user's, which gives the answers."""

from msgspec.structs import replace

from judge.engine.session import Session
from judge.engine.tasks.solver import Solver
from judge.engine.tasks.toolchain import Compile
from judge.errors import UsageError
from judge.execution.worker import TOOL_LIMITS
from judge.model.program import Program
from judge.model.result import Verdict

_LEAST_SECONDS = 5.0
TOO_LARGE = (Verdict.TLE, Verdict.MLE)


def against_solver(session: Session, other: Program, solution: Program) -> Solver:
    """Return a solver that runs `other`, the program of `--against`, to get the answers.

    That program may be slow, but UsageError is raised if it is wrong on a sample.
    """
    name, problem = other.source.name, session.problem
    if problem.interactive:
        raise UsageError(
            f"{problem.name} is interactive, so --against cannot answer. Leave it out."
        )
    if [text for _, text in other.source.files] == [text for _, text in solution.source.files]:
        raise UsageError(
            f"{name} is the same program as {solution.source.name}, so they always agree. "
            "Give --against one that solves it in another way."
        )
    if error := session.executor.run(Compile(other)):
        raise UsageError(f"{name} does not compile: {error.message}. Mend it first.")
    seconds = max(2 * problem.limits.cpu_seconds, _LEAST_SECONDS)
    limits = replace(TOOL_LIMITS, cpu_seconds=seconds, stop_factor=1.0)
    if samples := [group for group in problem.groups if group.is_sample]:
        failure = session.judge(other, samples, limits=limits).failure
        if failure and failure.verdict not in (*TOO_LARGE, Verdict.JE):
            raise UsageError(
                f"{name} cannot stand for the answer, as it gets {failure.verdict} on "
                f"{failure.name}: {failure.message}. Mend it first, with judge run."
            )
    return Solver(other, replace(session.rules, limits=limits), role="other solution")
