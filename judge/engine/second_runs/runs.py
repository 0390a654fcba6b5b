"""Keep a program's first run and its second runs as a tree, and read the conclusions from it.

The root is the first run. Each child is a run with one more of our settings changed.
"""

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
    """A program to judge, with the rules and the groups of cases to judge it by."""

    session: Session
    program: Program
    rules: JudgingRules
    groups: tuple[Group, ...]


class SetupChange(Struct, frozen=True):
    """A change of our settings, or of the source, that takes one obstacle away."""

    obstacle: Obstacle
    plan: RunPlan
    setting: str = ""
    """The new setting as it is shown to a user, such as a version of Python."""
    is_fix: bool = False
    """True if the change is a fix: it removes a clear cause of failure. Others only might help."""
    can_supply: bool = False
    """True if the change can supply what was lacking.

    After any other change, a run that reports no lack may have failed before it reached the lack.
    """


class RunNode(Struct):
    """One run in the tree."""

    plan: RunPlan
    result: RunResult
    changes: tuple[SetupChange, ...] = ()
    """The changes that lead from the first run to this one."""
    lacks: tuple[Lack, ...] = ()
    later: list["RunNode"] = field(default_factory=list)
    """The runs with one more change, where that change made a difference."""

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        return tuple(dict.fromkeys(change.obstacle for change in self.changes))

    @property
    def obstacles_with_lacks(self) -> tuple[Obstacle, ...]:
        return tuple(dict.fromkeys((*self.obstacles, *(lack.obstacle for lack in self.lacks))))

    def with_later_runs(self) -> list["RunNode"]:
        """Return this run and all below it, those with the fewest changes first."""
        runs = [self]
        for run in runs:
            runs += run.later
        return runs


def narrowed(plan: RunPlan, result: RunResult) -> tuple[RunPlan, RunResult]:
    """Cut a plan and its result down to one case: the first that failed, or else the first."""
    shown = result.failure or result.cases[0]
    group = Group("", (result.case_named(shown.name),), points=1)
    return replace(plan, groups=(group,)), replace(result, groups=(GroupResult(group, (shown,)),))


def left_lacking(run: RunNode) -> RunNode | None:
    """Return this run or a later one if it lacks something that no change could supply."""
    if not run.lacks:
        # The first failure may have stopped the program before it reached something that it lacks.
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


def _got_further(later: RunNode, earlier: RunNode) -> bool:
    is_first_to_compile = bool(earlier.result.compile_error and not later.result.compile_error)
    return is_first_to_compile or later.changes[-1].is_fix


def second_runs_of(first: RunNode) -> Iterator[SecondRun]:
    """Yield the second runs that matter for the grade, and then what no change could supply.

    A run matters if it earns more than each run that has only some of its obstacles removed. If
    nothing is yielded, the program itself is to blame for its first result.
    """
    kept: list[RunNode] = []
    runs = sorted(first.with_later_runs(), key=lambda run: (len(run.obstacles), -_score(run)))
    for run in runs:
        simpler = (other for other in kept if set(other.obstacles) <= set(run.obstacles))
        if all(is_more(_score(run), _score(other)) for other in simpler):
            kept.append(run)
    for run in kept[1:]:
        if forbidden := _newly_forbidden(run, first):
            score, names = f"{_score(run):g}", run.plan.session.problem.forbidden
            details = (*forbidden, f"it would earn {score}")
            yield SecondRun(run.obstacles, None, details, (*names, score))
        else:
            settings = tuple(change.setting for change in run.changes if change.setting)
            yield SecondRun(run.obstacles, run.result, settings, settings)
    if lacking := left_lacking(first):
        names = tuple(dict.fromkeys(lack.name for lack in lacking.lacks if lack.name))
        yield SecondRun(lacking.obstacles_with_lacks, None, names, names)


def _newly_forbidden(run: RunNode, first: RunNode) -> list[str]:
    """Return the run's uses of forbidden names, if the first run did not compile.

    Otherwise the first run has already been checked for them.
    """
    if not first.result.compile_error:
        return []
    return run.plan.session.forbidden_in(run.plan.program)


def _score(run: RunNode) -> float:
    return run.result.score or 0
