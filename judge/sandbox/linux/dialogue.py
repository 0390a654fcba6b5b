"""Relay between two programs on Linux, where /proc shows which of them is waiting."""

import contextlib
import os
from collections.abc import Mapping

from msgspec import Struct

from judge.sandbox.posix.dialogue import PollingRelay


class _WaitingCalls(Struct, frozen=True):
    """The numbers of the system calls that wait for input, on one kind of processor."""

    machine: str
    reads: tuple[int, ...]
    """The calls that always wait on a descriptor: read, readv, epoll_wait and epoll_pwait."""
    polls: Mapping[int, int]
    """For poll, ppoll, select and pselect6, the index of the argument that counts descriptors."""

    def is_wait_for_input(self, number: int, arguments: list[str]) -> bool:
        if number in self.polls:
            return int(arguments[self.polls[number]], 16) > 0  # with no descriptor, it only sleeps
        return number in self.reads


_WAITING_CALLS = (
    _WaitingCalls("x86_64", (0, 19, 232, 281), {7: 1, 271: 1, 23: 0, 270: 0}),
    _WaitingCalls("aarch64", (63, 65, 22), {73: 1, 72: 0}),
)


class LinuxRelay(PollingRelay):
    """The time that this relay waits for a core counts against neither program."""

    def __init__(self, max_bytes: int) -> None:
        super().__init__(max_bytes, awaits_input)
        self._statistics: int | None = None
        self._queued_ns = 0

    def _relay(self) -> None:
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):  # a kernel may keep no scheduler statistics
                self._statistics = os.open("/proc/thread-self/schedstat", os.O_RDONLY)
                stack.callback(os.close, self._statistics)
            super()._relay()

    def _new_delay_seconds(self) -> float:
        if self._statistics is None:
            return 0.0
        before_ns = self._queued_ns
        self._queued_ns = int(os.pread(self._statistics, 80, 0).split()[1])
        return (self._queued_ns - before_ns) / 1e9


def awaits_input(pid: int) -> bool | None:
    """True if the process is waiting for input, or None if the kernel does not say."""
    try:
        threads = [_current_call(pid, thread) for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:  # no /proc, tracing is forbidden, or a thread has just ended
        return None
    if ["running"] in threads:
        return False
    for calls in _WAITING_CALLS:
        if calls.machine == os.uname().machine:
            return any(calls.is_wait_for_input(int(number), rest) for number, *rest in threads)
    return True


def _current_call(pid: int, thread: str) -> list[str]:
    """Return the thread's system call and its arguments, or `running`; see proc_pid_syscall(5)."""
    with open(f"/proc/{pid}/task/{thread}/syscall", "rb", buffering=0) as file:
        return file.read().decode().split()
