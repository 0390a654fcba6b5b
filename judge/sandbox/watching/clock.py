"""Measure the wall time that counts against a run.

Three things are left out: pauses of the judge or the machine, waits for the other program in a
dialogue, and waits for a core.
"""

import math
from collections.abc import Callable

from judge.sandbox.streams import Stream
from judge.sandbox.watching.gauge import CoreDemand, Gauge

PAUSE_SECONDS = 0.25
"""A longer gap between two polls means that the judge was paused. A normal gap is far shorter."""

_SAMPLE_SECONDS = 0.1
_BUSY_PERCENT = 90


class RunClock:
    """A stopwatch that adds up the steps between polls of a run, and leaves out pauses.

    A step that is too long is the only sign that this process or its machine was paused.
    """

    def __init__(self, stdout: Stream, now: Callable[[], float]) -> None:
        self._stdout, self._now = stdout, now
        self.started = self._last = now()
        self.paused_seconds = 0.0
        self._excused_seconds = self._settled_seconds = self._since_message_seconds = 0.0

    def look(self) -> float:
        """Return the seconds so far, without pauses and without waits for the other program."""
        step = self._step(self._now())
        if not self._stdout.is_peers_turn():
            self._since_message_seconds += step
        # A message tells how long the program waited for it. Subtract that wait, but only from
        # the time that was counted since the previous message.
        if excused := self._stdout.excused_seconds - self._excused_seconds:
            self._excused_seconds += excused
            self._settled_seconds += max(self._since_message_seconds - excused, 0.0)
            self._since_message_seconds = 0.0
        return self._settled_seconds + self._since_message_seconds

    @property
    def watched_seconds(self) -> float:
        """The time up to the last call of `look`, without pauses."""
        return max(self._last - self.started - self.paused_seconds, 0.0)

    def stop(self, ended: float) -> float:
        """Return the run's whole length without pauses, given the time at which it ended."""
        self._step(ended)
        return self.watched_seconds

    def _step(self, now: float) -> float:
        step, self._last = now - self._last, now
        if step <= PAUSE_SECONDS:
            return step
        self.paused_seconds += step
        return 0.0


class CoreWait:
    """A measure of how long other work on the machine has kept a run from a core.

    That is the time in which some thread of the run was ready to work, minus the CPU time that the
    run got. Threads that wait for each other add nothing, because one of them has the core.
    """

    def __init__(self, gauge: Gauge) -> None:
        self._gauge = gauge
        self._sampled_at = self._ready_seconds = 0.0
        self.seconds = 0.0

    def look(self, watched_seconds: float, cpu_seconds: float, *, is_computing: bool) -> None:
        step = watched_seconds - self._sampled_at
        if step < _SAMPLE_SECONDS:
            return
        self._sampled_at = watched_seconds
        demand = self._gauge.demand() or _guess_demand(cpu_seconds, is_computing=is_computing)
        if demand.is_ready:
            self._ready_seconds += step
        # Sampling takes a core too, so a program that sleeps very briefly seems ready too often.
        # The kernel's count of waiting time is therefore used as an upper bound.
        unserved_seconds = min(self._ready_seconds - demand.cpu_seconds, demand.queued_seconds)
        self.seconds = max(unserved_seconds, 0.0)


def _guess_demand(cpu_seconds: float, *, is_computing: bool) -> CoreDemand:
    """Estimate the demand from the machine's load: while a core is idle, no program waits."""
    import psutil

    try:
        is_machine_busy = psutil.cpu_percent() > _BUSY_PERCENT  # since this thread last asked
    except Exception:  # psutil raises several kinds where the system hides this figure
        is_machine_busy = True
    return CoreDemand(is_computing and is_machine_busy, cpu_seconds, math.inf)
