"""What every system's runner does around a run: a second try, and the account of it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable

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
    of_error,
    pause_in,
    starvation_in,
)
from judge.sandbox.watching.monitor import Monitor, scratch_is_overfull

POLL_SECONDS = 0.01
DUMP_SECONDS = 0.2
"""How long a stopped program gets to say which line it is running."""
DUMPED_STOPS = (Stop.CPU, Stop.WALL, Stop.MEMORY)
ENVIRONMENT = (
    ("USER", "judge"),
    ("OMP_NUM_THREADS", "1"),  # numerical libraries would start, and spin, a thread for each core
    ("OPENBLAS_NUM_THREADS", "1"),
)
_STDERR_END_BYTES = 16 << 10

Attempt = tuple[RunOutcome, Iterable[Interference | None]]


class Exit(Struct, frozen=True):
    """What the system says of a run that has ended."""

    code: int
    cpu_seconds: float
    peak_bytes: int
    clock: float
    stopped: Stop | None
    frozen_seconds: float = 0.0
    """For which the whole machine stood still, where that is known."""


class BoxedRunner(ABC):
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
    def _attempt(self, request: Request, stderr: AnonymousFile) -> Attempt: ...

    def run(self, request: Request) -> RunOutcome:
        for is_first_try in (True, False):
            failure = None
            try:
                with AnonymousFile() as stderr:
                    outcome, troubles = self._attempt(request, stderr)
            except (JudgeError, OSError) as error:
                self.close()
                failure, troubles = error, [of_error(error)]
            trouble = min(filter(None, troubles), key=lambda t: t.is_mere_suspicion, default=None)
            if trouble and is_first_try and request.stdout.can_restart and not self._interrupted:
                request.stdout.empty()
            elif trouble and not trouble.is_mere_suspicion:
                raise MachineError(trouble.message) from failure
            else:
                return outcome
        raise AssertionError("unreachable")

    def read_scratch(self, name: str, most: int) -> bytes:
        return self.start().read_written(name, most)

    def scratch_files(self) -> Files:
        return self.start().written_files()

    def _account(
        self, request: Request, stderr: AnonymousFile, box: Box, monitor: Monitor, end: Exit
    ) -> Attempt:
        limits, stopped, wrote = request.limits, end.stopped, box.inspect_scratch()
        if wrote and not stopped and scratch_is_overfull(box.scratch, limits):
            stopped = Stop.SCRATCH
        stderr_bytes = stderr.size
        said = _both_ends(stderr, stderr_bytes)
        outcome = RunOutcome(
            exit_code=end.code,
            cpu_seconds=end.cpu_seconds,
            wall_seconds=monitor.clock.stop(end.clock),
            memory_mb=max(end.peak_bytes, monitor.peak_bytes) / MIB,
            stdout_bytes=request.stdout.size,
            stderr_bytes=stderr_bytes,
            stderr=said and _without_folder(said, box, request.runnable.files),
            stopped=stopped,
            waited_for_core=monitor.is_starved,
            confined=self.is_confined,
        )
        return outcome, (
            full_disk_in(outcome, limits, box.root, wrote=wrote),
            pause_in(outcome, limits, monitor.clock.paused_seconds, end.frozen_seconds),
            starvation_in(outcome, limits),
        )


def _both_ends(file: AnonymousFile, size: int) -> bytes:
    if size <= 2 * _STDERR_END_BYTES:
        return file.read(size) if size else b""
    end = file.read(_STDERR_END_BYTES, size - _STDERR_END_BYTES)
    return file.read(_STDERR_END_BYTES) + b"\n...\n" + end


def _without_folder(said: bytes, box: Box, files: Files) -> bytes:
    """With the program's files named as it names them. A stack dump writes paths in ASCII."""
    folder = box.program.path + os.sep
    paths = [(folder + name.replace("/", os.sep), name) for name, _ in files if "/" in name]
    for path, name in (*paths, (folder, "")):
        said = said.replace(os.fsencode(path), os.fsencode(name))
        said = said.replace(_escaped(path), _escaped(name))
    return said


def _escaped(text: str) -> bytes:
    return text.encode("ascii", "backslashreplace")
