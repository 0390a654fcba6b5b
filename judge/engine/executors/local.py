"""Run tasks on this machine, with one worker for each slot and a thread that drives it.

On Linux a worker can be a forked process (see `process.py`). Otherwise the thread does the work.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Protocol, Self, TypeVar

from judge.engine.executors import result_of
from judge.engine.tasks import Task
from judge.execution.builds import Builds
from judge.execution.worker import Worker
from judge.sandbox import IS_LINUX, Sandbox

Result = TypeVar("Result")


def default_slots() -> int:
    """Return the number of physical cores that this process may use.

    Hyperthreads do not count, because two runs on the threads of one core slow each other down.
    """
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if not usable or usable <= 2:
        return usable or 1
    import psutil

    return min(usable, psutil.cpu_count(logical=False) or usable)


class _Slot(Protocol):
    """A worker, in this process or in a forked one."""

    def perform(self, task: Task[Result]) -> Result: ...
    def interrupt(self) -> None: ...
    def close(self) -> None: ...


class _InProcessWorker(Worker):
    def perform(self, task: Task[Result]) -> Result:
        return task.run(self)


def _new_slot(builds: Builds, sandbox: Sandbox, *, warm: bool, forks: bool) -> _Slot:
    # A fork would copy the locks that other threads hold, and it breaks macOS's libraries.
    if sys.platform == "linux" and IS_LINUX and forks and threading.active_count() == 1:
        from judge.engine.executors.process import WorkerProcess

        return WorkerProcess(builds, sandbox, warm=warm)
    return _InProcessWorker(builds, sandbox, warm=warm)


class LocalExecutor:
    confirms_apart = False

    def __init__(
        self, slots: int, sandbox: Sandbox, *, warm: bool = True, may_fork: bool = True
    ) -> None:
        """Start the workers. They are forked only if `may_fork`, and no other thread runs yet."""
        sandbox.remove_leftovers()
        self.slots = slots
        self.sandbox = sandbox
        builds, forks = Builds(), may_fork and slots > 1
        self._workers = [_new_slot(builds, sandbox, warm=warm, forks=forks) for _ in range(slots)]
        # This is a stack, so the worker that ran last is used first: its runners are already
        # started.
        self._idle = self._workers[::-1]
        self._lock = threading.Lock()
        self._threads = ThreadPoolExecutor(slots)

    def submit(self, task: Task[Result], /) -> Future[Result]:
        return self._threads.submit(self._on_worker, task)

    def run(self, task: Task[Result]) -> Result:
        return result_of(self.submit(task))

    def map(
        self, tasks: Iterable[Task[Result]], *, may_stop_early: bool = False
    ) -> Iterator[Result]:
        """Yield the tasks' results in order, and submit only a few tasks ahead of them.

        If the caller `may_stop_early`, a task is submitted only when a worker is free for it.
        """
        max_under_way = self.slots if may_stop_early else 2 * self.slots + 1
        under_way: deque[Future[Result]] = deque()
        try:
            for task in tasks:
                under_way.append(self.submit(task))
                if len(under_way) >= max_under_way:
                    yield result_of(under_way.popleft())
            while under_way:
                yield result_of(under_way.popleft())
        except Exception:
            # The caller may now delete files, so no task may still be running.
            wait([future for future in under_way if not future.cancel()])
            raise
        finally:
            for future in under_way:
                future.cancel()

    def _on_worker(self, task: Task[Result]) -> Result:
        with self._lock:
            worker = self._idle.pop()
        try:
            return worker.perform(task)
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
