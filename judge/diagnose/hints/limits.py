"""The hints for a run that went past a limit, in any language."""

from judge.model.diagnosis import Cause, Hint, Kind

IDLE = Hint(
    "idle until the time limit",
    "The program was waiting, not computing. Look for a sleep, or a lock that is never freed.",
)
FLUSH = Hint(
    "waits for the judge",
    "The program and the judge were waiting for each other. Flush the output after each line.",
)
ENDLESS_OUTPUT = Hint(
    "prints too much",
    "Look for a loop that prints without end, or for debugging output.",
    is_symptom=True,
)
SMALL_STACK = Hint(
    "overflows the stack",
    "The recursion overflowed the stack. Check that it ends. If it does, it may pass on Linux, "
    "where the stack can use the whole memory limit; to test it here, use a loop.",
)


def hint_for(cause: Cause, *, is_interactive: bool) -> Hint | None:
    if cause.kind is Kind.IDLE:
        return FLUSH if is_interactive else IDLE
    return ENDLESS_OUTPUT if cause.kind is Kind.OUTPUT else None
