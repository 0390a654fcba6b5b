"""Relay between two programs with a thread for each pipe, as Windows cannot poll them."""

import contextlib
import os
import threading
from collections.abc import Callable, Sequence
from functools import partial

from judge.sandbox.relay import CHUNK_BYTES, Relay, RelaySide


class ThreadedRelay(Relay):
    def __init__(self, max_bytes: int) -> None:
        super().__init__(max_bytes)
        self._news = threading.Condition()

    def _pumps(self) -> Sequence[Callable[[], None]]:
        return [partial(pump, *pair) for pump in (self._read, self._write) for pair in self._pairs]

    def _read(self, side: RelaySide, other: RelaySide) -> None:
        while not side.has_ended:
            data = os.read(side.from_program, CHUNK_BYTES).replace(b"\r\n", b"\n")
            with self._news:
                self._receive(side, other, data)
                self._news.notify_all()
        os.close(side.from_program)

    def _write(self, side: RelaySide, other: RelaySide) -> None:
        while data := self._next_for(side, other):
            with contextlib.suppress(OSError):  # the program has ended
                os.write(side.to_program, data)
        os.close(side.to_program)

    def _next_for(self, side: RelaySide, other: RelaySide) -> bytes:
        with self._news:
            self._news.wait_for(lambda: side.inbox or other.has_ended)
            data = bytes(side.inbox)
            side.inbox.clear()
            return data
