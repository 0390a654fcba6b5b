"""Describe a result to a student, without giving away anything of the secret cases."""

import builtins
from collections.abc import Iterator

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.records import Work
from judge.classroom.output.listing import file_at
from judge.decoding import as_text
from judge.model.diagnosis import Cause, Kind
from judge.model.problem import Case
from judge.model.program import Source
from judge.model.result import REFUSED, CaseResult, GroupResult, RunResult, Verdict
from judge.report.obstacles import for_author
from judge.report.style import Style
from judge.report.terminal import failure_sections
from judge.shell import command_line
from judge.text import shorten, visible

_PHONE_COLUMNS = 36
_JAVA_EXCEPTIONS = """
    lang.ArithmeticException lang.ArrayIndexOutOfBoundsException lang.ClassCastException
    lang.IllegalArgumentException lang.IllegalStateException lang.IndexOutOfBoundsException
    lang.NegativeArraySizeException lang.NullPointerException lang.NumberFormatException
    lang.StackOverflowError lang.StringIndexOutOfBoundsException util.EmptyStackException
    util.ConcurrentModificationException util.InputMismatchException util.NoSuchElementException"""
_CPP_EXCEPTIONS = "bad_alloc invalid_argument length_error logic_error out_of_range runtime_error"
_KNOWN_EXCEPTIONS = frozenset(
    (
        *(
            name
            for name, kind in vars(builtins).items()
            if isinstance(kind, type) and issubclass(kind, BaseException)
        ),
        *(f"java.{name}" for name in _JAVA_EXCEPTIONS.split()),
        *(f"std::{name}" for name in _CPP_EXCEPTIONS.split()),
    )
)


class GroupFeedback(Struct, frozen=True):
    """All that a student may learn of a secret group. No text in it comes from a run."""

    name: str
    verdict: Verdict
    score: float
    points: float
    crash: str
    hint: str
    is_sample: bool


def group_feedback(group: GroupResult, source: Source | None) -> GroupFeedback:
    about, failure = group.group, group.failure
    hint = failure.hint.text if failure and failure.hint else ""
    crash = _crash(failure.cause, source) if failure and failure.cause else ""
    if failure and failure.verdict is Verdict.CE:  # a unit test does not compile with the program
        crash = failure.team_message or ""
    return GroupFeedback(
        about.name, group.verdict, group.score, about.points, crash, hint, about.is_sample
    )


def _crash(cause: Cause, source: Source | None) -> str:
    """Describe a crash in words that the program cannot choose.

    A program could print a false traceback, or name an exception after its secret input. So only
    well-known names and lines of the student's own source are shown.
    """
    if cause.kind not in (Kind.EXCEPTION, Kind.SIGNAL):
        return ""
    is_known = cause.kind is Kind.SIGNAL or cause.name in _KNOWN_EXCEPTIONS
    what = cause.name if is_known else "An exception"
    place = cause.place
    if source and place and (name := file_at(place, source)):
        lines = dict(source.files)[name].splitlines()
        if 0 < place.line <= len(lines):
            code = shorten(visible(as_text(lines[place.line - 1]).strip()[:400]), 80)
            return f"{what} at {place.file}, line {place.line}: {code}"
    return f"{what}."


def obstacles_met(work: Work) -> list[str]:
    """Describe the settings that stopped the program, such as a package that is not installed.

    The text is fixed, because a program could name a missing module after its secret input.
    """
    if work.accepted:
        return [f"{for_author(one)} Your teacher has let this pass." for one in work.accepted]
    runs = (work.question,) if work.question else work.second_runs[:1]
    return [for_author(one) for run in runs for one in run.obstacles]


def explanation(result: RunResult, *, show_secret: bool) -> str:
    """Explain the first failure. Without `show_secret`, only a failed sample is explained."""
    return "\n\n".join(_sections(result, Style(), show_secret=show_secret))


