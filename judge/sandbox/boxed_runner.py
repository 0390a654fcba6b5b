"""The base class of every system's runner.

It builds the outcome of a run, and repeats a run once if the machine may have spoiled it.
"""

import os
from abc import ABC, abstractmethod

from msgspec import Struct

from judge.errors import JudgeError
from judge.model.program import MIB, Files
from judge.model.result import RunOutcome, Stop
from judge.sandbox.folders.box import Box
from judge.sandbox.interface import MachineError, Request
from judge.sandbox.streams import AnonymousFile
from judge.sandbox.watching.interference import (
    Interference,
    full_disk_in,
    interference_from_error,
    pause_in,
    starvation_in,
)
from judge.sandbox.watching.monitor import Monitor, scratch_is_overfull

POLL_SECONDS = 0.01
DUMP_SECONDS = 0.2
"""The time that a stopped program gets to print which line it is running."""
DUMPED_STOPS = (Stop.CPU, Stop.WALL, Stop.MEMORY)
ENVIRONMENT = (
    ("USER", "judge"),
    ("OMP_NUM_THREADS", "1"),  # numerical libraries would start, and spin, a thread for each core
    ("OPENBLAS_NUM_THREADS", "1"),
)
_STDERR_END_BYTES = 16 << 10


class Attempt(Struct, frozen=True):
    """One try at a run."""

    outcome: RunOutcome
    interferences: tuple[Interference | None, ...]
    """The result of each check for a fault of the machine. None means that it found no fault."""


class ProcessExit(Struct, frozen=True):
    """What the operating system reports about a process that has ended."""

    code: int
    cpu_seconds: float
    peak_bytes: int
    clock: float
    """The time at which it ended, by the clock that timed the run."""
    stopped: Stop | None
    frozen_seconds: float = 0.0
    """The time for which the whole machine was paused, or 0 if that is not known."""


class BoxedRunner(ABC):
    """A `Runner` that runs each program in a private folder, its `Box`."""

    def __init__(self) -> None:
        self._interrupted = False

    @property
    def is_confined(self) -> bool:
        return False

    @abstractmethod
    def start(self) -> Box: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _attempt(self, request: Request, stderr: AnonymousFile) -> Attempt:
        """Run the program once, in this system's way."""

    def run(self, request: Request) -> RunOutcome:
        for is_first_try in (True, False):
            failure = None
            try:
                with AnonymousFile() as stderr:
                    attempt = self._attempt(request, stderr)
                interference = _most_certain(attempt.interferences)
            except (JudgeError, OSError) as error:
                self.close()
                failure, interference = error, interference_from_error(error)
            can_repeat = is_first_try and request.stdout.can_restart and not self._interrupted
            if interference and can_repeat:
                request.stdout.empty()
            elif interference and not interference.is_mere_suspicion:
                raise MachineError(interference.message) from failure
            else:
                return attempt.outcome
        raise AssertionError("unreachable")

    def read_scratch(self, name: str, most: int) -> bytes:
        return self.start().read_written(name, most)

    def read_left(self, name: str, most: int) -> bytes | None:
        return self.start().read_left(name, most)

    def scratch_files(self) -> Files:
        return self.start().written_files()

    def _finish_attempt(
        self, request: Request, stderr: AnonymousFile, box: Box, monitor: Monitor, end: ProcessExit
    ) -> Attempt:
        """Build the outcome of a run that has ended, and check whether the machine spoiled it."""
        limits, stopped, wrote = request.limits, end.stopped, box.inspect_scratch()
        if wrote and not stopped and scratch_is_overfull(box.scratch, limits):
            stopped = Stop.SCRATCH
        stderr_bytes = stderr.size
        stderr_text = _both_ends(stderr, stderr_bytes)
        if stderr_text:
            stderr_text = _without_folder(stderr_text, box, request.runnable.files)
        outcome = RunOutcome(
            exit_code=end.code,
            cpu_seconds=end.cpu_seconds,
            wall_seconds=monitor.clock.stop(end.clock),
            memory_mb=max(end.peak_bytes, monitor.peak_bytes) / MIB,
            stdout_bytes=request.stdout.size,
            stderr_bytes=stderr_bytes,
            stderr=stderr_text,
            stopped=stopped,
            waited_for_core=monitor.is_starved,
            confined=self.is_confined,
        )
        interferences = (
            full_disk_in(outcome, limits, box.root, wrote=wrote),
            pause_in(outcome, limits, monitor.clock.paused_seconds, end.frozen_seconds),
            starvation_in(outcome, limits),
        )
        return Attempt(outcome, interferences)


def _most_certain(interferences: tuple[Interference | None, ...]) -> Interference | None:
    found = filter(None, interferences)
    return min(found, key=lambda interference: interference.is_mere_suspicion, default=None)


def _both_ends(file: AnonymousFile, size: int) -> bytes:
    """Return the file's content, without its middle if it is long."""
    if size <= 2 * _STDERR_END_BYTES:
        return file.read(size) if size else b""
    end = file.read(_STDERR_END_BYTES, size - _STDERR_END_BYTES)
    return file.read(_STDERR_END_BYTES) + b"\n...\n" + end


def _without_folder(message: bytes, box: Box, files: Files) -> bytes:
    """Remove the box's path from the file names in a program's stderr.

    Python's stack dump writes paths with ASCII escapes, so that form is replaced too.
    """
    folder = box.program.path + os.sep
    paths = [(folder + name.replace("/", os.sep), name) for name, _ in files if "/" in name]
    for path, name in (*paths, (folder, "")):
        message = message.replace(os.fsencode(path), os.fsencode(name))
        message = message.replace(_escaped(path), _escaped(name))
    return message


def _escaped(text: str) -> bytes:
    return text.encode("ascii", "backslashreplace")
