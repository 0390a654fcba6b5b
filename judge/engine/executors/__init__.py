"""Executors hand jobs to workers: `local` on this machine, and `cluster` on Dask.

This module has what they share: the interface that the scheduler uses, and ways to wait for them.
"""

from concurrent.futures import Future
from typing import Protocol

from judge.engine.tasks.job import Job, JobResult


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
