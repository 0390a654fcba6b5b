"""Tell when the machine, rather than the program, may have decided how a run ended."""

from msgspec import Struct

from judge.model import Limits, RunOutcome


class Mishap(Struct, frozen=True):
    """A reason to run a case once more. If it comes again, or that cannot be done, it is `JE`."""

    message: str
    is_mere_suspicion: bool = False
    """Then the outcome stands instead."""


def pause_in(
    outcome: RunOutcome, limits: Limits, paused_seconds: float, frozen_seconds: float
) -> Mishap | None:
    """The judge did not run for `paused_seconds`, and the fork server for `frozen_seconds`."""
    if not paused_seconds:
        return None
    # A virtual machine may charge the whole of a pause to whatever had the core.
    if frozen_seconds and outcome.cpu_seconds > limits.cpu_seconds:
        return Mishap("the machine stood still during the run, so its time is unknown. Run again.")
    unfrozen_seconds = outcome.wall_seconds + paused_seconds - frozen_seconds
    if not outcome.stopped and unfrozen_seconds > limits.wall_seconds:
        return Mishap("it outlasted the wall limit with nobody to stop it", is_mere_suspicion=True)
    return None
