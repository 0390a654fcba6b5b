"""Back up the `judge.yaml` that a class was graded with, and stop a later run if it is lost.

Without that file, a regrade would silently drop the weights and the late penalty.
"""

from pathlib import Path

from msgspec.structs import replace

from judge.classroom.assignment import ASSIGNMENT_FILE, Assignment, save_assignment
from judge.classroom.gradebook.saved import has_current_gradebook, last_gradebook
from judge.classroom.out_folder import back_up, backup_of, writing
from judge.errors import UsageError
from judge.formats.workspace import WORKSPACE_FILE, Workspace
from judge.line_ends import clean


def with_checked_settings(assignment: Assignment, out: Path) -> Assignment:
    """Return the assignment with the path of the `judge.yaml` that is found now.

    Refuse unless it is the file of the last run, or has the same content.
    """
    workspace = Workspace.find(assignment.home(out))
    if not workspace:
        if assignment.settings:
            raise _lost_settings_error(assignment, out, "none")
        _require_old_policy(assignment, out)
        return assignment
    found, backup = workspace.root.resolve() / WORKSPACE_FILE, backup_of(out / WORKSPACE_FILE)
    has_moved = assignment.settings not in (None, str(found))
    if has_moved and not (backup.is_file() and _content(backup) == _content(found)):
        raise _lost_settings_error(assignment, out, f"{found}, which differs")
    if assignment.settings and not _content(found) and backup.is_file() and _content(backup):
        raise UsageError(
            f"{found} is empty, and was not when {out} was graded. Copy {backup} in its place, "
            f"or delete the line `settings` in {out / ASSIGNMENT_FILE} to grade without it."
        )
    return replace(assignment, settings=str(found))


def keep_settings(assignment: Assignment, out: Path) -> None:
    """Save the assignment, and back up its `judge.yaml`."""
    with writing(out):
        if assignment.settings:
            back_up(Path(assignment.settings), backup_of(out / WORKSPACE_FILE))
        save_assignment(out, assignment)


def _content(path: Path) -> bytes:
    return clean(path.read_bytes()).strip()


def _lost_settings_error(assignment: Assignment, out: Path, instead: str) -> UsageError:
    return UsageError(
        f"{out} was graded with the settings in {assignment.settings}, but from "
        f"{assignment.home(out)} judge finds {instead}. In {out / ASSIGNMENT_FILE}, let `folder` "
        "lead to the course again, or delete the line `settings` to grade with other settings. "
        f"A copy of the old ones is {backup_of(out / WORKSPACE_FILE)}."
    )


def _require_old_policy(assignment: Assignment, out: Path) -> None:
    """Refuse to regrade a class of judge 0.2 without the penalty or weights that it had.

    That release did not store the path of its `judge.yaml`, but its gradebook has these settings.
    """
    if has_current_gradebook(out) or not (book := last_gradebook(out)):
        return
    lost_penalty = book.policy.late_penalty and assignment.late_penalty is None
    unstated = book.policy.weights.keys() - assignment.weights.keys()
    if lost_penalty or any(book.policy.weights[name] != 1 for name in unstated):
        raise UsageError(
            f"{out} was graded with a late penalty or weights, but from {assignment.home(out)} "
            f"judge finds no {WORKSPACE_FILE}. In {out / ASSIGNMENT_FILE}, let `folder` lead to "
            "the course again, or state `late_penalty` and `weights`."
        )
