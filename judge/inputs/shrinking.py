"""Make a failing input smaller, for as long as it stays valid and fails in the same way."""

import contextlib
import time
from collections.abc import Sequence

from judge.engine.executors.local import LocalExecutor
from judge.engine.tasks.validation import Validate
from judge.errors import JudgeError
from judge.hashing import digest
from judge.inputs.attempts import Failure, Replay, Target, TryText
from judge.inputs.shrink import TextShrinker, shrink_choices, size_of
from judge.model.problem import Recipe

_CHOICE_SHARE = 0.25
"""Of the time, where the text can be shrunk afterwards."""


class _OutOfTime(Exception):
    pass


class Shrinking:
    def __init__(
        self, executor: LocalExecutor, target: Target, recipe: Recipe, failure: Failure
    ) -> None:
        self._run, self._target, self._recipe = executor.run, target, recipe
        self.best, self._size = failure, size_of(failure.text)
        self._tried: set[str] = set()
        self._deadline = 0.0

    def run(self, choices: Sequence[int], seconds: float) -> bool:
        """False if time ran out first."""
        start, validator = time.monotonic(), self._target.validator
        can_edit_text = bool(validator.groups and self._target.solver.program)
        like, finished = self._target.job.cases[0], False
        with contextlib.suppress(_OutOfTime):
            self._deadline = start + seconds * (_CHOICE_SHARE if can_edit_text else 1)
            shrink_choices(choices, self._replay)
            finished = not can_edit_text and bool(choices)
        if can_edit_text:
            with contextlib.suppress(_OutOfTime):
                self._deadline = start + seconds
                TextShrinker(
                    self.best.text,
                    self._improves,
                    lambda text: self._run(Validate(validator, text, like)).puzzle_starts,
                ).run()
                finished = True
        return finished

    def _replay(self, choices: list[int]) -> tuple[bool, Sequence[int]]:
        self._check_time()
        try:
            draw = self._run(Replay(self._target.generator, self._recipe, choices))
        except JudgeError:  # choices that the generator never expected
            return False, choices
        return self._improves(draw.text), draw.choices

    def _improves(self, text: bytes) -> bool:
        self._check_time()
        key, size = digest([text]), size_of(text)
        if size >= self._size or key in self._tried:
            return False
        self._tried.add(key)
        try:
            failure = self._run(TryText(self._target, text))
        except JudgeError:  # an input so odd that the setter's programs fail on it
            return False
        if not failure or failure.kind != self.best.kind or failure.result.doubtful:
            return False
        self.best, self._size = failure, size
        return True

    def _check_time(self) -> None:
        if time.monotonic() + self.best.result.wall_seconds > self._deadline:
            raise _OutOfTime
