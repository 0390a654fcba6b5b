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
from judge.engine.second_runs.runs import Change, Run, RunPlan, second_runs_of
from judge.engine.tasks.toolchain import Examine
from judge.languages.examination import Examination
from judge.model.blame import Lack, Obstacle
from judge.model.diagnosis import DriverFault, Kind
from judge.model.result import RunResult, SecondRun, Verdict
from judge.text import visible

_MAX_RUNS = 32
"""For one program."""

Judge = Callable[[Sequence[RunPlan]], Sequence[RunResult | str]]
"""It gives each plan's result, or the reason why the machine could give none."""


class Inquiry(Struct):
    """All that is known of one program."""

    first: Run
    error: str | None = None
    """Why the machine could not make a second run. The program's score is then not known."""
    unjudged: list[SecondRun] = field(default_factory=list)
    """Those on whose output one of the problem's own programs failed."""
    tried: set[object] = field(default_factory=set)

    @property
    def second_runs(self) -> tuple[SecondRun, ...]:
        return (*second_runs_of(self.first), *self.unjudged)


class _Step(Struct, frozen=True):
    inquiry: Inquiry
    run: Run
    change: Change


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
            else:
                _note_judge_error(step, outcome)


def _note_judge_error(step: _Step, outcome: RunResult) -> None:
    failure = outcome.failure
    assert failure
    if failure.doubtful:  # it was repeated, and the machine spoiled it again
        step.inquiry.error = failure.message
    elif failure.driver_fault is not DriverFault.DRIVER:  # it need not suit another interpreter
        obstacles = tuple(dict.fromkeys((*step.run.obstacles, step.change.obstacle)))
        step.inquiry.unjudged.append(SecondRun(obstacles, None, (failure.message or "",)))


def _examining(run: Run) -> Examine:
    plan, result = run.plan, run.result
    return Examine(plan.program, plan.rules.limits, result.compile_error, failed_cases(result))


def _lacks(run: Run, found: Examination) -> tuple[Lack, ...]:
    lacks = list(found.lacks)
    for case in run.result.cases:
        if case.cause and case.cause.kind in (Kind.THREADS, Kind.SCRATCH):
            lacks.append(Lack(Obstacle.SYSTEM_CALL, case.message or ""))
            break
    settled = run.plan.program.language.settled
    return tuple(
        lack for lack in lacks if lack.obstacle not in settled and not _was_supplied(lack, run)
    )


def _was_supplied(lack: Lack, run: Run) -> bool:
    """Whether a file that the program names has proved to be its input, or one that it writes."""
    if lack.obstacle is not Obstacle.NAMED_FILE:
        return False
    ran = (case for case in run.result.cases if case.verdict is not Verdict.RE)
    return any(lack.name in map(visible, case.files_used) for case in ran)


def _identity(plan: RunPlan) -> object:
    return plan.program.digest, plan.program.language, plan.rules.allowances


def _is_news(step: _Step, outcome: RunResult) -> bool:
    """A run that does not compile tells nothing, unless it is the next step in a repair."""
    if outcome.compile_error:
        return step.change.is_repair and bool(step.run.result.compile_error)
    return step.change.is_repair or differs(step.run.result, outcome)
