"""The executor that uses this machine: a thread and a station for each slot."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Self, TypeVar

from judge.engine.builds import Builds
from judge.engine.job import Job, JobResult
from judge.engine.judging import run_job
from judge.engine.worker import Worker
from judge.sandbox import Sandbox

Item = TypeVar("Item")
Result = TypeVar("Result")


def default_slots() -> int:
    """One for each physical core: two runs on the threads of one core slow each other down."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if not usable or usable <= 2:
        return usable or 1
    import psutil

    return min(usable, psutil.cpu_count(logical=False) or usable)


def _flipped(work: Callable[[Worker, Item], Result], item: Item, worker: Worker) -> Result:
    return work(worker, item)


class LocalExecutor:
    confirms_apart = False

    def __init__(self, slots: int, sandbox: Sandbox, *, warm: bool = True) -> None:
        sandbox.remove_leftovers()
        self.slots = slots
        self.sandbox = sandbox
        builds = Builds()
        self._workers = [Worker(builds, sandbox, warm=warm) for _ in range(slots)]
        self._idle = self._workers[::-1]  # a stack: a station that is warm is used first
        self._lock = threading.Lock()
        self._threads = ThreadPoolExecutor(slots)

    def submit(self, job: Job) -> Future[JobResult]:
        return self.call(lambda worker: run_job(worker, job))

    def call(self, work: Callable[[Worker], Result]) -> Future[Result]:
        return self._threads.submit(self._on_worker, work)

    def map(
        self, work: Callable[[Worker, Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Results in order, with only a few items under way at a time."""
        under_way: deque[Future[Result]] = deque()
        try:
            for item in items:
                under_way.append(self.call(partial(_flipped, work, item)))
                if len(under_way) > 2 * self.slots:
                    yield under_way.popleft().result()
            while under_way:
                yield under_way.popleft().result()
        except Exception:  # the caller may tidy up now, so nothing may still be at work
            wait([future for future in under_way if not future.cancel()])
            raise
        finally:
            for future in under_way:
                future.cancel()

    def _on_worker(self, work: Callable[[Worker], Result]) -> Result:
        with self._lock:
            worker = self._idle.pop()
        try:
            return work(worker)
        finally:
            with self._lock:
                self._idle.append(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.interrupt()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()
