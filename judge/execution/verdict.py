"""Decide a verdict from how a run ended and whether its output was right. This runs nothing."""

from judge.model.program import Limits
from judge.model.result import RunOutcome, Stop, Verdict


def run_failure(outcome: RunOutcome, limits: Limits, *, refused_memory: bool) -> Verdict | None:
    """Return the verdict for a run that broke a limit or crashed, whatever it printed."""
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
    streams = outcome.stdout_bytes + outcome.file_bytes, outcome.stderr_bytes
    printed_bytes = sum(streams) if limits.sums_streams else max(streams)
    if printed_bytes > limits.output_bytes:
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
    """Return the case's verdict. `compared` is the verdict on the output, or None if unchecked.

    `judged_first` is true if an interactor ended before the program did. If that interactor refused
    the program, it does not matter how the program ended afterwards.
    """
    left_alone = judged_first or outcome.stopped is Stop.ABANDONED
    if compared is Verdict.JE or (left_alone and compared is Verdict.WA):
        return compared
    if failure := run_failure(outcome, limits, refused_memory=refused_memory):
        return failure
    if compared is None:
        return Verdict.JE
    # If a thread crashes because it is refused memory, the exit code is still 0.
    return Verdict.MLE if refused_memory and compared is not Verdict.AC else compared


def deserves_repeat(outcome: RunOutcome, limits: Limits) -> bool:
    """True if other work on the machine may have caused this `TLE`."""
    if outcome.stopped:
        return outcome.stopped is Stop.CPU and outcome.waited_for_core
    return limits.cpu_seconds < outcome.cpu_seconds <= limits.stop_cpu_seconds
