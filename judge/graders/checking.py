"""Check an output against a case's answer, by a built-in comparison or by the problem's checker."""

import math
import os

from judge.compare import compare
from judge.errors import JudgeError
from judge.execution.rules import JudgingRules
from judge.execution.tool_call import ToolCall
from judge.execution.worker import Worker
from judge.formats.cases import open_data, read_data
from judge.model.problem import Case
from judge.model.program import MIB, Limits
from judge.model.result import Check, Verdict, exceeds
from judge.sandbox import AnonymousFile, MachineError, Stream


def check_output(
    worker: Worker,
    rules: JudgingRules,
    case: Case,
    given: AnonymousFile,
    output: AnonymousFile,
    *,
    needs_reasons: bool = True,
) -> Check:
    """Return the verdict on `output` for the case, whose input is in `given`."""
    if rules.checker:
        check = ask_checker(worker, rules, case, given, output)
        if check.share is not None:
            _require_clear_scale(worker, rules, case, given, check.share)
        return check
    with open_data(case.answer, raw=case.is_raw) as expected, output.open() as actual:
        rule = case.comparison or rules.comparison
        if not (difference := compare(expected, actual, rule)):
            return Check(Verdict.AC)
        if not needs_reasons:
            return Check(Verdict.WA)
        from judge.diagnose.difference import describe_difference

        return describe_difference(expected, actual, difference, rule)


def ask_checker(
    worker: Worker, rules: JudgingRules, case: Case, given: AnonymousFile, output: AnonymousFile
) -> Check:
    with AnonymousFile() as ignored:
        return run_checker(worker, rules, case, given, (output, ignored))


def run_checker(
    worker: Worker,
    rules: JudgingRules,
    case: Case,
    given: AnonymousFile,
    streams: tuple[Stream, Stream],
) -> Check:
    """Run the checker or interactor with these as its standard input and output.

    A checker's standard input is a file with the solution's output. An interactor's is a pipe.
    """
    from judge.formats.conventions import convention_of
    from judge.formats.conventions.convention import CheckerPaths

    assert rules.checker
    program, convention = rules.checker.program, convention_of(rules.checker)
    seconds = max(rules.checker_seconds, 2 * rules.limits.cpu_seconds)
    stdin, stdout = streams
    with AnonymousFile.holding(read_data(case.answer)) as answer:
        if isinstance(stdin, AnonymousFile):
            role, attachments = "checker", [given, answer, stdin]
        else:
            role, attachments = "interactor", [given, answer]
        with worker.sandbox.paths_of(attachments) as paths:
            call = ToolCall(
                role,
                program,
                convention.checker_arguments(CheckerPaths(*paths), case),
                attachments,
                Limits(seconds, rules.checker_memory_mb, output_mb=256, scratch_mb=256),
                convention.checker_exit_codes,
                refuses_exceptions=True,
                advice=convention.advice_on_exit(program.source),
            )
            outcome = call.execute(worker, stdin, stdout)
    return convention.read_check(outcome, worker.runner_for(role, program).read_scratch, case)


def _require_clear_scale(
    worker: Worker, rules: JudgingRules, case: Case, given: AnonymousFile, share: float
) -> None:
    """Raise JudgeError if the checker's points seem to mean a share of the case's points.

    Some judges read points from 0 to 1 as a share. A checker that was written for such a judge
    gives exactly 1 point to the problem's own answer, so that answer is tried.
    """
    from judge.formats.conventions import convention_of

    assert rules.checker
    max_points = case.score_rule.max_points if case.score_rule else None
    if not convention_of(rules.checker).has_open_scale or not max_points or max_points <= 1:
        return
    if exceeds(share * max_points, 1):
        return
    check = _check_jury_answer(worker, rules, case, given)
    if check and check.share is not None and math.isclose(check.share * max_points, 1):
        raise JudgeError(
            f"the checker gives the jury's own answer 1 point of {max_points:g}. If it means a "
            "share, state `checker_points: 1` in problem.yaml"
        )


def _check_jury_answer(
    worker: Worker, rules: JudgingRules, case: Case, given: AnonymousFile
) -> Check | None:
    """Give the answer file to the checker as an output. Return None if the checker fails on it.

    That is no fault, because a checker's answer file need not have the form of an output.
    """
    with AnonymousFile.holding(read_data(case.answer)) as answer:
        try:
            return ask_checker(worker, rules, case, given, answer)
        except MachineError:
            raise
        except JudgeError:
            return None


def require_printable_answer(worker: Worker, rules: JudgingRules, case: Case) -> None:
    """Raise JudgeError if the answer exceeds the output limit: that is never a student's fault.

    This costs one `stat`, unless the answer's file is that large.
    """
    limits = rules.limits
    if os.path.getsize(case.answer) <= limits.output_bytes:
        return
    # The file may be larger than the output would be, because of CR LF or UTF-16.
    size = sum(map(len, read_data(case.answer, raw=case.is_raw)))
    if size <= limits.output_bytes:
        return
    if rules.checker:
        with AnonymousFile.holding(read_data(case.input)) as given:
            check = _check_jury_answer(worker, rules, case, given)
        if not check or check.verdict is not Verdict.AC:
            return
    raise JudgeError(
        f"the answer of {case.name} has {size:,} bytes, more than the output limit of "
        f"{limits.output_mb:g} MiB. The problem's setter must raise limits.output in "
        f"problem.yaml to {size // MIB + 1} or more"
    )
