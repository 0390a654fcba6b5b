"""What a student may be told about a result."""

from msgspec import Struct

from judge.model import GroupResult, RunResult, Verdict
from judge.report.style import Style
from judge.report.terminal import failure_sections, join_sections


class GroupFeedback(Struct, frozen=True):
    """Of a secret group this is all that may be said: the hint's text is fixed."""

    name: str
    verdict: Verdict
    score: float
    points: float
    hint: str
    is_sample: bool


def group_feedback(group: GroupResult) -> GroupFeedback:
    hint = group.failure.hint.text if group.failure and group.failure.hint else ""
    about = group.group
    return GroupFeedback(
        about.name, group.verdict, group.score, about.points, hint, about.is_sample
    )


def explanation(result: RunResult, *, show_secret: bool) -> str:
    """The first failure in full, unless it is on a secret case."""
    failure = result.failure
    samples = (case for group in result.groups if group.group.is_sample for case in group.cases)
    if failure and not show_secret and (failure.verdict is Verdict.JE or failure not in samples):
        return ""
    return join_sections(failure_sections(result, Style()))
