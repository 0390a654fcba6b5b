"""Relay between two programs in one thread, which polls the pipes of both."""

import contextlib
import os
import select
from collections.abc import Callable, Sequence

from judge.sandbox.relay import CHUNK_BYTES, Relay, RelaySide


class PollingRelay(Relay):
    def _pumps(self) -> Sequence[Callable[[], None]]:
        return [self._relay]

    def _relay(self) -> None:
        pairs = self._pairs
        for side, _ in pairs:
            os.set_blocking(side.to_program, False)
        while not (self.submission.has_ended and self.interactor.has_ended):
            poll = select.poll()
            for side, _ in pairs:
                if not side.has_ended:
                    poll.register(side.from_program, select.POLLIN)
                if side.inbox:
                    poll.register(side.to_program, select.POLLOUT)
            ready = dict(poll.poll())
            for side, other in pairs:
                if side.from_program in ready:
                    self._receive(side, other, os.read(side.from_program, CHUNK_BYTES))
            for side, other in pairs:
                _deliver(side, is_last=other.has_ended)
        for side, _ in pairs:
            os.close(side.from_program)
            side.inbox.clear()
            _deliver(side, is_last=True)


def _deliver(side: RelaySide, *, is_last: bool) -> None:
    """Write as much of the side's inbox as the pipe accepts. After the last bytes, close it."""
    if side.to_program < 0:
        side.inbox.clear()
        return
    try:
        with contextlib.suppress(BlockingIOError):
            if side.inbox:
                del side.inbox[: os.write(side.to_program, side.inbox[:CHUNK_BYTES])]
    except BrokenPipeError:
        side.inbox.clear()
    if is_last and not side.inbox:
        os.close(side.to_program)
        side.to_program = -1
