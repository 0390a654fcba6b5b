"""Write a problem as an ICPC package that needs no judge.

It is in the legacy format: the one version that Kattis' problemtools and DOMjudge read alike,
points included. Neither reads the scoring of 2025-09.
"""

import math
import tempfile
import uuid
from pathlib import Path

from judge.authoring.icpc_export.data import DataWriter, is_scored
from judge.authoring.icpc_export.draft import Draft
from judge.authoring.icpc_export.handed_out import add_handed_out
from judge.authoring.icpc_export.names import short_name
from judge.authoring.icpc_export.statements import add_statements
from judge.authoring.icpc_export.submissions import add_submissions
from judge.authoring.icpc_export.trial import try_package
from judge.authoring.icpc_export.validators import (
    add_input_validator,
    add_output_validator,
    gives_points,
)
from judge.engine.opening import open_session
from judge.engine.session import Session
from judge.errors import UsageError
from judge.formats.cases import file_digest
from judge.formats.exported_cases import exported_cases
from judge.formats.format import PROBLEM_FILE
from judge.formats.new_file import new_file, require_new
from judge.formats.registry import format_of
from judge.formats.settings import ProblemSettings
from judge.formats.workspace import Workspace
from judge.formats.yaml_file import YamlFile
from judge.model.problem import Problem

_USUAL_CODE_KIB = 128
# Kattis derives its own time limit. These are the margins of `judge verify`.
_TIME_RULE = {"time_multiplier": 3, "time_safety_margin": 1.5}


def export_icpc(
    problem: Problem, workspace: Workspace, out: Path | None, *, accepts_partial: bool = False
) -> tuple[Path, list[str]]:
    """(the zip, what could not be carried over as it is)"""
    _refuse_unfit(problem)
    cases, short = exported_cases(problem), short_name(problem.name)
    out = out or Path(f"{short}.zip")
    require_new(out)
    with open_session(problem, workspace) as session, tempfile.TemporaryDirectory() as scratch:
        draft = Draft(Path(scratch, short))
        _write(session, workspace, draft, accepts_partial)
        try_package(draft.folder, session, workspace, cases)
        with new_file(out) as path:
            draft.save(path)
    if out.stem != short_name(out.stem):
        draft.note(f"Kattis takes only a to z and digits in a package's name, as in {short}.zip")
    return out, draft.notes


def _refuse_unfit(problem: Problem) -> None:
    name = problem.name
    if problem.format != "judge":
        raise UsageError(f"{name} is {format_of(problem).called} already. Upload it as it is.")
    if problem.is_handout:
        raise UsageError(
            f"{name} has no secret cases. Add some, or export it from your own course."
        )
    if problem.driver:
        raise UsageError(
            f"{name} is tested through {problem.driver.name}, which DOMjudge cannot run. Make it a "
            "problem for whole programs, or use judge export gradescope."
        )
    if problem.ignores_prompts:
        raise UsageError(
            f"{problem.folder / PROBLEM_FILE}: other judges count prompts as output, so verdicts "
            "would change. Remove `prompts: ignore`, or use judge export gradescope."
        )


def _write(session: Session, workspace: Workspace, draft: Draft, accepts_partial: bool) -> None:
    problem, scores = session.problem, gives_points(session)
    has_points = is_scored(problem, gives_points=scores)
    accepts_partial &= has_points
    draft.notes += (*problem.warnings, *_losses(problem))
    add_statements(problem, draft)
    DataWriter(session, draft, gives_points=scores, accepts_partial=accepts_partial).write()
    add_handed_out(session, draft)
    add_input_validator(session, draft)
    validation = add_output_validator(session, draft)
    samples = session.format.sample_submissions(problem, workspace)
    largest = add_submissions(session, samples, draft, accepts_partial=accepts_partial)
    source = YamlFile(problem.folder / PROBLEM_FILE).read(ProblemSettings).source
    settings = {
        "name": problem.title,
        "uuid": _uuid(problem),
        **({"source": source} if source else {}),
        **({"type": "scoring", "grading": {"show_test_data_groups": True}} if has_points else {}),
        **validation,
        "limits": _limits(problem, largest, draft),
    }
    draft.add_yaml(PROBLEM_FILE, settings)
    seconds = f"{problem.limits.cpu_seconds:g}"
    draft.add("domjudge-problem.ini", f"timelimit = {seconds}\n".encode())
    draft.note(f"DOMjudge gets the limit of {seconds} s. Kattis derives its own from accepted/")
    if has_points and not accepts_partial:
        draft.note(
            "Kattis gives no points to a submission that fails a case. To have it accept one with "
            "the points that it has earned, add --accept-partial"
        )


def _losses(problem: Problem) -> list[str]:
    losses = (
        (problem.forbidden, f"nothing there checks `forbid` ({', '.join(problem.forbidden)})"),
        (problem.comparison.mode == "exact", "the format has no PE, so other spacing is WA"),
        (
            any(group.hint for group in problem.groups),
            "hints go into .hint files beside the cases, which DOMjudge does not show",
        ),
    )
    return [said for applies, said in losses if applies]


def _limits(problem: Problem, largest_bytes: int, draft: Draft) -> dict[str, float]:
    limits: dict[str, float] = {}
    for key, stated in (("memory", problem.limits.memory_mb), ("output", problem.limits.output_mb)):
        limits[key] = math.ceil(stated)
        if limits[key] != stated:
            draft.note(f"the {key} limit is rounded up to {limits[key]} MiB")
    if largest_bytes > _USUAL_CODE_KIB << 10:
        limits["code"] = math.ceil(largest_bytes / 1024)
    return limits | _TIME_RULE


def _uuid(problem: Problem) -> str:
    """It outlasts new secret cases, and differs between two problems of one name."""
    samples = (file_digest(c.input) for g in problem.groups if g.is_sample for c in g.cases)
    return str(uuid.uuid5(uuid.NAMESPACE_OID, ascii((problem.name, problem.title, *samples))))
