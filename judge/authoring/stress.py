"""Try random cases until a solution fails, then shrink the failure."""

import contextlib
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.generator import REPLAY, Draw, Generator
from judge.authoring.shrink import TextShrinker, shrink_choices, size_of
from judge.engine.job import Job
from judge.engine.judging import run_job
from judge.engine.session import OnProgress, Session
from judge.engine.worker import Worker
from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_data
from judge.formats.ignored_programs import refuse_ignored
from judge.formats.manifest import digest
from judge.formats.plan import seed_for
from judge.model.diagnosis import CompileError
from judge.model.problem import Case, Group, Recipe
from judge.model.program import Program
from judge.model.result import CaseResult, GroupResult, RunResult, Verdict

_CAPS = (2, 3, 4, 6, 10, 30, 0, 0)
"""Without a ladder in `problem.yaml`, inputs grow by letting each random choice be larger."""
_TOTAL_SECONDS, _LEAST_SHRINK_SECONDS = 8.0, 2.0
"""Shrinking gets what the search has left of the total, so that an answer comes soon."""
_CHOICE_SHARE = 0.25
"""Of the time, where the text can be shrunk afterwards."""


class Stressed(Struct, frozen=True):
    tried: int
    result: RunResult | None = None
    """The solution on the counterexample, if there is one."""
    found_values: int = 0
    shrunk_values: int = 0
    shrunk_fully: bool = False


class _Failure(Struct, frozen=True):
    text: bytes
    answer: bytes
    result: CaseResult

    @property
    def kind(self) -> tuple[Verdict, str]:
        """A crash must stay the same exception, or shrinking slides off to another bug."""
        crashed = self.result.verdict is Verdict.RE
        return self.result.verdict, str(self.result.message).split(":")[0] if crashed else ""


class _OutOfTime(Exception):
    pass


def stress(
    session: Session, program: Program, count: int, seed: int, out: Path, on_progress: OnProgress
) -> Stressed:
    built = session.executor.call(lambda worker: worker.build("submission", program)).result()
    if isinstance(built, CompileError):
        return Stressed(0, RunResult(session.problem, program.source.name, (), built))
    trial, began = _Trial(session, program), time.monotonic()
    draw, failure, recipe, tried = Draw(b"", ()), None, Recipe("", 0), 0
    if session.problem.generator:
        steps = list(_steps(session, count, seed))
        for tried, found in enumerate(session.executor.map(trial.draw_and_run, steps), 1):
            on_progress(tried, len(steps))
            if found:
                (draw, failure), recipe = found, steps[tried - 1][0]
                break
    else:
        refuse_ignored([p for p in session.problem.ignored_programs if p.role == "generator"])
        tried, failure = trial.run_own_cases()
    if not failure:
        return Stressed(tried)
    shrinking = _Shrinking(trial, recipe, failure)
    seconds = max(began + _TOTAL_SECONDS - time.monotonic(), _LEAST_SHRINK_SECONDS)
    fully = session.executor.call(lambda worker: shrinking.run(worker, draw, seconds)).result()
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


def _save(failure: _Failure, out: Path) -> Case:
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


