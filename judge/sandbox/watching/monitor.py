"""Poll a running program, and find out whether it has passed one of its limits."""

import os
import time
from collections.abc import Sequence

from judge.model.program import MIB, Limits
from judge.model.result import Stop
from judge.sandbox.folders.staging import StagedFolder
from judge.sandbox.interface import MAX_THREADS, SCRATCH_ENTRIES
from judge.sandbox.streams import Stream
from judge.sandbox.system import files
from judge.sandbox.watching.clock import CoreWait, RunClock
from judge.sandbox.watching.gauge import Activity, Gauge

_MOST_SLOWDOWN = 3
"""A run counts as starved if its waits for a core make it slower by more than this factor."""


class Monitor:
    def __init__(
        self,
        gauge: Gauge,
        limits: Limits,
        clock: RunClock,
        outputs: Sequence[Stream],
        scratch: StagedFolder,
    ) -> None:
        self._gauge, self._limits, self.clock = gauge, limits, clock
        self._outputs, self._scratch = outputs, scratch
        self._activity = Activity()
        self._core_wait = CoreWait(gauge)
        self.peak_bytes = 0
        self.is_starved = False

    def exceeded(self) -> Stop | None:
        """Measure the run, and return the reason to stop it, if there is one."""
        limits, usage = self._limits, self._gauge.read()
        self.peak_bytes = max(self.peak_bytes, usage.memory_bytes)
        if usage.memory_bytes > limits.memory_mb * MIB:
            return Stop.MEMORY
        if any(file.size > limits.output_bytes for file in self._outputs):
            return Stop.OUTPUT
        if usage.cpu_seconds > limits.stop_cpu_seconds:
            return Stop.CPU
        if usage.threads > MAX_THREADS:
            return Stop.THREADS
        if scratch_is_overfull(self._scratch, limits, usage.unlinked_bytes):
            return Stop.SCRATCH
        elapsed, stdout = self.clock.look(), self._outputs[0]
        is_computing = self._activity.is_computing(time.monotonic(), usage.cpu_seconds)
        stdout.is_writer_computing = is_computing
        if stdout.is_abandoned:
            return Stop.ABANDONED
        self._core_wait.look(
            self.clock.watched_seconds, usage.cpu_seconds, is_computing=is_computing
        )
        own_seconds = elapsed - self._core_wait.seconds
        self.is_starved = elapsed > _MOST_SLOWDOWN * own_seconds
        if own_seconds > limits.wall_seconds or elapsed > _MOST_SLOWDOWN * limits.wall_seconds:
            return Stop.WALL
        return None


def scratch_is_overfull(scratch: StagedFolder, limits: Limits, unlinked_bytes: int = 0) -> bool:
    """True if the run has added more bytes or entries to its folder than it may.

    The program's own files do not count.
    """
    size = unlinked_bytes - scratch.size_bytes
    entries = -scratch.entries
    pending = [scratch.path]
    while pending and entries <= SCRATCH_ENTRIES:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entries += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        size += _size(entry)
        except files.GONE:
            continue
        except OSError:  # made unreadable, or too deep to name: anything could be in there
            return True
    return size > limits.scratch_mb * MIB or entries > SCRATCH_ENTRIES


def _size(entry: os.DirEntry[str]) -> int:
    try:
        return os.lstat(entry).st_size  # on Windows, a listing has an open file's old size
    except files.GONE:
        return 0
