"""Wait for another thread, in a way that Ctrl-C can interrupt."""

import contextlib
import queue
from concurrent.futures import Future
from typing import TypeVar

_STEP_SECONDS = 0.1
"""A wait is cut into steps this long: on Windows, Ctrl-C does not break a wait for a lock."""

Result = TypeVar("Result")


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
