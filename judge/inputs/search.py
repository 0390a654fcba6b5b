"""Look for an input that a solution fails on."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.session import OnProgress, Session
from judge.errors import JudgeError
from judge.formats.cases import read_whole
from judge.formats.own.plan import seed_for
from judge.hashing import digest
from judge.inputs.attempts import Failure, Target, TryDraw, Unanswered
from judge.model.problem import Case, Group, Problem, Recipe
from judge.model.result import Verdict

_CAPS = (2, 3, 4, 6, 10, 30, 0, 0)
"""Without a ladder in `problem.yaml`, inputs grow by letting each random choice be larger."""
_MAX_REMEMBERED = 500
"""Of the inputs that passed. Only the first, small ones tend to come again."""


class Search(Struct, frozen=True):
    tried: int
    different: int
    """Of those, the inputs that were valid and new."""
    failure: Failure | None = None
    recipe: Recipe = Recipe("", 0)
    choices: tuple[int, ...] = ()
    """That made the failing input."""
    case: Case | None = None
    """That failed, if it is one of the problem's own."""
    unanswered: Unanswered | None = None
    """What ended the search early."""


def search_generated(
    session: Session, target: Target, count: int, seed: int, on_progress: OnProgress
) -> Search:
    steps, passed, tried = (
        list(steps_of(session.problem, target, count, seed)),
        dict[str, None](),
        0,
    )
    tasks = (
        TryDraw(target, recipe, cap, frozenset(islice(passed, _MAX_REMEMBERED)))
        for recipe, cap in steps
    )
    try:
        for tried, found in enumerate(session.executor.map(tasks, may_stop_early=True), 1):
            on_progress(tried, len(steps))
            if found:
                draw, failure = found
                passed[digest([draw.text])] = None
                if failure:
                    return Search(tried, len(passed), failure, steps[tried - 1][0], draw.choices)
    except Unanswered as error:
        return Search(tried, len(passed), unanswered=error)
    return Search(tried, len(passed))


def steps_of(
    problem: Problem, target: Target, count: int, seed: int
) -> Iterator[tuple[Recipe, int]]:
    """(recipe, cap), small first. The last few are the plan's own kinds of case, with new seeds."""
    if target.generator.is_users:  # it knows none of the problem's arguments
        problem = replace(problem, authoring=replace(problem.authoring, stress_ladder=(), plan=()))
    caps = _CAPS if target.generator.is_steerable else (0,)
    kinds = target.generator.default_arguments(problem)
    rungs = [(arguments, 0) for arguments in problem.authoring.stress_ladder]
    rungs = rungs or [(kinds[0], cap) for cap in caps] + [(arguments, 0) for arguments in kinds[1:]]
    planned = list(dict.fromkeys(recipe.arguments for recipe in problem.authoring.plan))[
        : count // 4
    ]
    climbing = count - len(planned)
    chosen = [rungs[index * len(rungs) // climbing] for index in range(climbing)]
    for index, (arguments, cap) in enumerate([*chosen, *((arguments, 0) for arguments in planned)]):
        yield Recipe("", seed_for(f"{seed}/{index}"), arguments), cap


def search_own_cases(session: Session, target: Target) -> Search:
    """Where there is no generator, the smallest first."""
    cases = sorted(session.problem.cases, key=lambda case: case.input.stat().st_size)
    job = target.job
    result = session.judge(
        job.program, [Group("", tuple(cases))], shown_lines=job.rules.shown_lines
    )
    if not (failed := result.failure):
        return Search(len(cases), len(cases))
    if failed.verdict is Verdict.JE:
        raise JudgeError(failed.message)
    case = cases[index := result.cases.index(failed)]
    failure = Failure(read_whole(case.input), read_whole(case.answer), failed)
    return Search(index + 1, index + 1, failure, case=case)
