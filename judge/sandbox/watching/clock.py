"""The time on the clock that a run must answer for."""

from collections.abc import Callable

from judge.sandbox.streams import Stream

PAUSE_SECONDS = 0.25
"""A process that is due far more often, and did not run for this long, was not allowed to."""


class RunClock:
    """Adds up the steps from one look at a run to the next, so that a pause can be left out.

    Nothing tells a process that it was stopped or its machine paused, but a step that is too long.
    """

    def __init__(self, stdout: Stream, now: Callable[[], float]) -> None:
        self._stdout, self._now = stdout, now
        self.started = self._last = now()
        self.paused_seconds = 0.0
        self._excused_seconds = self._settled_seconds = self._since_message_seconds = 0.0

    def look(self) -> float:
        """The seconds so far, without pauses and without waiting for the other end."""
        step = self._step(self._now())
        if not self._stdout.is_peers_turn():
            self._since_message_seconds += step
        # A message excuses the wait for it, but only as far as that wait was counted at all.
        if excused := self._stdout.excused_seconds - self._excused_seconds:
            self._excused_seconds += excused
            self._settled_seconds += max(self._since_message_seconds - excused, 0.0)
            self._since_message_seconds = 0.0
        return self._settled_seconds + self._since_message_seconds

    @property
    def watched_seconds(self) -> float:
        """The time up to the last look, without pauses."""
        return max(self._last - self.started - self.paused_seconds, 0.0)

    def stop(self, ended: float) -> float:
        """The run's whole length, without pauses."""
        self._step(ended)
        return self.watched_seconds

    def _step(self, now: float) -> float:
        step, self._last = now - self._last, now
        if step <= PAUSE_SECONDS:
            return step
        self.paused_seconds += step
        return 0.0
