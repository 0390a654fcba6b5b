"""Where jobs run: `local` on this machine, `cluster` on Dask."""

from concurrent.futures import Future
from typing import Protocol

from judge.engine.tasks.job import Job, JobResult


class JobExecutor(Protocol):
    @property
    def slots(self) -> int:
        """How many jobs it can work on at once."""

    @property
    def confirms_apart(self) -> bool:
        """Whether it has a quiet place for repeats. If not, all other work pauses for them."""

    def submit(self, job: Job, /) -> Future[JobResult]: ...
