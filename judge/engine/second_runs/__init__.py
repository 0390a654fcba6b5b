"""Find out whether a failure is the program's own, by running it again with our settings changed.

Each failing run is examined for what it lacks and for what could be changed. A change that makes
it fail in another way is examined in its turn, because one program can meet several obstacles.
"""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from judge.engine.executors.local import LocalExecutor
from judge.engine.second_runs.changes import (
    changes_for,
    differs,
    failed_cases,
    first_try,
)
from judge.engine.second_runs.interpreters import OtherInterpreters
from judge.engine.second_runs.runs import Change, Run, RunPlan, Weight
from judge.engine.tasks.examining import Examine
from judge.engine.tasks.worker import Worker
from judge.errors import JudgeError
from judge.languages.examination import Examination
from judge.model.blame import Lack, Obstacle
from judge.model.diagnosis import DriverFault, Kind
from judge.model.result import RunResult

_MAX_RUNS = 32
"""For one program."""

Judge = Callable[[Sequence[RunPlan]], Sequence[RunResult | str]]
"""It gives each plan's result, or the reason why the machine could give none."""


class Inquiry(Struct):
    """All that is known of one program."""

    first: Run
    error: str | None = None
    """Why a second run could not be judged. The program's score is then not known."""
    tried: set[object] = field(default_factory=set)


class _Step(Struct, frozen=True):
    inquiry: Inquiry
    run: Run
    change: Change


class _ExamineOrSayWhy(Examine, frozen=True):
    """One program that cannot be examined must not end the work on a class."""

    def run(self, worker: Worker) -> Examination | str:  # type: ignore[override]
        try:
            return super().run(worker)
        except (JudgeError, OSError) as error:
            return str(error)


class SecondRuns:
    def __init__(self, executor: LocalExecutor, judge: Judge, *, is_thorough: bool) -> None:
        """Unless it `is_thorough`, other interpreters are looked for only to supply a lack."""
        self._executor, self._judge = executor, judge
        self._interpreters = OtherInterpreters(executor, is_thorough=is_thorough)

    def inquire(self, failures: Sequence[tuple[RunPlan, RunResult]]) -> list[Inquiry]:
        inquiries = [Inquiry(Run(plan, result)) for plan, result in failures]
        pending = [(inquiry, inquiry.first) for inquiry in inquiries]
        while pending:
            steps = self._that_matter(list(self._steps_from(pending)))
            pending = []
            for step, outcome in self._judged(steps, [step.change.plan for step in steps]):
                if _is_news(step, outcome):
                    run = Run(step.change.plan, outcome, (*step.run.changes, step.change))
                    step.run.later.append(run)
                    if not outcome.has_full_score and (outcome.compile_error or outcome.failure):
                        pending.append((step.inquiry, run))
        return inquiries

    def _steps_from(self, pending: Sequence[tuple[Inquiry, Run]]) -> Iterator[_Step]:
        examinations = list(self._executor.map(_examining(run) for _, run in pending))
        for (inquiry, run), found in zip(pending, examinations, strict=True):
            if isinstance(found, str):
                inquiry.error = found
                continue
            run.lacks = _lacks(run, found)
            inquiry.tried.add(_identity(run.plan))
            for change in changes_for(run, found, self._interpreters.to_try(run)):
                if _identity(change.plan) not in inquiry.tried and len(inquiry.tried) <= _MAX_RUNS:
                    inquiry.tried.add(_identity(change.plan))
                    yield _Step(inquiry, run, change)

    def _that_matter(self, steps: Sequence[_Step]) -> list[_Step]:
        """Most changes make no difference, which the cases that failed are enough to show."""
        kept, doubted, tries = [], [], []
        for step in steps:
            groups = first_try(step.run, step.change)
            if groups is None:
                kept.append(step)
            elif groups:
                doubted.append(step)
                tries.append(replace(step.change.plan, groups=groups))
        judged = self._judged(doubted, tries)
        return kept + [step for step, outcome in judged if _is_news(step, outcome)]

    def _judged(
        self, steps: Sequence[_Step], plans: Sequence[RunPlan]
    ) -> Iterator[tuple[_Step, RunResult]]:
        for step, outcome in zip(steps, self._judge(plans), strict=True):
            if isinstance(outcome, str):
                step.inquiry.error = outcome
            elif outcome.score is not None:
                yield step, outcome
            elif outcome.failure and outcome.failure.driver_fault is not DriverFault.DRIVER:
                # A driver need not work under another interpreter. Nothing else may fail.
                step.inquiry.error = outcome.failure.message


def _examining(run: Run) -> _ExamineOrSayWhy:
    plan, result = run.plan, run.result
    return _ExamineOrSayWhy(
        plan.program, plan.rules.limits, result.compile_error, failed_cases(result)
    )


def _lacks(run: Run, found: Examination) -> tuple[Lack, ...]:
    lacks = list(found.lacks)
    for case in run.result.cases:
        if case.cause and case.cause.kind in (Kind.THREADS, Kind.SCRATCH):
            lacks.append(Lack(Obstacle.SYSTEM_CALL, case.message or ""))
            break
    answered = set(run.plan.program.language.settled)
    if run.plan.rules.allowances.file_names:
        answered.add(Obstacle.NAMED_FILE)
    return tuple(lack for lack in lacks if lack.obstacle not in answered)


def _identity(plan: RunPlan) -> object:
    return plan.program.digest, plan.program.language, plan.rules.allowances


def _is_news(step: _Step, outcome: RunResult) -> bool:
    """Under another setting, a program that does not compile tells nothing."""
    change = step.change
    if change.weight is Weight.REPAIR:
        return not outcome.compile_error or bool(step.run.result.compile_error)
    if outcome.compile_error:
        return False
    return change.obstacle is Obstacle.NAMED_FILE or differs(step.run.result, outcome)
