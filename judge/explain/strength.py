"""Plant small mistakes in a right program, and see which of them the cases catch."""

import ast
import contextlib
import time
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from judge.explain.edits import Edit
from judge.explain.experiments import Experiments
from judge.explain.subject import Line
from judge.explain.survey import all_lines, by_size, cheapest, coverage_of
from judge.explain.trials import Outcome, TimedCase, Trial
from judge.model.problem import Case

_CHEAP_SECONDS = 0.02
_TRACED_SECONDS = 0.05
_SLOWER, _SPARE_SECONDS = 10, 0.02
"""A mutant that takes this many times as long as the program, and this much more, is caught."""
_MAX_ROUND_CASES = 32
_TRIPWIRE = b"__import__('os')._exit(1)"


class Mutants(Struct, frozen=True):
    count: int
    told_apart: dict[Edit, Case]
    """Survivors, each with a new case that it fails."""
    alike: list[Edit]
    """The other survivors."""
    undecided: int
    """For lack of time."""
    unrun: list[Line]
    undecided_lines: int
    new_inputs: int
    """That the survivors were tried on."""
    disputed: Case | None
    """A new case that the program itself fails."""


class _Sieve:
    """Takes edits through cases, the quickest first, for as long as they pass."""

    def __init__(self, experiments: Experiments, seen: Mapping[Case, Trial], end: float) -> None:
        self._experiments, self._seen, self._end = experiments, seen, end
        self.undecided = 0

    def sift(
        self, edits: Sequence[Edit], cases: Sequence[Case]
    ) -> tuple[list[Edit], dict[Edit, Case]]:
        """(those that pass all, those that do not with the first case that they fail)"""
        alive, caught = list(edits), {}
        for some in self._rounds(cases):
            timed = [TimedCase(c, _SLOWER * self._seen[c].seconds + _SPARE_SECONDS) for c in some]
            rows = dict(self._experiments.try_edits(alive, timed, self._end))
            self.undecided += len(alive) - len(rows)
            for edit, trials in rows.items():
                if failed := [case for case, t in zip(some, trials, strict=True) if t.outcome]:
                    caught[edit] = failed[0]
            alive = [edit for edit in alive if edit in rows and edit not in caught]
        return alive, caught

    def passes(self, edit: Edit, cases: Sequence[Case]) -> bool | None:
        """By real runs; None if there is no time, or no verdict."""
        with contextlib.suppress(TimeoutError):
            failed = self._experiments.first_failure(edit, cases, self._end)
            if edit not in self._experiments.judge_errors:
                return not failed
        self.undecided += 1
        return None

    def _rounds(self, cases: Sequence[Case]) -> Iterator[list[Case]]:
        """Most edits fail at once, so each round is only as dear as all before it."""
        some: list[Case] = []
        before = total = 0.0
        for case in sorted(cases, key=lambda case: round(self._seen[case].seconds, 3)):
            some.append(case)
            total += self._seen[case].seconds
            if total > min(2 * before, before + _CHEAP_SECONDS) or len(some) == _MAX_ROUND_CASES:
                yield some
                some, before = [], total
        if some:
            yield some


def try_mutants(
    experiments: Experiments, cases: Sequence[Case], fresh: Sequence[Case], end: float
) -> Mutants:
    """The program passes `cases`. `fresh` ones serve to tell its survivors from it."""
    subject, limit = experiments.subject, experiments.rules.limits.cpu_seconds
    share = (end - time.monotonic()) / 6
    seen = experiments.observe([TimedCase(c, limit) for c in by_size(cases)], end - 5 * share)
    # A solver that is meant for some groups may manage cases of others, which count too.
    others = set(experiments.session.problem.cases).difference(cases)
    timed = [TimedCase(case, min(limit, share / 4)) for case in by_size((*others, *fresh))]
    of_others = experiments.observe(timed, time.monotonic() + share)
    of_fresh = {case: trial for case, trial in of_others.items() if case not in others}
    seen |= {c: trial for c, trial in of_others.items() if c in others and not trial.outcome}
    sieve = _Sieve(experiments, seen | of_fresh, end)
    own, new = ([c for c, t in trials.items() if not t.outcome] for trials in (seen, of_fresh))
    cheap = [case for case in own if seen[case].seconds < _CHEAP_SECONDS]
    dear, untried = (
        [case for case in some if case not in less] for some, less in ((own, cheap), (cases, own))
    )
    traced = {case: seen[case].seconds for case in cheapest(seen, own, _TRACED_SECONDS)}
    coverage = coverage_of(experiments, traced, time.monotonic() + share)
    tripwires = list(_tripwires(experiments, frozenset().union(*coverage.lines.values())))
    unrun = [(e.file, e.line) for e in sieve.sift(tripwires, own)[0] if sieve.passes(e, untried)]
    undecided_lines, sieve.undecided = sieve.undecided, 0
    lines = all_lines(subject).difference(unrun)
    mutants = [edit for edit in subject.edits(coverage.clues, lines) if edit.is_slip]
    alike, differing = sieve.sift(sieve.sift(mutants, cheap)[0], new)
    wrong = [edit for edit in sieve.sift(list(differing), dear)[0] if sieve.passes(edit, cases)]
    passes_new = {edit: sieve.passes(edit, [differing[edit]]) for edit in wrong}
    alike = [edit for edit in sieve.sift(alike, dear)[0] if sieve.passes(edit, untried)]
    disputed = (c for c, t in of_fresh.items() if t.outcome in (Outcome.WRONG, Outcome.CRASHED))
    return Mutants(
        count=len(mutants),
        told_apart={edit: differing[edit] for edit in wrong if passes_new[edit] is False},
        alike=[*alike, *(edit for edit in wrong if passes_new[edit])],
        undecided=sieve.undecided,
        unrun=sorted(unrun),
        undecided_lines=undecided_lines,
        new_inputs=len(new),
        disputed=next(disputed, None),
    )


def _tripwires(experiments: Experiments, ran: frozenset[Line]) -> Iterator[Edit]:
    """Large cases are too slow to trace. But a line that may end the program never runs."""
    for name, file in experiments.subject.files.items():
        for node in ast.walk(file.tree):
            match node:
                case ast.Expr(ast.Constant()):
                    continue
                case (
                    ast.Assign()
                    | ast.AugAssign()
                    | ast.Expr()
                    | ast.Return()
                    | ast.Break()
                    | ast.Continue()
                ):
                    if not any(
                        (name, n) in ran for n in range(node.lineno, (node.end_lineno or 0) + 1)
                    ):
                        yield Edit(name, *file.span(node), _TRIPWIRE, node.lineno)
