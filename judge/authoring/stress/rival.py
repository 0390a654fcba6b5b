"""`--against`: another solution of the user's, whose output stands for the answer."""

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


def rival_solver(session: Session, rival: Program, solution: Program) -> Solver:
    """It may be slow, but raises UsageError if it is wrong on a sample."""
    name, problem = rival.source.name, session.problem
    if problem.interactive:
        raise UsageError(
            f"{problem.name} is interactive, so --against cannot answer. Leave it out."
        )
    if [text for _, text in rival.source.files] == [text for _, text in solution.source.files]:
        raise UsageError(
            f"{name} is the same program as {solution.source.name}, so they always agree. "
            "Give --against one that solves it in another way."
        )
    if error := session.executor.run(Compile(rival)):
        raise UsageError(f"{name} does not compile: {error.message}. Mend it first.")
    seconds = max(2 * problem.limits.cpu_seconds, _LEAST_SECONDS)
    limits = replace(TOOL_LIMITS, cpu_seconds=seconds, stop_factor=1.0)
    if samples := [group for group in problem.groups if group.is_sample]:
        failure = session.judge(rival, samples, limits=limits).failure
        if failure and failure.verdict not in (*TOO_LARGE, Verdict.JE):
            raise UsageError(
                f"{name} cannot stand for the answer, as it gets {failure.verdict} on "
                f"{failure.name}: {failure.message}. Mend it first, with judge run."
            )
    return Solver(rival, replace(session.rules, limits=limits), role="other solution")
