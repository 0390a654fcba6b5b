"""Connect two programs, each one's output to the other's input.

The judge relays between them instead of joining them by pipes. So neither can block on a full
pipe or die of a broken one, and it is known which of them ended first.
"""

import os
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from typing import Self

CHUNK_BYTES = 1 << 16
_RELAY_SECONDS = 0.0002
"""The wall time that is allowed for each message to pass through the judge."""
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
        self.is_writer_computing = True

    @property
    def can_restart(self) -> bool:
        return self.descriptor >= 0

    def rewind(self) -> None:
        """Do nothing: a pipe that no program has used yet is at its start."""

    def empty(self) -> None:
        """Do nothing: a pipe that no program has used yet is empty."""

    def hand_over(self, pid: int) -> None:
        self.pid = pid
        self.release()

    def release(self) -> None:
        if self.descriptor >= 0:
            os.close(self.descriptor)
            self.descriptor = -1


class RelaySide:
    """The two pipes between the judge and one program, and the bytes that wait to be sent to it."""

    def __init__(self, is_peers_turn: Callable[[], bool]) -> None:
        theirs_in, self.to_program = os.pipe()
        self.from_program, theirs_out = os.pipe()
        self.stdin = PipeEnd(theirs_in, is_peers_turn)
        self.stdout = PipeEnd(theirs_out, is_peers_turn)
        self.inbox = bytearray()
        self.has_ended = False

    def release(self) -> None:
        self.stdin.release()
        self.stdout.release()


class Relay(ABC):
    """The part of a `Dialogue` that all systems share. A subclass moves the bytes."""

    def __init__(
        self, max_bytes: int, awaits_input: Callable[[int], bool | None] = lambda _: None
    ) -> None:
        """`awaits_input` tells whether a process waits for input, or gives None if it cannot tell.

        In that case, a process that is not computing is taken to be waiting for input.
        """
        self._awaits_input = awaits_input
        self.submission = RelaySide(self._is_interactors_turn)
        self.interactor = RelaySide(self._is_submissions_turn)
        self.first_to_end: RelaySide | None = None
        self.transcript: deque[tuple[RelaySide, bytes]] = deque(maxlen=_TRANSCRIPT_MESSAGES)
        self._max_bytes = max_bytes
        self._last_message = time.monotonic()
        self._pairs = ((self.submission, self.interactor), (self.interactor, self.submission))
        self._threads = [threading.Thread(target=pump) for pump in self._pumps()]

    @abstractmethod
    def _pumps(self) -> Sequence[Callable[[], None]]:
        """Return the functions that move the bytes, each of which gets a thread.

        They run until both sides have ended, and then close the judge's ends of the pipes.
        """

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.submission.release()
        self.interactor.release()
        for thread in self._threads:
            thread.join()

    def _is_interactors_turn(self) -> bool:
        """True until the interactor has ended, except while it waits for input.

        So a deadlock counts against the submission, and the submission cannot stop its own clock.
        """
        stdout = self.interactor.stdout
        if self.interactor.has_ended or stdout.pid is None:
            return not self.interactor.has_ended
        is_waiting = self._awaits_input(stdout.pid)
        return stdout.is_writer_computing if is_waiting is None else not is_waiting

    def _is_submissions_turn(self) -> bool:
        return not (self.submission.has_ended or self._is_interactors_turn())

    def _new_delay_seconds(self) -> float:
        """Return how long the relay has waited for a core since the last call, or 0 if unknown."""
        return 0.0

    def _receive(self, side: RelaySide, other: RelaySide, data: bytes) -> None:
        """Queue what `side` wrote for `other`. Empty data means that `side` has ended."""
        if not data:
            side.has_ended = True
            self.first_to_end = self.first_to_end or side
            return
        now = time.monotonic()
        other.stdout.excused_seconds += now - self._last_message  # `other` waited for this data
        side.stdout.excused_seconds += _RELAY_SECONDS + self._new_delay_seconds()
        self._last_message = now
        side.stdout.size += len(data)
        if side is self.interactor or side.stdout.size <= self._max_bytes + CHUNK_BYTES:
            other.inbox += data
        self.transcript.append((side, data[:200]))
