"""Summaries of decisions, and of why they hold a grade back, with their sentences.

A summary names no student, so two teammates who are in the same position have equal summaries.
"""

from typing import Literal

from msgspec import Struct

from judge.classroom.gradebook.entries import Kind, RowComment, RowValue, Setting, Wording
from judge.text import shorten

Change = Literal["files", "maximum", "score"]
"""A change says which facts differ from those that a person decided on."""


class Decided(Struct, frozen=True, omit_defaults=True):
    """A summary of one decision. `grading.sqlite` stores it under these names."""

    kind: Kind | Literal["adjustment", "comment", "worded comment", "dismissal", "text"]
    """The kind `text` is a sentence of an earlier release whose facts are not known."""
    value: float | str = ""
    problem: str | None = None
    reason: str = ""
    keeps_lateness: bool = False
    text: str = ""

    @classmethod
    def of(cls, entry: Setting | RowComment) -> "Decided":
        if isinstance(entry, RowComment):
            return cls("adjustment", entry.points, entry.problem, entry.reason)
        # The earlier releases stored a chosen file without its problem.
        problem = None if entry.kind == "file" else entry.problem
        keeps_lateness = entry.kind == "score" and bool(entry.keeps_lateness)
        return cls(entry.kind, entry.value, problem, entry.reason, keeps_lateness)

    @property
    def sentence(self) -> str:
        return f"{self._what()} ({self.reason})" if self.reason else self._what()

    def _what(self) -> str:
        value, problem = self.value, self.problem
        scope = f" for {problem}" if problem else ""
        match self.kind:
            case "score":
                ending = ", before lateness" if self.keeps_lateness else ""
                return f"override: {problem or 'total'} = {value:g}{ending}"
            case "adjustment":
                return f"adjusted by {value:+g}{scope}"
            case "extension_days":
                return f"extension of {value:g} d{scope}"
            case "days_late":
                return f"handed in {value:g} d after the due time{scope}"
            case "owner":
                return f"the hand-in {value} is theirs"
            case "file":
                return f"file chosen: {value}"
        return self._comment_or_dismissal()

    def _comment_or_dismissal(self) -> str:
        value, problem = self.value, self.problem
        match self.kind:
            case "comment":
                return f"comment on {problem}: {value:+g}" if problem else f"comment: {value:+g}"
            case "worded comment":
                return f"comment {_brief(self.text, float(value))}"
            case "dismissal":
                return f"flag dismissed: {problem}" if problem else "flag dismissed"
        return self.text


class JudgedScore(Struct, frozen=True):
    """What the tests gave a student on one problem, at one moment."""

    score: float | None
    has_files: bool

    @property
    def sentence(self) -> str:
        if not self.has_files:
            return "nothing handed in"
        return "no result" if self.score is None else str(self.score)


class ScoreChange(Struct, frozen=True):
    problem: str
    then: JudgedScore
    now: JudgedScore
    unseen: tuple[float, ...]
    """Other candidates and second runs earn these scores, which the person did not see."""

    @property
    def sentence(self) -> str:
        now = self.now.sentence
        if self.unseen and self.then == self.now:
            now += f", or {', '.join(map(shown, self.unseen))} for another file or a second run,"
        return f"{self.then.sentence} then, {now} now"


class ChangedFacts(Struct, frozen=True):
    """The facts that some decisions rested on have changed."""

    change: Change
    decisions: tuple[tuple[Decided, bool], ...]
    """Each is (decision, whether it is a row of `overrides.csv`)."""
    scores: tuple[ScoreChange, ...]

    @property
    def decisions_in_words(self) -> str:
        return ", ".join(
            f"{decided.sentence} in overrides.csv" if is_row else decided.sentence
            for decided, is_row in self.decisions
        )

    @property
    def sentence(self) -> str:
        what = {
            "files": "their files have",
            "maximum": "the points to earn have",
            "score": "the tests' score has",
        }[self.change]
        scores = "; ".join(
            f"{one.problem}: {one.sentence}" if len(self.scores) > 1 else one.sentence
            for one in self.scores
        )
        return (
            f"{what} changed since a person decided ({self.decisions_in_words}). "
            f"By the tests: {scores}"
        )


class Disagreement(Struct, frozen=True):
    """`overrides.csv` and the review page decide the same thing differently."""

    kind: Kind
    in_rows: tuple[float | str | RowValue, ...]
    on_page: float | str

    @property
    def sentence(self) -> str:
        return (
            f"overrides.csv and the review page disagree on the {noun_for(self.kind)}: "
            f"{', '.join(map(shown, self.in_rows))} or {shown(self.on_page)}"
        )


class UnjudgedChoice(Struct, frozen=True):
    """A person chose a file or an owner, but the class was not judged with that choice."""

    kind: Kind
    is_row: bool
    why: str

    @property
    def sentence(self) -> str:
        place = "in overrides.csv" if self.is_row else "on the review page"
        return f"the {noun_for(self.kind)} chosen {place} does not count: {self.why}"


def describe(entry: Setting | RowComment) -> str:
    return Decided.of(entry).sentence


def brief(wording: Wording) -> str:
    """Return the start of a comment's text, with its points."""
    return _brief(wording.text, wording.points)


def _brief(text: str, points: float) -> str:
    quoted = f"“{shorten(' '.join(text.split()), 50)}”" if text else ""
    return f"{quoted} {points:+g}".strip() if points else quoted


def noun_for(kind: Kind) -> str:
    return {"extension_days": "extension", "days_late": "lateness"}.get(kind, kind)


def shown(value: float | str | RowValue) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, RowValue):
        return f"{value:g}"
    if value.problem:
        return f"{value.number:g} for {value.problem}"
    if value.is_total:
        return f"a total of {value.number:g}"
    return f"{value.number:g} with {'the' if value.keeps_lateness else 'no'} late penalty"
