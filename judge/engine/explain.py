"""Say why a run failed, in the student's terms."""

import re
import signal

from msgspec import Struct

from judge.engine import crash_hints, native, tracebacks
from judge.engine.tracebacks import Crash, Frame
from judge.model.diagnosis import Hint
from judge.model.program import Limits, Program
from judge.model.result import RunOutcome, Stop, Verdict
from judge.sandbox import MAX_THREADS, SCRATCH_ENTRIES
from judge.text import shorten, visible

IDLE = Hint(
    "idle until the time limit",
    "The program was waiting, not computing. Look for a sleep, or a lock that is never freed.",
)
FLUSH = Hint(
    "waits for the judge",
    "The program and the judge were waiting for each other. Flush the output after each line.",
)
ENDLESS_OUTPUT = Hint(
    "prints too much", "Look for a loop that prints without end, or for debugging output."
)
THREAD_CRASH = Hint(
    "crashes in a thread", "A thread crashed, which leaves the exit code at 0. See its traceback."
)

_STDERR_LINES = 14


class Explanation(Struct, frozen=True):
    message: str | None
    hint: Hint | None
    stderr: str
    missing: str | None


def explain_run(
    verdict: Verdict, outcome: RunOutcome, limits: Limits, program: Program
) -> Explanation:
    """For a verdict that the output decided, the message is None."""
    source = program.source
    stderr, running = tracebacks.split_dump(outcome.stderr.decode(errors="surrogateescape"), source)
    crash = None if outcome.stopped else tracebacks.last_crash(stderr, source)
    if crash and verdict is Verdict.RE and outcome.exit_code not in (1, -signal.SIGINT):
        crash = None  # an earlier exception, which the program survived
    if crash and not outcome.exit_code and not crash.in_thread:
        crash = None
    frame = running or (tracebacks.own_frame(crash.frames, source) if crash else None)
    message, hint = _cause(verdict, outcome, limits, crash)
    missing = crash.missing if crash else None
    if crash and verdict not in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
        hint = (
            (crash_hints.refusal_in(crash) if outcome.confined else None)
            or crash_hints.hint_for(crash, source.entry, program.language, source.main_text)
            or (THREAD_CRASH if crash.in_thread else None)
        )
    if not program.language.is_python and verdict is Verdict.RE and not outcome.stopped:
        hint, thrown = native.hint_for(outcome), native.uncaught_exception(outcome)
        message = f"uncaught {shorten(visible(thrown), 200)}" if thrown else message
        missing = native.missing_in(thrown or "")
    if message and frame:
        message += _place(frame, "while running" if running else "at")
    excerpt = "" if verdict is Verdict.OLE else _excerpt(stderr)
    return Explanation(message, hint, excerpt, missing and visible(missing[-200:]))


def _cause(
    verdict: Verdict, outcome: RunOutcome, limits: Limits, crash: Crash | None
) -> tuple[str | None, Hint | None]:
    match verdict:
        case Verdict.TLE:
            return _time(outcome, limits)
        case Verdict.MLE if outcome.memory_mb > limits.memory_mb:
            used = f"{outcome.memory_mb:.0f} MiB of memory (limit {limits.memory_mb:g} MiB)"
            return f"{'stopped at' if outcome.stopped else 'used'} {used}", None
        case Verdict.MLE:
            return f"asked for more memory than the limit of {limits.memory_mb:g} MiB", None
        case Verdict.OLE:
            sizes = ("stdout", outcome.stdout_bytes), ("stderr", outcome.stderr_bytes)
            over = (name for name, size in sizes if size > limits.output_bytes)
            stream = next(over, "stdout and stderr together")
            return f"wrote more than {limits.output_mb:g} MiB to {stream}", ENDLESS_OUTPUT
        case Verdict.RE:
            return _abnormal_end(outcome, limits, crash), None
    return None, None


def _time(outcome: RunOutcome, limits: Limits) -> tuple[str, Hint | None]:
    used = f"{outcome.cpu_seconds:.2f} s of CPU time (limit {limits.cpu_seconds:g} s)"
    if outcome.stopped is not Stop.WALL:
        return f"{'stopped after' if outcome.stopped else 'used'} {used}", None
    stopped = f"stopped after {limits.wall_seconds:g} s on the clock and {used}"
    if outcome.waited_for_core:
        return f"{stopped}, on a machine too busy to give it a core", None
    return f"{stopped}, mostly idle", IDLE


def _abnormal_end(outcome: RunOutcome, limits: Limits, crash: Crash | None) -> str:
    if outcome.stopped is Stop.THREADS:
        return f"the sandbox stopped it for having more than {MAX_THREADS} threads"
    if outcome.stopped is Stop.SCRATCH:
        return (
            f"the sandbox stopped it for keeping more than {limits.scratch_mb} MiB or "
            f"{SCRATCH_ENTRIES} files in its working folder, or files that cannot be measured"
        )
    if crash:
        return shorten(visible(crash.exception), 200)
    if outcome.exit_code >= 0:
        return f"exited with code {outcome.exit_code}"
    number = -outcome.exit_code
    name = next((known.name for known in signal.Signals if known == number), f"signal {number}")
    meaning = re.sub(r": \d+$", "", signal.strsignal(number) or "unknown")
    meaning = "an arithmetic error such as division by zero" if number == signal.SIGFPE else meaning
    return f"killed by {name} ({meaning.lower()})"


def _place(frame: Frame, preposition: str) -> str:
    return visible(f", {preposition} {frame.file}, line {frame.line}: {shorten(frame.code, 80)}")


def _excerpt(stderr: str) -> str:
    """The end of stderr, from its last traceback if that is short enough to show whole."""
    lines = stderr.rstrip().splitlines()
    starts = [i for i, line in enumerate(lines) if line.startswith(("Traceback", "Exception in"))]
    keep = _STDERR_LINES
    if starts:
        keep = max(keep, min(len(lines) - starts[-1] + 1, 3 * _STDERR_LINES))
    shown = ["...", *lines[-keep:]] if len(lines) > keep else lines
    return "\n".join(shorten(visible(line[:400].expandtabs(4)), 200) for line in shown)
