"""Limits, well above the real ones, that hold between polls and while the judge is suspended."""

import math
import resource

from judge.model.program import MIB, Limits

Rlimits = list[tuple[int, int]]
"""(resource, limit) for `setrlimit`."""

_MAX_OPEN_FILES = 256


def rlimits_for(limits: Limits, staged_bytes: int) -> Rlimits:
    file_bytes = max(limits.output_bytes, limits.scratch_mb * MIB + staged_bytes)
    return [
        (resource.RLIMIT_CPU, math.ceil(limits.stop_cpu_seconds) + 1),
        (resource.RLIMIT_FSIZE, file_bytes + 1),
        (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 1),  # unlike 0, this also stops dumps piped to a crash reporter
    ]


def within_hard_limits(wanted: Rlimits) -> Rlimits:
    ceilings = [resource.getrlimit(kind)[1] for kind, _ in wanted]
    return [
        (kind, limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling))
        for (kind, limit), ceiling in zip(wanted, ceilings, strict=True)
    ]
