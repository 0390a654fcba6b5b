"""Look for a program's faulty line with the help of newly generated cases.

Some new cases join the problem's own in the search. Others are kept back to check each full fix,
so that no fix is offered that fits only the cases with which it was found.
"""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.explain.experiments import Experiments
from judge.explain.faulty_line import FaultLocation, locate
from judge.inputs.fresh import FreshCases
from judge.model.problem import Case
from judge.model.result import CaseResult

_SEARCH_CASES, _SEARCH_SEED = 16, 0
_CHECK_CASES, _CHECK_SEED = 40, 1
_DRAWING_SHARE, _CHECKING_SHARE = 0.06, 0.17
"""The shares of the time for making the search's cases, and for checking its fixes."""


class NewCases:
    """Locates faults in the programs of one problem. Its new cases are made once, when needed."""

    def __init__(self, fresh: FreshCases) -> None:
        self._fresh = fresh
        self._cases_by_seed: dict[int, list[Case]] = {}
        self._generator_error = ""

    def locate(
        self,
        experiments: Experiments,
        cases: Sequence[Case],
        failed: tuple[Case, CaseResult],
        deadline: float,
    ) -> FaultLocation:
        """Find the suspect lines. `failed` is a case, with the result of a real run on it."""
        now = time.monotonic()
        seconds = deadline - now
        new = self._draw(_SEARCH_CASES, _SEARCH_SEED, now + _DRAWING_SHARE * seconds)
        all_cases = list(dict.fromkeys((failed[0], *cases, *new)))
        checking_seconds = _CHECKING_SHARE * seconds if self._fresh.is_possible else 0
        found = locate(experiments, all_cases, failed, deadline - checking_seconds)
        if not found.full_fixes:
            return found
        return self._checked(experiments, found, checking_seconds, deadline)

    def _draw(self, count: int, seed: int, deadline: float) -> list[Case]:
        if seed not in self._cases_by_seed:
            try:
                self._cases_by_seed[seed] = list(self._fresh.draw(count, seed, deadline))
            except (JudgeError, UsageError) as error:
                self._cases_by_seed[seed] = []
                self._generator_error = str(error)
        return self._cases_by_seed[seed]

    def _checked(
        self, experiments: Experiments, found: FaultLocation, seconds: float, deadline: float
    ) -> FaultLocation:
        """Drop the full fixes, from the first on, until one passes the cases kept back."""
        now = time.monotonic()
        cases = self._draw(_CHECK_CASES, _CHECK_SEED, now + min((deadline - now) / 2, seconds))
        if error := self._generator_error:
            return replace(found, full_fixes=(), is_confident=False, generator_error=error)
        try:
            while found.full_fixes:
                if not experiments.first_failure(found.full_fixes[0], cases, deadline):
                    break
                found = found.without_first_fix()
        except TimeoutError:
            return replace(found, full_fixes=(), is_confident=False, is_complete=False)
        return found
