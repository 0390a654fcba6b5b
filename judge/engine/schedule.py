"""Feed an executor with jobs, so that the results do not depend on how many slots it has."""

import queue
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future

from judge.engine.executors import JobExecutor
from judge.engine.executors.waiting import next_in
from judge.engine.group_run import GroupRun
from judge.engine.tasks.job import JobResult
from judge.model.result import CaseResult

OnResult = Callable[[GroupRun, int, CaseResult], None]


def run_groups(
    runs: Iterable[GroupRun], executor: JobExecutor, on_result: OnResult, *, run_ahead: bool
) -> Iterator[GroupRun]:
    """Yield each run when it is done. Only a few are drawn from `runs` at a time.

    With `run_ahead`, spare slots go on in a group whose earlier cases may yet fail.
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
        future = next_in(self._finished)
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
