"""Measure a running program on Linux, by reading /proc."""

import contextlib
import math
import os
import re
import time

from judge.sandbox.watching.gauge import CoreDemand, Usage

_NAMELESS_MAPPING = rb"(?m)^(\w+)-(\w+) \S+ (\w+) \S+ (\d+) +(.*) \(deleted\)$"
_MAX_SHARED_MAPPINGS = 16
_UNBOUNDED_BYTES = 1 << 40

# Places in /proc/PID/stat, counted from the state; see proc_pid_stat(5).
_STATE, _OWN_AND_REAPED_TICKS = 0, slice(11, 15)
_STEAL_TICKS = 8  # in the first line of /proc/stat


class ProcGauge:
    """This gauge also counts memory and files that a program could hide.

    Shared memory can be kept out of the resident size, and a deleted file out of a folder's
    listing.
    """

    def __init__(self, pid: int, scratch: str, *, may_have_children: bool) -> None:
        self._pid = pid
        self._demand = ProcDemand(pid, may_have_children=may_have_children)
        self._scratch = os.fsencode(scratch + "/")
        self._shared_extents: dict[bytes, int] = {}
        self._pinned: set[int] = set()

    def read(self) -> Usage:
        try:
            task, status = self._live_task()
            cpu_seconds = time.clock_gettime(~self._pid << 3 | 2)  # as clock_getcpuclockid(3)
        except (OSError, IndexError):  # it has just ended
            return Usage()
        fields = dict(re.findall(rb"^(VmRSS|VmPTE|RssShmem|Threads):\s*(\d+)", status, re.M))
        resident, tables, shared = (
            1024 * int(fields.get(name, 0)) for name in (b"VmRSS", b"VmPTE", b"RssShmem")
        )
        hidden_shared = unlinked = 0
        with contextlib.suppress(OSError):
            maps = _read_whole(f"{task}/maps")
            nameless = re.findall(_NAMELESS_MAPPING, maps) if b"(deleted)" in maps else []
            hidden_shared = max(self._shared_bytes(nameless) - shared, 0)
            unlinked = self._unlinked_bytes(task, nameless)
        memory = resident + tables + hidden_shared
        return Usage(cpu_seconds, memory, int(fields.get(b"Threads", 0)), unlinked)

    def demand(self) -> CoreDemand:
        return self._demand.read()

    def _live_task(self) -> tuple[str, bytes]:
        """Return the /proc folder of a live thread, and the content of its `status` file.

        Once the main thread has exited, only the other threads' entries show the memory.
        """
        task = f"/proc/{self._pid}"
        status = _read_whole(f"{task}/status")
        if b"\nVmRSS" not in status:
            task = f"{task}/task/{os.listdir(f'{task}/task')[-1]}"
            status = _read_whole(f"{task}/status")
        return task, status

    def _shared_bytes(self, nameless: list[tuple[bytes, ...]]) -> int:
        """Return the full size of shared anonymous memory, which keeps its pages when unmapped."""
        extents: dict[bytes, int] = {}
        for start, end, offset, inode, path in nameless:
            if path == b"/dev/zero":
                extent = int(offset, 16) + int(end, 16) - int(start, 16)
                known = max(extents.get(inode, 0), self._shared_extents.get(inode, 0))
                extents[inode] = max(extent, known)
        self._shared_extents = extents
        return sum(extents.values())

    def _unlinked_bytes(self, task: str, nameless: list[tuple[bytes, ...]]) -> int:
        sizes = {}
        for name in os.listdir(f"{task}/fd"):
            with contextlib.suppress(FileNotFoundError):
                link = os.fsencode(f"{task}/fd/{name}")
                if os.readlink(link).startswith(self._scratch):
                    status = os.stat(link)
                    sizes[status.st_ino] = 0 if status.st_nlink else status.st_size
        # A deleted file that is mapped but not open cannot be measured. It counts only when seen
        # twice in a row, because a file may have been closed between our two reads of /proc.
        pinned = {int(row[3]) for row in nameless if row[4].startswith(self._scratch)} - set(sizes)
        unmeasurable, self._pinned = pinned & self._pinned, pinned
        if unmeasurable or len(self._shared_extents) > _MAX_SHARED_MAPPINGS:
            return _UNBOUNDED_BYTES
        return sum(sizes.values())


class ProcDemand:
    """This class measures how much a run's threads have used the cores, and waited for them."""

    def __init__(self, pid: int, *, may_have_children: bool) -> None:
        self._pid, self._may_have_children = pid, may_have_children
        self._queued_ns: dict[str, int] = {}
        """The time that each thread has waited for a core, including threads that have ended."""
        self._ready_since: dict[tuple[str, bytes], float] = {}
        """When each ready thread was first seen with the statistics that it still has."""
        self._first_stolen_ticks: int | None = None

    def read(self) -> CoreDemand:
        ready: list[tuple[str, bytes]] = []
        cpu_ticks = 0
        for pid in self._processes():
            with contextlib.suppress(OSError):  # it has just ended
                cpu_ticks += sum(map(int, _stat(f"/proc/{pid}")[_OWN_AND_REAPED_TICKS]))
                for thread in os.listdir(f"/proc/{pid}/task"):
                    with contextlib.suppress(OSError):
                        task = f"/proc/{pid}/task/{thread}"
                        statistics = _read_schedstat(task)
                        self._queued_ns[thread] = int(statistics.split()[1])
                        if _stat(task)[_STATE] == b"R":
                            ready.append((thread, statistics))
        ticks_per_second = os.sysconf("SC_CLK_TCK")
        queued_ns = sum(self._queued_ns.values())
        queued_seconds = queued_ns / 1e9 if queued_ns else math.inf
        queued_seconds += self._unfinished_waits(ready) + self._stolen_ticks() / ticks_per_second
        return CoreDemand(bool(ready), cpu_ticks / ticks_per_second, queued_seconds)

    def _unfinished_waits(self, ready: list[tuple[str, bytes]]) -> float:
        """Return the seconds for which the ready threads have been seen waiting without a break.

        The kernel counts a wait only when it ends. A thread's statistics change whenever it runs.
        """
        now = time.monotonic()
        self._ready_since = {thread: self._ready_since.get(thread, now) for thread in ready}
        return sum(now - since for since in self._ready_since.values())

    def _processes(self) -> list[int]:
        """Return the ids of the run's processes, which are the members of its session.

        Not every kernel lists a process's children.
        """
        if not self._may_have_children:
            return [self._pid]
        members = []
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(OSError):
                if os.getsid(pid) == self._pid:
                    members.append(pid)
        return members

    def _stolen_ticks(self) -> int:
        """Return how long a virtual machine's host has withheld cores since the first call."""
        try:
            with open("/proc/stat", "rb") as file:
                ticks = int(file.readline().split()[_STEAL_TICKS])
        except (OSError, IndexError):
            return 0
        if self._first_stolen_ticks is None:
            self._first_stolen_ticks = ticks
        return ticks - self._first_stolen_ticks


def _stat(folder: str) -> list[bytes]:
    """Return the fields of `stat` after the program's name, which may hold any character."""
    return _read_whole(f"{folder}/stat").rpartition(b")")[2].split()


def _read_schedstat(task: str) -> bytes:
    """Return a thread's nanoseconds on a core, nanoseconds of waiting for one, and turns."""
    try:
        return _read_whole(f"{task}/schedstat")
    except FileNotFoundError:  # a kernel may keep no scheduler statistics
        return b"0 0 0"


def _read_whole(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
