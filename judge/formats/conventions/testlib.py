"""The convention of programs that use testlib.h, called as Polygon and Codeforces call them."""

import posixpath
import re
from collections.abc import Container, Sequence

from judge.errors import JudgeError
from judge.formats.conventions.convention import (
    DECIMAL,
    CheckerPaths,
    Convention,
    Range,
    ReadFile,
    one_line,
)
from judge.model.problem import Case, GroupConstraints
from judge.model.program import TESTLIB_HEADER, Source
from judge.model.result import REFUSED, Check, RunOutcome, Verdict, exceeds

_OK, _WRONG, _MALFORMED, _FAIL, _EXTRA_OUTPUT, _POINTS, _EARLY_END = 0, 1, 2, 3, 4, 7, 8
# A checker's debugging output may come before testlib's line with the verdict.
_VERDICT_LINE = rb"(?m)^(?:ok|wrong answer|wrong output format|unexpected eof|points|FAIL) "
_SEED = "{seed}"


class TestlibConvention(Convention):
    name = "testlib"
    checker_exit_codes: Container[int] = range(256)
    validator_exit_codes = (_OK, _WRONG, _MALFORMED, _FAIL, _EXTRA_OUTPUT, _EARLY_END)
    valid_exit_codes = (_OK,)
    interactor_output = "interactor-output.txt"
    has_open_scale = True
    takes_seed = narrows_by_itself = False
    advice_on_bounds = (
        'Read the value with the group\'s bounds and that name, as in inf.readInt(1, most, "N"), '
        "going by validator.group() or by the options --N-min and --N-max"
    )

    def claims(self, source: Source, format_name: str) -> bool:
        names = (posixpath.basename(name) for name, _ in source.files)
        return format_name == "judge" and TESTLIB_HEADER in names

    def generator_arguments(self, seed: int, words: Sequence[str], *, is_lone: bool) -> list[str]:
        """Put the seed in place of `{seed}`, or at the end if several cases share the words.

        testlib seeds itself from the whole command line, so equal arguments give equal inputs.
        """
        if is_lone or any(_SEED in word for word in words):
            return [word.replace(_SEED, str(seed)) for word in words]
        return [*words, str(seed)]

    def validator_arguments(self, constraints: GroupConstraints) -> tuple[str, ...]:
        arguments = constraints.arguments
        if arguments is None:
            arguments = ("--testset", "tests", "--group", constraints.group)
        options = []
        for bound in constraints.bounds:
            if bound.low:
                options.append(f"--{bound.name}-min={bound.low}")
            if bound.high:
                options.append(f"--{bound.name}-max={bound.high}")
        if options:
            options += ["--testOverviewLogFileName", "stdout"]
        return *arguments, *options

    def read_ranges(self, stdout: bytes) -> dict[str, Range]:
        """Read testlib's overview log. It lists constant bounds, and which ones a value hit."""
        ends = rb"(?m)^constant-bounds \"(.*)\":" + 2 * (rb" (?:(%s)|\?)" % DECIMAL)
        bounds = {
            name: (low.decode(), high.decode()) for name, low, high in re.findall(ends, stdout)
        }
        ranges = {}
        for name, hits in re.findall(rb'(?m)^"(.*)":(.*)', stdout):
            low, high = bounds.get(name, ("", ""))
            least = low if b"min-value" in hits else ""
            most = high if b"max-value" in hits else ""
            ranges[name.decode(errors="replace")] = Range(least, most, low, high)
        return ranges

    def checker_arguments(self, paths: CheckerPaths, case: Case) -> tuple[str, ...]:
        return paths.input, paths.output or self.interactor_output, paths.answer

    def read_check(self, outcome: RunOutcome, read_file: ReadFile, case: Case) -> Check:
        code = outcome.exit_code
        verdict_line = re.search(_VERDICT_LINE, outcome.stderr)
        start = verdict_line.start() if verdict_line else 0
        message = one_line(outcome.stderr[start:])
        # `_pc(n)` exits with n or 50 + n, which can equal another verdict's code. So stderr is
        # searched.
        if re.search(rb"(?m)^partially correct \((?:%d|%d)\)" % (code, code - 50), outcome.stderr):
            raise JudgeError(
                f"the checker said '{message}', but judges differ on what _pc is worth. "
                "Have it call quitp with the points"
            )
        if code == _OK:
            return Check(Verdict.AC)
        if code == _POINTS:
            return _by_points(outcome.stderr, message, case)
        if code in (_WRONG, _MALFORMED, _EXTRA_OUTPUT, _EARLY_END):
            if message:
                message = message.removeprefix("wrong answer ")
            return Check(Verdict.WA, message or REFUSED, team_message=message)
        how = "failed" if code == _FAIL else f"exited with {code}, which testlib does not define"
        raise JudgeError(f"the checker {how}" + (f": {message}" if message else ""))


def _by_points(stderr: bytes, message: str | None, case: Case) -> Check:
    """Return the verdict of a checker that called `quitp`, from the points that it printed."""
    number = rb"points (\d+(?:\.\d*)?(?:e[-+]?\d+)?)(?!\S)"
    if not (found := re.search(b"(?m)^" + number, stderr) or re.search(number, stderr)):
        raise JudgeError(f"the checker's points are not a number, 0 or more: {message}")
    points = float(found[1])
    most = case.score_rule.max_points if case.score_rule else None
    if not points:
        return Check(Verdict.WA, message, team_message=message)
    if most and exceeds(points, most):
        raise JudgeError(
            f"the checker gave {points:g} points where {most:g} are the most. State what it gives "
            "a wholly right output as `checker_points` in problem.yaml"
        )
    if most and exceeds(most, points):
        return Check(Verdict.AC, share=points / most)
    return Check(Verdict.AC)
