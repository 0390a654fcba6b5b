"""Find the cause of a failed run, the line at which it failed, and a hint."""

import re
import signal

from msgspec.structs import replace

from judge.diagnose.hints import hints_of
from judge.diagnose.hints import limits as limit_hints
from judge.diagnose.printed import both_ends
from judge.languages import family_of
from judge.languages.crash import Crash
from judge.languages.places import escaped
from judge.model.diagnosis import SHOWN_LINES, Cause, Diagnosis, Kind, Uncaught
from judge.model.program import Limits, Program
from judge.model.result import RunOutcome, Stop, Verdict
from judge.text import shorten, visible


def diagnose_run(
    verdict: Verdict,
    outcome: RunOutcome,
    limits: Limits,
    program: Program,
    *,
    is_interactive: bool = False,
    reported: Crash | None = None,
    shown_lines: int = 0,
) -> Diagnosis:
    """Return the diagnosis of a run with this verdict, from its outcome and its stderr.

    A test framework may have `reported` the crash, which is then not looked for in stderr.
    """
    ending = family_of(program.language).read_ending(outcome, program.source)
    crash = reported or ending.crash
    if crash and verdict is Verdict.RE and not crash.explains_exit:
        crash = None
    cause = _cause(verdict, outcome, limits, crash)
    if cause:
        place = ending.running
        if crash and not place:
            place = crash.place
        cause = replace(
            cause,
            place=escaped(place),
            was_running=bool(ending.running),
            was_stopped=bool(outcome.stopped),
        )
    if cause and verdict is not Verdict.RE:
        hint = limit_hints.hint_for(cause, is_interactive=is_interactive)
    elif outcome.overflowed_stack:
        hint = limit_hints.SMALL_STACK
    else:
        hint = hints_of(program.language).for_crash(crash, outcome, program)
    missing = visible(crash.missing[-200:]) if crash and crash.missing else None
    excerpt = "" if verdict is Verdict.OLE else _excerpt(ending.stderr, shown_lines)
    uncaught = _uncaught(crash) if crash and not outcome.stopped else None
    return Diagnosis(cause, hint, excerpt, missing, uncaught)


def _uncaught(crash: Crash) -> Uncaught:
    name, report = (shorten(visible(text), 200) for text in (crash.exception, crash.report))
    return Uncaught(name, report, crash.driver_fault)


def _cause(
    verdict: Verdict, outcome: RunOutcome, limits: Limits, crash: Crash | None
) -> Cause | None:
    match verdict:
        case Verdict.TLE if outcome.stopped is Stop.WALL:
            return Cause(Kind.IDLE)
        case Verdict.TLE:
            return Cause(Kind.CPU)
        case Verdict.MLE:
            return Cause(Kind.MEMORY if outcome.memory_mb > limits.memory_mb else Kind.ALLOCATION)
        case Verdict.OLE:
            sizes = [("stdout", outcome.stdout_bytes), ("stderr", outcome.stderr_bytes)]
            if outcome.left_files:
                sizes.append(("its output files", outcome.stdout_bytes + outcome.file_bytes))
            over = (name for name, size in sizes if size > limits.output_bytes)
            return Cause(Kind.OUTPUT, next(over, ""))
        case Verdict.RE:
            return _abnormal_end(outcome, crash)
    return None


def _abnormal_end(outcome: RunOutcome, crash: Crash | None) -> Cause:
    if outcome.stopped in (Stop.THREADS, Stop.SCRATCH):
        return Cause(Kind.THREADS if outcome.stopped is Stop.THREADS else Kind.SCRATCH)
    if crash:
        uncaught = _uncaught(crash)
        return Cause(Kind.EXCEPTION, uncaught.exception, uncaught.report)
    if outcome.exit_code >= 0:
        return Cause(Kind.EXIT, str(outcome.exit_code))
    number = -outcome.exit_code
    names = (known.name for known in signal.Signals if known == number)
    return Cause(Kind.SIGNAL, next(names, f"signal {number}"), _meaning_of_signal(number))


def _meaning_of_signal(number: int) -> str:
    if number == signal.SIGFPE:
        return "an arithmetic error such as division by zero"
    return re.sub(r": \d+$", "", signal.strsignal(number) or "unknown").lower()


def _excerpt(stderr: str, shown_lines: int) -> str:
    """Return the end of stderr, escaped. It starts at the last traceback, if that is short."""
    lines = stderr.rstrip().splitlines()
    if shown_lines > SHOWN_LINES:
        return both_ends(lines, shown_lines)
    starts = [i for i, line in enumerate(lines) if line.startswith(("Traceback", "Exception in"))]
    keep = SHOWN_LINES
    if starts:
        keep = max(keep, min(len(lines) - starts[-1] + 1, 3 * SHOWN_LINES))
    shown = ["...", *lines[-keep:]] if len(lines) > keep else lines
    return "\n".join(shorten(visible(line[:400].expandtabs(4)), 200) for line in shown)
