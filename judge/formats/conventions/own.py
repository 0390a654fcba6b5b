"""The convention of judge's own problem format, which the helpers in `judge.kit` follow.

It is the ICPC convention, except that a validator may accept with exit code 0, students may read
the checker's message, and a checker gives no scores.
"""

import re

from judge.errors import JudgeError
from judge.formats.conventions.convention import ReadFile
from judge.formats.conventions.icpc import RIGHT, WRONG, IcpcConvention
from judge.model.problem import Case
from judge.model.program import Source
from judge.model.result import Check, RunOutcome


class OwnConvention(IcpcConvention):
    name = "judge"
    validator_exit_codes = (0, RIGHT, WRONG)
    valid_exit_codes = (0, RIGHT)
    judge_message_is_public = True
    reads_scores = False

    def claims(self, source: Source, format_name: str) -> bool:
        return format_name == "judge"

    def read_check(self, outcome: RunOutcome, read_file: ReadFile, case: Case) -> Check:
        if outcome.exit_code == RIGHT:
            _refuse_score_files(read_file)
        return super().read_check(outcome, read_file, case)

    def advice_on_exit(self, source: Source) -> str:
        return (
            f"It must exit with {RIGHT} to accept and {WRONG} to refuse, unless `programs` in "
            "problem.yaml gives it `convention: testlib`"
        )


def _refuse_score_files(read_file: ReadFile) -> None:
    """Raise JudgeError if the checker wrote a score other than 1, which would be ignored."""
    for name in ("score.txt", "score_multiplier.txt"):
        if not re.fullmatch(rb"\s*(1(\.0*)?)?\s*", read_file(name, 99)):
            raise JudgeError(
                f"the checker wrote {name}, which only an ICPC package reads. Here a checker "
                "gives a part of the points by testlib's convention: see docs/testlib.md"
            )
