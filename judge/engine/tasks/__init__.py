"""All that runs a program is a task: a plain value, which can cross to another process."""

from typing import Protocol, TypeVar

from judge.engine.tasks.worker import Worker

Result_co = TypeVar("Result_co", covariant=True)


class Task(Protocol[Result_co]):
    def run(self, worker: Worker) -> Result_co: ...
