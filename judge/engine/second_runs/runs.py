"""A program's first run and its second runs, as a tree, and what they show."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct, field

from judge.engine.rules import JudgingRules
from judge.engine.session import Session
from judge.model.blame import Lack, Obstacle
from judge.model.problem import Group
from judge.model.program import Program
from judge.model.result import RunResult, SecondRun, is_more


class RunPlan(Struct, frozen=True):
    session: Session
    program: Program
    rules: JudgingRules
    groups: tuple[Group, ...]


class Weight(Enum):
    """What a second run proves if it fails too."""

    REPAIR = auto()
    """It removed something that was plainly in the way, so what fails now is the real cause."""
    ALTERNATIVE = auto()
    """Its setting is as good as ours. Only what the first run lacked can be settled by it."""
    GUESS = auto()
    """It may fail for a reason of its own, and so proves nothing."""


class Change(Struct, frozen=True):
    """One obstacle taken away."""

    obstacle: Obstacle
    plan: RunPlan
    weight: Weight
    setting: str = ""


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
    def settings(self) -> tuple[str, ...]:
        return tuple(change.setting for change in self.changes if change.setting)

    @property
    def passes_a_case(self) -> bool:
        return any(group.passed for group in self.result.groups)

    def with_later_runs(self) -> list["Run"]:
        """Those with the fewest changes come first."""
        runs = [self]
        for run in runs:
            runs += run.later
        return runs

    def still_lacking(self) -> "Run | None":
        """The run that got furthest, if it lacks something that no later run could supply."""
        if not self.lacks:
            further = filter(self._is_surpassed_by, self.later)
            return next(filter(None, (run.still_lacking() for run in further)), None)
        answers = [run.still_lacking() for run in self.later if run._weight is not Weight.GUESS]
        if None in answers:
            return None
        return min(filter(None, (self, *answers)), key=lambda run: len(run.lacks))

    def _is_surpassed_by(self, later: "Run") -> bool:
        """Whether that one got further into the program, and so may meet a lack of its own."""
        is_first_to_compile = bool(self.result.compile_error and not later.result.compile_error)
        return is_first_to_compile or later._weight is Weight.REPAIR

    @property
    def _weight(self) -> Weight:
        last = self.changes[-1]
        if last.obstacle is Obstacle.NAMED_FILE and self.passes_a_case:
            return Weight.ALTERNATIVE  # the guess that the file holds the input was right
        return last.weight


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
        yield SecondRun(run.obstacles, run.result, run.settings)
    if lacking := first.still_lacking():
        obstacles = (*lacking.obstacles, *(lack.obstacle for lack in lacking.lacks))
        names = (lack.name for lack in lacking.lacks if lack.name)
        yield SecondRun(tuple(dict.fromkeys(obstacles)), None, tuple(dict.fromkeys(names)))


def _score(run: Run) -> float:
    return run.result.score or 0
