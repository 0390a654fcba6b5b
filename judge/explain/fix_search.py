"""Search for the edits that make failing cases pass."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from judge.explain.edits import Edit
from judge.explain.edits.pairs import joined, repeated
from judge.explain.experiments import Experiments
from judge.explain.ranking import Effect, Ranked, ochiai, rank
from judge.explain.subject import Line
from judge.explain.survey import all_lines, cheapest, coverage_of
from judge.explain.trials import Outcome, TimedCase, Trial
from judge.model.problem import Case

MAX_SUSPECTS = 3
_WAVES = (0.2, 0.03, 0.0)
"""Edits are tried down to each of these weights, until a wave has found a repair."""
_RIVALS_SHARE = 0.2
"""Of the time. After a repair in the first wave, other lines get so long to show one too."""
_SCREENING_CASES, _MAX_CASES = 4, 24
_SCREENING_SECONDS, _FURTHER_SECONDS = 0.001, 0.02
_LEAST_TRIAL_SECONDS = 0.002
_PATIENCE = 20
"""How much longer an edit that was stopped may take, once the others have failed."""
_FIRST_HALVES, _LEAST_HALF_WEIGHT = 4, 0.1
_CONFIRMING_SHARE = 0.12

_Wave = tuple[Iterable[Edit], Sequence[Case], int]
"""(edits, the cases of which each must pass one to be tried further, patience)"""


class Repairs(Struct, frozen=True):
    ranked: list[Ranked]
    confirmed: list[Edit]
    """They pass every case in real runs."""
    edits: int
    is_complete: bool
    """Or else time ran out first."""


class RepairSearch:
    def __init__(
        self,
        experiments: Experiments,
        seen: Mapping[Case, Trial],
        cases: Sequence[Case],
        end: float,
    ) -> None:
        """The unedited program has failed one of those `seen`. A repair must pass all `cases`."""
        self._experiments, self._seen, self._cases, self._last_end = experiments, seen, cases, end
        self._end = end - _CONFIRMING_SHARE * (end - time.monotonic())
        failing = [case for case, trial in seen.items() if trial.outcome]
        seconds = max(_FURTHER_SECONDS, 4 * min(seen[case].seconds for case in failing))
        self._failing = cheapest(seen, failing, seconds)[:_MAX_CASES]
        self._passing = cheapest(seen, seen.keys() - set(failing), seconds)[: 2 * _MAX_CASES]
        self._effects: dict[Edit, Effect] = {}
        self._unmended: dict[Edit, list[Case]] = {}
        self._stopped: list[Edit] = []
        self._confirmed: list[Edit] = []
        self._suspicion: dict[Line, float] = {}
        self._tried = 0

    def run(self) -> Repairs:
        began = time.monotonic()
        edits, screening = self._prepare()
        for number, wave in enumerate(self._waves(edits, screening)):
            self._try(*wave)
            self._confirm()
            if self._confirmed and not number and len(self._confirmed) < MAX_SUSPECTS:
                self._end = began + _RIVALS_SHARE * (self._end - began)
            elif self._confirmed:
                break
            if time.monotonic() > self._end:
                break
        is_complete = bool(self._confirmed) or time.monotonic() < self._end
        return Repairs(self._ranked(), self._confirmed, self._tried, is_complete)

    def _prepare(self) -> tuple[list[Edit], list[Case]]:
        seen, now = self._seen, time.monotonic()
        seconds = {case: seen[case].seconds for case in (*self._failing, *self._passing)}
        coverage = coverage_of(self._experiments, seconds, now + (self._end - now) / 10)
        failing, passing = (
            [coverage.lines[case] for case in cases if case in coverage.lines]
            for cases in (self._failing, self._passing)
        )
        self._suspicion = ochiai(failing, passing)
        subject = self._experiments.subject
        dead = ((name, n) for name, file in subject.files.items() for n in file.dead_lines())
        lines = {*(self._suspicion or all_lines(subject)), *dead}
        # One case for each path through the program, before a second for any.
        paths = defaultdict(list)
        for case in cheapest(seen, self._failing, _SCREENING_SECONDS):
            paths[coverage.lines.get(case)].append(case)
        places = {case: place for cases in paths.values() for place, case in enumerate(cases)}
        screening = sorted(places, key=places.__getitem__)[:_SCREENING_CASES]
        return subject.edits(coverage.clues, lines), screening

    def _waves(self, edits: list[Edit], screening: list[Case]) -> Iterator[_Wave]:
        files, top = self._experiments.subject.files, float("inf")
        halves = [edit for edit in edits if edit.weight >= _LEAST_HALF_WEIGHT]
        edits = sorted((*edits, *repeated(files, halves)), key=lambda edit: -edit.weight)
        for least in _WAVES:
            yield (edit for edit in edits if least <= edit.weight < top), screening, 1
            top = least
            if least == _WAVES[1]:
                yield from self._pairs(halves, screening, on_one_line=True)
        yield self._stopped[: len(self._stopped) // 4 + 20], screening[:1], _PATIENCE
        yield from self._pairs(halves, screening, on_one_line=False)

    def _pairs(
        self, halves: Sequence[Edit], screening: list[Case], *, on_one_line: bool
    ) -> Iterator[_Wave]:
        """The edits that helped most, each with a second one."""
        files = self._experiments.subject.files
        helpful = [e for e in self._effects.values() if e.gain > 0 and not e.edit.other_line]
        helpful.sort(key=lambda effect: -effect.likelihood)
        for first in (
            effect.edit for effect in helpful[: _FIRST_HALVES * (3 if on_one_line else 1)]
        ):
            seconds = (edit for edit in halves if (edit.line == first.line) == on_one_line)
            pairs = filter(None, (joined(files, first, second) for second in seconds))
            yield pairs, self._unmended[first][:1] or screening, 1

    def _timed(self, cases: Iterable[Case], patience: int) -> list[TimedCase]:
        """A crash or a wrong branch may end the program much sooner than a repair would."""
        ended = [t.seconds for t in self._seen.values() if t.outcome is not Outcome.STOPPED]
        usual = min(median(ended or [0]), _FURTHER_SECONDS)
        most = self._experiments.rules.limits.cpu_seconds
        own = (
            (c, 0 if self._seen[c].outcome is Outcome.STOPPED else self._seen[c].seconds)
            for c in cases
        )
        return [
            TimedCase(case, min(patience * (_LEAST_TRIAL_SECONDS + 3 * max(seconds, usual)), most))
            for case, seconds in own
        ]

    def _try(self, edits: Iterable[Edit], screening: Sequence[Case], patience: int) -> None:
        further = [case for case in (*self._passing, *self._failing) if case not in screening]
        cases, failing = [*screening, *further], set(self._failing)
        timed = self._timed(screening, patience), self._timed(further, max(patience, 5))
        for edit, trials in self._experiments.try_edits(edits, timed[0], self._end, timed[1]):
            self._tried += patience == 1
            if patience == 1 and any(trial.outcome is Outcome.STOPPED for trial in trials):
                self._stopped.append(edit)
            if all(trial.outcome for trial in trials):
                continue
            failed = [case for case, trial in zip(cases, trials, strict=True) if trial.outcome]
            broken = sum(case not in failing for case in failed)
            mended = len(failing) - (len(failed) - broken)
            effect = Effect(edit, mended, len(failing), broken, len(self._passing))
            if effect.is_repair or not edit.other_line:
                self._effects[edit], self._unmended[edit] = effect, failed

    def _ranked(self) -> list[Ranked]:
        return rank(self._effects.values(), self._suspicion)

    def _confirm(self) -> None:
        """Until the best edit of each leading line has passed real runs, or is no repair."""
        while True:
            best = (one.best for one in self._ranked()[:MAX_SUSPECTS])
            open_ = (e.edit for e in best if e.is_repair and e.edit not in self._confirmed)
            if not (edit := next(open_, None)):
                return
            try:
                failed = self._experiments.first_failure(edit, self._cases, self._last_end)
            except TimeoutError:
                return
            if not failed:
                self._confirmed.append(edit)
                continue
            self._cases = [failed, *(case for case in self._cases if case != failed)]
            self._refute(edit, failed)

    def _refute(self, edit: Edit, case: Case) -> None:
        effect = self._effects[edit]
        self._effects[edit] = replace(effect, broken=1, passing=effect.passing + 1)
        self._unmended[edit] = [case] if case in self._seen else []
        if edit.other_line:
            del self._effects[edit]
