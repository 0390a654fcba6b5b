"""Find the puzzle that a program crashes on, by running it on fewer of them."""

import bisect
import re
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.tasks.job import Job
from judge.engine.tasks.validation import Validator
from judge.execution.worker import Worker
from judge.formats.cases import read_whole
from judge.model.diagnosis import Cause, Puzzle
from judge.model.result import Verdict


class _CannotTell(Exception):
    """A shortened input is not valid, or the program fails on it in another way."""


class CrashPuzzle(Struct, frozen=True):
    job: Job
    """The job has only the case that crashed."""
    cause: Cause
    validator: Validator
    """The validator marks where each puzzle starts."""

    def run(self, worker: Worker) -> tuple[Puzzle, int] | None:
        """Return the puzzle that causes the crash, and the number of puzzles in the input.

        It is the last puzzle of the shortest beginning of the input that crashes in the same way.
        """
        case = self.job.cases[0]
        text = read_whole(case.input)
        starts = self.validator.check(worker, text, case).puzzle_starts
        if (count := len(starts)) < 2:
            return None
        lines = [line + b"\n" for line in text.splitlines()]
        head = b"".join(lines[: starts[0] - 1])
        puzzles = [b"".join(lines[a - 1 : b - 1]) for a, b in pairwise((*starts, len(lines) + 1))]

        def crashes(some: list[bytes]) -> bool:
            counted = re.sub(rb"\b%d\b" % count, b"%d" % len(some), head, count=1)
            return self._crashes(worker, counted + b"".join(some))

        try:
            index = bisect.bisect_left(range(1, count), True, key=lambda n: crashes(puzzles[:n]))
            # If it also crashes with another puzzle in that place, this puzzle is not the cause.
            if crashes([*puzzles[:index], puzzles[index - 1]]):
                return None
        except _CannotTell:
            return None
        return Puzzle(index + 1, index), count

    def _crashes(self, worker: Worker, text: bytes) -> bool:
        case = self.job.cases[0]
        if self.validator.check(worker, text, case).complaint:
            raise _CannotTell
        result = self.job.run_on(worker, text, None)
        if result.verdict is Verdict.RAN:
            return False
        if result.cause and replace(result.cause, detail="") == replace(self.cause, detail=""):
            return True
        raise _CannotTell
