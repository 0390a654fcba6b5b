"""The scheduler on an executor that runs nothing, against judging one case after another."""

import queue
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple, get_args
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.engine.group_run import GroupRun, combine
from judge.engine.schedule import run_groups
from judge.engine.tasks.job import JobResult
from judge.execution.rules import JudgingRules
from judge.model.diagnosis import CompileError
from judge.model.problem import Case, Comparison, Group, Problem, Scoring
from judge.model.program import Language, Limits, Program, Source
from judge.model.result import CaseResult, GroupResult, RunResult, Verdict

RULES = JudgingRules(Limits(), Comparison())
ERROR = CompileError("does not compile")


class Fate(NamedTuple):
    """What becomes of one program on one case."""

    result: CaseResult
    first_verdict: Verdict | None
    """That of a near miss, which only a repeat settles."""
    is_known: bool


class Submission(NamedTuple):
    program: Program
    compiles: bool
    run_all: bool
    fates: dict[str, Fate]


@st.composite
def problems(draw):
    groups = []
    for name in "abc"[: draw(st.integers(1, 3))]:
        cases = tuple(Case(f"{name}{n}", Path(), Path()) for n in range(draw(st.integers(1, 7))))
        requires = tuple(group.name for group in groups if draw(st.booleans()))
        scoring = draw(st.sampled_from(get_args(Scoring)))
        groups.append(Group(name, cases, 10, scoring, requires=requires))
    return Problem("p", "P", Path(), "judge", RULES.limits, RULES.comparison, tuple(groups))


def submission_for(problem, name, rng):
    def fate(case):
        failure = rng.choice([Verdict.WA, Verdict.TLE, Verdict.JE])
        verdict = failure if rng.random() < 0.2 else Verdict.AC
        seconds = rng.choice([0, 0.001, 0.02, 1])  # these size the batches
        first = rng.choice([Verdict.TLE, Verdict.AC]) if rng.random() < 0.2 else None
        is_unsettled = bool(first) and verdict is Verdict.JE
        result = CaseResult(case.name, verdict, seconds, seconds, doubtful=is_unsettled)
        return Fate(result, first, rng.random() < known)

    known = rng.choice([0, 0, 0.4, 1])
    program = Program(Source(name, (), name), Language("fake", "fake", "1", ()), name)
    fates = {case.name: fate(case) for case in problem.cases}
    return Submission(program, rng.random() > 0.1, rng.random() < 0.2, fates)


def judged_serially(problem, submission):
    groups, error, passed = [], None, set()
    for group in problem.groups:
        results = []
        for case in group.cases:
            fate = submission.fates[case.name]
            if not (fate.is_known or submission.compiles):
                results, error = [], ERROR
                break
            results.append(fate.result)
            goes_on = submission.run_all or group.scoring == "cases"
            if fate.result.verdict != "AC" and not goes_on:
                break
        results += [CaseResult(case.name, Verdict.SKIPPED) for case in group.cases[len(results) :]]
        blocked = not passed.issuperset(group.requires)
        if not blocked and all(result.verdict == "AC" for result in results):
            passed.add(group.name)
        groups.append(GroupResult(group, tuple(results), blocked))
    return RunResult(problem, submission.program.source.name, tuple(groups), error)


class FakeExecutor:
    """Ends jobs in a random order when the scheduler waits, and checks each that it is given."""

    def __init__(self, submissions, rng, slots, confirms_apart, run_ahead):
        self.slots, self.confirms_apart = slots, confirms_apart
        self.running = {}
        self._submissions = {submission.program: submission for submission in submissions}
        self._rng, self._run_ahead = rng, run_ahead
        self._answered, self._doubted = set(), set()

    def submit(self, job):
        self._check_cases(job)
        self._check_company(job, list(self.running.values()))
        self.running[future := Future()] = job
        if self._rng.random() < 0.1:
            self._finish(future)
        return future

    def _check_cases(self, job):
        assert job.cases
        for case in job.cases:
            assert not self._submissions[job.program].fates[case.name].is_known
            if job.is_repeat:
                assert (job.program, case) in self._doubted
                self._doubted.remove((job.program, case))
            else:
                assert (job.program, case) not in self._answered

    def _check_company(self, job, others):
        first_runs = [other for other in others if not other.is_repeat]
        if not self.confirms_apart:
            assert others == ([] if job.is_repeat else first_runs), "a repeat is not alone"
        if job.is_repeat:
            return
        assert len(first_runs) < self.slots
        if job.stop_at_failure and not self._run_ahead:
            groups = [(other.program, other.cases[0].name[0]) for other in others]
            assert (job.program, job.cases[0].name[0]) not in groups, "it runs ahead"

    def finish_some(self):
        assert self.running, "the scheduler would wait for ever"
        count = min(self._rng.choice([1, 1, 2, 3]), len(self.running))
        for future in self._rng.sample(list(self.running), count):
            self._finish(future)

    def _finish(self, future):
        job = self.running.pop(future)
        submission, results = self._submissions[job.program], []
        if not submission.compiles:
            future.set_result(JobResult(compile_error=ERROR))
            self._answered.update((job.program, case) for case in job.cases)
            return
        for case in job.cases:
            result, first_verdict, _ = submission.fates[case.name]
            result = replace(result, doubtful=False)
            if first_verdict and not job.is_repeat:
                result = replace(result, verdict=first_verdict, doubtful=True)
                self._doubted.add((job.program, case))
            self._answered.add((job.program, case))
            results.append(result)
            if (job.stop_at_failure and result.verdict != "AC") or self._rng.random() < 0.2:
                break
        future.set_result(JobResult(tuple(results)))


