"""The rules of docs/reference.md and docs/sandbox.md, at their boundaries."""

import pytest
from msgspec.structs import replace

from judge.execution.verdict import decide, deserves_repeat, run_failure
from judge.model.program import MIB, Limits
from judge.model.result import RunOutcome, Stop, Verdict

LIMITS = Limits(cpu_seconds=2, memory_mb=64, output_mb=1)
CRASH, SLOW = {"exit_code": 1}, {"cpu_seconds": 2.001}
LOUD, LARGE = {"stdout_bytes": MIB + 1}, {"memory_mb": 64.1}
EVERYTHING = CRASH | SLOW | LOUD | LARGE
ABANDONED = {"stopped": Stop.ABANDONED, "exit_code": -9}


def outcome(facts):
    return replace(RunOutcome(exit_code=0, cpu_seconds=1, wall_seconds=1, memory_mb=10), **facts)


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({}, None),
        ({"cpu_seconds": 2, "memory_mb": 64, "stdout_bytes": MIB, "stderr_bytes": MIB}, None),
        ({"wall_seconds": 6.9}, None),
        (CRASH, "RE"),
        ({"exit_code": -11}, "RE"),
        (SLOW, "TLE"),
        (LOUD, "OLE"),
        ({"stderr_bytes": MIB + 1}, "OLE"),
        (LARGE, "MLE"),
        (CRASH | SLOW, "TLE"),
        (CRASH | SLOW | LOUD, "OLE"),
        (EVERYTHING, "MLE"),
    ],
    ids=str,
)
def test_run_that_ends_by_itself_fails_only_past_a_limit_or_by_its_exit(facts, verdict):
    assert run_failure(outcome(facts), LIMITS, refused_memory=False) == verdict


@pytest.mark.parametrize("facts", [{}, EVERYTHING, CRASH | SLOW], ids=str)
@pytest.mark.parametrize(
    ("stop", "verdict"),
    [
        (Stop.CPU, "TLE"),
        (Stop.WALL, "TLE"),
        (Stop.MEMORY, "MLE"),
        (Stop.OUTPUT, "OLE"),
        (Stop.THREADS, "RE"),
        (Stop.SCRATCH, "RE"),
    ],
)
def test_limit_that_stopped_the_run_comes_first(stop, verdict, facts):
    assert run_failure(outcome(facts | {"stopped": stop}), LIMITS, refused_memory=False) == verdict


@pytest.mark.parametrize(("stderr_bytes", "verdict"), [(1, None), (2, "OLE")])
def test_output_limit_may_be_for_both_streams_together(stderr_bytes, verdict):
    run = outcome({"stdout_bytes": MIB - 1, "stderr_bytes": stderr_bytes})
    assert run_failure(run, replace(LIMITS, sums_streams=True), refused_memory=False) == verdict


@pytest.mark.parametrize(
    ("facts", "compared", "circumstance", "verdict"),
    [
        ({}, "AC", None, "AC"),
        ({}, "WA", None, "WA"),
        ({}, "PE", None, "PE"),
        ({}, "JE", None, "JE"),
        ({}, None, None, "JE"),
        (CRASH, "AC", None, "RE"),
        (CRASH, "WA", None, "RE"),
        (SLOW, "AC", None, "TLE"),
        (LARGE, None, None, "MLE"),
        (EVERYTHING | {"stopped": Stop.CPU}, "JE", None, "JE"),
        (CRASH, None, "refused memory", "MLE"),
        (CRASH, "AC", "refused memory", "MLE"),
        (CRASH | SLOW | LOUD, None, "refused memory", "MLE"),
        (CRASH | {"stopped": Stop.CPU}, None, "refused memory", "TLE"),
        ({}, "WA", "refused memory", "MLE"),
        ({}, "AC", "refused memory", "AC"),
        ({}, "JE", "refused memory", "JE"),
        (CRASH, "WA", "judged first", "WA"),
        (SLOW | {"stopped": Stop.WALL}, "WA", "judged first", "WA"),
        (CRASH, "AC", "judged first", "RE"),
        (SLOW, "AC", "judged first", "TLE"),
        (ABANDONED, "WA", None, "WA"),
        (ABANDONED, "JE", None, "JE"),
    ],
    ids=str,
)
def test_verdict_of_a_run_and_its_output(facts, compared, circumstance, verdict):
    decided = decide(
        outcome(facts),
        LIMITS,
        compared and Verdict(compared),
        refused_memory=circumstance == "refused memory",
        judged_first=circumstance == "judged first",
    )
    assert decided == verdict


@pytest.mark.parametrize(
    ("facts", "runs_again"),
    [
        ({"cpu_seconds": 2}, False),
        ({"cpu_seconds": 2.001}, True),
        ({"cpu_seconds": 3}, True),
        ({"cpu_seconds": 3.001}, False),
        ({"waited_for_core": True}, False),
        ({"stopped": Stop.CPU, "cpu_seconds": 3}, False),
        ({"stopped": Stop.WALL, "cpu_seconds": 2.5}, False),
        ({"stopped": Stop.CPU, "cpu_seconds": 3, "waited_for_core": True}, True),
        ({"stopped": Stop.MEMORY, "cpu_seconds": 2.5}, False),
    ],
    ids=str,
)
def test_only_a_near_miss_or_a_wait_for_a_core_is_run_again(facts, runs_again):
    assert deserves_repeat(outcome(facts), LIMITS) is runs_again
