"""What a live process is using, from /proc."""

import contextlib
import os
import re
import time

from judge.sandbox.linux.demand import ProcDemand, read_whole
from judge.sandbox.watching.gauge import Demand, Usage

_NAMELESS_MAPPING = rb"(?m)^(\w+)-(\w+) \S+ (\w+) \S+ (\d+) +(.*) \(deleted\)$"
_MAX_SHARED_MAPPINGS = 16
_UNBOUNDED_BYTES = 1 << 40


class ProcGauge:
    """Also sees what a program could keep out of its resident size and its scratch listing."""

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
            maps = read_whole(f"{task}/maps")
            nameless = re.findall(_NAMELESS_MAPPING, maps) if b"(deleted)" in maps else []
            hidden_shared = max(self._shared_bytes(nameless) - shared, 0)
            unlinked = self._unlinked_bytes(task, nameless)
        memory = resident + tables + hidden_shared
        return Usage(cpu_seconds, memory, int(fields.get(b"Threads", 0)), unlinked)

    def demand(self) -> Demand:
        return self._demand.read()

    def _live_task(self) -> tuple[str, bytes]:
        """Once the main thread has exited, only the other threads' entries show the memory."""
        task = f"/proc/{self._pid}"
        status = read_whole(f"{task}/status")
        if b"\nVmRSS" not in status:
            task = f"{task}/task/{os.listdir(f'{task}/task')[-1]}"
            status = read_whole(f"{task}/status")
        return task, status

    def _shared_bytes(self, nameless: list[tuple[bytes, ...]]) -> int:
        """Shared anonymous memory keeps its pages when they are unmapped: charge its full size."""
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
        # A file that only a mapping keeps alive cannot be measured. Seen once, it may just have
        # been closed between two of our reads.
        pinned = {int(row[3]) for row in nameless if row[4].startswith(self._scratch)} - set(sizes)
        unmeasurable, self._pinned = pinned & self._pinned, pinned
        if unmeasurable or len(self._shared_extents) > _MAX_SHARED_MAPPINGS:
            return _UNBOUNDED_BYTES
        return sum(sizes.values())
