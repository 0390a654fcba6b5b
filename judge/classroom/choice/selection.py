"""Select which candidates of a hand-in are judged, until its grade depends on no choice of ours.

The *leaders* are the candidates that the evidence points to. If they earn less than full marks,
the other plausible candidates are judged too. Those are the *rivals*.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum

from msgspec.structs import replace

from judge.classroom.choice.candidates import Candidates
from judge.classroom.choice.exercise import Exercise
from judge.classroom.intake.hand_in import Clues
from judge.discovery.candidate import Candidate
from judge.discovery.file_names import is_version_of, series_of
from judge.discovery.ranking import MAX_CANDIDATES, distinct, likeliest
from judge.model.result import RunResult, SecondRun

Outcome = RunResult | str
"""An outcome is a result, or the reason that the judge could give none."""

Failure = tuple[str, Candidate, RunResult]
"""A failure is (problem, candidate, its result), where the result lacks full marks."""


class _Success(IntEnum):
    NO_CASE = 0
    SOME_CASES = 1
    FULL_MARKS = 2


class Selection:
    """The outcomes so far of one hand-in's candidates.

    All problems are covered at once, because a file that solves one is no attempt at another.
    """

    def __init__(
        self, candidates: Mapping[str, Candidates], clues: Clues, exercises: Mapping[str, Exercise]
    ) -> None:
        self.by_problem = {
            problem: exercises[problem].adapted(found) if problem in exercises else found
            for problem, found in candidates.items()
        }
        self.clues, self.exercises, self._names = clues, exercises, clues.names
        self._outcomes: dict[tuple[str, int, str], Outcome] = {}
        self.second_runs: dict[str, dict[str, tuple[SecondRun, ...]]] = defaultdict(dict)
        """The second runs are kept by problem, and then by the candidate's label."""
        self.second_run_errors: dict[str, str] = {}
        """For each problem on which a second run could not be judged, this has the reason."""

    def wanted(self) -> list[tuple[str, Candidate]]:
        """Return each (problem, candidate) to judge next. An empty list means that all is known."""
        return self._unjudged(self.leaders) or self._unjudged(self.rivals)

    def _unjudged(self, select: Callable[[str], list[Candidate]]) -> list[tuple[str, Candidate]]:
        return [
            (problem, candidate)
            for problem, found in self.by_problem.items()
            for candidate in select(problem)[:MAX_CANDIDATES]
            if not found.discovery.error and self.outcome(problem, candidate) is None
        ]

    def record(self, problem: str, candidate: Candidate, outcome: Outcome) -> None:
        item = self.by_problem[problem].item(candidate)
        if isinstance(outcome, RunResult):
            outcome = replace(outcome, submission=item.name)
        self._outcomes[problem, id(item), candidate.variation] = outcome

    def record_second_runs(
        self, problem: str, candidate: Candidate, runs: tuple[SecondRun, ...] | str
    ) -> None:
        if isinstance(runs, str):
            self.second_run_errors[problem] = runs
        else:
            self.second_runs[problem][candidate.label] = runs

    def outcome(
        self, problem: str, candidate: Candidate, found_for: str | None = None
    ) -> Outcome | None:
        """Return the outcome on `problem`. The candidate may have been `found_for` another one."""
        item = self.by_problem[found_for or problem].item(candidate)
        # The key is the item's identity, because a zip may hold one path twice.
        return self._outcomes.get((problem, id(item), candidate.variation))

    def failing_leaders(self) -> Iterator[Failure]:
        for problem in self.by_problem:
            yield from self._failing(problem, self.leaders(problem))

    def failing_rivals(self) -> Iterator[Failure]:
        for problem in self.by_problem:
            # Where there are too many rivals to judge, a person is asked in any case.
            if len(rivals := self.rivals(problem)) <= MAX_CANDIDATES:
                yield from self._failing(problem, rivals)

    def _failing(self, problem: str, candidates: Sequence[Candidate]) -> Iterator[Failure]:
        for candidate in candidates:
            result = self.outcome(problem, candidate)
            if not isinstance(result, RunResult) or result.score is None:
                continue
            if not result.has_full_score:
                yield problem, candidate, result

    def leaders(self, problem: str) -> list[Candidate]:
        found = self.by_problem[problem]
        if found.chosen:
            meant = _allowed_by_choice(found)
            return distinct([one for one in meant if not one.is_fallback] or meant[:1])
        candidates = found.discovery.candidates
        helpers_of_others = {
            name
            for one in candidates
            if self._names.is_for_another(one.entry, problem)
            for name in one.uses[1:]
        }
        eligible = [one for one in candidates if self._may_lead(problem, one, helpers_of_others)]
        attempts = {name: item.attempt for name, item in found.folder.items.items()}
        return likeliest(eligible, problem, self._names, attempts)

    def _may_lead(self, problem: str, candidate: Candidate, helpers_of_others: set[str]) -> bool:
        if named_problem := self._names.problem_of(candidate.entry):
            return named_problem == problem
        is_tried = len(self.by_problem) > 1 and self.outcome(problem, candidate)
        if is_tried and self._is_for_another(problem, candidate):
            return False
        return candidate.entry not in helpers_of_others

    def rivals(self, problem: str) -> list[Candidate]:
        """Return the rivals. There are none before the leaders are judged, or if they earn all."""
        found, leaders = self.by_problem[problem], self.leaders(problem)
        outcomes = [self.outcome(problem, candidate) for candidate in leaders]
        results = [outcome for outcome in outcomes if isinstance(outcome, RunResult)]
        if len(results) < len(leaders) or (results and all(r.has_full_score for r in results)):
            return []
        if found.chosen:  # the file that a person has named may still make several programs
            return [one for one in _allowed_by_choice(found) if one not in leaders]
        rivals = [
            one for one in found.discovery.candidates if self._is_rival(problem, one, leaders)
        ]
        rivals.sort(key=lambda candidate: (not candidate.reads_input, candidate.is_fallback))
        return distinct([*leaders, *rivals])[len(leaders) :]

    def _is_rival(self, problem: str, candidate: Candidate, leaders: Sequence[Candidate]) -> bool:
        if not (candidate.is_program or candidate.reads_input):
            return False
        if leaders and self._is_replaced(problem, candidate, leaders[0]):
            return False
        named_problem = self._names.problem_of(candidate.entry)
        if named_problem == problem or self.is_claimed(problem, candidate):
            return True
        if self.outcome(problem, candidate):
            return not self._is_for_another(problem, candidate)
        solves_named_problem = (
            named_problem
            and self._success(named_problem, candidate, problem) is _Success.FULL_MARKS
        )
        return not solves_named_problem or _may_serve_several(candidate)

    def _is_replaced(self, problem: str, candidate: Candidate, leader: Candidate) -> bool:
        """Return whether the leader is from a later attempt, and is plainly the solution."""
        old, new = map(self.by_problem[problem].item, (candidate, leader))
        is_plain = leader.is_program and (
            self._names.is_exactly(leader.entry, problem) or is_version_of(new.name, old.name)
        )
        return is_plain and bool(old.submitted_at) and old.attempt < new.attempt

    def is_claimed(self, problem: str, candidate: Candidate) -> bool:
        """Return whether the candidate defines a function that only this problem's driver calls."""
        return problem in self.exercises and self.exercises[problem].claims(candidate)

    def may_be_meant(self, problem: str, name: str) -> bool:
        """Return whether the file is neither named after another problem nor helps to solve one."""
        if named_problem := self._names.problem_of(name):
            return named_problem == problem
        item = self.by_problem[problem].folder.items[name]
        return not any(
            self._success(other, candidate, other)
            for other, found in self.by_problem.items()
            if other != problem
            for candidate in found.discovery.candidates
            if item in map(found.folder.items.get, candidate.uses)
        )

    def _success(self, problem: str, candidate: Candidate, found_for: str) -> _Success:
        result = self.outcome(problem, candidate, found_for)
        if not isinstance(result, RunResult):
            return _Success.NO_CASE
        if result.has_full_score:
            return _Success.FULL_MARKS
        return _Success.SOME_CASES if result.fits_problem else _Success.NO_CASE

    def _is_for_another(self, problem: str, candidate: Candidate) -> bool:
        here = self._success(problem, candidate, problem)
        if (here and _may_serve_several(candidate)) or self.is_claimed(problem, candidate):
            return False
        others = (other for other in self.by_problem if other != problem)
        if any(self._success(other, candidate, problem) > here for other in others):
            return True
        return not here and self._has_sibling_for(problem, candidate)

    def _has_sibling_for(self, problem: str, candidate: Candidate) -> bool:
        """Return whether a file of the same series passes a case, as `ex1.py` may for `ex2.py`."""
        found, series = self.by_problem[problem].discovery.candidates, series_of(candidate.entry)
        siblings = [one for one in found if not one.variation and series_of(one.entry) == series]
        unnamed = self.by_problem.keys() - {self._names.problem_of(one.entry) for one in found}
        if not series or len(siblings) > len(unnamed):
            return False
        return any(self._success(problem, sibling, problem) for sibling in siblings)


def _may_serve_several(candidate: Candidate) -> bool:
    """Return whether only a run can tell which problems' functions the candidate has."""
    return bool(candidate.source.driver and candidate.source.driver.hides_names)


def _allowed_by_choice(found: Candidates) -> list[Candidate]:
    """Return the candidates that start at the chosen file, or else those that use it."""
    items, candidates = found.folder.items, found.discovery.candidates
    meant = [one for one in candidates if found.item(one) in found.chosen]
    if not meant:
        meant = [one for one in candidates if any(items[n] in found.chosen for n in one.uses)]
    return [one for one in meant if found.chosen_variation in ("", one.variation)]
