"""Try random cases until a solution fails, then shrink the failure."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.attempts import Failure, Replay, Target, TryDraw, TryText
from judge.authoring.generator import Generator
from judge.authoring.shrink import TextShrinker, shrink_choices, size_of
from judge.engine.executors.local import LocalExecutor
from judge.engine.session import OnProgress, Session
from judge.engine.tasks.job import Job
from judge.engine.tasks.programs import Compile
from judge.engine.tasks.tools import Validate
from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_whole
from judge.formats.ignored_programs import refuse_ignored
from judge.formats.own.plan import seed_for
from judge.hashing import digest
from judge.model.problem import Case, Group, Recipe
from judge.model.program import Program
from judge.model.result import GroupResult, RunResult, Verdict

_CAPS = (2, 3, 4, 6, 10, 30, 0, 0)
"""Without a ladder in `problem.yaml`, inputs grow by letting each random choice be larger."""
_TOTAL_SECONDS, _LEAST_SHRINK_SECONDS = 8.0, 2.0
"""Shrinking gets what the search has left of the total, so that an answer comes soon."""
_CHOICE_SHARE = 0.25
"""Of the time, where the text can be shrunk afterwards."""
_MAX_REMEMBERED = 500
"""Of the inputs that passed. Only the first, small ones tend to come again."""


class Stressed(Struct, frozen=True):
    tried: int
    result: RunResult | None = None
    """The solution on the counterexample, if there is one."""
    found_values: int = 0
    shrunk_values: int = 0
    shrunk_fully: bool = False


class _OutOfTime(Exception):
    pass


def stress(
    session: Session, program: Program, count: int, seed: int, out: Path, on_progress: OnProgress
) -> Stressed:
    if error := session.executor.run(Compile(program)):
        return Stressed(0, RunResult(session.problem, program.source.name, (), error))
    job = Job(program, session.rules, (Case("stress", Path(), Path()),))
    target = Target(job, Generator.of(session), session.validator, session.solver)
    began, recipe, choices = time.monotonic(), Recipe("", 0), tuple[int, ...]()
    if session.problem.generator:
        steps = list(_steps(session, count, seed))
        tried, choices, failure = _search(session, target, steps, on_progress)
        recipe = steps[tried - 1][0]
    else:
        refuse_ignored([p for p in session.problem.ignored_programs if p.role == "generator"])
        tried, case, failure = _try_own_cases(session, program)
        target = replace(target, job=replace(job, cases=(case,)))
    if not failure:
        return Stressed(tried)
    shrinking = _Shrinking(session.executor, target, recipe, failure)
    seconds = max(began + _TOTAL_SECONDS - time.monotonic(), _LEAST_SHRINK_SECONDS)
    fully = shrinking.run(choices, seconds)
    best = shrinking.best
    case = _save(best, out)
    named = replace(best.result, name=case.name)
    groups = (GroupResult(Group("stress", (case,), is_sample=True), (named,)),)
    result = session.with_input_excerpt(RunResult(session.problem, program.source.name, groups))
    return Stressed(tried, result, size_of(failure.text)[0], size_of(best.text)[0], fully)


def _steps(session: Session, count: int, seed: int) -> Iterator[tuple[Recipe, int]]:
    """(recipe, cap), small first. The last few are the plan's own kinds of case, with new seeds."""
    problem = session.problem
    rungs = [(arguments, 0) for arguments in problem.stress_ladder] or [((), cap) for cap in _CAPS]
    planned = list(dict.fromkeys(recipe.arguments for recipe in problem.plan))[: count // 4]
    climbing = count - len(planned)
    chosen = [rungs[index * len(rungs) // climbing] for index in range(climbing)]
    for index, (arguments, cap) in enumerate([*chosen, *((arguments, 0) for arguments in planned)]):
        yield Recipe("", seed_for(f"{seed}/{index}"), arguments), cap


def _save(failure: Failure, out: Path) -> Case:
    given, answer = out / "counterexample.in", out / "counterexample.ans"
    try:
        out.mkdir(parents=True, exist_ok=True)
        given.write_bytes(failure.text)
        answer.write_bytes(failure.answer)
    except OSError as error:
        raise UsageError(
            f"cannot write to {out}: {error.strerror}. Choose another --out."
        ) from None
    return Case(str(given), given, answer)


def _search(
    session: Session, target: Target, steps: Sequence[tuple[Recipe, int]], on_progress: OnProgress
) -> tuple[int, tuple[int, ...], Failure | None]:
    """(how many steps were tried, the choices that made the failing input, the failure)"""
    passed: set[str] = set()
    tasks = (TryDraw(target, recipe, cap, frozenset(passed)) for recipe, cap in steps)
    for tried, found in enumerate(session.executor.map(tasks, may_stop_early=True), 1):
        on_progress(tried, len(steps))
        if not found:
            continue
        draw, failure = found
        if failure:
            return tried, draw.choices, failure
        if len(passed) < _MAX_REMEMBERED:
            passed.add(digest([draw.text]))
    return len(steps), (), None


def _try_own_cases(session: Session, program: Program) -> tuple[int, Case, Failure | None]:
    """Where there is no generator, the smallest first: (how many were tried, the last, failure)"""
    cases = sorted(session.problem.cases, key=lambda case: case.input.stat().st_size)
    result = session.judge(program, [Group("", tuple(cases))])
    if not (failure := result.failure):
        return len(cases), cases[-1], None
    if failure.verdict is Verdict.JE:
        raise JudgeError(failure.message)
    case = cases[index := result.cases.index(failure)]
    return index + 1, case, Failure(read_whole(case.input), read_whole(case.answer), failure)


class _Shrinking:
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
        can_edit_text = bool(validator.tool and self._target.solver.program)
        finished = False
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
                    lambda text: self._run(Validate(validator, text)).puzzle_starts,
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
