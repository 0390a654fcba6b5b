"""Derive a time limit, for an ICPC package that states none, from its jury's submissions."""

import hashlib
import math
import os
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from judge import cache
from judge.formats.manifest import file_digest
from judge.model.problem import Group, Problem
from judge.model.program import Limits, Program
from judge.model.result import RunResult, Verdict

_PATIENT_SECONDS = 30


_Judge = Callable[[Program, Group, Limits], RunResult]


def with_derived_limit(problem: Problem, timed: Sequence[Program], judge: _Judge) -> Problem:
    """It is remembered for this machine, so that the same work is judged the same way next time."""
    assert problem.time_rule
    multiplier, step = problem.time_rule.multiplier, problem.time_rule.step_seconds
    facts = [os.uname().nodename, *(program.digest for program in timed)]
    facts += (file_digest(case.input) for case in problem.cases)
    key = hashlib.sha256(repr(facts).encode()).hexdigest()
    if known := cache.recall("timings", key):
        slowest = float(known)
    else:
        timings = [timing for program in timed if (timing := _time(problem, program, judge))]
        if not any(passed for _, passed in timings):
            said = (
                f"{problem.name} states no time limit and no accepted submission passes here, so "
                f"it is {problem.limits.cpu_seconds:g} s. Put the seconds in its .timelimit"
            )
            return replace(problem, time_rule=None, warnings=(*problem.warnings, said))
        slowest = max(seconds for seconds, _ in timings)
        cache.remember("timings", key, str(slowest).encode())
    seconds = max(math.ceil(slowest * multiplier / step), 1) * step
    said = (
        f"{problem.name} states no time limit: {seconds:g} s is derived from the slowest "
        f"submission that must not time out ({slowest:.2f} s here) times {multiplier:g}"
    )
    limits = replace(problem.limits, cpu_seconds=seconds)
    return replace(problem, limits=limits, time_rule=None, warnings=(*problem.warnings, said))


def _time(problem: Problem, program: Program, judge: _Judge) -> tuple[float, bool] | None:
    """(its slowest case in seconds, whether it passed all), or None if it sets no example."""
    limits = replace(problem.limits, cpu_seconds=_PATIENT_SECONDS)
    must_pass = any(str(path) == program.source.name for path in problem.references)
    left, slowest, passed = problem.cases, 0.0, True
    # Not one run through all failures: a program that hangs would cost its time on every case.
    while left:
        result = judge(program, Group("", left), limits)
        passed &= result.verdict is Verdict.AC
        if result.verdict in (Verdict.CE, Verdict.TLE, Verdict.JE) or (must_pass and not passed):
            return None
        slowest = max(slowest, *(case.cpu_seconds for case in result.cases))
        left = left[sum(case.verdict is not Verdict.SKIPPED for case in result.cases) :]
    return slowest / program.language.time_factor, passed
