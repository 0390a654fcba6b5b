"""Cases that a problem does not have, made by its generator and answered by its reference."""

import time
from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.session import Session
from judge.execution.worker import Worker
from judge.formats.cases import written_case
from judge.formats.own.plan import seed_for
from judge.hashing import digest
from judge.inputs.attempts import Target
from judge.inputs.search import steps_of
from judge.model.problem import Case, Recipe

_LEAST_DRAWS = 4


class Answered(Struct, frozen=True):
    text: bytes
    answer: bytes


class DrawCase(Struct, frozen=True):
    target: Target
    recipe: Recipe
    cap: int
    known: frozenset[str]
    """Digests of the inputs that are answered already."""

    def run(self, worker: Worker) -> Answered | None:
        """None if the input is known, or the validator refuses it."""
        text = self.target.generator.draw(worker, self.recipe, self.cap).text
        if digest([text]) in self.known or self.target.complaint(worker, text):
            return None
        return Answered(text, self.target.answer(worker, text))


class FreshCases:
    """No two are alike. Their files go in `folder`."""

    def __init__(self, session: Session, target: Target, folder: Path) -> None:
        self._session, self._target, self._folder = session, target, folder
        self._known: set[str] = set()
        self.is_possible = bool(target.generator.exists and target.solver.program)

    def draw(self, count: int, seed: int, end: float) -> Iterator[Case]:
        """Small ones, from each rung of the ladder in turn, until `end` by `time.monotonic`."""
        problem = self._session.problem
        kinds = self._target.generator.default_arguments(problem)
        ladder = problem.authoring.stress_ladder or tuple(filter(None, kinds[:1]))
        problem = replace(
            problem, authoring=replace(problem.authoring, plan=(), stress_ladder=ladder)
        )
        rungs = groupby(
            steps_of(problem, self._target, count, seed), lambda step: (step[0].arguments, step[1])
        )
        rounds = zip_longest(*(list(steps) for _, steps in rungs))
        return self._drawn((step for steps in rounds for step in steps if step), end)

    def draw_planned(self, end: float) -> Iterator[Case]:
        """One of each kind in the plan, with a new seed."""
        kinds = dict.fromkeys(recipe.arguments for recipe in self._session.problem.authoring.plan)
        steps = ((Recipe("", seed_for(f"new/{n}"), kind), 0) for n, kind in enumerate(kinds))
        return self._drawn(steps, end)

    def _drawn(self, steps: Iterable[tuple[Recipe, int]], end: float) -> Iterator[Case]:
        if not self.is_possible:
            return
        tasks = (
            DrawCase(self._target, *step, frozenset(self._known))
            for number, step in enumerate(steps)
            if number < _LEAST_DRAWS or time.monotonic() < end
        )
        for drawn in self._session.executor.map(tasks):
            if drawn and digest([drawn.text]) not in self._known:
                yield self.kept(drawn.text, drawn.answer, f"generated {len(self._known) + 1}")

    def kept(self, text: bytes, answer: bytes, name: str) -> Case:
        self._known.add(key := digest([text]))
        (folder := self._folder / key[:20]).mkdir(exist_ok=True)
        return written_case(replace(self._target.job.cases[0], name=name), folder, text, answer)
