"""Which other installed interpreters a failing program is tried with."""

from judge.engine.executors.local import LocalExecutor
from judge.engine.second_runs.runs import Run
from judge.engine.tasks.toolchain import Compile
from judge.errors import JudgeError
from judge.languages import family_of, make_program
from judge.model.blame import Obstacle
from judge.model.program import Language, Source

_MAY_BE_SUPPLIED = (Obstacle.MISSING_PACKAGE, Obstacle.MISSING_NAME, Obstacle.NEWER_VERSION)


class OtherInterpreters:
    def __init__(self, executor: LocalExecutor, *, is_thorough: bool) -> None:
        self._executor, self._is_thorough = executor, is_thorough
        self._installed: dict[Language, list[Language]] = {}
        self._works: dict[Language, bool] = {}

    def to_try(self, run: Run) -> list[Language]:
        """The newest and the oldest stand for all, besides those with a package that it misses."""
        own = run.plan.program.language
        if Obstacle.INTERPRETER in (*own.settled, *run.obstacles):
            return []
        missed = [lack.name for lack in run.lacks if lack.obstacle in _MAY_BE_SUPPLIED]
        if not (missed or self._is_thorough):
            return []
        others, family = self._newest_first(own), family_of(own)
        newer = (other for other in others if other.release > own.release)
        older = (other for other in reversed(others) if other.release < own.release)
        ends = [next(filter(self._works_in_sandbox, side), None) for side in (newer, older)]
        return [
            other
            for other in others
            if other in ends or any(family.has_package(other, name) for name in missed)
            if self._works_in_sandbox(other)
        ]

    def _newest_first(self, own: Language) -> list[Language]:
        if own not in self._installed:
            self._installed[own] = list(reversed(family_of(own).other_interpreters(own)))
        return self._installed[own]

    def _works_in_sandbox(self, language: Language) -> bool:
        if language not in self._works:
            empty = make_program(Source("empty", (("empty", b""),), "empty"), language)
            try:
                self._works[language] = not self._executor.run(Compile(empty))
            except JudgeError:
                self._works[language] = False
        return self._works[language]
