"""Have an output judged: by a comparator, a checker, or an interactor while it is made."""

import math
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from judge.compare import compare
from judge.engine.rules import JudgingRules
from judge.engine.tasks.worker import Worker
from judge.errors import JudgeError
from judge.formats.cases import open_data, read_data
from judge.model.problem import Case
from judge.model.program import Limits, Runnable, Tool
from judge.model.result import Check, RunOutcome, Verdict, exceeds
from judge.sandbox import AnonymousFile, MachineError, Request, Runner, Stream
from judge.text import shorten, visible


def check_output(
    worker: Worker, rules: JudgingRules, case: Case, given: AnonymousFile, output: AnonymousFile
) -> Check:
    if rules.checker:
        check = ask_checker(worker, rules, case, given, output)
        if check.share is not None:
            _require_scale(worker, rules, rules.checker, case, given, check.share)
        return check
    with open_data(case.answer, raw=case.is_raw) as expected, output.open() as actual:
        rule = case.comparison or rules.comparison
        if not (difference := compare(expected, actual, rule)):
            return Check(Verdict.AC)
        from judge.diagnose.difference import describe_difference

        return describe_difference(expected, actual, difference, rule)


def ask_checker(
    worker: Worker, rules: JudgingRules, case: Case, given: AnonymousFile, output: AnonymousFile
) -> Check:
    assert rules.checker
    with AnonymousFile() as ignored:
        return _ask(worker, rules, rules.checker, case, given, (output, ignored))


def _require_scale(
    worker: Worker,
    rules: JudgingRules,
    checker: Tool,
    case: Case,
    given: AnonymousFile,
    share: float,
) -> None:
    """Some judges take points from 0 to 1 for a share. The jury's answer shows what is meant."""
    from judge.formats.conventions import convention_of

    most = (case.score_rule and case.score_rule.max_points) or 1
    if not (convention_of(checker).has_open_scale and most > 1 and not exceeds(share * most, 1)):
        return
    with AnonymousFile.holding(read_data(case.answer)) as answer:
        try:
            own = ask_checker(worker, rules, case, given, answer).share
        except MachineError:
            raise
        except JudgeError:  # an answer file need be no output
            return
    if own is not None and math.isclose(own * most, 1):
        raise JudgeError(
            f"the checker gives the jury's own answer 1 point of {most:g}. If it means a share, "
            "state `checker_points: 1` in problem.yaml"
        )


def interact(
    worker: Worker,
    rules: JudgingRules,
    case: Case,
    given: AnonymousFile,
    submission: tuple[Runner, Runnable],
) -> tuple[RunOutcome, Check, bool, str]:
    """(the submission's run, the interactor's word, whether that came first, the last lines)"""
    runner, runnable = submission
    interactor, limits = rules.checker, rules.limits.for_language(runnable.language)
    assert interactor
    worker.build_tool("interactor", interactor.program)
    with worker.sandbox.dialogue(limits.output_bytes) as dialogue, ThreadPoolExecutor(1) as thread:
        ours, theirs = dialogue.interactor, dialogue.submission

        def examine() -> Check:
            check = None
            try:
                return (
                    check := _ask(worker, rules, interactor, case, given, (ours.stdin, ours.stdout))
                )
            finally:
                ours.release()
                # One that closed its output first may be about to exit, and its crash must count.
                if dialogue.first_to_end is not theirs:
                    theirs.stdout.is_abandoned = not check or check.verdict is not Verdict.AC

        examined = thread.submit(examine)
        try:
            outcome = runner.run(
                Request(runnable, limits, theirs.stdin, theirs.stdout, case.arguments)
            )
        finally:
            theirs.release()
    lines = [
        f"{'judge' if side is ours else 'you':>5}: {shorten(visible(line), 70)}"
        for side, data in dialogue.transcript
        for line in data.splitlines()
    ]
    check = examined.result()
    if interactor.then and check == Check(Verdict.AC):
        with AnonymousFile.holding([interactor_output(worker, interactor)]) as output:
            check = check_output(
                worker, replace(rules, checker=interactor.then), case, given, output
            )
        return outcome, check, False, "\n".join(lines[-8:])
    return outcome, check, dialogue.first_to_end is ours, "\n".join(lines[-8:])


def interactor_output(worker: Worker, interactor: Tool) -> bytes:
    """What it has left for a checker, on its last run here."""
    from judge.formats.conventions import convention_of

    runner = worker.runner_for("interactor", interactor.program)
    return runner.read_scratch(convention_of(interactor).interactor_output, -1)


def _ask(
    worker: Worker,
    rules: JudgingRules,
    checker: Tool,
    case: Case,
    given: AnonymousFile,
    streams: tuple[Stream, Stream],
) -> Check:
    from judge.formats.conventions import convention_of
    from judge.formats.conventions.convention import CheckerPaths

    convention = convention_of(checker)
    seconds = max(rules.checker_seconds, 2 * rules.limits.cpu_seconds)
    output = [streams[0]] if isinstance(streams[0], AnonymousFile) else []
    role = "checker" if output else "interactor"
    with (
        AnonymousFile.holding(read_data(case.answer)) as answer,
        worker.sandbox.paths_of(attachments := [given, answer, *output]) as paths,
    ):
        outcome = worker.run_tool(
            role,
            checker.program,
            *streams,
            arguments=convention.checker_arguments(CheckerPaths(*paths), case),
            attachments=attachments,
            exit_codes=convention.checker_exit_codes,
            limits=Limits(seconds, rules.checker_memory_mb, output_mb=256, scratch_mb=256),
            advice=convention.advice_on_exit(checker.program.source),
            may_crash=False,
        )
    runner = worker.runner_for(role, checker.program)
    return convention.read_check(outcome, runner.read_scratch, case)
