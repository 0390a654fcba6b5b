"""The one place where a verdict is decided."""

from judge.model.program import Limits
from judge.model.result import RunOutcome, Stop, Verdict


def run_failure(outcome: RunOutcome, limits: Limits, *, refused_memory: bool) -> Verdict | None:
    """The verdict that a run has earned whatever it printed, if any."""
    match outcome.stopped:
        case Stop.CPU | Stop.WALL:
            return Verdict.TLE
        case Stop.MEMORY:
            return Verdict.MLE
        case Stop.OUTPUT:
            return Verdict.OLE
        case Stop.THREADS | Stop.SCRATCH:
            return Verdict.RE
    if outcome.memory_mb > limits.memory_mb or (refused_memory and outcome.exit_code):
        return Verdict.MLE
    streams = outcome.stdout_bytes, outcome.stderr_bytes
    if (sum(streams) if limits.sums_streams else max(streams)) > limits.output_bytes:
        return Verdict.OLE
    if outcome.cpu_seconds > limits.cpu_seconds:
        return Verdict.TLE
    return Verdict.RE if outcome.exit_code else None


def decide(
    outcome: RunOutcome,
    limits: Limits,
    compared: Verdict | None,
    *,
    refused_memory: bool,
    judged_first: bool = False,
) -> Verdict:
    """`compared` is what the output earned; it may be None where `run_failure` is not.

    If an interactor has `judged_first`, what the program did once it was left alone is moot.
    """
    left_alone = judged_first or outcome.stopped is Stop.ABANDONED
    if compared is Verdict.JE or (left_alone and compared is Verdict.WA):
        return compared
    if failure := run_failure(outcome, limits, refused_memory=refused_memory):
        return failure
    if compared is None:
        return Verdict.JE
    # A thread that dies of a refused allocation leaves the exit code at 0.
    return Verdict.MLE if refused_memory and compared is not Verdict.AC else compared


def deserves_repeat(outcome: RunOutcome, limits: Limits) -> bool:
    """Whether a `TLE` is close enough for other work on the machine to have caused it."""
    if outcome.stopped:
        return outcome.stopped is Stop.CPU and outcome.waited_for_core
    return limits.cpu_seconds < outcome.cpu_seconds <= limits.stop_cpu_seconds
