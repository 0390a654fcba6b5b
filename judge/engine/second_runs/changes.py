"""List the changes to try after a failing run, and the cases on which each could matter."""

from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

from msgspec.structs import replace

from judge.engine.second_runs.runs import RunNode, RunPlan, SetupChange
from judge.execution.allowances import END_OF_INPUT
from judge.languages import family_of, make_program
from judge.languages.examination import Examination
from judge.languages.pasted import unpasted
from judge.model.blame import Lack, Obstacle
from judge.model.diagnosis import Kind
from judge.model.problem import Group
from judge.model.program import Language
from judge.model.result import CaseResult, RunResult, Verdict

_TOOLCHAIN_SETTINGS = (Obstacle.OPTIMISATION, Obstacle.STANDARD, Obstacle.INTERPRETER)
_LIMITS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)


def failed_cases(result: RunResult) -> tuple[CaseResult, ...]:
    """Return the failed cases, and those with points from a checker, which may be only partial."""
    return tuple(
        case
        for case in result.cases
        if case.verdict not in (Verdict.AC, Verdict.SKIPPED, Verdict.RAN)
        or case.points is not None
        or case.share is not None
    )


def without_stated_files(found: Examination, run: RunNode) -> Examination:
    """Leave out the named files that are the teacher's choice, and so no obstacle of ours.

    If the problem gives its input in files, or takes its output from one, that covers every name.
    Then only a given file remains that the program looked for in another folder, such as its own.
    """
    problem = run.plan.session.problem
    given = {file.name for case in problem.cases for file in case.files}
    given.update(filter(None, (problem.input_file, problem.output_file)))
    stated = {file.name for case in problem.cases for file in case.output_files}
    stated.update(word for case in problem.cases for word in case.arguments)
    names = () if given else tuple(name for name in found.file_names if name not in stated)
    missed = set(_given_but_missed(run))

    def remains(lack: Lack) -> bool:
        if lack.obstacle is not Obstacle.NAMED_FILE:
            return True
        return lack.name in missed if given else lack.name not in stated

    return replace(found, lacks=tuple(filter(remains, found.lacks)), file_names=names)


def _given_but_missed(run: RunNode) -> Iterator[str]:
    """Yield each path that the program did not find, although its case gave a file of that name."""
    for result in run.result.cases:
        if result.missing:
            files = run.result.case_named(result.name).files
            names = (run.plan.rules.input_file or "", *(file.name for file in files))
            if PureWindowsPath(result.missing).name in (PureWindowsPath(n).name for n in names):
                yield result.missing


def changes_for(
    run: RunNode, found: Examination, interpreters: Sequence[Language]
) -> Iterator[SetupChange]:
    """Yield the changes to try after a failing run.

    A setting of the toolchain is changed once at most. What the teacher has stated never changes.
    """
    changed_already = set(run.obstacles).intersection(_TOOLCHAIN_SETTINGS)
    closed = changed_already.union(run.plan.program.language.settled)
    for change in (
        *_of_pasting(run),
        *_of_language(run, found),
        *_of_interpreters(run, interpreters),
        *_of_allowances(run, found),
    ):
        if change.obstacle not in closed:
            yield change


def _of_pasting(run: RunNode) -> Iterator[SetupChange]:
    """Undo what copying and pasting may have done to the source."""
    crashes = (case.uncaught.exception for case in run.result.cases if case.uncaught)
    is_unreadable = bool(run.result.compile_error) or "SyntaxError" in crashes
    for variant in unpasted(run.plan.program, may_be_wrapped=is_unreadable):
        yield SetupChange(variant.obstacle, replace(run.plan, program=variant.program), is_fix=True)


def _of_language(run: RunNode, found: Examination) -> Iterator[SetupChange]:
    """Try the variants that the program's language has proposed."""
    for variant in found.variants:
        is_fix = variant.obstacle not in (*_TOOLCHAIN_SETTINGS, Obstacle.PACKAGE_VERSION)
        yield SetupChange(
            variant.obstacle,
            replace(run.plan, program=variant.program),
            variant.setting,
            is_fix=is_fix,
            can_supply=is_fix or variant.obstacle is Obstacle.STANDARD,
        )


def _of_interpreters(run: RunNode, interpreters: Sequence[Language]) -> Iterator[SetupChange]:
    program = run.plan.program
    for language in interpreters:
        yield SetupChange(
            Obstacle.INTERPRETER,
            replace(run.plan, program=make_program(program.source, language)),
            f"{language.name.capitalize()} {language.version}",
            # Under an older interpreter, a right program may fail before it reaches what it lacks.
            can_supply=language.release >= program.language.release,
        )


def _of_allowances(run: RunNode, found: Examination) -> Iterator[SetupChange]:
    """Yield changes that tolerate an exit status, a wait for Enter, or the use of named files."""
    rules, source = run.plan.rules, run.plan.program.source
    if source.compiled_driver or (source.driver and not source.driver.is_script):
        return  # the teacher's driver reads the input and exits

    def allowing(**more: object) -> RunPlan:
        allowances = replace(rules.allowances, **more)
        return replace(run.plan, rules=replace(rules, allowances=allowances))

    cases = failed_cases(run.result)
    if any(case.cause and case.cause.kind is Kind.EXIT for case in cases):
        yield SetupChange(Obstacle.EXIT_STATUS, allowing(any_exit_status=True), is_fix=True)
    if not run.plan.session.grader.has_fixed_input:
        return
    if any(case.cause and case.cause.name in END_OF_INPUT for case in cases):
        yield SetupChange(Obstacle.WAIT_FOR_ENTER, allowing(may_end_reading=True), is_fix=True)
    if family_of(run.plan.program.language).may_read_forever and any(map(_never_ended, cases)):
        yield SetupChange(Obstacle.WAIT_FOR_ENTER, allowing(presses_enter=True))
    if found.file_names and not rules.allowances.file_names:
        plan = allowing(file_names=found.file_names)
        yield SetupChange(Obstacle.NAMED_FILE, plan, is_fix=True, can_supply=True)


def _never_ended(case: CaseResult) -> bool:
    """True if the run was stopped at a limit."""
    return bool(case.cause and case.cause.was_stopped and case.verdict in _LIMITS)


def screening_groups(run: RunNode, change: SetupChange) -> tuple[Group, ...] | None:
    """Return the cases that show whether a change makes a difference, or None if it surely does.

    A run that reaches a limit is slow, so only the first such case is used. Another interpreter is
    tried on no such case: the teacher set the limits, and a faster interpreter must not bypass
    them.
    """
    if run.result.compile_error or change.is_fix:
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
    """True if a case ended in another way than before. Another wrong output does not count."""
    if before.compile_error or after.compile_error:
        return before.compile_error != after.compile_error
    earlier = {case.name: _ending(case) for case in before.cases}
    return any(earlier[case.name] != _ending(case) for case in after.cases)


def _ending(case: CaseResult) -> object:
    """Return a value that is equal for two runs of a case if they ended in the same way."""
    cause = (case.cause.kind, case.cause.name) if case.cause else None
    return case.verdict, cause, case.missing, case.points, case.share
