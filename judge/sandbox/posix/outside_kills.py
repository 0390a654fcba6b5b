"""Tell when a SIGKILL came from neither the judge nor the program."""

import signal
from collections.abc import Callable

from judge.model.program import Limits
from judge.model.result import RunOutcome
from judge.sandbox.watching.interference import Interference


class OutsideKills:
    """The kernel counts what its OOM killer kills, but tells only its log whom.

    The count is read only after a suspect run. So a kill elsewhere may be taken for ours once,
    but not again in the second try.
    """

    def __init__(self, count_kills: Callable[[], int], *, has_children: bool) -> None:
        """A compiler outlives a child that is killed, and fails in its own way."""
        self._count_kills, self._has_children = count_kills, has_children
        self._count = count_kills()

    def interference_in(self, outcome: RunOutcome, limits: Limits) -> Interference | None:
        was_killed = outcome.exit_code == -signal.SIGKILL
        if outcome.stopped or not (was_killed or (self._has_children and outcome.exit_code)):
            return None
        if outcome.memory_mb > limits.memory_mb or outcome.cpu_seconds > limits.cpu_seconds:
            return None
        before, self._count = self._count, self._count_kills()
        if self._count > before:
            return Interference(
                "the machine ran out of memory and killed the run. "
                "Close other programs, or use fewer --jobs."
            )
        # Killers outside the kernel leave no count. A program that kills itself does it again.
        return Interference("it was killed", is_mere_suspicion=True) if was_killed else None
