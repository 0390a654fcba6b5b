"""Try out an exported ICPC package with judge itself, before anyone relies on it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from judge.authoring.verify.tasks import CheckBuild
from judge.engine.session import Session
from judge.engine.tasks.validation import Validate
from judge.errors import JudgeError, UsageError
from judge.execution.worker import TOOL_LIMITS
from judge.formats.cases import read_whole
from judge.formats.exported_cases import require_same_cases
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.model.problem import Case
from judge.model.result import Verdict


def try_package(
    folder: Path, original: Session, workspace: Workspace, cases: Sequence[Case]
) -> None:
    """Raise UsageError unless the package works.

    It must hold the original's cases, its validator must accept them, and its checker must accept
    the first solution.
    """
    try:
        session = Session(load_problem(folder, workspace), original.toolchains, original.executor)
        # A testlib validator sometimes just reports the values, and judge checks their bounds. The
        # package cannot do that check, so it is done on the original problem.
        has_bounds = any(
            constraints.bounds for constraints in original.problem.authoring.constraints
        )
        faults = _faults(session)
        if has_bounds:
            faults = chain(_invalid_inputs(original), faults)
        fault = next(faults, None)
    except (UsageError, JudgeError) as error:
        fault = str(error)
    if fault:
        name = original.problem.name
        raise UsageError(
            f"the package of {name} does not work, so it was not written: "
            f"{fault.replace(str(folder), folder.name).rstrip('.')}. See whether `judge verify "
            f"{name}` finds the cause."
        )
    require_same_cases(cases, session.problem, may_repeat=True)  # `requires` makes copies


def _invalid_inputs(session: Session) -> Iterator[str]:
    validators, cases = session.validators, session.problem.cases
    yield from validators.left_out.values()
    checked = session.executor.map(
        Validate(validators.for_case(c.name, c.validator_arguments), read_whole(c.input))
        for c in cases
    )
    for case, validation in zip(cases, checked, strict=True):
        if validation.complaint:
            yield f"{case.name} is not valid: {validation.complaint}"


def _faults(session: Session) -> Iterator[str]:
    problem = session.problem
    yield from _invalid_inputs(session)
    if not problem.authoring.references:
        builds = (CheckBuild("checker", tool.program) for tool in session.rules.checkers)
        yield from filter(None, session.executor.map(builds))
        return
    path = problem.authoring.references[0]
    result = session.judge(session.solution(path), problem.groups, limits=TOOL_LIMITS)
    if result.compile_error:
        yield f"{path.name} does not compile: {result.compile_error.message}"
    elif result.verdict is not Verdict.AC and (failure := result.failure):
        yield f"{path.name} gets {failure.verdict} on {failure.name}: {failure.message}"
