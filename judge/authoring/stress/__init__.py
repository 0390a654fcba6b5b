"""Try random cases until a solution fails, then shrink the failure."""

import time
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.stress.rival import TOO_LARGE, rival_solver
from judge.engine.session import OnProgress, Session
from judge.engine.tasks.job import Job
from judge.engine.tasks.toolchain import Compile
from judge.errors import JudgeError, UsageError
from judge.execution.worker import ToolError
from judge.explain.follow_up import followed_up
from judge.formats.ignored_programs import refuse_ignored
from judge.inputs.attempts import Failure, InvalidDraw, Target, Unanswered
from judge.inputs.fresh import save_file
from judge.inputs.generator import Generator
from judge.inputs.search import Search, search_generated, search_own_cases
from judge.inputs.shrinkers import size_of
from judge.inputs.shrinking import Shrinking
from judge.model.diagnosis import SHOWN_LINES
from judge.model.problem import Case, Group
from judge.model.program import Program, Tool
from judge.model.result import GroupResult, RunResult

_TOTAL_SECONDS, _LEAST_SHRINK_SECONDS = 8.0, 2.0
"""Shrinking gets what the search has left of the total, so that an answer comes soon."""
_NO_GENERATOR = (
    "{} has no generator, so there is nothing to make new inputs from{}. Write a program that "
    "prints one random input, and add --generator FILE."
)


class StressOptions(Struct, frozen=True):
    count: int
    seed: int
    out: Path
    against: Program | None = None
    generator: Tool | None = None


class Stressed(Struct, frozen=True):
    tried: int
    different: int = 0
    result: RunResult | None = None
    """The solution on the counterexample, if there is one."""
    found_values: int = 0
    shrunk_values: int = 0
    shrunk_fully: bool = False
    stopped_by: str | None = None
    """Why fewer cases were tried than were asked for."""


def stress(
    session: Session, program: Program, options: StressOptions, on_progress: OnProgress
) -> Stressed:
    if error := session.executor.run(Compile(program)):
        return Stressed(0, 0, RunResult(session.problem, program.source.name, (), error))
    target, began = _target(session, program, options), time.monotonic()
    found = _search(session, target, options, on_progress)
    if not found.failure:
        return _without_failure(session, target, found, options)
    if found.case:
        target = replace(target, job=replace(target.job, cases=(found.case,)))
    shrinking = Shrinking(session.executor, target, found.recipe, found.failure)
    seconds = max(began + _TOTAL_SECONDS - time.monotonic(), _LEAST_SHRINK_SECONDS)
    fully = shrinking.run(found.choices, seconds)
    result = _saved_result(session, target.job, shrinking.best, options.out)
    sizes = (size_of(failure.text)[0] for failure in (found.failure, shrinking.best))
    return Stressed(found.tried, found.different, result, next(sizes), next(sizes), fully)


def _target(session: Session, program: Program, options: StressOptions) -> Target:
    problem, generator, solver = session.problem, Generator.of(session), session.solver
    if options.generator:
        generator = Generator(options.generator, problem.folder, is_users=True)
    if generator.refusal:
        raise UsageError(generator.refusal)
    if not generator.exists:
        refuse_ignored([found for found in problem.ignored_programs if found.role == "generator"])
        if options.against:
            raise UsageError(_NO_GENERATOR.format(problem.name, ""))
    if options.against:
        solver = rival_solver(session, options.against, program)
    if generator.exists and solver.is_absent:
        raise UsageError(
            f"{problem.name} has no reference solver here, so nothing can answer a new input. "
            "Write a slow but sure solution, and add --against FILE."
        )
    # A new input is validated and judged with the flags of the last case, as under `run --input`.
    like = problem.cases[-1] if problem.cases else Case("", Path(), Path())
    job = Job(program, replace(session.rules, shown_lines=SHOWN_LINES), (like,))
    return Target(job, generator, session.validator, solver)


def _search(
    session: Session, target: Target, options: StressOptions, on_progress: OnProgress
) -> Search:
    if not target.generator.exists:
        return search_own_cases(session, target)
    try:
        return search_generated(session, target, options.count, options.seed, on_progress)
    except (InvalidDraw, ToolError) as error:
        is_generators = isinstance(error, InvalidDraw) or error.role == "generator"
        if not (options.generator and is_generators):
            raise
        raise UsageError(
            f"{error}. A generator prints one input, in the format that `judge show` gives."
        ) from None


def _without_failure(
    session: Session, target: Target, found: Search, options: StressOptions
) -> Stressed:
    """Raises an error rather than report a success that would mean nothing."""
    problem, generator = session.problem, target.generator
    if found.unanswered:
        said = _explain(found.unanswered, options, has_tried=found.different > 0)
        return Stressed(found.tried, found.different, stopped_by=said)
    if not generator.exists and problem.is_handout:
        more = ", and --against FILE with a slow but sure solution" * target.solver.is_absent
        said = _NO_GENERATOR.format(problem.name, "; the cases that it has pass")
        raise UsageError(f"{said.removesuffix('.')}{more}.")
    if generator.is_users and found.different < min(found.tried, 2):
        raise UsageError(
            f"{generator.name} made the same input every time. Have it seed its random numbers "
            "with its first argument: random.seed(sys.argv[1])."
        )
    if not found.different:
        raise JudgeError(f"the validator refuses every input of {generator.name}")
    return Stressed(found.tried, found.different)


def _explain(unanswered: Unanswered, options: StressOptions, *, has_tried: bool) -> str:
    if not options.against:
        raise unanswered
    path = save_file(options.out / "unanswered.in", unanswered.text)
    is_too_large = unanswered.verdict in TOO_LARGE
    if is_too_large and has_tried:
        return f"{unanswered.message}. That input is in {path}"
    advice = "Give it smaller inputs, with --generator FILE" if is_too_large else "Mend it first"
    raise UsageError(f"{unanswered.message}. That input is in {path}. {advice}.")


def _saved_result(session: Session, job: Job, failure: Failure, out: Path) -> RunResult:
    given = save_file(out / "counterexample.in", failure.text)
    answer = save_file(out / "counterexample.ans", failure.answer)
    case = replace(job.cases[0], name=str(given), input=given, answer=answer)
    group = GroupResult(
        Group("stress", (case,), is_sample=True), (replace(failure.result, name=case.name),)
    )
    result = RunResult(session.problem, job.program.source.name, (group,))
    result = followed_up(session, job.program, result, SHOWN_LINES, is_patient=False)
    return session.with_input_excerpt(result)
