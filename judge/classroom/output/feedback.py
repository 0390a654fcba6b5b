"""What a student may be told about a result."""

from msgspec import Struct
from msgspec.structs import replace

from judge.model.result import REFUSED, CaseResult, GroupResult, RunResult, Verdict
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
    """The first failure: all of it with `show_secret`, else what a student may see of a sample."""
    failure = result.failure
    samples = (case for group in result.groups if group.group.is_sample for case in group.cases)
    if failure and not show_secret and (failure.verdict is Verdict.JE or failure not in samples):
        return ""
    return join_sections(failure_sections(result if show_secret else for_student(result), Style()))


def for_student(result: RunResult) -> RunResult:
    """Without what is for judges even on a sample: a checker's notes, an interactor's input."""
    if not result.problem.checker:
        return result
    groups = tuple(
        replace(group, cases=tuple(map(_with_team_message, group.cases))) for group in result.groups
    )
    excerpt = "" if result.problem.interactive else result.input_excerpt
    return replace(result, groups=groups, input_excerpt=excerpt)


def _with_team_message(case: CaseResult) -> CaseResult:
    if case.verdict is not Verdict.WA:  # other messages are about the run, and are our own
        return case
    return replace(case, message=case.team_message or REFUSED)
