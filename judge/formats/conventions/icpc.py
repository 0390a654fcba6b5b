"""The convention of the ICPC package format.

A checker exits with 42 to accept and 43 to refuse, and leaves messages and scores in files.
"""

import contextlib
import math
from collections.abc import Container

from judge.errors import JudgeError
from judge.formats.conventions.convention import (
    MESSAGE_BYTES,
    CheckerPaths,
    Convention,
    ReadFile,
    one_line,
)
from judge.model.problem import Case, ScoreRule
from judge.model.program import TESTLIB_HEADER, Source
from judge.model.result import REFUSED, Check, RunOutcome, Verdict, exceeds
from judge.text import visible

RIGHT, WRONG = 42, 43


class IcpcConvention(Convention):
    name = "icpc"
    checker_exit_codes = (RIGHT, WRONG)
    # Any exit code but 42 refuses the input, even that of a crash.
    validator_exit_codes: Container[int] = range(-64, 256)
    valid_exit_codes: Container[int] = (RIGHT,)
    judge_message_is_public = False
    """True if a student may read `judgemessage.txt` when there is no `teammessage.txt`."""
    reads_scores = True

    def claims(self, source: Source, format_name: str) -> bool:
        return True

    def checker_arguments(self, paths: CheckerPaths, case: Case) -> tuple[str, ...]:
        return paths.input, paths.answer, "./", *case.checker_arguments

    def read_check(self, outcome: RunOutcome, read_file: ReadFile, case: Case) -> Check:
        is_right = outcome.exit_code == RIGHT
        accepted = Check(Verdict.AC)
        if case.score_rule and self.reads_scores:
            accepted = _scored_check(read_file, case.score_rule, is_right=is_right)
        if is_right:
            return accepted
        for_judges = one_line(read_file("judgemessage.txt", MESSAGE_BYTES))
        for_team = one_line(read_file("teammessage.txt", MESSAGE_BYTES))
        message = for_judges or for_team or one_line(outcome.stderr) or REFUSED
        if self.judge_message_is_public and not for_team:
            for_team = for_judges
        return Check(Verdict.WA, message, team_message=for_team)

    def advice_on_exit(self, source: Source) -> str:
        advice = f"It must exit with {RIGHT} to accept and {WRONG} to refuse"
        if any(name.endswith(TESTLIB_HEADER) for name, _ in source.files):
            return (
                f"{advice}, which the usual {TESTLIB_HEADER} does not. Use DOMjudge's version of "
                "it, or bring the problem from Polygon with judge import"
            )
        return advice


def _scored_check(read_file: ReadFile, rule: ScoreRule, *, is_right: bool) -> Check:
    """Return an accepting `Check` with the points, or the share of them, that the checker wrote.

    Raise JudgeError for a score that the package format forbids, also if the output was refused.
    """
    points = _score_in(read_file("score.txt", 99))
    share = _score_in(read_file("score_multiplier.txt", 99))
    if points is None and share is None:
        return Check(Verdict.AC, points=rule.default_points)
    if not rule.is_allowed:
        raise JudgeError(
            "the checker gave a score where none may be given: in a pass-fail group, or in a "
            "legacy package without `validation: custom score`"
        )
    # The legacy format lets a rejected case have a score. A score of 0 is accepted, because such a
    # case earns 0 here anyway.
    if not is_right and (points or rule.max_points is not None):
        raise JudgeError("the checker gave a score to an output that it refused")
    if share is not None:
        if share > 1 or points is not None or rule.max_points is None:
            raise JudgeError(
                "the checker's score_multiplier.txt is above 1, comes with a score.txt, or is for "
                "a case with no maximum"
            )
    elif points and rule.max_points is not None:
        if exceeds(points, rule.max_points):
            raise JudgeError(
                f"the checker's score of {points:g} is above the case's maximum of "
                f"{rule.max_points:g}"
            )
        points = min(points, rule.max_points)
    return Check(Verdict.AC, points=points, share=share)


def _score_in(text: bytes) -> float | None:
    if not text:
        return None
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise JudgeError(f"the checker's score is not a number, 0 or more: {visible(text)}")
