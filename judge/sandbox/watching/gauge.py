"""What a live program is using."""

from collections import deque
from typing import Protocol

from msgspec import Struct

_WINDOW_SECONDS = 0.5
_COMPUTING_SHARE = 0.05  # more than one tick of Windows' clock in that window


class Usage(Struct, frozen=True):
    cpu_seconds: float = 0.0
    memory_bytes: int = 0
    threads: int = 0
    unlinked_bytes: int = 0
    """Scratch files that have no name any more but still take up room."""


class Demand(Struct, frozen=True):
    """What all the threads and processes of a run want of the cores."""

    is_ready: bool
    """One of them has a core at this moment, or waits for one."""
    cpu_seconds: float
    queued_seconds: float
    """The sum of their waits for a core so far, even of their waits for each other."""


class Gauge(Protocol):
    def read(self) -> Usage: ...

    def demand(self) -> Demand | None:
        """None where the system does not say."""


class Activity:
    """Tells computing from waiting by CPU time. psutil calls every process on macOS `running`."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque()

    def is_computing(self, now: float, cpu_seconds: float) -> bool:
        self._samples.append((now, cpu_seconds))
        while len(self._samples) > 1 and now - self._samples[1][0] >= _WINDOW_SECONDS:
            self._samples.popleft()
        then, cpu_then = self._samples[0]
        is_too_early = now - then < _WINDOW_SECONDS
        return is_too_early or cpu_seconds - cpu_then > _COMPUTING_SHARE * (now - then)
