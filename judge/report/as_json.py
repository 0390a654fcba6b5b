"""Build the JSON that `judge run --json` prints.

Scripts rely on it, so keys may be added, but never changed or removed.
"""

from typing import Any

from judge.model.diagnosis import Notice, Place
from judge.model.result import CaseResult, GroupResult, RunResult, Verdict
from judge.report.obstacles import for_author

SCHEMA = 1


def points(value: float | None) -> float | int | None:
    """Round points for display, to two decimals. A whole number is returned as an int.

    Points are rounded only here, so that rounding errors do not add up.
    """
    if value is None:
        return None
    rounded = round(value, 2)
    return int(rounded) if rounded == int(rounded) else rounded


def run_document(result: RunResult) -> dict[str, Any]:
    failure = result.compile_error or result.failure
    place = failure.cause.place if failure and failure.cause else None
    limits = result.problem.limits
    obstacles = [
        {"kind": obstacle.value, "message": for_author(obstacle, setting)}
        for obstacle, setting in result.obstacles
    ]
    return {
        "schema": SCHEMA,
        "problem": result.problem.name,
        "format": result.problem.format,
        "submission": result.submission,
        "verdict": result.verdict.value,
        "score": points(result.score),
        "max_score": points(result.max_score),
        "sandboxed": result.unconfined is None,
        "message": failure.message if failure else None,
        "hint": _hint_text(result),
        "blame": result.blame.value if result.blame else None,
        "obstacles": obstacles,
        "place": _place_document(place) if place else None,
        "limits": {
            "time_limit": limits.cpu_seconds,
            "memory": limits.memory_mb,
            "output": limits.output_mb,
        },
        "hidden_cases": result.problem.hidden_cases,
        "warnings": list(result.problem.notices),
        "compiler_warnings": [_notice_document(notice) for notice in result.compiler_warnings],
        "finding": _notice_document(result.finding) if result.finding else None,
        "groups": [group_document(group) for group in result.groups],
        "cases": [case_document(case) for case in result.cases],
    }


def _hint_text(result: RunResult) -> str | None:
    """Return the hint for the first failure, or else the advice on the program's obstacles."""
    failure = result.compile_error or result.failure
    if failure and failure.hint:
        return failure.hint.text or None
    advice = [for_author(obstacle, setting) for obstacle, setting in result.obstacles]
    return " ".join(advice) or None


def _notice_document(notice: Notice) -> dict[str, Any]:
    return {**_place_document(notice.place), "message": notice.text}


def _place_document(place: Place) -> dict[str, Any]:
    return {"file": place.file, "line": place.line}


def group_document(group: GroupResult) -> dict[str, Any]:
    return {
        "name": group.group.name,
        "verdict": group.verdict.value,
        "score": None if group.verdict is Verdict.JE else points(group.score),
        "max_score": points(group.group.points),
        "hint": group.hint or None,
        "requires": list(group.group.requires),
        "blocked": group.blocked,
    }


def case_document(case: CaseResult) -> dict[str, Any]:
    mismatch = None
    if at := case.mismatch:
        mismatch = {"puzzle": at.puzzle, "row": at.row, "column": at.column, "line": at.line}
    return {
        "name": case.name,
        "verdict": case.verdict.value,
        "cpu_seconds": round(case.cpu_seconds, 4),
        "wall_seconds": round(case.wall_seconds, 4),
        "memory_mb": round(case.memory_mb, 1),
        "message": case.message,
        "hint": case.hint.text if case.hint else None,
        "mismatch": mismatch,
        "test_report": case.test_report or None,
        "stderr": case.stderr or None,
        "stdout": case.printed.text if case.printed else None,
        "puzzle": case.puzzle.number if case.puzzle else None,
        "worker": case.worker,
    }
