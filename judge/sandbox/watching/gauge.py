"""The interface for measuring a running program, which each system implements."""

from collections import deque
from typing import Protocol

from msgspec import Struct

_WINDOW_SECONDS = 0.5
_COMPUTING_SHARE = 0.05  # more than one tick of Windows' clock in that window


class Usage(Struct, frozen=True):
    """The resources that a running program is using at one moment."""

    cpu_seconds: float = 0.0
    memory_bytes: int = 0
    threads: int = 0
    unlinked_bytes: int = 0
    """The size of scratch files that were deleted, but are still open and take up space."""


class CoreDemand(Struct, frozen=True):
    """How much all the threads and processes of a run have used, and waited for, the cores."""

    is_ready: bool
    """True if one of them has a core at this moment, or waits for one."""
    cpu_seconds: float
    queued_seconds: float
    """The sum of their waits for a core so far, including their waits for each other."""


class Gauge(Protocol):
    """A gauge measures one running program."""

    def read(self) -> Usage: ...

    def demand(self) -> CoreDemand | None:
        """Return the run's demand for cores, or None if the system does not report it."""


class Activity:
    """This class tells whether a program computes or waits, by the growth of its CPU time.

    A process's state would not do: on macOS, psutil calls every process `running`.
    """

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque()

    def is_computing(self, now: float, cpu_seconds: float) -> bool:
        self._samples.append((now, cpu_seconds))
        while len(self._samples) > 1 and now - self._samples[1][0] >= _WINDOW_SECONDS:
            self._samples.popleft()
        then, cpu_then = self._samples[0]
        is_too_early = now - then < _WINDOW_SECONDS
        return is_too_early or cpu_seconds - cpu_then > _COMPUTING_SHARE * (now - then)
