"""Create a new course folder, or a new problem in one from the template."""

import re
import shutil
from pathlib import Path

from judge.errors import UsageError
from judge.formats.workspace import WORKSPACE_FILE, Workspace
from judge.report.os_errors import describe_failure

_TEMPLATE = Path(__file__).with_name("template")
_SETTINGS = b"""\
version: 1
# Defaults for every problem: seconds, MiB, MiB.
limits: {time_limit: 2, memory: 256, output: 8}
"""


def make_course(folder: Path) -> bool:
    """Add what a course folder needs, and change nothing that exists. Return True if it is new."""
    is_new = not (folder / WORKSPACE_FILE).exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if is_new:
            (folder / WORKSPACE_FILE).write_bytes(_SETTINGS)
        workspace = Workspace.find(folder) or Workspace(folder)
        for part in (workspace.problems, workspace.reference, workspace.submissions):
            part.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        error.filename = error.filename or folder / WORKSPACE_FILE
        raise UsageError(f"cannot make {describe_failure(error)}") from None
    return is_new


def make_problem(workspace: Workspace, name: str, kind: str = "") -> list[Path]:
    """Copy a template. Return the folders of the problem, its solvers and its submissions.

    `kind` names the template's folder. Without it, the problem has generated inputs and answers.
    """
    if not re.fullmatch(r"[^\W_][\w-]*", name):
        raise UsageError(f"'{name}' cannot name a problem. Use letters, digits and -.")
    targets = {
        "problem": workspace.problems / name,
        "reference": workspace.reference / name,
        "submissions": workspace.submissions / name,
    }
    for target in targets.values():
        if target.exists():
            raise UsageError(f"{target} exists already. Choose another name.")
    for part, target in targets.items():
        try:
            _copy_template(_TEMPLATE / kind / part, target, name)
        except OSError as error:
            for made in targets.values():  # A leftover would make the name look taken.
                shutil.rmtree(made, ignore_errors=True)
            # The error of a failed write has no file name.
            error.filename = error.filename or target
            raise
    return list(targets.values())


def _copy_template(template: Path, target: Path, name: str) -> None:
    target.mkdir(parents=True)
    for path in template.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            copy = target / path.relative_to(template)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes().replace(b"PROBLEM_NAME", name.encode()))
