"""Write the message that says why a run failed, such as a crash or a broken limit."""

from collections.abc import Iterable

from judge.model.diagnosis import Cause, Kind, Suspicion
from judge.model.program import Limits
from judge.model.result import RunOutcome, RunResult
from judge.sandbox import MAX_THREADS, SCRATCH_ENTRIES


def describe_cause(cause: Cause, outcome: RunOutcome, limits: Limits) -> str:
    return with_place(_what_happened(cause, outcome, limits), cause)


def with_place(message: str, cause: Cause) -> str:
    """Add the file, line and code of the cause to `message`, if they are known."""
    if not (place := cause.place):
        return message
    preposition = "while running" if cause.was_running else "at"
    if cause.kind is Kind.ASSERTION:  # the test failed when that line had run
        preposition = "after"
    return f"{message}, {preposition} {place.file}, line {place.line}: {place.code}"


def summary_of(cause: Cause) -> str:
    """Describe a crash without one program's details, so that equal crashes get the same text."""
    match cause.kind:
        case Kind.EXCEPTION:
            before, name, _details = cause.detail.partition(cause.name)
            return before + name
        case Kind.ASSERTION:
            return "fails the test"
        case Kind.EXIT:
            return f"exited with code {cause.name}"
        case Kind.SIGNAL:
            return f"killed by {cause.name} ({cause.detail})"
    return f"stopped by the sandbox ({cause.kind})"


def noted_suspicions(results: Iterable[RunResult]) -> list[Suspicion]:
    """Return each sign of a trick against the unit tests once."""
    cases = (case for result in results for case in result.cases)
    return list(dict.fromkeys(suspicion for case in cases for suspicion in case.suspicions))


def describe_suspicion(suspicion: Suspicion) -> str:
    place = suspicion.place
    who = f"{place.file}, line {place.line}," if place else "the program"
    return f"{who} {suspicion.trick.wording}"


def _what_happened(cause: Cause, outcome: RunOutcome, limits: Limits) -> str:
    time = f"{outcome.cpu_seconds:.2f} s of CPU time (limit {limits.cpu_seconds:g} s)"
    clock = f"stopped after {limits.wall_seconds:g} s on the clock and {time}"
    match cause.kind:
        case Kind.CPU:
            return f"{'stopped after' if cause.was_stopped else 'used'} {time}"
        case Kind.IDLE:
            return f"{clock}, mostly idle"
        case Kind.MEMORY:
            used = f"{outcome.memory_mb:.0f} MiB of memory (limit {limits.memory_mb:g} MiB)"
            return f"{'stopped at' if cause.was_stopped else 'used'} {used}"
        case Kind.ALLOCATION:
            return f"asked for more memory than the limit of {limits.memory_mb:g} MiB"
        case Kind.OUTPUT:
            stream = cause.name or "stdout and stderr together"
            return f"wrote more than {limits.output_mb:g} MiB to {stream}"
        case Kind.THREADS:
            return f"the sandbox stopped it for having more than {MAX_THREADS} threads"
        case Kind.SCRATCH:
            return (
                f"the sandbox stopped it for keeping more than {limits.scratch_mb} MiB or "
                f"{SCRATCH_ENTRIES} files in its working folder, or files that cannot be measured"
            )
        case Kind.EXIT | Kind.SIGNAL:
            return summary_of(cause)
    return cause.detail
