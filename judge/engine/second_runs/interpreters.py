"""Choose the other installed interpreters with which a failing program gets a second run."""

from judge.engine.executors.local import LocalExecutor
from judge.engine.second_runs.runs import RunNode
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

    def to_try(self, run: RunNode) -> list[Language]:
        """Return the newest and the oldest interpreter, and any with a package that the run missed.

        Only those that work in the sandbox count, and the newest comes first.
        """
        own = run.plan.program.language
        if Obstacle.INTERPRETER in (*own.settled, *run.obstacles):
            return []
        missed = [lack.name for lack in run.lacks if lack.obstacle in _MAY_BE_SUPPLIED]
        if not (missed or self._is_thorough):
            return []
        extremes, family = self._newest_and_oldest(own), family_of(own)
        chosen = []
        for other in self._newest_first(own):
            is_wanted = other in extremes or any(family.has_package(other, name) for name in missed)
            if is_wanted and self._works_in_sandbox(other):
                chosen.append(other)
        return chosen

    def _newest_and_oldest(self, own: Language) -> list[Language]:
        """Return the newest working interpreter above `own`, and the oldest one below it."""
        others = self._newest_first(own)
        newer = (other for other in others if other.release > own.release)
        older = (other for other in reversed(others) if other.release < own.release)
        newest = next(filter(self._works_in_sandbox, newer), None)
        oldest = next(filter(self._works_in_sandbox, older), None)
        return [language for language in (newest, oldest) if language]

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
