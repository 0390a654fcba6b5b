"""Limits, well above the real ones, that hold between polls and while the judge is suspended."""

import math
import resource
import sys

from judge.model.program import MIB, Limits
from judge.sandbox.forkserver.ceiling import MARGIN_BYTES

UNTOUCHED_MB = 4096
"""How much a program may allocate beyond its memory limit, as long as it does not use it."""

_MAX_OPEN_FILES = 256


def rlimits(limits: Limits, staged_bytes: int, *, is_compiler: bool) -> list[tuple[int, int]]:
    """(resource, limit) for `setrlimit`."""
    file_bytes = max(limits.output_bytes, limits.scratch_mb * MIB + staged_bytes)
    wanted = [
        (resource.RLIMIT_CPU, math.ceil(limits.stop_cpu_seconds) + 1),
        (resource.RLIMIT_FSIZE, file_bytes + 1),
        (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 1),  # unlike 0, this also stops dumps piped to a crash reporter
    ]
    if sys.platform == "linux":
        memory_bytes = int(limits.memory_mb * MIB)
        # Nobody polls the processes that a compiler starts, so this is all that holds them.
        spare_bytes = MARGIN_BYTES if is_compiler else UNTOUCHED_MB * MIB
        # Unlike the address-space limit, this leaves out what allocators merely reserve.
        wanted.append((resource.RLIMIT_DATA, memory_bytes + spare_bytes))
        wanted.append((resource.RLIMIT_RSS, memory_bytes))  # for `forkserver.ceiling`
    ceilings = [resource.getrlimit(kind)[1] for kind, _ in wanted]
    return [
        (kind, limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling))
        for (kind, limit), ceiling in zip(wanted, ceilings, strict=True)
    ]
