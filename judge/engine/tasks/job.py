"""Judge a program on cases."""

import time
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.rules import JudgingRules
from judge.engine.tasks import allowing
from judge.engine.tasks.answer_size import require_printable_answer
from judge.engine.tasks.checking import check_output, interact
from judge.engine.tasks.worker import Worker
from judge.engine.verdict import decide, deserves_repeat, run_failure
from judge.errors import JudgeError
from judge.formats.cases import open_data, read_data, written_case
from judge.languages import family_of
from judge.model.diagnosis import CompileError, DriverFault, Printed
from judge.model.problem import Case
from judge.model.program import Limits, Program, Runnable
from judge.model.result import CaseResult, Check, RunOutcome, Verdict
from judge.sandbox import AnonymousFile, MachineError, Request
from judge.text import visible

_JOB_SECONDS = 0.5
"""A job hands back what it has after this long, so that progress shows and is stored."""


class JobResult(Struct, frozen=True):
    cases: tuple[CaseResult, ...] = ()
    """Results for the job's first cases. An executor may leave the others for a later job."""
    compile_error: CompileError | None = None


class Job(Struct, frozen=True):
    """One program on some of one group's cases."""

    program: Program
    rules: JudgingRules
    cases: tuple[Case, ...]
    stop_at_failure: bool = True
    is_repeat: bool = False
    is_unbuffered: bool = False

    @property
    def limits(self) -> Limits:
        return self.rules.limits.for_language(self.program.language)

    def run(self, worker: Worker) -> JobResult:
        deadline = time.monotonic() + _JOB_SECONDS
        judge = _judge_dialogue if self.rules.interactive else _judge_output
        results = []
        for case in self.cases:
            try:
                runnable = worker.build("submission", self.program, self.limits)
                if isinstance(runnable, CompileError):
                    return JobResult(compile_error=runnable)
                with AnonymousFile.holding(read_data(case.input, raw=case.is_raw)) as given:
                    result = judge(worker, self, runnable, case, given)
            except (JudgeError, OSError) as error:
                from judge.report.os_errors import describe_failure

                result = CaseResult(case.name, Verdict.JE, message=visible(describe_failure(error)))
                if isinstance(error, MachineError) and not self.is_repeat:
                    result = replace(result, doubtful=True)
            results.append(result)
            failed = result.verdict is not Verdict.AC
            if result.doubtful or (failed and self.stop_at_failure) or time.monotonic() > deadline:
                break
        return JobResult(tuple(results))

    def run_on(self, worker: Worker, text: bytes, answer: bytes | None) -> CaseResult:
        """On another input, with the flags of its first case. The program must compile."""
        with worker.sandbox.temporary_folder() as folder:
            case = written_case(self.cases[0], folder, text, answer)
            (result,) = replace(self, cases=(case,)).run(worker).cases
        return result


def _judge_output(
    worker: Worker, job: Job, runnable: Runnable, case: Case, given: AnonymousFile
) -> CaseResult:
    limits, runner = job.limits, worker.runner_for("submission", job.program)
    with AnonymousFile() as output:
        request = Request(runnable, limits, given, output, case.arguments)
        outcome = allowing.run(runner, request, job.rules.allowances)
        outcome = allowing.ending(outcome, job.program, job.rules.allowances)
        refused, check = _was_refused_memory(job, runnable, outcome), None
        if not run_failure(outcome, limits, refused_memory=refused):
            check = Check(Verdict.RAN)
            if case.is_judged:
                check = _check(worker, job, case, given, output)
        verdict = decide(outcome, limits, check.verdict if check else None, refused_memory=refused)
        # Under a checker, an output shorter than the answer may be right too.
        if verdict is Verdict.OLE or not job.rules.checker:
            require_printable_answer(worker, job.rules, case)
        result = _result(job, case, outcome, verdict, check)
        if outcome.files_used:
            result = replace(result, files_used=outcome.files_used)
        if job.rules.shown_lines and verdict not in (Verdict.AC, Verdict.OLE):
            result = replace(result, printed=_printed(job, case, outcome, result, output))
        if verdict is not Verdict.WA or result.hint:
            return result
        from judge.diagnose.hints import hint_for_wrong_answer

        rule, passes = job.rules.comparison, partial(_would_pass, worker, job, case, given)
        with given.open() as source, open_data(case.answer) as answer, output.open() as got:
            files = source, answer, got
            hint = hint_for_wrong_answer(job.program, outcome, files, result.mismatch, rule, passes)
        return replace(result, hint=hint)


