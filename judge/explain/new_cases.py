"""Locate a fault with the help of generated cases, and check each repair on further ones."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.explain.experiments import Experiments
from judge.explain.faulty_line import Located, locate
from judge.inputs.fresh import FreshCases
from judge.model.problem import Case
from judge.model.result import CaseResult

_SEARCHED, _CHECKED = 16, 40
_DRAWING_SHARE, _CHECKING_SHARE = 0.06, 0.17


class NewCases:
    """They are drawn when first needed, and serve every program of one problem."""

    def __init__(self, fresh: FreshCases) -> None:
        self._fresh = fresh
        self._drawn: dict[int, list[Case]] = {}
        self._trouble = ""

    def locate(
        self,
        experiments: Experiments,
        cases: Sequence[Case],
        failed: tuple[Case, CaseResult],
        end: float,
    ) -> Located:
        now = time.monotonic()
        seconds = end - now
        searched = self._draw(_SEARCHED, 0, now + _DRAWING_SHARE * seconds)
        every = list(dict.fromkeys((failed[0], *cases, *searched)))
        reserved = _CHECKING_SHARE * seconds * self._fresh.is_possible
        located = locate(experiments, every, failed, end - reserved)
        return self._checked(experiments, located, reserved, end) if located.repairs else located

    def _draw(self, count: int, seed: int, end: float) -> list[Case]:
        try:
            if seed not in self._drawn:
                self._drawn[seed] = list(self._fresh.draw(count, seed, end))
        except (JudgeError, UsageError) as error:
            self._trouble = f"No fix is offered, as new cases could not be made: {error}"
        return self._drawn.setdefault(seed, [])

    def _checked(
        self, experiments: Experiments, located: Located, seconds: float, end: float
    ) -> Located:
        """A repair must also pass inputs that played no part in finding it."""
        now = time.monotonic()
        cases = self._draw(_CHECKED, 1, now + min((end - now) / 2, seconds))
        if self._trouble:
            return replace(located, repairs=(), is_confident=False, trouble=self._trouble)
        try:
            while located.repairs and experiments.first_failure(located.repairs[0], cases, end):
                located = located.without_first_repair()
        except TimeoutError:
            return replace(located, repairs=(), is_confident=False, is_complete=False)
        return located
