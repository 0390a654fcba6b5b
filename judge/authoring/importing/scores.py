"""Judge the reference solution on the new problem, and note where scores may differ in Polygon."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.checker_scoring import scoring_of
from judge.authoring.importing.context import ImportContext
from judge.authoring.importing.groups import ImportedGroup
from judge.authoring.importing.inputs import GET_THE_TESTS, MAX_TEST_MB, Inputs
from judge.authoring.importing.programs import Programs
from judge.engine.session import Session
from judge.engine.tasks.solver import Solver
from judge.execution.rules import JudgingRules
from judge.execution.worker import TOOL_LIMITS, Worker
from judge.formats.cases import read_data, read_whole
from judge.formats.polygon.package import Test
from judge.graders.checking import ask_checker
from judge.model.problem import Case, Comparison, Problem, ScoreRule
from judge.model.result import RunResult, Verdict
from judge.sandbox import AnonymousFile

_ANY_POINTS = 2.0**30


class _PointsOfAnswer(Struct, frozen=True):
    """A task that gives the checker a test's answer as the output, and returns the points."""

    rules: JudgingRules
    case: Case
    solver: Solver

    def run(self, worker: Worker) -> float:
        case = self.case
        if not case.answer.exists():
            case.answer.write_bytes(self.solver.answer(worker, read_whole(case.input)).output)
        with (
            AnonymousFile.holding(read_data(case.input)) as given,
            AnonymousFile.holding(read_data(case.answer)) as output,
        ):
            return (ask_checker(worker, self.rules, case, given, output).share or 0) * _ANY_POINTS


def with_checkers_points(
    context: ImportContext, programs: Programs, reference: Path | None, inputs: Inputs
) -> Sequence[Test]:
    """Return the tests. If all have 0 points, each gets the checker's points for its answer."""
    package, checker = context.package, programs.roles.get("checker")
    tests, groups = package.testset.tests, package.testset.groups
    if (
        not checker
        or package.standard_checker
        or package.interactor
        or package.gives_percent
        or any(test.points != 0 for test in tests)
        or any(group.is_complete or group.points for group in groups)
    ):
        return tests
    rules = JudgingRules(TOOL_LIMITS, Comparison("checker"), context.tool(checker))
    solver, tasks = context.solver(reference) if reference else Solver(None), []
    for test in tests:
        given, answer = inputs.path(test), inputs.path(test).with_suffix(".ans")
        if test.answer:
            context.files.copy(test.answer, answer, MAX_TEST_MB)
        case = Case(given.name, given, answer, score_rule=ScoreRule(max_points=_ANY_POINTS))
        tasks.append(_PointsOfAnswer(rules, case, solver))
    points = list(context.run(tasks))
    if any(points):
        context.notes.append(
            "the tests state no points, so each is worth what the checker gives its answer. "
            "An output that earns more gets JE"
        )
    return [replace(test, points=worth) for test, worth in zip(tests, points, strict=True)]


def try_reference(context: ImportContext, session: Session, paired: Collection[Path]) -> None:
    """Judge the reference solution, and raise UsageError if that shows the import to be wrong.

    It runs on the first case of each group, which shows whether judge can use the checker. It also
    runs on the `paired` inputs, which were generated here while their answers came from the
    package.
    """
    problem = session.problem
    if not problem.authoring.references:
        if paired:
            raise context.files.error(f"no solution can check its answers. {GET_THE_TESTS}")
        return
    some = [
        replace(g, cases=tuple(c for c in g.cases if c is g.cases[0] or c.input in paired))
        for g in problem.groups
    ]
    result = session.judge(
        session.solution(problem.authoring.references[0]), some, limits=TOOL_LIMITS
    )
    for case in result.cases:
        if case.verdict is Verdict.WA and result.case_named(case.name).input in paired:
            message = f"the package's answer does not fit {case.name} as it was made here"
            raise context.files.error(f"{message}. {GET_THE_TESTS}")
    if failure := result.failure:
        message = f"the reference gets {failure.verdict} on {failure.name}: {failure.message}"
        if failure.verdict is Verdict.JE:
            raise context.files.error(f"{message.rstrip('.')}. So could any solution.")
        context.notes.append(message)
    _refuse_summed_points(context, problem, result)


def _refuse_summed_points(context: ImportContext, problem: Problem, result: RunResult) -> None:
    """Raise UsageError if Polygon sums the checker's points, but judge would take the lowest."""
    for whole, tried in zip(problem.groups, result.groups, strict=True):
        is_joint = whole.scoring == "least" and len(whole.cases) > 1
        if is_joint and tried.cases[0].share is not None and not context.package.gives_percent:
            raise context.files.error(
                f"the checker gives the reference only a part of the points of group {whole.name}, "
                "where judge would count the worst test. Have it give a percentage, and set "
                "treat-points-from-checker-as-percent."
            )


def differences(
    context: ImportContext, programs: Programs, groups: Sequence[ImportedGroup]
) -> Iterator[str]:
    """Yield a note for each way in which the checker's scores may differ from Polygon's."""
    package = context.package
    roles = ("interactor",) if package.standard_checker else ("interactor", "checker")
    paths = filter(None, map(programs.roles.get, roles))
    scoring = scoring_of(map(context.programs.program, paths))
    if scoring.calls_pc:
        yield "where the checker says _pc, the verdict is JE. Have it call quitp with the points"
    if not (package.gives_percent or scoring.may_give_points):
        return
    if not package.gives_percent and any(g.points and not g.is_by_cases for g in groups):
        yield "under quitp, a complete group earns its worst test's points, and not their sum"
    if any(group.requires for group in groups):
        yield (
            "a test that earns a part of its points counts as passed for the groups that depend "
            "on it, whose points Polygon would cut"
        )