def _check(
    worker: Worker, job: Job, case: Case, given: AnonymousFile, output: AnonymousFile
) -> Check:
    check = check_output(worker, job.rules, case, given, output)
    if check.verdict is Verdict.AC or not job.rules.allowances.may_end_reading:
        return check
    with AnonymousFile.holding([allowing.without_last_prompt(output.read())]) as shorter:
        return check_output(worker, job.rules, case, given, shorter)


def _would_pass(worker: Worker, job: Job, case: Case, given: AnonymousFile, text: bytes) -> bool:
    """A checker that fails on an output which the program never gave changes no verdict."""
    try:
        with AnonymousFile.holding([text]) as output:
            return check_output(worker, job.rules, case, given, output).verdict is Verdict.AC
    except (JudgeError, OSError):
        return False


def _printed(
    job: Job, case: Case, outcome: RunOutcome, result: CaseResult, output: AnonymousFile
) -> Printed | None:
    if result.mismatch:
        return None
    from judge.diagnose import printed, puzzles

    most = job.rules.shown_lines
    with open_data(case.answer) as answer, output.open() as got:
        if result.verdict is Verdict.RAN:
            return printed.whole(got)
        header = puzzles.header_of(answer, job.rules.comparison)
        if not result.cause:
            return printed.beside_answer(answer, got, header, result.message or "", most)
        was_killed = bool(outcome.stopped) or outcome.exit_code < 0
        return printed.before_end(
            answer, got, header, most, is_whole=job.is_unbuffered or not was_killed
        )


def _judge_dialogue(
    worker: Worker, job: Job, runnable: Runnable, case: Case, given: AnonymousFile
) -> CaseResult:
    runner = worker.runner_for("submission", job.program)
    outcome, check, came_first, transcript = interact(
        worker, job.rules, case, given, (runner, runnable)
    )
    outcome = allowing.ending(outcome, job.program, job.rules.allowances)
    refused = _was_refused_memory(job, runnable, outcome)
    verdict = decide(
        outcome, job.limits, check.verdict, refused_memory=refused, judged_first=came_first
    )
    result = _result(job, case, outcome, verdict, check)
    if verdict is Verdict.AC:
        return result
    if verdict is Verdict.WA and outcome.exit_code:  # it only died of being left alone
        result = replace(result, hint=None, stderr="")
    return replace(result, transcript=transcript)


def _was_refused_memory(job: Job, runnable: Runnable, outcome: RunOutcome) -> bool:
    if not (outcome.stderr or outcome.exit_code):
        return False
    family = family_of(runnable.language)
    return family.was_refused_memory(outcome, job.program.source, runnable, job.limits)


def _result(
    job: Job, case: Case, outcome: RunOutcome, verdict: Verdict, check: Check | None
) -> CaseResult:
    figures = outcome.cpu_seconds, outcome.wall_seconds, outcome.memory_mb
    shown_lines = job.rules.shown_lines
    if check and verdict is Verdict.AC:
        result = CaseResult(case.name, verdict, *figures, points=check.points, share=check.share)
        if not (shown_lines and outcome.stderr):
            return result
        from judge.diagnose.printed import both_ends

        return replace(result, stderr=both_ends(outcome.stderr.splitlines(), shown_lines))
    from judge.diagnose.run import diagnose_run
    from judge.report.causes import describe_cause

    limits = job.limits
    why = diagnose_run(
        verdict,
        outcome,
        limits,
        job.program,
        is_interactive=job.rules.interactive,
        shown_lines=shown_lines,
    )
    if not check or check.verdict is not verdict:
        check = Check(verdict, describe_cause(why.cause, outcome, limits) if why.cause else None)
    if why.uncaught and why.uncaught.driver_fault is DriverFault.DRIVER:
        verdict, check = Verdict.JE, Check(Verdict.JE, f"driver.py failed: {check.message}")
    near_miss = verdict is Verdict.TLE and deserves_repeat(outcome, limits)
    return CaseResult(
        case.name,
        verdict,
        *figures,
        message=check.message,
        team_message=check.team_message,
        hint=why.hint,
        mismatch=check.mismatch,
        stderr=why.stderr,
        missing=why.missing,
        doubtful=near_miss and not job.is_repeat,
        cause=why.cause,
        uncaught=why.uncaught,
    )
