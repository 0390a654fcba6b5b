"""Rank a student's candidate programs by their code, names and upload times, without a run."""

import posixpath
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from judge.discovery.candidate import Candidate
from judge.discovery.file_names import (
    ProblemNames,
    claims_to_replace,
    is_main,
    is_set_aside,
    is_test,
    is_version_of,
    stem,
    task_folders,
)

MAX_CANDIDATES = 12
"""At most this many programs of a hand-in are judged on a problem. With more, a person chooses."""


def likeliest(
    candidates: Sequence[Candidate],
    problem: str,
    names: ProblemNames,
    attempts: Mapping[str, int] | None = None,
) -> list[Candidate]:
    """Return the best candidates for the problem: several, if the evidence leaves a tie.

    `attempts` gives a higher number to a file that was uploaded later. Each step keeps the
    candidates that do best by one rule, so a rule that no candidate meets removes none.
    """
    evidence = _Evidence(problem, names, attempts or {})
    left = [candidate for candidate in candidates if not candidate.is_fallback]
    left = _best(left, lambda candidate: candidate.is_program)
    left = evidence.without_other_tasks(left)
    left = _best(left, lambda candidate: candidate.reads_input)
    left = _best(left, lambda candidate: not evidence.is_test(candidate))
    left = _best(left, lambda candidate: not is_set_aside(candidate.entry))
    left = _best(left, evidence.attempt)
    asked_for = [candidate.entry for candidate in left if evidence.has_asked_name(candidate)]
    left = _best(left, lambda candidate: _is_or_replaces(candidate.entry, asked_for, problem))
    imported = {name for candidate in left for name in candidate.uses[1:]}
    left = _best(left, lambda candidate: candidate.entry not in imported)
    if not asked_for:
        left = _best(left, evidence.mentions_problem)
    return distinct(left)


def distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Remove repeated candidates. Programs of one file are the same if their texts are."""
    first: dict[object, Candidate] = {}
    for candidate in candidates:
        is_one_file = len(candidate.uses) == 1 and not candidate.variation and not candidate.data
        key = (candidate.language, candidate.source.main_text) if is_one_file else candidate.label
        first.setdefault(key, candidate)
    return list(first.values())


def _best(candidates: list[Candidate], merit: Callable[[Candidate], int]) -> list[Candidate]:
    if len(candidates) < 2:
        return candidates
    merits = [merit(candidate) for candidate in candidates]
    best = max(merits)
    return [candidate for candidate, own in zip(candidates, merits, strict=True) if own == best]


def _is_or_replaces(name: str, asked_for: Sequence[str], problem: str) -> bool:
    """True if the file is among those `asked_for`, or is named as a later attempt at one."""
    for original in asked_for:
        # `add_v2.py` may replace a `main.py` beside it, as it would replace `add.py`.
        by_problem = posixpath.join(posixpath.dirname(original), f"{problem}.")
        if name == original or any(claims_to_replace(name, old) for old in (original, by_problem)):
            return True
    return False


class _Evidence(Struct, frozen=True):
    """What the names and upload times of files say about the candidates for one problem."""

    problem: str
    names: ProblemNames
    attempts: Mapping[str, int]

    def attempt(self, candidate: Candidate) -> int:
        return self.attempts.get(candidate.entry, 0)

    def has_exact_name(self, candidate: Candidate) -> bool:
        return self.names.is_exactly(candidate.entry, self.problem)

    def mentions_problem(self, candidate: Candidate) -> bool:
        return self.names.problem_of(candidate.entry) == self.problem

    def is_test(self, candidate: Candidate) -> bool:
        looks_like_test = candidate.is_test or is_test(candidate.entry)
        return looks_like_test and not self.has_exact_name(candidate)

    def has_asked_name(self, candidate: Candidate) -> bool:
        """True for a file named after the problem, or a `main` that fits no other problem."""
        if len(self.names.problems) == 1 and is_main(candidate.entry):
            return True
        return self._names_problem_clearly(candidate)

    def without_other_tasks(self, candidates: list[Candidate]) -> list[Candidate]:
        """If a solution is clearly named, remove the programs of other weeks or tasks."""
        solutions = [
            candidate
            for candidate in candidates
            if self._names_problem_clearly(candidate)
            and not (candidate.is_starter or is_set_aside(candidate.entry))
        ]

        def may_be_for_this_task(candidate: Candidate) -> bool:
            return any(self._shares_task(candidate, solution) for solution in solutions)

        return _best(candidates, may_be_for_this_task)

    def _names_problem_clearly(self, candidate: Candidate) -> bool:
        """True for `add.py` and for `add/main.py`, if the problem is `add`."""
        if self.has_exact_name(candidate):
            return True
        return is_main(candidate.entry) and self.mentions_problem(candidate)

    def _shares_task(self, candidate: Candidate, solution: Candidate) -> bool:
        """True for `week2/add_v2.py` beside `week1/add.py`, but not for `week0/greet.py`."""
        entry = candidate.entry
        original = stem(solution.entry) if self.has_exact_name(solution) else self.problem
        return (
            self.has_exact_name(candidate)
            or is_version_of(entry, original + posixpath.splitext(entry)[1])
            or self.names.problem_of(f"{posixpath.dirname(entry)}/.") == self.problem
            or solution.entry in candidate.uses
            or self.attempt(candidate) > self.attempt(solution)
            or task_folders(entry) <= task_folders(solution.entry)
        )
