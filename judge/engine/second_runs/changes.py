"""Which second runs a failure calls for, and on which of its cases each could make a difference."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from judge.engine.second_runs.runs import Change, Run, RunPlan
from judge.execution.allowances import END_OF_INPUT
from judge.languages import family_of, make_program
from judge.languages.examination import Examination
from judge.languages.pasted import unpasted
from judge.model.blame import Obstacle
from judge.model.diagnosis import Kind
from judge.model.problem import Group
from judge.model.program import Language
from judge.model.result import CaseResult, RunResult, Verdict

_TOOLCHAIN_SETTINGS = (Obstacle.OPTIMISATION, Obstacle.STANDARD, Obstacle.INTERPRETER)
_LIMITS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)


def failed_cases(result: RunResult) -> tuple[CaseResult, ...]:
    """A case to which a checker gave points is among them, as it may have given only some."""
    return tuple(
        case
        for case in result.cases
        if case.verdict not in (Verdict.AC, Verdict.SKIPPED, Verdict.RAN)
        or case.points is not None
        or case.share is not None
    )


def changes_for(run: Run, found: Examination, interpreters: Sequence[Language]) -> Iterator[Change]:
    """A toolchain's setting is changed once at most, and never one that the teacher has stated."""
    closed = {*run.plan.program.language.settled, *set(run.obstacles) & set(_TOOLCHAIN_SETTINGS)}
    for change in (
        *_of_pasting(run),
        *_of_language(run, found),
        *_of_interpreters(run, interpreters),
        *_of_allowances(run, found),
    ):
        if change.obstacle not in closed:
            yield change


def _of_pasting(run: Run) -> Iterator[Change]:
    crashes = (case.uncaught.exception for case in run.result.cases if case.uncaught)
    is_unreadable = bool(run.result.compile_error) or "SyntaxError" in crashes
    for variant in unpasted(run.plan.program, may_be_wrapped=is_unreadable):
        yield Change(variant.obstacle, replace(run.plan, program=variant.program), is_repair=True)


def _of_language(run: Run, found: Examination) -> Iterator[Change]:
    for variant in found.variants:
        is_repair = variant.obstacle not in (*_TOOLCHAIN_SETTINGS, Obstacle.PACKAGE_VERSION)
        yield Change(
            variant.obstacle,
            replace(run.plan, program=variant.program),
            variant.setting,
            is_repair=is_repair,
            can_supply=is_repair or variant.obstacle is Obstacle.STANDARD,
        )


def _of_interpreters(run: Run, interpreters: Sequence[Language]) -> Iterator[Change]:
    program = run.plan.program
    for language in interpreters:
        yield Change(
            Obstacle.INTERPRETER,
            replace(run.plan, program=make_program(program.source, language)),
            f"{language.name.capitalize()} {language.version}",
            # Under an older one, a right program may fail before it comes to what it lacks.
            can_supply=language.release >= program.language.release,
        )


def _of_allowances(run: Run, found: Examination) -> Iterator[Change]:
    rules, driver = run.plan.rules, run.plan.program.source.driver
    if driver and not driver.is_script:  # the reading and the ending are the teacher's
        return

    def allowing(**more: object) -> RunPlan:
        allowances = replace(rules.allowances, **more)
        return replace(run.plan, rules=replace(rules, allowances=allowances))

    cases = failed_cases(run.result)
    if any(case.cause and case.cause.kind is Kind.EXIT for case in cases):
        yield Change(Obstacle.EXIT_STATUS, allowing(any_exit_status=True), is_repair=True)
    if not run.plan.session.grader.has_fixed_input:
        return
    if any(case.cause and case.cause.name in END_OF_INPUT for case in cases):
        yield Change(Obstacle.WAIT_FOR_ENTER, allowing(may_end_reading=True), is_repair=True)
    if family_of(run.plan.program.language).may_read_forever and any(map(_never_ended, cases)):
        yield Change(Obstacle.WAIT_FOR_ENTER, allowing(presses_enter=True))
    if found.file_names and not rules.allowances.file_names:
        plan = allowing(file_names=found.file_names)
        yield Change(Obstacle.NAMED_FILE, plan, is_repair=True, can_supply=True)


def _never_ended(case: CaseResult) -> bool:
    return bool(case.cause and case.cause.was_stopped and case.verdict in _LIMITS)


def first_try(run: Run, change: Change) -> tuple[Group, ...] | None:
    """The cases that show whether a change makes any difference, or None if it surely does.

    A run to a limit is slow, so the first one stands for all. Another interpreter gets none of
    them: the limits are the teacher's, and a faster one is no excuse.
    """
    if run.result.compile_error or change.is_repair:
        return None
    failed = failed_cases(run.result)
    cases = [case for case in failed if case.verdict not in _LIMITS]
    stopped = list(filter(_never_ended, failed))[:1]
    if change.obstacle is Obstacle.WAIT_FOR_ENTER:
        cases = stopped
    elif change.obstacle is not Obstacle.INTERPRETER:
        cases += stopped
    if not cases:
        return ()
    chosen = tuple(run.result.case_named(case.name) for case in cases)
    return (Group("", chosen, scoring="cases"),)


def differs(before: RunResult, after: RunResult) -> bool:
    """Whether a case that both have run ended in another way. Another wrong output is no news."""
    if before.compile_error or after.compile_error:
        return before.compile_error != after.compile_error
    earlier = {case.name: _ending(case) for case in before.cases}
    return any(earlier[case.name] != _ending(case) for case in after.cases)


def _ending(case: CaseResult) -> object:
    cause = case.cause and (case.cause.kind, case.cause.name)
    return case.verdict, cause, case.missing, case.points, case.share
