"""Executors hand jobs to workers: `local` on this machine, and `cluster` on Dask.

This module has what they share: the interface that the scheduler uses, and ways to wait for them.
"""

import contextlib
import queue
from concurrent.futures import Future
from typing import Protocol, TypeVar

from judge.engine.tasks.job import Job, JobResult

_STEP_SECONDS = 0.1
"""Waits are made in steps of this length, because on Windows Ctrl-C cannot interrupt one."""

Result = TypeVar("Result")


class JobExecutor(Protocol):
    """What the scheduler needs of an executor."""

    @property
    def slots(self) -> int:
        """The number of jobs that the executor can work on at once."""

    @property
    def confirms_apart(self) -> bool:
        """True if the executor has an idle machine on which to repeat a doubtful run.

        If it has none, the scheduler pauses all other work during the repeat.
        """

    def submit(self, job: Job, /) -> Future[JobResult]: ...


def result_of(future: Future[Result]) -> Result:
    """Wait for the future's result, in a way that Ctrl-C can interrupt."""
    while not future.done():
        with contextlib.suppress(TimeoutError):
            future.exception(_STEP_SECONDS)
    return future.result()


def next_in(items: queue.SimpleQueue[Result]) -> Result:
    """Wait for the queue's next item, in a way that Ctrl-C can interrupt."""
    while True:
        with contextlib.suppress(queue.Empty):
            return items.get(timeout=_STEP_SECONDS)
