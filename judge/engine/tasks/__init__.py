"""The tasks that workers run. A task is a plain value, so it can be sent to another process."""

from typing import Protocol, TypeVar

from judge.execution.worker import Worker

Result_co = TypeVar("Result_co", covariant=True)


class Task(Protocol[Result_co]):
    def run(self, worker: Worker) -> Result_co: ...
