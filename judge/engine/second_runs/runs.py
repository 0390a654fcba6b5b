"""A program's first run and its second runs, as a tree, and what they show."""

from collections.abc import Iterator

from msgspec import Struct, field
from msgspec.structs import replace

from judge.engine.session import Session
from judge.execution.rules import JudgingRules
from judge.model.blame import Lack, Obstacle
from judge.model.problem import Group
from judge.model.program import Program
from judge.model.result import GroupResult, RunResult, SecondRun, is_more


class RunPlan(Struct, frozen=True):
    session: Session
    program: Program
    rules: JudgingRules
    groups: tuple[Group, ...]


class Change(Struct, frozen=True):
    """One obstacle taken away."""

    obstacle: Obstacle
    plan: RunPlan
    setting: str = ""
    is_repair: bool = False
    """It removes something that is plainly in the way. Any other change only might help."""
    can_supply: bool = False
    """If its run lacks nothing, what was lacking has been supplied, and not merely passed by."""


class Run(Struct):
    plan: RunPlan
    result: RunResult
    changes: tuple[Change, ...] = ()
    """Those that lead from the first run to this one."""
    lacks: tuple[Lack, ...] = ()
    later: list["Run"] = field(default_factory=list)
    """Those with one more change, which made a difference."""

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        return tuple(dict.fromkeys(change.obstacle for change in self.changes))

    @property
    def obstacles_with_lacks(self) -> tuple[Obstacle, ...]:
        return tuple(dict.fromkeys((*self.obstacles, *(lack.obstacle for lack in self.lacks))))

    def with_later_runs(self) -> list["Run"]:
        """Those with the fewest changes come first."""
        runs = [self]
        for run in runs:
            runs += run.later
        return runs


def narrowed(plan: RunPlan, result: RunResult) -> tuple[RunPlan, RunResult]:
    """Both for one case only: the first that failed, or else the first of all."""
    shown = result.failure or result.cases[0]
    group = Group("", (result.case_named(shown.name),), points=1)
    return replace(plan, groups=(group,)), replace(result, groups=(GroupResult(group, (shown,)),))


def left_lacking(run: Run) -> Run | None:
    """This run or a later one, if it lacks something that no change could supply."""
    if not run.lacks:
        # A lack may have been hidden behind the first failure.
        further = (later for later in run.later if _got_further(later, run))
        return next(filter(None, map(left_lacking, further)), None)
    closest = run
    for later in run.later:
        if not later.changes[-1].can_supply:
            continue
        lacking = left_lacking(later)
        if not lacking:
            return None
        if lacking.lacks != closest.lacks and len(lacking.lacks) <= len(closest.lacks):
            closest = lacking
    return closest


def _got_further(later: Run, earlier: Run) -> bool:
    is_first_to_compile = bool(earlier.result.compile_error and not later.result.compile_error)
    return is_first_to_compile or later.changes[-1].is_repair


def second_runs_of(first: Run) -> Iterator[SecondRun]:
    """Each that earns more than any with only some of its obstacles gone, and then what is lacking.

    If there is none, the first result is the program's own.
    """
    kept: list[Run] = []
    runs = sorted(first.with_later_runs(), key=lambda run: (len(run.obstacles), -_score(run)))
    for run in runs:
        simpler = (other for other in kept if set(other.obstacles) <= set(run.obstacles))
        if all(is_more(_score(run), _score(other)) for other in simpler):
            kept.append(run)
    for run in kept[1:]:
        if forbidden := _newly_forbidden(run, first):
            yield SecondRun(run.obstacles, None, (*forbidden, f"it would earn {_score(run):g}"))
        else:
            settings = tuple(change.setting for change in run.changes if change.setting)
            yield SecondRun(run.obstacles, run.result, settings)
    if lacking := left_lacking(first):
        names = dict.fromkeys(lack.name for lack in lacking.lacks if lack.name)
        yield SecondRun(lacking.obstacles_with_lacks, None, tuple(names))


def _newly_forbidden(run: Run, first: Run) -> list[str]:
    """A program that did not compile at first has not been checked yet."""
    if not first.result.compile_error:
        return []
    return run.plan.session.forbidden_in(run.plan.program)


def _score(run: Run) -> float:
    return run.result.score or 0
