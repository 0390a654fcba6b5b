"""Whether the threads and processes of a run want a core, from /proc."""

import contextlib
import math
import os

from judge.sandbox.watching.gauge import Demand

# Places in /proc/PID/stat, counted from the state; see proc_pid_stat(5).
_STATE, _OWN_AND_REAPED_TICKS = 0, slice(11, 15)
_STEAL_TICKS = 8  # in the first line of /proc/stat


class ProcDemand:
    def __init__(self, pid: int, *, may_have_children: bool) -> None:
        self._pid, self._may_have_children = pid, may_have_children
        self._queued_ns: dict[str, int] = {}
        """For each thread that was ever seen."""
        self._first_stolen_ticks: int | None = None

    def read(self) -> Demand:
        is_ready, cpu_ticks = False, 0
        for pid in self._processes():
            with contextlib.suppress(OSError):  # it has just ended
                cpu_ticks += sum(map(int, _stat(f"/proc/{pid}")[_OWN_AND_REAPED_TICKS]))
                for thread in os.listdir(f"/proc/{pid}/task"):
                    with contextlib.suppress(OSError):
                        task = f"/proc/{pid}/task/{thread}"
                        is_ready |= _stat(task)[_STATE] == b"R"
                        self._queued_ns[thread] = int(read_whole(f"{task}/schedstat").split()[1])
        ticks_per_second = os.sysconf("SC_CLK_TCK")
        # A kernel may keep no scheduler statistics.
        queued_seconds = sum(self._queued_ns.values()) / 1e9 or math.inf
        stolen_seconds = self._stolen_ticks() / ticks_per_second
        return Demand(is_ready, cpu_ticks / ticks_per_second, queued_seconds + stolen_seconds)

    def _processes(self) -> list[int]:
        """A run leads a session. Not every kernel lists a process's children."""
        if not self._may_have_children:
            return [self._pid]
        members = []
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(OSError):
                if os.getsid(pid) == self._pid:
                    members.append(pid)
        return members

    def _stolen_ticks(self) -> int:
        """For how long the host of a virtual machine has withheld cores since the first call."""
        try:
            with open("/proc/stat", "rb") as file:
                ticks = int(file.readline().split()[_STEAL_TICKS])
        except (OSError, IndexError):
            return 0
        if self._first_stolen_ticks is None:
            self._first_stolen_ticks = ticks
        return ticks - self._first_stolen_ticks


def _stat(folder: str) -> list[bytes]:
    """The fields after the program's name, which may hold anything."""
    return read_whole(f"{folder}/stat").rpartition(b")")[2].split()


def read_whole(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
