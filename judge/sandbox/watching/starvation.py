"""Measure for how long other work on the machine has kept a run from a core."""

import math

from judge.sandbox.watching.gauge import Demand, Gauge

_SAMPLE_SECONDS = 0.1
_BUSY_PERCENT = 90


class CoreWait:
    """The time in which some thread of a run was ready to work, less the CPU time that it got.

    Threads that wait for each other add nothing to it, because one of them has the core meanwhile.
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
        # Looking takes a core too. So a program that sleeps very briefly seems ready too often.
        unserved_seconds = min(self._ready_seconds - demand.cpu_seconds, demand.queued_seconds)
        self.seconds = max(unserved_seconds, 0.0)


def _guess_demand(cpu_seconds: float, *, is_computing: bool) -> Demand:
    """While a core is idle, no program waits for one."""
    import psutil

    try:
        is_machine_busy = psutil.cpu_percent() > _BUSY_PERCENT  # since this thread last asked
    except Exception:  # psutil raises several kinds where the system hides this figure
        is_machine_busy = True
    return Demand(is_computing and is_machine_busy, cpu_seconds, math.inf)
