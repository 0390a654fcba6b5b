"""The ICPC package format's convention."""

from collections.abc import Container

from judge.formats.conventions.convention import CheckerPaths, Convention, ReadFile
from judge.formats.conventions.icpc_scores import read_score
from judge.model.problem import Case
from judge.model.program import Source
from judge.model.result import REFUSED, Check, RunOutcome, Verdict
from judge.text import visible

RIGHT, WRONG = 42, 43
_MESSAGE_BYTES = 500


class IcpcConvention(Convention):
    name = "icpc"
    checker_exit_codes = (RIGHT, WRONG)
    validator_exit_codes: Container[int] = range(-64, 256)  # even a failed assertion refuses
    valid_exit_codes: Container[int] = (RIGHT,)
    judge_message_is_public = False

    def claims(self, source: Source, format_name: str) -> bool:
        return True

    def checker_arguments(self, paths: CheckerPaths, case: Case) -> tuple[str, ...]:
        return paths.input, paths.answer, "./", *case.checker_arguments

    def read_check(self, outcome: RunOutcome, read_file: ReadFile, case: Case) -> Check:
        is_right, points, share = outcome.exit_code == RIGHT, None, None
        if case.score_rule:
            points, share = read_score(read_file, case.score_rule, is_right=is_right)
        if is_right:
            return Check(Verdict.AC, points=points, share=share)
        for_judges, for_team = (
            _one_line(read_file(f"{who}message.txt", _MESSAGE_BYTES)) for who in ("judge", "team")
        )
        said = for_judges or for_team or _one_line(outcome.stderr[:_MESSAGE_BYTES])
        public = for_team or (for_judges if self.judge_message_is_public else None)
        return Check(Verdict.WA, said or REFUSED, team_message=public)


def _one_line(text: bytes) -> str | None:
    return visible(b" ".join(text.split())) or None
