"""Feed an executor with jobs, so that the results do not depend on how many slots it has."""

import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future

from msgspec.structs import replace

from judge.engine.job import Job, JobExecutor, JobResult, JudgingRules
from judge.model.diagnosis import CompileError
from judge.model.problem import Group, Problem
from judge.model.program import Program
from judge.model.result import CaseResult, GroupResult, RunResult, Verdict

_LARGEST_BATCH = 128
_SHARED_BATCH_SECONDS = 0.05


class GroupRun:
    """One program's way through one group."""

    def __init__(
        self, program: Program, rules: JudgingRules, group: Group, *, run_all: bool = False
    ) -> None:
        self.program, self.rules, self.group = program, rules, group
        self.stop_at_failure = not (run_all or group.scoring == "cases")
        self.compile_error: CompileError | None = None
        self.running = 0
        self._results: dict[int, CaseResult] = {}
        self._waiting = deque(range(len(group.cases)))
        self._end = len(group.cases)  # no case from here on is needed
        self._slowest_seconds = 0.0

    def needs(self, index: int) -> bool:
        return index < self._end and index not in self._results

    @property
    def has_work(self) -> bool:
        while self._waiting and not self.needs(self._waiting[0]):
            self._waiting.popleft()
        return bool(self._waiting)

    def take(self, sharers: int) -> list[int]:
        """The next cases to run. A lane that `sharers` slots work on hands out short batches."""
        size = _LARGEST_BATCH
        if sharers > 1:
            fit = int(_SHARED_BATCH_SECONDS / self._slowest_seconds) if self._slowest_seconds else 1
            size = max(min(fit, len(self._waiting) // sharers), 1)
        batch: list[int] = []
        while len(batch) < size and self.has_work:
            batch.append(self._waiting.popleft())
        return batch

    def put_back(self, indices: Sequence[int]) -> None:
        if indices:
            self._waiting = deque(sorted((*indices, *self._waiting)))

    def record(self, index: int, result: CaseResult) -> None:
        self._results[index] = result
        self._slowest_seconds = max(0.9 * self._slowest_seconds, result.wall_seconds)
        if self.stop_at_failure and result.verdict is not Verdict.AC:
            self._end = min(self._end, index + 1)

    def reject(self, error: CompileError) -> None:
        self.compile_error, self._end = error, 0

    def job(self, indices: Sequence[int], *, is_second_run: bool = False) -> Job:
        cases = tuple(self.group.cases[index] for index in indices)
        return Job(self.program, self.rules, cases, self.stop_at_failure, is_second_run)

    def result(self) -> GroupResult:
        """Cases after the first failure count as skipped, even if another slot had run them."""
        cases = (
            self._results[index] if index < self._end else CaseResult(case.name, Verdict.SKIPPED)
            for index, case in enumerate(self.group.cases)
        )
        return GroupResult(self.group, tuple(cases))


def combine(problem: Problem, runs: Sequence[GroupRun]) -> RunResult:
    """The result of one program, from its finished lanes."""
    program, groups, failed = runs[0].program, [], set[str]()
    for run in runs:
        result = replace(run.result(), blocked=bool(failed & set(run.group.requires)))
        if result.blocked or result.verdict is not Verdict.AC:
            failed.add(run.group.name)
        groups.append(result)
    error = next((run.compile_error for run in runs if run.compile_error), None)
    problem = replace(problem, limits=runs[0].rules.limits.for_language(program.language))
    return RunResult(problem, program.source.name, tuple(groups), error)


OnResult = Callable[[GroupRun, int, CaseResult], None]


def run_groups(
    runs: Iterable[GroupRun], executor: JobExecutor, on_result: OnResult, *, run_ahead: bool
) -> Iterator[GroupRun]:
    """Run lanes and yield each when it is done. Only a few are drawn from `lanes` at a time.

    With `share_lanes`, spare slots run ahead in a lane whose earlier cases may yet fail.
    """
    return _Schedule(iter(runs), executor, on_result, run_ahead).run()


class _Schedule:
    def __init__(
        self, runs: Iterator[GroupRun], executor: JobExecutor, on_result: OnResult, run_ahead: bool
    ) -> None:
        self._upcoming, self._executor, self._on_result = runs, executor, on_result
        self._run_ahead = run_ahead
        self._open: list[GroupRun] = []
        self._running: dict[Future[JobResult], tuple[GroupRun, list[int]]] = {}
        self._finished: queue.SimpleQueue[Future[JobResult]] = queue.SimpleQueue()
        self._doubts: list[tuple[GroupRun, int]] = []

    def run(self) -> Iterator[GroupRun]:
        while True:
            while self._doubts and self._executor.confirms_apart:
                self._run_again()
            while not self._doubts and len(self._running) < self._executor.slots:
                run = self._next_run()
                if not run:
                    break
                if run.has_work:
                    self._start(run, run.take(self._executor.slots if self._run_ahead else 1))
                else:
                    self._open.remove(run)
                    yield run
            if self._doubts and not self._running:  # a near miss runs again with the machine alone
                self._run_again()
            elif self._running:
                self._collect()
            else:
                return

    def _run_again(self) -> None:
        run, index = self._doubts.pop(0)
        if run.needs(index):
            self._start(run, [index], is_second_run=True)
            if not self._executor.confirms_apart:
                self._collect()

    def _next_run(self) -> GroupRun | None:
        """One that nobody works on, else a new one, else one to share."""
        if idle := next((run for run in self._open if not run.running), None):
            return idle
        if new := next(self._upcoming, None):
            self._open.append(new)
            return new
        shareable = (run for run in self._open if self._run_ahead or not run.stop_at_failure)
        return next((run for run in shareable if run.has_work), None)

    def _start(self, run: GroupRun, indices: list[int], *, is_second_run: bool = False) -> None:
        future = self._executor.submit(run.job(indices, is_second_run=is_second_run))
        run.running += 1
        self._running[future] = run, indices
        future.add_done_callback(self._finished.put)

    def _collect(self) -> None:
        future = self._finished.get()
        run, indices = self._running.pop(future)
        run.running -= 1
        outcome = future.result()
        if outcome.compile_error:
            run.reject(outcome.compile_error)
        for index, result in zip(indices, outcome.cases, strict=False):
            if result.doubtful:
                self._doubts.append((run, index))
                self._doubts.sort(key=lambda doubt: doubt[1])
            else:
                run.record(index, result)
                self._on_result(run, index, result)
        run.put_back(indices[len(outcome.cases) :])