def waiting_on(executor):
    """The scheduler's wait is what ends jobs, so that no thread decides their order."""

    class Finished(queue.SimpleQueue):
        def get(self, timeout):
            if self.empty():
                executor.finish_some()
            return self.get_nowait()

    return mock.patch("judge.engine.schedule.queue", SimpleNamespace(SimpleQueue=Finished))


@settings(max_examples=500)
@given(
    problem=problems(),
    count=st.integers(1, 4),
    slots=st.integers(1, 6),
    confirms_apart=st.booleans(),
    run_ahead=st.booleans(),
    rng=st.randoms(use_true_random=True),
)
def test_results_are_those_of_a_serial_run_whatever_the_slots_and_order(
    problem, count, slots, confirms_apart, run_ahead, rng
):
    submissions = [submission_for(problem, f"s{n}", rng) for n in range(count)]
    executor = FakeExecutor(submissions, rng, slots, confirms_apart, run_ahead)
    drawn, done, recorded = {}, {}, {}

    def runs():
        for submission in submissions:
            for group in problem.groups:
                run = GroupRun(submission.program, RULES, group, run_all=submission.run_all)
                for index, case in enumerate(group.cases):
                    if submission.fates[case.name].is_known:
                        run.record(index, submission.fates[case.name].result)
                drawn[run] = submission
                busy = {other.program for other in drawn if other not in done and not other.repeats}
                assert len(busy) <= slots * len(problem.groups), "too many are drawn ahead"
                yield run

    def on_result(run, index, result):
        assert run not in done
        assert (run, index) not in recorded
        assert result == drawn[run].fates[run.group.cases[index].name].result
        recorded[run, index] = result

    with waiting_on(executor):
        for run in run_groups(runs(), executor, on_result, run_ahead=run_ahead):
            assert run not in done
            done[run] = run.result()

    assert not executor.running
    assert done == {run: run.result() for run in drawn}
    for submission in submissions:
        own = [run for run in drawn if run.program is submission.program]
        assert combine(problem, own) == judged_serially(problem, submission)
    for run, result in done.items():
        for index, case in enumerate(result.cases):
            is_new = case.verdict != "SKIPPED" and not drawn[run].fates[case.name].is_known
            assert not is_new or (run, index) in recorded


def test_group_is_blocked_by_a_failure_two_requirements_away():
    program, runs = Program(Source("s", (), "s"), Language("fake", "fake", "1", ()), "s"), []
    for name, requires, verdict in (("a", "", "WA"), ("b", "a", "AC"), ("c", "b", "AC")):
        group = Group(name, (Case(name, Path(), Path()),), 10, requires=tuple(requires))
        runs.append(GroupRun(program, RULES, group))
        runs[-1].record(0, CaseResult(name, Verdict(verdict)))
    groups = tuple(run.group for run in runs)
    problem = Problem("p", "P", Path(), "judge", RULES.limits, RULES.comparison, groups)
    assert [group.blocked for group in combine(problem, runs).groups] == [False, True, True]


def jobs_in_order(groups, fates_by_program, slots):
    """(program, first case, whether a repeat) of each job, where they end in that order."""
    submissions = [
        Submission(Program(Source(name, (), name), None, name), True, False, fates)
        for name, fates in fates_by_program.items()
    ]
    rng = SimpleNamespace(random=lambda: 1, choice=min, sample=lambda jobs, count: jobs[:count])
    executor = FakeExecutor(submissions, rng, slots, False, False)
    runs = [GroupRun(one.program, RULES, group) for one in submissions for group in groups]
    with waiting_on(executor), mock.patch.object(executor, "submit", wraps=executor.submit) as spy:
        list(run_groups(runs, executor, lambda *_: None, run_ahead=False))
    jobs = (call.args[0] for call in spy.call_args_list)
    return [(job.program.digest, job.cases[0].name, job.is_repeat) for job in jobs]


def test_near_misses_wait_together_until_all_other_work_is_done():
    group = Group("a", (Case("a1", Path(), Path()), Case("a2", Path(), Path())))
    right = {name: Fate(CaseResult(name, Verdict.AC), None, False) for name in ("a1", "a2")}
    slow = {name: Fate(CaseResult(name, Verdict.TLE), Verdict.TLE, False) for name in right}
    assert jobs_in_order([group], {"p": slow, "q": right, "r": slow, "s": right}, 2) == [
        *((name, "a1", False) for name in "pqrs"),
        *((name, "a1", True) for name in "pr"),
    ]


def test_no_slot_waits_for_a_compiler_while_there_is_other_work():
    groups = [Group(name, (Case(name, Path(), Path()),)) for name in "ab"]
    right = {name: Fate(CaseResult(name, Verdict.AC), None, False) for name in "ab"}
    jobs = jobs_in_order(groups, {"p": right, "q": right}, 2)
    assert [program + case for program, case, _ in jobs] == ["pa", "qa", "pb", "qb"]
