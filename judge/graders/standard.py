"""The standard kind of problem: a solution reads the input, and what it prints is checked."""

from functools import partial

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.execution.allowances import without_last_prompt
from judge.execution.case_execution import CaseExecution
from judge.execution.tool_call import ToolCall
from judge.execution.verdict import decide, run_failure
from judge.formats.cases import open_data
from judge.graders.checking import check_output, require_printable_answer
from judge.graders.grader import Grader, Judgement
from judge.model.diagnosis import Hint, Printed
from judge.model.problem import Problem
from judge.model.result import CaseResult, Check, RunOutcome, Verdict
from judge.sandbox import AnonymousFile


class StandardGrader(Grader):
    name = "standard"

    def claims(self, problem: Problem) -> bool:
        return True

    def decide(self, execution: CaseExecution) -> Judgement:
        rules, limits = execution.rules, execution.limits
        outcome = execution.start(execution.given, execution.output)
        refused_memory = execution.was_refused_memory(outcome)
        check = None
        if not run_failure(outcome, limits, refused_memory=refused_memory):
            check = _check_own_output(execution)
        compared = check.verdict if check else None
        verdict = decide(outcome, limits, compared, refused_memory=refused_memory)
        # With a checker, a shorter output may be right too, so a long answer matters only after
        # OLE.
        if verdict is Verdict.OLE or not rules.checker:
            require_printable_answer(execution.worker, rules, execution.case)
        return Judgement(verdict, outcome, check)

    def answer(self, execution: CaseExecution) -> bytes:
        outcome = execution.start(execution.given, execution.output)
        call = ToolCall(execution.solution.role, execution.program, limits=execution.rules.limits)
        call.require_success(outcome)
        return execution.output.read()

    def explain(self, execution: CaseExecution, judgement: Judgement) -> CaseResult:
        result, outcome = super().explain(execution, judgement), judgement.outcome
        if result.verdict is Verdict.AC:
            return result
        if execution.rules.shown_lines and result.verdict is not Verdict.OLE:
            result = replace(result, printed=_printed(execution, outcome, result))
        if result.verdict is Verdict.WA and not result.hint:
            result = replace(result, hint=_hint_for_wrong_answer(execution, outcome, result))
        return result


def _check_own_output(execution: CaseExecution) -> Check:
    if not execution.case.is_judged:
        return Check(Verdict.RAN)
    check = _check(execution, execution.output)
    if check.verdict is Verdict.AC or not execution.rules.allowances.may_end_reading:
        return check
    with AnonymousFile.holding([without_last_prompt(execution.output.read())]) as shorter:
        return _check(execution, shorter)


def _check(execution: CaseExecution, output: AnonymousFile) -> Check:
    worker, rules, case, given = execution.worker, execution.rules, execution.case, execution.given
    return check_output(worker, rules, case, given, output, needs_reasons=execution.needs_reasons)


def _would_pass(execution: CaseExecution, text: bytes) -> bool:
    try:
        with AnonymousFile.holding([text]) as output:
            return _check(execution, output).verdict is Verdict.AC
    except (JudgeError, OSError):
        # The program never printed this text, so a checker that fails on it changes no verdict.
        return False


def _hint_for_wrong_answer(
    execution: CaseExecution, outcome: RunOutcome, result: CaseResult
) -> Hint | None:
    from judge.diagnose.hints import hint_for_wrong_answer

    with (
        execution.given.open() as given,
        open_data(execution.case.answer) as answer,
        execution.output.open() as output,
    ):
        return hint_for_wrong_answer(
            execution.program,
            outcome,
            (given, answer, output),
            result.mismatch,
            execution.rules.comparison,
            partial(_would_pass, execution),
        )


def _printed(execution: CaseExecution, outcome: RunOutcome, result: CaseResult) -> Printed | None:
    """Return the part of the output to show its author, or None if the `mismatch` shows it."""
    if result.mismatch:
        return None
    from judge.diagnose import printed, puzzles

    rules = execution.rules
    with open_data(execution.case.answer) as answer, execution.output.open() as output:
        if result.verdict is Verdict.RAN:
            return printed.whole(output)
        header = puzzles.header_of(answer, rules.comparison)
        if not result.cause:
            message = result.message or ""
            return printed.beside_answer(answer, output, header, message, rules.shown_lines)
        was_killed = bool(outcome.stopped) or outcome.exit_code < 0
        is_whole = execution.solution.is_unbuffered or not was_killed
        return printed.before_end(answer, output, header, rules.shown_lines, is_whole=is_whole)
