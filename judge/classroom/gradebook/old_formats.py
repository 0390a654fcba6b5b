"""Read what judge 0.1 and 0.2 stored as today's records.

Those releases stored flags and decisions as sentences. Only this module and `old_flags.py` parse
them, and only while such a file is loaded or upgraded.
"""

import ast
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from judge.classroom.gradebook.entries import Dismissal, Entry, RowValue, Setting
from judge.classroom.gradebook.old_flags import (
    facts_in,
    read_flag,
    read_note_on_class,
    read_note_on_student,
)
from judge.classroom.gradebook.phrases import Decided
from judge.errors import UsageError

_DECISIONS: tuple[tuple[Any, str, bool], ...] = (
    ("score", "override: total = {value}, before lateness", True),
    ("score", "override: total = {value}", False),
    ("score", "override: {problem} = {value}, before lateness", True),
    ("score", "override: {problem} = {value}", False),
    ("extension_days", "extension of {value} d", False),
    ("extension_days", "extension of {value} d for {problem}", False),
    ("adjustment", "adjusted by {value}", False),
    ("adjustment", "adjusted by {value} for {problem}", False),
    ("comment", "comment: {value}", False),
    ("comment", "comment on {problem}: {value}", False),
    ("dismissal", "doubt dismissed: {problem}", False),
    ("file", "file chosen: {chosen_file}", False),
)
"""Each is (kind, phrase, whether the late penalty reduces the score)."""

_AUTHORING_FIELDS = (
    *("validator", "other_validators", "references", "reference_groups", "generator"),
    *("named_generators", "plan", "lone_cases", "stress_ladder", "slow_margin", "starts"),
)


class UnreleasedFormatError(UsageError):
    """A file has format version 2, which no release wrote."""


def refuse_unreleased(path: Path, version: int) -> None:
    """Refuse a journal or a gradebook of version 2, because files of several shapes have it."""
    if version == 2:
        raise UnreleasedFormatError(
            f"{path} has format version 2, which only an unreleased judge wrote. Nothing was "
            "changed. Go on with that judge, or grade into a new --out, copy overrides.csv there "
            "and regrade. Decisions from the review page must then be made again."
        )


def upgrade_gradebook(book: dict[str, Any]) -> None:
    """Bring the first line of a `gradebook.jsonl` of version 1 into today's form, in place."""
    for problem in book["problems"]:
        authoring = {name: problem.pop(name) for name in _AUTHORING_FIELDS}
        problem["authoring"] = {**authoring, "constraints": problem.pop("promises")}
    for _, claimed_student in book["choices"]:
        if claimed_student:
            upgrade_student(claimed_student)


def upgrade_student(student: dict[str, Any]) -> dict[str, Any]:
    """Bring a student of a `gradebook.jsonl` of version 1 into today's form, and return it."""
    for record in (student, *student["work"].values()):
        for name in ("doubts", "checks"):
            record[name] = list(map(read_flag, record[name]))
    return student


def read_entry(stored: Mapping[str, Any]) -> Entry:
    """Return an entry of a `decisions.sqlite` of version 1. It has no basis yet."""
    if stored["type"] == "settled":
        return _dismissal(stored["student"], stored["problem"], stored["text"])
    if stored["type"] == "setting" and stored["kind"] != "file":
        stored = {**stored, "overrules": list(map(_row_value, stored["overrules"]))}
    entry: Entry = msgspec.convert(stored, Entry)
    return entry


def read_subject(subject: str) -> str:
    """Convert a subject of version 1. There, a dismissal's subject held the flag's sentence."""
    match json.loads(subject):
        case ["settled", student, problem, text]:
            return _dismissal(student, problem, text).subject
    return subject


def upgrade_past_grade(grade: dict[str, Any]) -> None:
    """Bring a last grade of `grading.sqlite` into today's form, in place, if it is an old one."""
    if "policy" in grade:
        weights, grade["late_percent"] = ast.literal_eval(grade.pop("policy"))
        grade["weights"] = dict(weights)
        grade["decisions"] = list(map(_decision, grade.pop("overrides")))


def notes_mention_score(notes: str, score: Setting) -> bool:
    """Return whether a student's notes in an old `grades.csv` say that this score counted."""
    return f"override: {score.problem or 'total'} = {score.value:g}" in notes


def notes_mention_lateness(notes: str) -> bool:
    """Return whether a student's notes in an old `grades.csv` name a late day or an extension."""
    return "day late" in notes or "extension of" in notes


def _dismissal(student: str | None, problem: str | None, text: str) -> Dismissal:
    if student is None:
        flag = read_note_on_class(text)
    elif problem is None:
        flag = read_note_on_student(text)
    else:
        flag = read_flag(text)
    return Dismissal(student=student or "", problem=problem, flag=flag)


def _row_value(value: float | str) -> float | str | RowValue:
    """Return a value of `overrides.csv` that a person overruled. Some were stored in words."""
    if not isinstance(value, str):
        return value
    if facts := facts_in(value, "{value} for {problem}"):
        return RowValue(facts["value"], problem=facts["problem"])
    if facts := facts_in(value, "a total of {value}"):
        return RowValue(facts["value"], is_total=True)
    if facts := facts_in(value, "{value} with no late penalty"):
        return RowValue(facts["value"], keeps_lateness=False)
    return value


def _decision(text: str) -> Decided:
    for ending in (" ({reason_given})", ""):
        for kind, phrase, keeps_lateness in _DECISIONS:
            if facts := facts_in(text, phrase + ending):
                return Decided(
                    kind,
                    facts.get("value", facts.get("chosen_file", "")),
                    facts.get("problem"),
                    facts.get("reason_given", ""),
                    keeps_lateness,
                )
    return Decided("text", text=text)
