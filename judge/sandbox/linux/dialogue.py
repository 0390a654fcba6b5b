"""The POSIX relay, which charges its own waits for a core to neither program."""

import contextlib
import os

from judge.sandbox.linux.waiting import awaits_input
from judge.sandbox.posix.dialogue import PollingRelay


class LinuxRelay(PollingRelay):
    def __init__(self, max_bytes: int) -> None:
        super().__init__(max_bytes, awaits_input)
        self._statistics: int | None = None
        self._queued_ns = 0

    def _relay(self) -> None:
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):  # a kernel may keep no scheduler statistics
                self._statistics = os.open("/proc/thread-self/schedstat", os.O_RDONLY)
                stack.callback(os.close, self._statistics)
            super()._relay()

    def _new_delay_seconds(self) -> float:
        if self._statistics is None:
            return 0.0
        before_ns = self._queued_ns
        self._queued_ns = int(os.pread(self._statistics, 80, 0).split()[1])
        return (self._queued_ns - before_ns) / 1e9
