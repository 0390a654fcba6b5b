"""Connect two programs, each one's output to the other's input.

The judge relays between them instead of joining them by pipes. So neither can block on a full
pipe or die of a broken one, and it is known which of them ended first.
"""

import contextlib
import os
import select
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Self

_CHUNK_BYTES = 1 << 16
_RELAY_SECONDS = 0.0002
"""Allowed on the clock for each message, for the detour through the judge."""
_TRANSCRIPT_MESSAGES = 8


class PipeEnd:
    """A program's standard input or output, in place of a file."""

    def __init__(self, descriptor: int, is_peers_turn: Callable[[], bool]) -> None:
        self.descriptor = descriptor
        self.is_peers_turn = is_peers_turn
        self.pid: int | None = None
        self.size = 0
        self.excused_seconds = 0.0
        self.is_abandoned = False

    @property
    def can_restart(self) -> bool:
        return self.descriptor >= 0

    def rewind(self) -> None:
        """A pipe that no program has had yet is at its start."""

    def empty(self) -> None:
        """A pipe that no program has had yet is empty."""

    def hand_over(self, pid: int) -> None:
        self.pid = pid
        self.release()

    def release(self) -> None:
        if self.descriptor >= 0:
            os.close(self.descriptor)
            self.descriptor = -1


class Side:
    def __init__(self, is_peers_turn: Callable[[], bool]) -> None:
        theirs_in, self.to_program = os.pipe()
        self.from_program, theirs_out = os.pipe()
        os.set_blocking(self.to_program, False)
        self.stdin = PipeEnd(theirs_in, is_peers_turn)
        self.stdout = PipeEnd(theirs_out, is_peers_turn)
        self.inbox = bytearray()
        self.has_ended = False

    def release(self) -> None:
        self.stdin.release()
        self.stdout.release()


class Relay:
    def __init__(self, max_bytes: int, awaits_input: Callable[[int], bool]) -> None:
        self._awaits_input = awaits_input
        self.submission = Side(self._is_interactors_turn)
        self.interactor = Side(self._is_submissions_turn)
        self.first_to_end: Side | None = None
        self.transcript: deque[tuple[Side, bytes]] = deque(maxlen=_TRANSCRIPT_MESSAGES)
        self._max_bytes = max_bytes
        self._last_message = time.monotonic()
        self._thread = threading.Thread(target=self._relay)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.submission.release()
        self.interactor.release()
        self._thread.join()

    def _is_interactors_turn(self) -> bool:
        """From before it starts until it ends, but for while it waits to hear something.

        So the submission answers for a deadlock, and can do nothing to stop its own clock.
        """
        pid = self.interactor.stdout.pid
        return not self.interactor.has_ended and (pid is None or not self._awaits_input(pid))

    def _is_submissions_turn(self) -> bool:
        return not (self.submission.has_ended or self._is_interactors_turn())

    def _relay(self) -> None:
        pairs = ((self.submission, self.interactor), (self.interactor, self.submission))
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
                    self._hear(side, other)
            for side, other in pairs:
                _deliver(side, is_last=other.has_ended)
        for side, _ in pairs:
            os.close(side.from_program)
            side.inbox.clear()
            _deliver(side, is_last=True)

    def _hear(self, side: Side, other: Side) -> None:
        data = os.read(side.from_program, _CHUNK_BYTES)
        if not data:
            side.has_ended = True
            self.first_to_end = self.first_to_end or side
            return
        now = time.monotonic()
        other.stdout.excused_seconds += now - self._last_message  # it was waiting for this
        side.stdout.excused_seconds += _RELAY_SECONDS
        self._last_message = now
        side.stdout.size += len(data)
        if side is self.interactor or side.stdout.size <= self._max_bytes + _CHUNK_BYTES:
            other.inbox += data
        self.transcript.append((side, data[:200]))


def _deliver(side: Side, *, is_last: bool) -> None:
    if side.to_program < 0:
        side.inbox.clear()
        return
    try:
        with contextlib.suppress(BlockingIOError):
            if side.inbox:
                del side.inbox[: os.write(side.to_program, side.inbox[:_CHUNK_BYTES])]
    except BrokenPipeError:
        side.inbox.clear()
    if is_last and not side.inbox:
        os.close(side.to_program)
        side.to_program = -1
