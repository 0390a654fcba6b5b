"""Keep a child from taking all the machine's memory while the judge is suspended. Linux only.

An ordinary user cannot make the kernel limit resident memory. Linux stores RLIMIT_RSS but ignores
it. So the server, which reads no request, learns a child's memory limit from that value.
"""

from __future__ import annotations

import os

MARGIN_BYTES = 1 << 30
"""The margin is wide, so that the judge stops the run first unless it is suspended.

Only the judge can report which line was running.
"""

_LIMIT_ROW = b"Max resident set"


def is_far_past_its_limit(pid: int) -> bool:
    try:
        # Once the main thread has exited, only the other threads' entries show the memory.
        thread = os.listdir(f"/proc/{pid}/task")[-1]
        pages = _resident_pages(f"/proc/{pid}") or _resident_pages(f"/proc/{pid}/task/{thread}")
        resident_bytes = pages * os.sysconf("SC_PAGE_SIZE")
        if resident_bytes <= MARGIN_BYTES:
            return False
        hard_limit = _read(f"/proc/{pid}/limits").partition(_LIMIT_ROW)[2].split()[1]
        return resident_bytes > int(hard_limit) + MARGIN_BYTES
    except (OSError, IndexError, ValueError):  # it has just ended
        return False


def volunteer_for_oom_killer() -> None:
    """Make this process and its children the first that the kernel kills if memory runs out."""
    try:
        with open("/proc/self/oom_score_adj", "wb", buffering=0) as file:
            file.write(b"1000")
    except OSError:
        return


def _resident_pages(task: str) -> int:
    return int(_read(f"{task}/statm").split()[1])


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
