"""The standard kind of problem: a solution reads the input, and what it prints is checked."""

from functools import partial

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.execution.allowances import without_last_prompt
from judge.execution.case_execution import CaseExecution
from judge.execution.rules import JudgingRules
from judge.execution.tool_call import ToolCall
from judge.execution.verdict import decide, run_failure
from judge.execution.worker import ToolError
from judge.formats.cases import open_data
from judge.graders.checking import check_file, check_output, require_printable_answer, uses_checker
from judge.graders.grader import Grader, Judgement
from judge.languages import family_of
from judge.model.diagnosis import Hint, Printed
from judge.model.problem import Case, Problem
from judge.model.result import CaseResult, Check, RunOutcome, Verdict
from judge.sandbox import AnonymousFile
from judge.text import visible

_FAILURES_TO_LOAD = (
    "ModuleNotFoundError",
    "ImportError",
    "SyntaxError",
    "java.lang.NoClassDefFoundError",
)
_MISSING_FILE = (
    "FileNotFoundError",
    "java.io.FileNotFoundException",
    "java.nio.file.NoSuchFileException",
)
_OPENS_OTHER_FILE = Hint(
    "opens a file that the case does not give",
    "There is no such file here. Open the file by the name that the statement or the arguments "
    "give, with no folder before it.",
)


class StandardGrader(Grader):
    name = "standard"

    def claims(self, problem: Problem) -> bool:
        return True

    def decide(self, execution: CaseExecution) -> Judgement:
        rules, limits = execution.rules, execution.limits
        outcome = execution.run()
        refused_memory = execution.was_refused_memory(outcome)
        ended = _without_chosen_exit(execution, outcome)
        check = None
        if not run_failure(ended, limits, refused_memory=refused_memory):
            check = _check_everything(execution, outcome)
        compared = check.verdict if check else None
        verdict = decide(ended, limits, compared, refused_memory=refused_memory)
        # With a checker, a shorter output may be right too, so a long answer matters only after
        # OLE.
        if verdict is Verdict.OLE or not rules.checker:
            require_printable_answer(execution.worker, rules, execution.case)
        return Judgement(verdict, outcome, check)

    def answer(self, execution: CaseExecution) -> bytes:
        outcome, case, rules = execution.run(), execution.case, execution.rules
        role, program = execution.solution.role, execution.program
        ToolCall(role, program, limits=rules.limits).require_success(
            _without_chosen_exit(execution, outcome)
        )
        if wrong := _check_exit(outcome, case) or _check_named_output(outcome, rules):
            raise ToolError(role, wrong.verdict, f"{program.source.name} failed: {wrong.message}")
        return execution.output.read()

    def explain(self, execution: CaseExecution, judgement: Judgement) -> CaseResult:
        result, outcome = super().explain(execution, judgement), judgement.outcome
        if result.verdict is Verdict.AC:
            return result
        gives_files = execution.case.files or execution.rules.input_file
        if gives_files and result.uncaught and result.uncaught.exception in _MISSING_FILE:
            result = replace(result, hint=_OPENS_OTHER_FILE)
        if judgement.check and judgement.check.is_beside_output:
            # Without an exception, a hint would take the expected exit code for a crash.
            return result if result.uncaught else replace(result, hint=None)
        if execution.rules.shown_lines and result.verdict is not Verdict.OLE:
            result = replace(result, printed=_printed(execution, outcome, result))
        if result.verdict is Verdict.WA and not result.hint:
            result = replace(result, hint=_hint_for_wrong_answer(execution, outcome, result))
        return result


def _without_chosen_exit(execution: CaseExecution, outcome: RunOutcome) -> RunOutcome:
    """If the case expects an exit code other than 0, no exit code counts as a crash.

    A program that runs out of memory, or cannot even load its modules, has still failed. Otherwise
    a package that this machine lacks would earn points.
    """
    is_chosen = execution.case.exit_code and outcome.exit_code > 0
    if not is_chosen or execution.was_refused_memory(outcome):
        return outcome
    program = execution.program
    crash = family_of(program.language).read_ending(outcome, program.source).crash
    if crash and crash.explains_exit and crash.exception in _FAILURES_TO_LOAD:
        return outcome
    return replace(outcome, exit_code=0)


def _check_everything(execution: CaseExecution, outcome: RunOutcome) -> Check:
    """Check the exit code, the output and then each output file, up to the first that is wrong."""
    case = execution.case
    if not case.is_judged:
        return Check(Verdict.RAN)
    if wrong := _check_exit(outcome, case):
        return wrong
    check = Check(Verdict.AC)
    if case.checks_output:
        check = _check_named_output(outcome, execution.rules) or _check_own_output(execution)
    if check.verdict is not Verdict.AC:
        return check
    left = dict(outcome.left_files)
    for file in case.output_files:
        if file.name not in left:
            return _not_written(file.name)
        found = check_file(execution.worker, execution.rules, case, file, left[file.name])
        if found.verdict is not Verdict.AC:
            return _beside_output(_about_file(found, file.name, left[file.name]))
    return check


def _check_exit(outcome: RunOutcome, case: Case) -> Check | None:
    if case.allows_exit(outcome.exit_code):
        return None
    expected = "any but 0" if case.exit_code == "nonzero" else case.exit_code
    message = f"the exit code: expected {expected}, got {outcome.exit_code}"
    return _beside_output(Check(Verdict.WA, message))


def _check_named_output(outcome: RunOutcome, rules: JudgingRules) -> Check | None:
    """Return the failure if the problem names a file for the output, and the run left none."""
    if not rules.output_file or rules.output_file in dict(outcome.left_files):
        return None
    remark = ", and what it prints is not judged" if outcome.stdout_bytes else ""
    return _not_written(rules.output_file, remark)


def _not_written(name: str, remark: str = "") -> Check:
    return _beside_output(Check(Verdict.WA, f"the program did not write {visible(name)}{remark}"))


def _about_file(check: Check, name: str, content: bytes) -> Check:
    if not content.strip():
        return replace(check, message=f"{visible(name)} is empty")
    return replace(check, message=f"{visible(name)}: {check.message}")


def _beside_output(check: Check) -> Check:
    """Mark a failure as none of the output's. Its message is ours, so a student may read it."""
    return replace(check, is_beside_output=True, team_message=check.message)


def _check_own_output(execution: CaseExecution) -> Check:
    check, rules = _check(execution, execution.output), execution.rules
    if check.verdict is not Verdict.AC and rules.allowances.may_end_reading:
        with AnonymousFile.holding([without_last_prompt(execution.output.read())]) as shorter:
            check = _check(execution, shorter)
    if not check.message or uses_checker(rules, execution.case):
        return check
    if rules.output_file:
        check = _about_file(check, rules.output_file, execution.output.read())
    # In a problem with a checker, a student is shown only the `team_message`.
    return replace(check, team_message=check.message) if rules.checker else check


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
    """Return no hint if the answer is searched for, as most are about text that is then allowed."""
    if (execution.case.comparison or execution.rules.comparison).is_search:
        return None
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
