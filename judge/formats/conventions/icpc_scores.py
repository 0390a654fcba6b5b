"""Read the score that a checker left, and refuse one that the package format forbids."""

import contextlib
import math

from judge.errors import JudgeError
from judge.formats.conventions.convention import ReadFile
from judge.model.problem import ScoreRule
from judge.model.result import exceeds
from judge.text import visible


def read_score(
    read_file: ReadFile, rule: ScoreRule, *, is_right: bool
) -> tuple[float | None, float | None]:
    """(points, share of the case's maximum), of which at most one is given."""
    points, share = (
        _number(read_file(f"{name}.txt", 99)) for name in ("score", "score_multiplier")
    )
    if points is None and share is None:
        return rule.default_points, None
    if not rule.is_allowed:
        raise JudgeError(
            "the checker gave a score where none may be given: in a pass-fail group, or in a "
            "legacy package without `validation: custom score`"
        )
    # The legacy format lets a rejected case have a score, and 0 is what it gets here anyway.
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
    return points, share


def _number(text: bytes) -> float | None:
    if not text:
        return None
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise JudgeError(f"the checker's score is not a number, 0 or more: {visible(text)}")
