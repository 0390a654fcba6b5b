"""Show a progress bar on stderr, if that is a terminal and the work turns out to be long."""

import sys
import threading
from typing import Self

_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1


class Progress:
    """A context manager that shows the bar. Call it with (done, total) as the work goes on."""

    def __init__(self, label: str, *, is_wanted: bool = True) -> None:
        self._label = label
        self._counts: tuple[int, int | None] = (0, None)
        self._finished = threading.Event()
        is_shown = is_wanted and sys.stderr.isatty()
        self._thread = threading.Thread(target=self._draw) if is_shown else None

    def __call__(self, done: int, total: int) -> None:
        """Record how much is done.

        The drawing thread starts only with the first call, because workers cannot be forked once it
        runs.
        """
        self._counts = done, total or None
        if self._thread and self._thread.ident is None:
            self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if self._thread and self._thread.is_alive():
            self._thread.join()

    def _draw(self) -> None:
        if self._finished.wait(_QUIET_SECONDS):
            return
        from rich import console, progress

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            console=console.Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bar:
            task = bar.add_task(self._label, total=None)
            while not self._finished.wait(_REDRAW_SECONDS):
                bar.update(task, completed=self._counts[0], total=self._counts[1], refresh=True)
