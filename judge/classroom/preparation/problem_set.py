"""Load an assignment's problems and its grading policy, and check that they can be used."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.classroom.assignment import ASSIGNMENT_FILE, Assignment, read_assignment
from judge.classroom.gradebook.book import Policy
from judge.classroom.intake.hand_in import Sorting
from judge.classroom.sites.site import Site
from judge.engine.opening import open_problem, require_fair_tests
from judge.errors import UsageError, suggestion
from judge.formats.own.manifest import require_current_answers
from judge.formats.settings import leniency_by_obstacle
from judge.formats.workspace import Workspace, bundled_root
from judge.model.problem import Problem


def load_problems(assignment: Assignment, out: Path) -> tuple[Workspace, tuple[Problem, ...]]:
    if not assignment.source or not assignment.problems or not assignment.home(out).is_dir():
        raise UsageError(
            f"{out / ASSIGNMENT_FILE} needs a source, problems, and a folder that is there. "
            "Correct it, or run judge grade again."
        )
    out_folder = out.resolve()
    with contextlib.chdir(assignment.home(out)):
        workspace = Workspace.current()
        try:
            folders = workspace.locate_all(assignment.problems)
        except UsageError as error:
            if (old := read_assignment(out_folder)) and old.problems == assignment.problems:
                raise UsageError(f"{out / ASSIGNMENT_FILE}: {error}") from None
            raise
    problems = tuple(open_problem(folder, workspace) for folder in folders)
    if len({problem.name for problem in problems}) < len(problems):
        raise UsageError("two of the problems have the same folder name. Rename one.")
    for problem in problems:
        require_current_answers(problem)
        _require_no_handed_in_case(problem, assignment.home(out) / assignment.source)
        require_fair_tests(problem, workspace)
        if not problem.max_score:
            raise UsageError(f"{problem.folder} has no points to give. Add cases in data/secret/.")
    return workspace, problems


def _require_no_handed_in_case(problem: Problem, source: Path) -> None:
    """Refuse hand-ins inside the problem's folder if a student's own tests would become cases."""
    folder, source = problem.folder.resolve(), source.resolve()
    if source == folder or not source.is_relative_to(folder):
        return
    name = source.relative_to(folder).as_posix()
    for case in problem.cases:
        path = problem.folder / case.test.file if case.test else case.input
        if path.is_relative_to(problem.folder / name):
            raise UsageError(
                f"{path} was handed in, but would be a case of {problem.name}. Move {name} "
                f"out of {problem.folder}, or state `unused: [{name}]` in its problem.yaml."
            )


def policy_of(
    assignment: Assignment, out: Path, workspace: Workspace, problems: Sequence[Problem]
) -> Policy:
    """Combine the assignment's settings with the course's. The assignment's take priority."""
    graded, course = [problem.name for problem in problems], workspace.settings.grading
    known = [*workspace.problem_folders(), *graded]
    for place, names in (
        (f"{workspace.root}/judge.yaml: grading", (*course.weights, *course.files)),
        (f"{out / ASSIGNMENT_FILE}: weights", assignment.weights),
    ):
        for name in names:
            if name not in known:
                raise UsageError(f"{place} names no problem '{name}'. {suggestion(name, known)}")
    weights = {name: assignment.weights.get(name, course.weights.get(name, 1.0)) for name in graded}
    own = assignment.late_penalty
    leniency = leniency_by_obstacle(course.leniency) | leniency_by_obstacle(assignment.leniency)
    penalty = course.late_penalty if own is None else own
    return Policy(weights, penalty, assignment.deadline, leniency, assignment.days_late)


def problem_warnings(problems: Sequence[Problem]) -> Iterator[str]:
    for problem in problems:
        yield from problem.notices
    if public := [p.name for p in problems if p.folder.parent == bundled_root() / "problems"]:
        yield f"the data and solvers of {', '.join(public)} are public: they come with judge"


def lateness_warnings(
    policy: Policy, sorting: Sorting, source_site: Site, roster_site: Site
) -> Iterator[str]:
    """Yield a warning for a due time or late penalty that will not work as the teacher expects."""
    layout, has_times = sorting.layout, sorting.has_times
    is_listed = roster_site.roster_states_lateness
    if policy.due and not has_times and is_listed:
        yield (
            f"{roster_site.roster_title} says who is late; "
            "the due time serves only to allow for a clock change"
        )
    elif policy.due and not has_times:
        yield f"the due time has no effect: the source ({layout}) has no times"
    if policy.late_penalty and has_times and not policy.due:
        yield "there is a late_penalty but no due time, so nobody is late. Add --due"
    elif policy.late_penalty and not (has_times or is_listed or source_site.marks_late_files):
        text = f"there is a late_penalty, but the source ({layout}) does not say who is late."
        yield f"{text} {source_site.lateness_advice}".rstrip()
