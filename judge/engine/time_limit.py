"""Derive a time limit, for an ICPC package that states none, from its accepted submissions."""

import hashlib
import math
import os
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from judge import cache
from judge.formats.manifest import file_digest
from judge.model import Limits, Problem, Program, RunResult, Verdict

_PATIENT_SECONDS = 30


def with_derived_limit(
    problem: Problem, accepted: Sequence[Program], judge: Callable[[Program, Limits], RunResult]
) -> Problem:
    """It is remembered for this machine, so that the same work is judged the same way next time."""
    assert problem.time_rule
    multiplier, step = problem.time_rule
    facts = [os.uname().nodename, *(program.digest for program in accepted)]
    facts += (file_digest(case.input) for case in problem.cases)
    key = hashlib.sha256(repr(facts).encode()).hexdigest()
    if known := cache.recall("timings", key):
        slowest = float(known)
    else:
        results = [
            (p, judge(p, replace(problem.limits, cpu_seconds=_PATIENT_SECONDS))) for p in accepted
        ]
        timings = [
            max(case.cpu_seconds for case in result.cases) / program.language.time_factor
            for program, result in results
            if result.verdict is Verdict.AC
        ]
        if not timings:
            said = (
                f"{problem.name} states no time limit and no accepted submission passes here, so "
                f"it is {problem.limits.cpu_seconds:g} s. Put the seconds in its .timelimit"
            )
            return replace(problem, time_rule=None, warnings=(*problem.warnings, said))
        slowest = max(timings)
        cache.remember("timings", key, str(slowest).encode())
    seconds = max(math.ceil(slowest * multiplier / step), 1) * step
    said = (
        f"{problem.name} states no time limit: {seconds:g} s is derived from its slowest accepted "
        f"submission ({slowest:.2f} s here) times {multiplier:g}"
    )
    limits = replace(problem.limits, cpu_seconds=seconds)
    return replace(problem, limits=limits, time_rule=None, warnings=(*problem.warnings, said))
