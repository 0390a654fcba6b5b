"""Wait for another thread in short steps: on Windows, Ctrl-C does not break a wait for a lock."""

import contextlib
import queue
from concurrent.futures import Future
from typing import TypeVar

_STEP_SECONDS = 0.1

Result = TypeVar("Result")


def result_of(future: Future[Result]) -> Result:
    while not future.done():
        with contextlib.suppress(TimeoutError):
            future.exception(_STEP_SECONDS)
    return future.result()


def next_in(items: queue.SimpleQueue[Result]) -> Result:
    while True:
        with contextlib.suppress(queue.Empty):
            return items.get(timeout=_STEP_SECONDS)
