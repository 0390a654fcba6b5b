"""Write the slow output files, such as the report, in a thread, so that no decision waits."""

import contextlib
import threading
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from judge.classroom.gradebook.store import open_store
from judge.classroom.output.files import STAMP_FILE, File, remove_old_pages, write_each, write_files
from judge.classroom.review.open_class import OpenClass
from judge.classroom.review.state import ClassState
from judge.errors import JudgeError, UsageError
from judge.report.os_errors import describe_failure

_PAUSE_SECONDS = 0.4
_FILES_A_TURN = 25


class BackgroundWriter:
    def __init__(self, review: OpenClass) -> None:
        self._review, self._out = review, review.out
        self._woken, self._ending = threading.Event(), threading.Event()
        self._busy = threading.Lock()
        self.trouble = ""
        """The reason why the last attempt to write failed, or "" if it did not fail."""

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._keep_up, daemon=True)
        thread.start()
        self.wake()
        try:
            yield
        finally:
            self._ending.set()
            self.wake()
            thread.join()

    def wake(self) -> None:
        self._woken.set()

    def catch_up(self) -> str:
        """Bring the files up to date now. Return the reason if that fails, and otherwise ""."""
        with self._busy:
            try:
                state = self._review.state()
                while not _holds(self._out / STAMP_FILE, state.stamp.encode()):
                    self._write(state)
                    state = self._review.state()
                self.trouble = ""
            except UsageError as error:  # an input file is wrong, which every page already says
                return str(error)
            except (JudgeError, OSError) as error:
                self.trouble = describe_failure(error)
            return self.trouble

    def _keep_up(self) -> None:
        while not self._ending.is_set():
            self._woken.wait()
            # Pause, so that the page after a decision is served first.
            if not self._ending.wait(_PAUSE_SECONDS):
                self._woken.clear()
                self.catch_up()

    def _write(self, state: ClassState) -> None:
        """Write the files that differ, then `STAMP_FILE`. Stop if `state` becomes outdated.

        If a file cannot be written, the others are written before the error is raised.
        """
        outputs, scored = state.outputs, state.scored
        errors, names = list[OSError](), list[str]()
        with open_store(self._out) as store:
            before = store.last_grades()
        pages = map(outputs.feedback, scored.grades)
        batches = _batches(outputs.tables(scored), pages, outputs.others(scored, before))
        for batch in batches:
            changed = [(name, text) for name, text in batch if not _holds(self._out / name, text)]
            with self._review.turn_to_write() as current:
                if current is not state:
                    return
                errors += write_each(self._out, changed)
            names += (name for name, _ in batch)
        if errors:
            raise errors[0]
        with self._review.turn_to_write() as current:
            # Another process may have deleted a file meanwhile.
            if current is state and all((self._out / name).exists() for name in names):
                remove_old_pages(self._out, before, outputs)
                write_files(self._out, [(STAMP_FILE, state.stamp.encode())])


def _batches(
    tables: Iterator[File], pages: Iterator[File], big: Iterator[File]
) -> Iterator[list[File]]:
    """Group the files so that a decision waits for at most one small batch to be written."""
    yield list(tables)
    while batch := list(islice(pages, _FILES_A_TURN)):
        yield batch
    yield from ([file] for file in big)


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False
