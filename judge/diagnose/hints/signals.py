"""The hints for a program that a signal killed, or that exited with an error code."""

import signal

from judge.model.diagnosis import Hint
from judge.model.result import RunOutcome

BAD_MEMORY = Hint(
    "segmentation fault",
    "The program used memory that is not its own. Look for an index out of range, or a pointer "
    "that is unset, freed or null, as malloc and fopen return when they fail.",
    is_symptom=True,
)
ZERO_DIVISION = Hint("division by zero", "An integer was divided by zero, with / or %.")
ABORTED = Hint(
    "aborts",
    "The program stopped itself: a failed assert, an uncaught exception or a damaged heap.",
    is_symptom=True,
)
BAD_INSTRUCTION = Hint(
    "undefined behaviour",
    "The program reached code that the compiler took to be unreachable. Look for a missing return.",
    is_symptom=True,
)
EXIT_CODE = Hint(
    "exit code is not 0",
    "The program ended with a code other than 0, which counts as a crash whatever it printed.",
)


def hint_for(outcome: RunOutcome) -> Hint | None:
    if outcome.exit_code > 0:
        return EXIT_CODE
    if used_bad_memory(outcome):
        return BAD_MEMORY
    if _was_killed_by(outcome, "SIGFPE"):
        return ZERO_DIVISION
    if _was_killed_by(outcome, "SIGABRT"):
        return ABORTED
    return BAD_INSTRUCTION if _was_killed_by(outcome, "SIGILL", "SIGTRAP") else None


def used_bad_memory(outcome: RunOutcome) -> bool:
    return _was_killed_by(outcome, "SIGSEGV", "SIGBUS")


def _was_killed_by(outcome: RunOutcome, *names: str) -> bool:
    # The signals are given by name, because Windows lacks some of them.
    return any(getattr(signal, name, None) == -outcome.exit_code for name in names)
