"""Hints for a compiled program that a signal killed."""

import signal

from judge.model.diagnosis import Hint
from judge.model.result import RunOutcome

BAD_MEMORY = Hint(
    "segmentation fault",
    "The program used memory that is not its own. Look for an index out of range or a bad pointer.",
)
ZERO_DIVISION = Hint("division by zero", "An integer was divided by zero, with / or %.")
ABORTED = Hint(
    "aborts",
    "The program stopped itself: a failed assert, an uncaught exception or a damaged heap.",
)
BAD_INSTRUCTION = Hint(
    "undefined behaviour",
    "The program reached code that the compiler took to be unreachable. Look for a missing return.",
)
_SIGNAL_HINTS = (
    (signal.SIGSEGV, BAD_MEMORY),
    (signal.SIGBUS, BAD_MEMORY),
    (signal.SIGFPE, ZERO_DIVISION),
    (signal.SIGABRT, ABORTED),
    (signal.SIGILL, BAD_INSTRUCTION),
    (signal.SIGTRAP, BAD_INSTRUCTION),
)


def hint_for(outcome: RunOutcome) -> Hint | None:
    return next((hint for number, hint in _SIGNAL_HINTS if number == -outcome.exit_code), None)
