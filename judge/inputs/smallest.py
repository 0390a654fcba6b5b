"""Given a case that a solution fails, quickly find a smaller one, for `judge explain` to show."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from judge.engine.executors.local import LocalExecutor
from judge.formats.cases import answer_of, read_whole, without_unit_tests
from judge.inputs.attempts import Counterexample, Target
from judge.inputs.fresh import FreshCases
from judge.inputs.shrinking import Shrinking
from judge.model.problem import Case, Recipe
from judge.model.result import CaseResult, Verdict

_SPARE_SECONDS = 0.2
_MAX_SHRUNK_BYTES = 1 << 20

FailedCase = tuple[Case, CaseResult]
"""A case, with the result of the solution that fails it."""


def smallest_failure(
    executor: LocalExecutor,
    target: Target,
    fresh: FreshCases,
    cases: Sequence[Case],
    failed: FailedCase,
    deadline: float,
) -> FailedCase:
    """Return the smallest case with the same verdict that can be found before the deadline.

    The smaller ones of the `cases` are tried first, and the best is then shrunk. The cases before
    the failed one are skipped, because they are known to pass.
    """
    case, failure = failed
    if case.test or failure.verdict is Verdict.TLE:  # each try would cost a time-out
        return failed
    rules = target.job.rules.within(2 * failure.cpu_seconds + _SPARE_SECONDS)
    job = replace(target.job, rules=rules)
    later = sorted(
        without_unit_tests(cases[cases.index(case) :]), key=lambda other: other.input.stat().st_size
    )
    smaller = later[: later.index(case)]
    jobs = (replace(job, cases=(other,)) for other in smaller if time.monotonic() < deadline)
    for other, done in zip(smaller, executor.map(jobs, may_stop_early=True), strict=False):
        if done.cases[0].verdict is failure.verdict:
            case, failure = other, done.cases[0]
            break
    if case.input.stat().st_size > _MAX_SHRUNK_BYTES:
        return case, failure
    found = Counterexample(read_whole(case.input), answer_of(case), failure)
    target = replace(target, job=replace(job, cases=(case,)))
    shrinking = Shrinking(executor, target, Recipe("", 0), found)
    shrinking.run((), deadline - time.monotonic())
    best = shrinking.best
    if best is found:
        return case, failure
    name = f"{case.name}, made smaller"
    return fresh.add(best.text, best.answer, name), replace(best.result, name=name)
