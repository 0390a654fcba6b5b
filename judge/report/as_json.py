"""The JSON of `judge run`, which is a contract: add to it, and never change what is there."""

from typing import Any

from judge.model.diagnosis import Notice, Place
from judge.model.result import CaseResult, GroupResult, RunResult
from judge.report.obstacles import for_author

SCHEMA = 1


def points(value: float | None) -> float | int | None:
    """Rounded once, at the end; a whole number stays one."""
    if value is None:
        return None
    rounded = round(value, 2)
    return int(rounded) if rounded == int(rounded) else rounded


def run_document(result: RunResult) -> dict[str, Any]:
    cause = result.compile_error or result.failure
    place = cause.cause.place if cause and cause.cause else None
    limits = result.problem.limits
    obstacles = [
        {"kind": obstacle.value, "message": for_author(obstacle, setting)}
        for obstacle, setting in result.obstacles
    ]
    hints = [cause.hint.text] if cause and cause.hint else [one["message"] for one in obstacles]
    return {
        "schema": SCHEMA,
        "problem": result.problem.name,
        "format": result.problem.format,
        "submission": result.submission,
        "verdict": result.verdict.value,
        "score": points(result.score),
        "max_score": points(result.max_score),
        "sandboxed": result.unconfined is None,
        "message": cause.message if cause else None,
        "hint": " ".join(hints) or None,
        "blame": result.blame and result.blame.value,
        "obstacles": obstacles,
        "place": place and _place_document(place),
        "limits": {
            "time_limit": limits.cpu_seconds,
            "memory": limits.memory_mb,
            "output": limits.output_mb,
        },
        "hidden_cases": result.problem.hidden_cases,
        "warnings": list(result.problem.warnings),
        "compiler_warnings": [notice_document(notice) for notice in result.compiler_warnings],
        "finding": result.finding and notice_document(result.finding),
        "groups": [group_document(group) for group in result.groups],
        "cases": [case_document(case) for case in result.cases],
    }


def notice_document(notice: Notice) -> dict[str, Any]:
    return {**_place_document(notice.place), "message": notice.text}


def _place_document(place: Place) -> dict[str, Any]:
    return {"file": place.file, "line": place.line}


def group_document(group: GroupResult) -> dict[str, Any]:
    return {
        "name": group.group.name,
        "verdict": group.verdict.value,
        "score": None if group.verdict == "JE" else points(group.score),
        "max_score": points(group.group.points),
        "hint": group.hint or None,
        "requires": list(group.group.requires),
        "blocked": group.blocked,
    }


def case_document(case: CaseResult) -> dict[str, Any]:
    at = case.mismatch
    return {
        "name": case.name,
        "verdict": case.verdict.value,
        "cpu_seconds": round(case.cpu_seconds, 4),
        "wall_seconds": round(case.wall_seconds, 4),
        "memory_mb": round(case.memory_mb, 1),
        "message": case.message,
        "hint": case.hint.text if case.hint else None,
        "mismatch": at
        and {"puzzle": at.puzzle, "row": at.row, "column": at.column, "line": at.line},
        "stderr": case.stderr or None,
        "stdout": case.printed and case.printed.text,
        "puzzle": case.puzzle and case.puzzle.number,
        "worker": case.worker,
    }
