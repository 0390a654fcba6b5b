"""What a student's feedback says of each problem, whether as a page or as text."""

from collections.abc import Iterator

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook, Suspects
from judge.classroom.gradebook.records import Comment, Grade, Part, Work
from judge.classroom.output.breakdown import Line, breakdown, group_remainder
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
    problem: Problem
    score: float | None
    outcome: str
    comments: list[Comment]
    listings: list[Listing]
    """Of the files with comments at their lines."""
    groups: tuple[GroupFeedback, ...] = ()
    remainder: tuple[Line, ...] = ()
    crashes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    """Each once, however many groups it is about."""
    explained: str = ""
    explained_html: str = ""
    suspects: str = ""


def standing(grade: Grade) -> list[str]:
    """What is said under the name."""
    said = ["This is your team's work."] * bool(grade.student.team)
    if grade.total is None:
        why = {
            "missing": "Nothing was handed in.",
            "graded": "Not all was decided alike for each of you, so see the course site for your "
            "own total.",
        }
        said.append(why.get(grade.status, "No grade yet: your teacher will look at this."))
    if any(setting.kind == "score" for setting in grade.overrides.settings):
        said.append("Your teacher set this grade, or part of it, by hand.")
    return said


def has_sum(grade: Grade, book: Gradebook) -> bool:
    """Whether the total is more than one problem's score."""
    lines = breakdown(grade, book)
    return len(lines) > 1 or bool(lines and list(book.policy.weights.values()) != [1])


def feedback_by_problem(grade: Grade, book: Gradebook) -> Iterator[Feedback]:
    for problem in book.problems:
        name = problem.name
        work, part = grade.student.work.get(name, Work()), grade.parts[name]
        comments = [comment for comment in grade.overrides.comments if comment.problem == name]
        if not (grade.student.handed_in or comments):
            continue
        source = work.source if any(comment.place for comment in comments) else None
        files = listings(source, comments, whole_text)
        result = None if work.error or part.score is None else grade.result_of(name)
        shown = [listing for listing in files if listing.comments]
        is_teams = grade.total is None and grade.status == "graded"  # whose members differ
        score = None if is_teams else part.score
        basics = problem, score, _outcome(work, part, result), unplaced(comments, shown), shown
        if not result:
            yield Feedback(*basics, hints=tuple(obstacles_met(work)))
            continue
        groups = [group_feedback(group, work.source) for group in result.groups]
        explained = explanation(for_student(result), show_secret=book.show_secret)
        hints = [group.hint for group in groups if not _says(explained, group.hint)]
        own = [group.hint for group in result.groups if not _says(explained, group.hint)]
        hints = [*reasons_for_score(result), *obstacles_met(work), *own, *hints]
        hints += [_HIDDEN] if result.failure and not explained else []
        suspects = book.suspects_of(name, work).for_student if book.show_suspects else Suspects()
        yield Feedback(
            *basics,
            groups=() if result.compile_error else tuple(groups),
            remainder=tuple(group_remainder(result, part.base, part.is_score_set_by_hand)),
            crashes=tuple(dict.fromkeys(group.crash for group in groups if group.crash)),
            hints=tuple(dict.fromkeys(hints)),
            explained=explained,
            explained_html=explanation_html(for_student(result), show_secret=book.show_secret),
            suspects=suspect_lines(suspects),
        )


def suspect_lines(found: Suspects) -> str:
    if not found.lines:
        return ""
    return join_sections(suspect_sections(found.lines, Style(), is_confident=found.is_confident))


def _says(text: str, sentence: str) -> bool:
    return " ".join(sentence.split()) in " ".join(text.split())


def _outcome(work: Work, part: Part, result: RunResult | None) -> str:
    if result:
        stands = " It fails only cases that earn no points, so the score stands."
        stands *= bool(result.failure and result.score == result.max_score)
        return f"{legible(result.submission)}: {verdict_name(result.verdict)}.{stands}"
    if part.score is not None and (work.error or work.is_flagged):
        return "The judge could not tell what this earns, so your teacher decided."
    if work.error:
        return "The judge failed on this one. That is not your fault, and it is not a zero."
    if work.is_flagged or (part.score is None and work.source):
        return "The judge could not tell what this earns, so your teacher decides."
    return "No file for this problem was handed in."
