"""Wine keeps no accounts for a job, and gives the caller's CPU time for any process."""

import contextlib
import ctypes
from collections.abc import Iterable

import psutil


def is_wine() -> bool:
    return hasattr(ctypes.windll.ntdll, "wine_get_version")


class ThreadTimes:
    def __init__(self) -> None:
        self._seconds: dict[int, float] = {}

    def total_seconds(self, live: Iterable[psutil.Process]) -> float:
        """Of every thread that was seen, as far as it was seen."""
        for process in live:
            with contextlib.suppress(OSError, psutil.Error):
                for thread in process.threads():
                    seconds = thread.user_time + thread.system_time
                    self._seconds[thread.id] = max(seconds, self._seconds.get(thread.id, 0))
        return sum(self._seconds.values())
