"""The fork server's timer, which also measures how long the whole machine was paused.

The server has its own session, so Ctrl-Z does not stop it.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_BEAT_SECONDS = 0.05


class Heartbeat:
    def __init__(self, on_beat: Callable[[], None], pause_seconds: float) -> None:
        self._on_beat, self._pause_seconds = on_beat, pause_seconds
        self._last = time.clock_gettime(time.CLOCK_MONOTONIC)
        self._frozen_seconds = 0.0
        _signal.signal(_signal.SIGALRM, self._beat)
        _signal.setitimer(_signal.ITIMER_REAL, _BEAT_SECONDS, _BEAT_SECONDS)

    def lap(self) -> tuple[float, float]:
        """Return the current time, and how long the machine was paused since the last call."""
        self._tick()
        frozen_seconds, self._frozen_seconds = self._frozen_seconds, 0.0
        return self._last, frozen_seconds

    def leave(self) -> None:
        """Remove the signal handler in a child, which inherits the handler but not the timer."""
        _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)

    def _beat(self, *_: object) -> None:
        self._tick()
        self._on_beat()

    def _tick(self) -> None:
        last, self._last = self._last, time.clock_gettime(time.CLOCK_MONOTONIC)
        if self._last - last > self._pause_seconds:
            self._frozen_seconds += self._last - last
