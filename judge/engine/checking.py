"""Have an output judged: by a comparator, a checker, or an interactor while it is made."""

from concurrent.futures import ThreadPoolExecutor

from judge.compare import compare
from judge.engine.checker_scores import read_score
from judge.engine.job import JudgingRules
from judge.engine.worker import Worker
from judge.formats.cases import open_data, read_data
from judge.model.problem import Case
from judge.model.program import Limits, Program, Runnable
from judge.model.result import Check, RunOutcome, Verdict
from judge.sandbox import AnonymousFile, Request, Stream
from judge.text import shorten, visible

REFUSED = "the checker refused the output"
_RIGHT, _WRONG = 42, 43
_MESSAGE_BYTES = 500


def check_output(
    worker: Worker, rules: JudgingRules, case: Case, given: AnonymousFile, output: AnonymousFile
) -> Check:
    if rules.checker:
        with AnonymousFile() as ignored:
            return _ask(worker, rules, rules.checker, case, given, (output, ignored))
    with open_data(case.answer, raw=case.is_raw) as expected, output.open() as actual:
        return compare(expected, actual, case.comparison or rules.comparison)


def interact(
    worker: Worker, rules: JudgingRules, case: Case, given: AnonymousFile, runnable: Runnable
) -> tuple[RunOutcome, Check, bool, str]:
    """(the submission's run, the interactor's word, whether that came first, the last lines)"""
    interactor, limits = rules.checker, rules.limits.for_language(runnable.language)
    assert interactor
    worker.build_tool("checker", interactor)
    runner = worker.runner("submission", runnable.language)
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
    return outcome, examined.result(), dialogue.first_to_end is ours, "\n".join(lines[-8:])


def _ask(
    worker: Worker,
    rules: JudgingRules,
    checker: Program,
    case: Case,
    given: AnonymousFile,
    streams: tuple[Stream, Stream],
) -> Check:
    """The ICPC convention: the input, the answer and a feedback folder are its arguments."""
    seconds = max(rules.checker_seconds, 2 * rules.limits.cpu_seconds)
    with AnonymousFile.holding(read_data(case.answer)) as answer:
        outcome = worker.run_tool(
            "checker",
            checker,
            *streams,
            arguments=("/dev/fd/3", "/dev/fd/4", "./", *case.checker_arguments),
            attachments=(given, answer),
            exit_codes=(_RIGHT, _WRONG),
            limits=Limits(seconds, rules.checker_memory_mb, output_mb=256),
        )
    runner = worker.runner("checker", checker.language)
    is_right, points, share = outcome.exit_code == _RIGHT, None, None
    if case.score_rule:
        points, share = read_score(runner, case.score_rule, is_right=is_right)
    if is_right:
        return Check(Verdict.AC, points=points, share=share)
    for_judges, for_team = (
        _one_line(runner.read_scratch(f"{who}message.txt", _MESSAGE_BYTES))
        for who in ("judge", "team")
    )
    said = for_judges or for_team or _one_line(outcome.stderr[:_MESSAGE_BYTES])
    public = for_team or (for_judges if rules.judge_message_is_public else None)
    return Check(Verdict.WA, said or REFUSED, team_message=public)


def _one_line(text: bytes) -> str | None:
    return visible(b" ".join(text.split())) or None
