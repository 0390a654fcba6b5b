"""Read a large class's files on every core. That is half of a comparison's work."""

from collections.abc import Sequence
from itertools import chain

from msgspec import Struct

from judge.engine.executors.local import LocalExecutor, default_slots
from judge.execution.worker import Worker
from judge.sandbox import find_sandbox
from judge.similarity.reading import FileToRead, Reading, read_each

_FILES_A_TASK = 50


class ReadFiles(Struct, frozen=True):
    files: Sequence[FileToRead]
    given: frozenset[int]

    def run(self, _: Worker, /) -> list[Reading]:
        return read_each(self.files, self.given)


def read_in_parallel(files: Sequence[FileToRead], given: frozenset[int]) -> list[Reading]:
    if len(files) <= _FILES_A_TASK:
        return read_each(files, given)
    starts = range(0, len(files), _FILES_A_TASK)
    with LocalExecutor(default_slots(), find_sandbox()) as executor:
        tasks = (ReadFiles(files[start : start + _FILES_A_TASK], given) for start in starts)
        return list(chain.from_iterable(executor.map(tasks)))
