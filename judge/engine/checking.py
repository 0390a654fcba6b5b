"""Have an output judged: by a comparator, a checker, or an interactor while it is made."""

from concurrent.futures import ThreadPoolExecutor

from judge.compare import compare
from judge.engine.checker_scores import read_score
from judge.engine.job import Standard
from judge.engine.station import Station
from judge.formats.cases import open_data, read_data
from judge.model import Case, Check, Limits, Program, Runnable, RunOutcome, Verdict
from judge.sandbox import Spool, Stream
from judge.text import shorten, visible

REFUSED = "the checker refused the output"
_RIGHT, _WRONG = 42, 43
_MESSAGE_BYTES = 500


def check_output(
    station: Station, standard: Standard, case: Case, given: Spool, output: Spool
) -> Check:
    if standard.checker:
        with Spool() as ignored:
            return _ask(station, standard, standard.checker, case, given, (output, ignored))
    with open_data(case.answer, raw=case.is_raw) as expected, output.open() as actual:
        return compare(expected, actual, case.comparison or standard.comparison)


def interact(
    station: Station, standard: Standard, case: Case, given: Spool, runnable: Runnable
) -> tuple[RunOutcome, Check, bool, str]:
    """(the submission's run, the interactor's word, whether that came first, the last lines)"""
    from judge.sandbox.dialogue import Dialogue

    interactor, limits = standard.checker, standard.limits.for_language(runnable.language)
    assert interactor
    station.build_tool("checker", interactor)
    runner = station.runner("submission", runnable.language)
    with Dialogue(limits.output_bytes) as dialogue, ThreadPoolExecutor(1) as thread:
        ours, theirs = dialogue.interactor, dialogue.submission

        def examine() -> Check:
            check = None
            try:
                return (
                    check := _ask(
                        station, standard, interactor, case, given, (ours.stdin, ours.stdout)
                    )
                )
            finally:
                ours.release()
                theirs.stdout.is_abandoned = not check or check.verdict is not Verdict.AC

        examined = thread.submit(examine)
        try:
            outcome = runner.run(runnable, limits, theirs.stdin, theirs.stdout, case.arguments)
        finally:
            theirs.release()
    lines = [
        f"{'judge' if side is ours else 'you':>5}: {shorten(visible(line), 70)}"
        for side, data in dialogue.transcript
        for line in data.splitlines()
    ]
    return outcome, examined.result(), dialogue.first_to_end is ours, "\n".join(lines[-8:])


def _ask(
    station: Station,
    standard: Standard,
    checker: Program,
    case: Case,
    given: Spool,
    streams: tuple[Stream, Stream],
) -> Check:
    """The ICPC convention: the input, the answer and a feedback folder are its arguments."""
    seconds = max(standard.checker_seconds, 2 * standard.limits.cpu_seconds)
    with Spool.holding(read_data(case.answer)) as answer:
        outcome = station.run_tool(
            "checker",
            checker,
            *streams,
            arguments=("/dev/fd/3", "/dev/fd/4", "./", *case.checker_arguments),
            attachments=(given, answer),
            exit_codes=(_RIGHT, _WRONG),
            limits=Limits(seconds, standard.checker_memory_mb, output_mb=256),
        )
    runner = station.runner("checker", checker.language)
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
    public = for_team or (for_judges if standard.judge_message_is_public else None)
    return Check(Verdict.WA, said or REFUSED, team_message=public)


def _one_line(text: bytes) -> str | None:
    return visible(b" ".join(text.split())) or None
