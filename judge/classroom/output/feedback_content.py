"""Collect what a student's feedback says. The templates lay it out as a page or as text."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.book import Gradebook, Suspects
from judge.classroom.gradebook.records import Comment, Grade, Part, Work
from judge.classroom.output.breakdown import SumLine, breakdown, group_remainder
from judge.classroom.output.feedback import (
    GroupFeedback,
    explanation,
    explanation_html,
    for_student,
    group_feedback,
    obstacles_met,
)
from judge.classroom.output.listing import Listing, listings, unplaced, whole_text
from judge.model.problem import Problem
from judge.model.result import RunResult
from judge.report.explanation import suspect_sections
from judge.report.scores import reasons_for_score
from judge.report.style import Style
from judge.report.terminal import join_sections, verdict_name
from judge.text import legible

_HIDDEN = (
    "The failing case is hidden. Try the smallest, the largest and the oddest inputs that the "
    "statement allows."
)


class Feedback(Struct, frozen=True):
    """The feedback on one problem."""

    problem: Problem
    score: float | None
    outcome: str
    comments: list[Comment]
    """The comments that are not shown at a line of `listings`."""
    listings: list[Listing]
    """The files that have comments at their lines."""
    groups: tuple[GroupFeedback, ...] = ()
    remainder: tuple[SumLine, ...] = ()
    crashes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    """Each hint is listed once, even if it is about several groups."""
    explained: str = ""
    explained_html: str = ""
    suspects: str = ""


def opening_sentences(grade: Grade) -> Iterator[str]:
    """Yield the sentences that stand under the student's name."""
    if grade.student.team:
        yield "This is your team's work."
    if grade.status == "missing" and grade.total is None:
        yield "Nothing was handed in."
    elif _differs_within_team(grade):
        yield (
            "Not all was decided alike for each of you, so see the course site for your own total."
        )
    elif grade.total is None:
        yield "No grade yet: your teacher will look at this."
    if any(setting.kind == "score" for setting in grade.overrides.settings):
        yield "Your teacher set this grade, or part of it, by hand."


def _differs_within_team(grade: Grade) -> bool:
    """True for the `common_grade` of a team whose members were not all graded alike."""
    return grade.total is None and grade.status == "graded"


def has_sum(grade: Grade, book: Gradebook) -> bool:
    """True if the total is more than one problem's score, so that its sum is worth showing."""
    lines = breakdown(grade, book)
    return len(lines) > 1 or bool(lines and list(book.policy.weights.values()) != [1])


def feedback_by_problem(grade: Grade, book: Gradebook) -> Iterator[Feedback]:
    for problem in book.problems:
        comments = [one for one in grade.overrides.comments if one.problem == problem.name]
        if grade.student.handed_in or comments:
            yield _feedback(grade, book, problem, comments)


def _feedback(grade: Grade, book: Gradebook, problem: Problem, comments: list[Comment]) -> Feedback:
    work, part = grade.student.work.get(problem.name, Work()), grade.parts[problem.name]
    result = None if work.error or part.score is None else grade.result_of(problem.name)
    shown = _commented_listings(work, comments)
    score = None if _differs_within_team(grade) else part.score
    basic = Feedback(problem, score, _outcome(work, part, result), unplaced(comments, shown), shown)
    if not result:
        return replace(basic, hints=tuple(obstacles_met(work)))
    groups = tuple(group_feedback(group, work.source) for group in result.groups)
    redacted = for_student(result)
    explained = explanation(redacted, show_secret=book.show_secret)
    suspects = book.suspects_of(problem.name, work).for_student if book.show_suspects else None
    return replace(
        basic,
        groups=() if result.compile_error else groups,
        remainder=tuple(group_remainder(result, part.base, part.is_score_set_by_hand)),
        crashes=tuple(dict.fromkeys(group.crash for group in groups if group.crash)),
        hints=_hints(result, work, groups, explained),
        explained=explained,
        explained_html=explanation_html(redacted, show_secret=book.show_secret),
        suspects=suspect_lines(suspects) if suspects else "",
    )


def _commented_listings(work: Work, comments: list[Comment]) -> list[Listing]:
    if not any(comment.place for comment in comments):
        return []
    return [listing for listing in listings(work.source, comments, whole_text) if listing.comments]


def _hints(
    result: RunResult, work: Work, groups: Sequence[GroupFeedback], explained: str
) -> tuple[str, ...]:
    """Return the hints that the explanation of the first failure does not already give."""
    of_groups = [*(group.hint for group in result.groups), *(group.hint for group in groups)]
    hints = [*reasons_for_score(result), *obstacles_met(work)]
    failures = (result.compile_error, result.failure)
    given = {one.hint.text for one in failures if one and one.hint} if explained else set()
    hints += (hint for hint in of_groups if hint.strip() and hint not in given)
    if result.failure and not explained and not result.case_named(result.failure.name).test:
        hints.append(_HIDDEN)
    return tuple(dict.fromkeys(hints))


def suspect_lines(found: Suspects) -> str:
    if not found.lines:
        return ""
    return join_sections(suspect_sections(found.lines, Style(), is_confident=found.is_confident))


def _outcome(work: Work, part: Part, result: RunResult | None) -> str:
    """Return the sentence that opens the feedback on a problem."""
    if result:
        verdict = f"{legible(result.submission)}: {verdict_name(result.verdict)}."
        if result.failure and result.score == result.max_score:
            return f"{verdict} It fails only cases that earn no points, so the score stands."
        return verdict
    if part.score is not None and (work.error or work.is_flagged):
        return "The judge could not tell what this earns, so your teacher decided."
    if work.error:
        return "The judge failed on this one. That is not your fault, and it is not a zero."
    if work.is_flagged or (part.score is None and work.source):
        return "The judge could not tell what this earns, so your teacher decides."
    return "No file for this problem was handed in."
