"""Which second runs a failure calls for, and on which of its cases each could make a difference."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from judge.engine.second_runs.runs import Change, Run, Weight
from judge.engine.tasks.allowing import END_OF_INPUT
from judge.languages import make_program
from judge.languages.examination import Examination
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
        *_of_language(run, found),
        *_of_interpreters(run, interpreters),
        *_of_allowances(run, found),
    ):
        if change.obstacle not in closed:
            yield change


def _of_language(run: Run, found: Examination) -> Iterator[Change]:
    for variant in found.variants:
        weight = Weight.ALTERNATIVE if variant.obstacle in _TOOLCHAIN_SETTINGS else Weight.REPAIR
        if variant.obstacle is Obstacle.PACKAGE_VERSION:
            weight = Weight.GUESS
        plan = replace(run.plan, program=variant.program)
        yield Change(variant.obstacle, plan, weight, variant.setting)


def _of_interpreters(run: Run, interpreters: Sequence[Language]) -> Iterator[Change]:
    program = run.plan.program
    for language in interpreters:
        weight = Weight.GUESS if language.release < program.language.release else Weight.ALTERNATIVE
        plan = replace(run.plan, program=make_program(program.source, language))
        setting = f"{language.name.capitalize()} {language.version}"
        yield Change(Obstacle.INTERPRETER, plan, weight, setting)


def _of_allowances(run: Run, found: Examination) -> Iterator[Change]:
    rules, driver = run.plan.rules, run.plan.program.source.driver
    if driver and not driver.is_script:  # the reading and the ending are the teacher's
        return

    def allowing(obstacle: Obstacle, weight: Weight, **more: object) -> Change:
        lenient = replace(rules, allowances=replace(rules.allowances, **more))
        return Change(obstacle, replace(run.plan, rules=lenient), weight)

    cases = failed_cases(run.result)
    if any(case.cause and case.cause.kind is Kind.EXIT for case in cases):
        yield allowing(Obstacle.EXIT_STATUS, Weight.REPAIR, any_exit_status=True)
    if rules.interactive:
        return
    if any(case.cause and case.cause.name in END_OF_INPUT for case in cases):
        yield allowing(Obstacle.WAIT_FOR_ENTER, Weight.REPAIR, may_end_reading=True)
    if any(map(_never_ended, cases)):
        yield allowing(Obstacle.WAIT_FOR_ENTER, Weight.GUESS, presses_enter=True)
    if found.file_names and not rules.allowances.file_names:
        yield allowing(Obstacle.NAMED_FILE, Weight.GUESS, file_names=found.file_names)


def _never_ended(case: CaseResult) -> bool:
    return bool(case.cause and case.cause.was_stopped and case.verdict in _LIMITS)


def first_try(run: Run, change: Change) -> tuple[Group, ...] | None:
    """The cases that show whether a change makes any difference, or None if it surely does.

    A run to a limit is slow, so the first one stands for all. Another interpreter gets none of
    them: the limits are the teacher's, and a faster one is no excuse.
    """
    if run.result.compile_error or change.weight is Weight.REPAIR:
        return None
    if change.obstacle is Obstacle.NAMED_FILE:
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
