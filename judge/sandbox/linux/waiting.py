"""Whether a live process is waiting for input, as opposed to computing or sleeping."""

import os

# For each machine: the numbers of the calls that wait on a descriptor whatever their arguments
# (read, readv, epoll_wait, epoll_pwait), and of those that sleep if the argument at the given
# place, a count of descriptors, is 0 (poll, ppoll, select, pselect6).
_CALLS = (
    ("x86_64", (0, 19, 232, 281), ((7, 1), (271, 1), (23, 0), (270, 0))),
    ("aarch64", (63, 65, 22), ((73, 1), (72, 0))),
)


def awaits_input(pid: int) -> bool | None:
    """None where the kernel does not say."""
    try:
        threads = [_current_call(pid, thread) for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:  # no /proc, tracing is forbidden, or a thread has just ended
        return None
    if ["running"] in threads:
        return False
    for machine, reads, polls in _CALLS:
        if machine == os.uname().machine:
            counts = dict(polls)
            return any(
                (number := int(call)) in reads
                or (number in counts and int(arguments[counts[number]], 16) > 0)
                for call, *arguments in threads
            )
    return True


def _current_call(pid: int, thread: str) -> list[str]:
    """`running`, or a call's number and arguments; see proc_pid_syscall(5)."""
    with open(f"/proc/{pid}/task/{thread}/syscall", "rb", buffering=0) as file:
        return file.read().decode().split()