class _Trial:
    def __init__(self, session: Session, program: Program) -> None:
        self.generator = Generator(session)
        self.session, self._program = session, program
        self.template = Case("stress", Path(), Path())
        """Whose flags a new input is validated and judged with."""
        self._passed: set[str] = set()
        self._has_failed = False

    def draw_and_run(
        self, worker: Worker, step: tuple[Recipe, int]
    ) -> tuple[Draw, _Failure] | None:
        if self._has_failed:  # steps start in order, so this one comes too late to matter
            return None
        recipe, cap = step
        draw = self.generator.draw(worker, recipe, cap)
        if digest([draw.text]) in self._passed:
            return None
        if complaint := self.session.validate(worker, draw.text).complaint:
            if cap:  # small choices can meet in a way that the generator never does by itself
                return None
            raise JudgeError(
                f"the validator refuses the input of generator.py {' '.join(recipe.arguments)}: "
                f"{complaint}"
            )
        failure = self.run(worker, draw.text)
        if failure and failure.result.doubtful:
            failure = self.run(worker, draw.text)
        if not failure:
            return None
        self._has_failed = True
        return draw, failure

    def run_own_cases(self) -> tuple[int, _Failure | None]:
        """Where there is no generator: the problem's cases, the smallest first."""
        cases = sorted(self.session.problem.cases, key=lambda case: case.input.stat().st_size)
        result = self.session.judge(self._program, [Group("", tuple(cases))])
        if not (failure := result.failure):
            return len(cases), None
        if failure.verdict is Verdict.JE:
            raise JudgeError(failure.message)
        index = result.cases.index(failure)
        case = self.template = cases[index]
        text, answer = (b"".join(read_data(path)) for path in (case.input, case.answer))
        return index + 1, _Failure(text, answer, failure)

    def run(self, worker: Worker, text: bytes) -> _Failure | None:
        answer = self.session.solve(worker, text)
        with tempfile.TemporaryDirectory(prefix="judge-stress-") as folder:
            case = replace(self.template, input=Path(folder, "in"), answer=Path(folder, "ans"))
            case.input.write_bytes(text)
            case.answer.write_bytes(answer)
            (result,) = run_job(worker, Job(self._program, self.session.rules, (case,))).cases
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        if result.verdict is Verdict.AC:
            self._passed.add(digest([text]))
            return None
        return _Failure(text, answer, result)


class _Shrinking:
    def __init__(self, trial: _Trial, recipe: Recipe, failure: _Failure) -> None:
        self._trial, self._generator, self._recipe = trial, trial.generator, recipe
        self._session, self.best = trial.session, failure
        self._size = size_of(failure.text)
        self._tried: set[str] = set()
        self._deadline = 0.0

    def run(self, worker: Worker, draw: Draw, seconds: float) -> bool:
        """False if time ran out first."""
        start = time.monotonic()
        session = self._session
        can_edit_text = (
            session.can_validate and bool(session.references) and not session.problem.interactive
        )
        finished = False
        with contextlib.suppress(_OutOfTime):
            self._deadline = start + seconds * (_CHOICE_SHARE if can_edit_text else 1)
            shrink_choices(draw.choices, lambda choices: self._replay(worker, choices))
            finished = not can_edit_text and bool(draw.choices)
        if can_edit_text:
            with contextlib.suppress(_OutOfTime):
                self._deadline = start + seconds
                TextShrinker(
                    self.best.text,
                    lambda text: self._improves(worker, text),
                    lambda text: self._session.validate(worker, text).puzzle_starts,
                ).run()
                finished = True
        return finished

    def _replay(self, worker: Worker, choices: list[int]) -> tuple[bool, Sequence[int]]:
        self._check_time()
        try:
            draw = self._generator.draw(worker, self._recipe, REPLAY, choices)
        except JudgeError:  # choices that the generator never expected
            return False, choices
        return self._improves(worker, draw.text), draw.choices

    def _improves(self, worker: Worker, text: bytes) -> bool:
        self._check_time()
        key, size = digest([text]), size_of(text)
        if size >= self._size or key in self._tried:
            return False
        self._tried.add(key)
        try:
            if self._session.validate(
                worker, text, self._trial.template.validator_arguments
            ).complaint:
                return False
            failure = self._trial.run(worker, text)
        except JudgeError:  # an input so odd that the setter's programs fail on it
            return False
        if not failure or failure.kind != self.best.kind or failure.result.doubtful:
            return False
        self.best, self._size = failure, size
        return True

    def _check_time(self) -> None:
        if time.monotonic() + self.best.result.wall_seconds > self._deadline:
            raise _OutOfTime