def explanation_html(result: RunResult, *, show_secret: bool) -> Markup:
    """Return `explanation` as HTML. A section too wide for a phone also has a narrow layout."""
    wide = _sections(result, Style(), show_secret=show_secret)
    narrow = _sections(result, Style(columns=_PHONE_COLUMNS), show_secret=show_secret)
    both = Markup('<span class="on-wide">{}</span><span class="on-narrow">{}</span>')
    return Markup("\n\n").join(
        one if one == other else both.format(one, other)
        for one, other in zip(wide, narrow, strict=True)
    )


def _sections(result: RunResult, style: Style, *, show_secret: bool) -> list[str]:
    if result.failure and not show_secret:
        if result.failure.verdict is Verdict.JE:
            return []
        result = _only_shown(result)
    sections = failure_sections(result if show_secret else for_student(result), style)
    texts = ["\n".join(lines) for lines in sections if lines]
    samples = [case for group in result.groups if group.group.is_sample for case in group.cases]
    if result.failure in samples:
        texts += _repeating(result)
    return texts


def _repeating(result: RunResult) -> list[str]:
    """Give the command for a failed sample that cannot be repeated just by typing its input."""
    assert result.failure
    problem, case = result.problem, result.case_named(result.failure.name)
    if case.is_plain and not (problem.input_file or problem.output_file):
        return []
    words = ["judge", "run", result.submission, problem.name, "--case", case.name]
    return [f"To run this case again, in the handout's folder:\n  {visible(command_line(words))}"]


def _only_shown(result: RunResult) -> RunResult:
    """Return the result with only the cases whose failure students may see."""
    secret_files = {
        file.content
        for group in result.problem.groups
        for case in group.cases
        if case.test and not group.shows(case)
        for file in case.files
    }

    def may_quote_secret(case: Case, got: CaseResult) -> bool:
        """True if the program seems to spy, in a test that shares a file with secret tests."""
        return bool(got.suspicions) and any(file.content in secret_files for file in case.files)

    groups = []
    for one in result.groups:
        shown = [
            (case, got)
            for case, got in zip(one.group.cases, one.cases, strict=True)
            if one.group.shows(case) and not may_quote_secret(case, got)
        ]
        if shown:
            cases, results = zip(*shown, strict=True)
            groups.append(GroupResult(replace(one.group, cases=cases, ranges=()), results))
    bare = RunResult(result.problem, result.submission, tuple(groups), result.compile_error)
    # The other fields are about the first failure, so they stay only if that one is shown.
    return replace(result, groups=bare.groups) if bare.failure == result.failure else bare


def shown_tests(result: RunResult) -> Iterator[tuple[CaseResult, str]]:
    """Yield each unit test that students may see and that has run, with why it failed."""
    for one in _only_shown(result).groups:
        for case, got in zip(one.group.cases, one.cases, strict=True):
            if case.test and got.verdict is not Verdict.SKIPPED:
                alone = GroupResult(replace(one.group, cases=(case,)), (got,))
                only = RunResult(result.problem, result.submission, (alone,))
                yield got, explanation(only, show_secret=False)


def for_student(result: RunResult) -> RunResult:
    """Remove what only judges may see, even of a sample: checker notes and interactor input."""
    if result.problem.unit_tests:
        result = _with_hidden_errors(result)
    if not result.problem.checker:
        return result
    groups = tuple(
        replace(group, cases=tuple(map(_with_team_message, group.cases))) for group in result.groups
    )
    excerpt = "" if result.problem.interactive else result.input_excerpt
    return replace(result, groups=groups, input_excerpt=excerpt)


def _with_hidden_errors(result: RunResult) -> RunResult:
    """Put the teacher's text in place of the report on each unit test with `@hide_errors`."""
    cases = (case for group in result.groups for case in group.group.cases)
    hidden = {case.name for case in cases if case.test and case.test.failure_text}

    def bare(case: CaseResult) -> CaseResult:
        if case.name not in hidden or not case.team_message:
            return case
        text = case.team_message
        return CaseResult(
            case.name, case.verdict, message=text, team_message=text, share=case.share
        )

    return result.with_cases(bare)


def _with_team_message(case: CaseResult) -> CaseResult:
    # Other messages come from judge or from a unit test, and not from the checker.
    if case.verdict is not Verdict.WA or case.cause:
        return case
    return replace(case, message=case.team_message or REFUSED)
