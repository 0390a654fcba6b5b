"""End a trial that takes too long, for far less than a new process costs."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import faulthandler
import time

_HAS_TIMERS = hasattr(_signal, "setitimer")
_IDLE_SECONDS = 0.25
_TICK_SECONDS = 0.01


class _TooLong(BaseException):
    pass


class Alarm:
    """It counts CPU time, so that a busy machine stops nothing."""

    def __init__(self) -> None:
        self.clock = time.perf_counter
        self._thread_clock, self._process_clock = time.thread_time, time.process_time
        self.has_rung = self._is_set = False
        self.spent = self._seconds = self._began = self._thread_began = self._process_began = 0.0

    def start(self, seconds: float) -> None:
        self.has_rung, self._is_set, self._seconds = False, True, seconds
        self._began = self.clock()
        self._thread_began, self._process_began = self._thread_clock(), self._process_clock()
        # These end the process: no exception reaches a loop in C, or one that catches them all.
        last_seconds = 2 * seconds + 0.03
        if _HAS_TIMERS:
            _signal.signal(_signal.SIGALRM, self._ring)
            _signal.setitimer(_signal.ITIMER_REAL, seconds, max(seconds / 8, 0.001))
            _signal.setitimer(_signal.ITIMER_PROF, last_seconds)
        else:
            faulthandler.dump_traceback_later(last_seconds, file=2, exit=True)

    def cancel(self) -> None:
        self._is_set = False
        self.spent = self._cpu_seconds()
        if _HAS_TIMERS:
            _signal.setitimer(_signal.ITIMER_REAL, 0)
            _signal.setitimer(_signal.ITIMER_PROF, 0)
        else:
            faulthandler.cancel_dump_traceback_later()

    def _cpu_seconds(self) -> float:
        """Linux counts a process's time in ticks while it has a limit, and Windows always."""
        if not _HAS_TIMERS:
            return self.clock() - self._began
        of_process = self._process_clock() - self._process_began - _TICK_SECONDS
        return max(self._thread_clock() - self._thread_began, of_process)

    def _ring(self, *_: object) -> None:
        is_idle = self.clock() - self._began > 4 * self._seconds + _IDLE_SECONDS
        if self._is_set and (is_idle or self._cpu_seconds() > self._seconds):
            self.has_rung = True
            raise _TooLong
