"""Derive a time limit, for an ICPC package that states none, from its jury's submissions."""

import math
import platform
from pathlib import Path

from msgspec.structs import replace

from judge import cache
from judge.engine.session import OnProgress, Session
from judge.errors import JudgeError
from judge.hashing import key_of
from judge.model.problem import Group, Problem
from judge.model.program import Program
from judge.model.result import Verdict

_TIMING_LIMIT_SECONDS = 30


def with_derived_limit(session: Session, on_progress: OnProgress | None = None) -> Problem:
    """Time the jury's submissions, and return the problem with the limit that follows.

    The time is remembered for this machine, so that the same work gets the same verdict next time.
    """
    problem = session.problem
    timed, key = _jury(session)
    if known := cache.recall("timings", key):
        return _with_limit_for(problem, float(known))
    timings = []
    for done, program in enumerate(timed):
        if on_progress:
            on_progress(done, len(timed))
        if timing := _time(session, program):
            timings.append(timing)
    if not any(passed for _, passed in timings):
        seconds = problem.limits.cpu_seconds
        warning = (
            f"{problem.name} states no time limit and no accepted submission passes here, so "
            f"it is {seconds:g} s. Put the seconds in its .timelimit"
        )
        return _limited(problem, seconds, warning)
    slowest = max(seconds for seconds, _ in timings)
    cache.remember("timings", key, str(slowest).encode())
    return _with_limit_for(problem, slowest)


def with_least_limit(session: Session) -> Problem:
    """Return the problem with its remembered limit, or else with the lowest that can be derived."""
    problem = session.problem
    seconds = problem.least_seconds
    assert seconds is not None
    if known := cache.recall("timings", _jury(session)[1]):
        return _with_limit_for(problem, float(known))
    warning = (
        f"{problem.name} states no time limit. It is at least {seconds:g} s, and is worked out "
        "exactly once a run needs more"
    )
    return replace(_limited(problem, seconds, warning), has_least_limit=True)


def _jury(session: Session) -> tuple[list[Program], str]:
    """Return the programs to time, and the cache key for their time."""
    problem = session.problem
    assert problem.time_rule
    timed = list(session.runnable_programs(problem.time_rule.submissions))
    facts: dict[str, object] = {
        "machine": platform.node(),
        "programs": [program.digest for program in timed],
        "inputs": [session.data_digest(case.input, raw=case.is_raw) for case in problem.cases],
    }
    if problem.time_rule.cases:
        facts["cases"] = [names for _, names in problem.time_rule.cases]
    return timed, key_of(**facts)


def _with_limit_for(problem: Problem, slowest: float) -> Problem:
    assert problem.time_rule
    multiplier, step = problem.time_rule.multiplier, problem.time_rule.step_seconds
    seconds = max(math.ceil(slowest * multiplier / step), 1) * step
    warning = (
        f"{problem.name} states no time limit: {seconds:g} s is derived from the slowest "
        f"submission that must not time out ({slowest:.2f} s here) times {multiplier:g}"
    )
    return _limited(problem, seconds, warning)


def _limited(problem: Problem, seconds: float, warning: str) -> Problem:
    limits = replace(problem.limits, cpu_seconds=seconds)
    return replace(problem, limits=limits, time_rule=None, warnings=(*problem.warnings, warning))


def _time(session: Session, program: Program) -> tuple[float, bool] | None:
    """Return the seconds of the program's slowest case, and whether it passed every case.

    Return None if its time cannot count: it did not finish, or it should have passed and failed.
    """
    problem = session.problem
    limits = replace(problem.limits, cpu_seconds=_TIMING_LIMIT_SECONDS)
    must_pass = any(str(path) == program.source.name for path in problem.authoring.references)
    assert problem.time_rule
    names = dict(problem.time_rule.cases).get(Path(program.source.name))
    left = tuple(case for case in problem.cases if names is None or case.name in names)
    slowest, passed = 0.0, True
    # Stop at each failure, or a program that hangs would take the whole limit on every case.
    while left:
        result = session.judge(program, [Group("", left)], limits=limits)
        if (failure := result.failure) and failure.doubtful:
            # Without this program's time, the limit could come out too low.
            raise JudgeError(f"cannot derive the time limit of {problem.name}: {failure.message}")
        passed &= result.verdict is Verdict.AC
        if result.verdict in (Verdict.CE, Verdict.TLE, Verdict.JE) or (must_pass and not passed):
            return None
        slowest = max(slowest, *(case.cpu_seconds for case in result.cases))
        left = left[sum(case.verdict is not Verdict.SKIPPED for case in result.cases) :]
    return slowest / program.language.time_factor, passed
