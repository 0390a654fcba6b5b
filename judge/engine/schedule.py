"""Hand out jobs to an executor's workers. The results do not depend on how many it has."""

import bisect
import queue
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain

from msgspec.structs import replace

from judge.engine.executors import JobExecutor, next_in
from judge.engine.group_run import GroupRun
from judge.engine.tasks.job import JobResult
from judge.model.result import CaseResult, Verdict

OnResult = Callable[[GroupRun, int, CaseResult], None]


def run_groups(
    runs: Iterable[GroupRun], executor: JobExecutor, on_result: OnResult, *, run_ahead: bool
) -> Iterator[GroupRun]:
    """Yield each run when it is done. Only a few are drawn from `runs` at a time.

    With `run_ahead`, idle workers start later cases of a group whose earlier cases may yet fail.
    """
    return _Schedule(iter(runs), executor, on_result, run_ahead).run()


class _Schedule:
    def __init__(
        self, runs: Iterator[GroupRun], executor: JobExecutor, on_result: OnResult, run_ahead: bool
    ) -> None:
        self._upcoming, self._executor, self._on_result = runs, executor, on_result
        self._run_ahead = run_ahead
        self._open: list[GroupRun] = []
        self._running: dict[Future[JobResult], tuple[GroupRun, list[int], bool]] = {}
        """Each started job's run, the indices of its cases, and whether they are repeats."""
        self._finished: queue.SimpleQueue[Future[JobResult]] = queue.SimpleQueue()
        self._repeats: list[tuple[GroupRun, int]] = []
        self._has_compiled: dict[str, bool] = {}
        """For each program that has been given a job, by digest: True once a job has finished."""

    def run(self) -> Iterator[GroupRun]:
        while True:
            while self._repeats and self._executor.confirms_apart:
                self._run_again()
            while len(self._running) < self._executor.slots and (run := self._next_run()):
                if run.has_work:
                    self._start(run, run.take(self._executor.slots if self._run_ahead else 1))
                else:
                    self._open.remove(run)
                    if not run.repeats:
                        yield run
            if self._running:
                self._collect()
            elif not self._repeats:
                return
            else:
                # Doubtful cases run again one at a time, when no other job is running.
                while self._repeats:
                    self._run_again()

    def _run_again(self) -> None:
        run, index = self._repeats.pop(0)
        run.repeats.remove(index)
        if run not in self._open:
            self._open.append(run)
        if run.needs(index):
            self._start(run, [index], is_repeat=True)
            if not self._executor.confirms_apart:
                self._collect()

    def _next_run(self) -> GroupRun | None:
        """Choose the run that gets the next job.

        The best is an open run that no worker has, and then a new run. After those comes a run
        whose program another worker is compiling, and last a run that must be shared.
        """
        while True:
            idle = [run for run in self._open if not run.running]
            if ready := next((run for run in idle if not self._awaits_compiler(run)), None):
                return ready
            if not (new := next(self._upcoming, None)):
                break
            self._open.append(new)
        shareable = (run for run in self._open if self._run_ahead or not run.stop_at_failure)
        return next(chain(idle, (run for run in shareable if run.has_work)), None)

    def _awaits_compiler(self, run: GroupRun) -> bool:
        return not self._has_compiled.get(run.program.digest, True)

    def _start(self, run: GroupRun, indices: list[int], *, is_repeat: bool = False) -> None:
        future = self._executor.submit(run.job(indices, is_repeat=is_repeat))
        run.running += 1
        self._has_compiled.setdefault(run.program.digest, False)
        self._running[future] = run, indices, is_repeat
        future.add_done_callback(self._finished.put)

    def _collect(self) -> None:
        future = next_in(self._finished)
        run, indices, is_repeat = self._running.pop(future)
        run.running -= 1
        self._has_compiled[run.program.digest] = True
        outcome = future.result()
        if outcome.compile_error:
            run.reject(outcome.compile_error)
        for index, result in zip(indices, outcome.cases, strict=False):
            if result.doubtful:
                run.repeats.add(index)
                bisect.insort(self._repeats, (run, index), key=lambda repeat: repeat[1])
                continue
            final = result
            # The repeat got a judge error, so the verdict stays doubtful.
            if is_repeat and result.verdict is Verdict.JE:
                final = replace(result, doubtful=True)
            run.record(index, final)
            self._on_result(run, index, final)
        run.put_back(indices[len(outcome.cases) :])
