"""All that `grade` finds out before it runs anything: problems, students, their files and rules."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct

from judge.classroom import teams
from judge.classroom.assignment import ASSIGNMENT_FILE, Assignment, read_assignment
from judge.classroom.gradebook.overrides import apply_overrides, chosen_files
from judge.classroom.gradebook.records import FileNote, Student
from judge.classroom.gradebook.scores import Policy
from judge.classroom.identity import Directory
from judge.classroom.intake.archive import Item, Unreadable, list_source, unpack
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting
from judge.classroom.intake.layouts import sort_by_student
from judge.classroom.judging.marking import Marked, Marker, OwnedHandIn
from judge.classroom.output.files import UPLOAD_FILE
from judge.classroom.output.upload import Upload, plan_upload
from judge.classroom.owners import Ownership, find_owners
from judge.classroom.roster import Roster, read_roster
from judge.classroom.tables import number_in
from judge.engine.session import toolchains_of
from judge.errors import UsageError, suggestion
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace, bundled_root
from judge.languages.file_names import ProblemNames
from judge.model.problem import Problem
from judge.text import counted, natural_key

Warn = Callable[[str], None]


class Intake(Struct, frozen=True):
    assignment: Assignment
    out: Path
    source: Path
    workspace: Workspace
    problems: tuple[Problem, ...]
    policy: Policy
    sorting: Sorting
    ownership: Ownership
    marker: Marker
    upload: Upload | None

    @property
    def students(self) -> list[Student]:
        return sorted(self.ownership.hand_ins, key=lambda student: natural_key(student.key))

    @property
    def has_times(self) -> bool:
        hand_ins = self.sorting.hand_ins.values()
        return any(item.submitted_at for hand_in in hand_ins for item in hand_in.items)

    def tasks(self) -> list[OwnedHandIn]:
        owners: dict[HandIn, list[Student]] = {}
        for student in self.students:
            for hand_in in self.ownership.hand_ins[student]:
                owners.setdefault(hand_in, []).append(student)
        names = [problem.name for problem in self.problems]
        return [
            OwnedHandIn(hand_in, _owner(hand_in, students), chosen_files(students, names))
            for hand_in, students in owners.items()
        ]

    def share_out(self, tasks: Sequence[OwnedHandIn], marked: Sequence[Marked]) -> list[FileNote]:
        """Give each student their work. Returns what became of each file."""
        done = {task.hand_in: result.work for task, result in zip(tasks, marked, strict=True)}
        for student, hand_ins in self.ownership.hand_ins.items():
            for name in (problem.name for problem in self.problems if hand_ins):
                works = [(hand_in.name or hand_in.key, done[hand_in][name]) for hand_in in hand_ins]
                student.work[name] = teams.joint_work(works)
        files = self.sorting.notes + [note for result in marked for note in result.files]
        return sorted(files, key=lambda note: natural_key(note.path))


@contextlib.contextmanager
def take_in(assignment: Assignment, out: Path, warn: Warn) -> Iterator[Intake]:
    """The source stays open meanwhile, as its files are read only when they are judged."""
    source = assignment.path(out, assignment.source)
    workspace, problems = _load_problems(assignment, out)
    policy = _policy(assignment, out, workspace, problems)
    if out.resolve().is_relative_to(source.resolve()):
        raise UsageError(f"{out} is inside {source}, which is never changed. Choose another --out.")
    toolchains = toolchains_of(workspace)
    names = ProblemNames([problem.name for problem in problems], workspace.settings.grading.files)
    with ExitStack() as stack:
        items = _unwrapped(list_source(source, stack), stack)

        def sort(roster: Roster | None) -> tuple[Clues, Sorting]:
            knows = Directory(roster).knows if roster else lambda _: False
            clues = Clues(names, lambda name: bool(toolchains.language_of(name)), knows)
            return clues, sort_by_student(items, clues)

        roster = _roster(assignment, out, lambda roster: sort(roster)[1], warn)
        clues, sorting = sort(roster)
        if not sorting.hand_ins:
            raise UsageError(
                f"{source} holds no submissions. Name the course site's zip, or a folder with a "
                "file or a folder for each student."
            )
        if sorting.guess:
            warn(f"{sorting.guess}. If that is wrong, give a roster")
        hand_ins = list(sorting.hand_ins.values())
        if roster and assignment.teams is not False:
            roster = teams.with_worksheet_groups(roster, hand_ins)
        is_stated = bool(assignment.teams or assignment.groups or (roster and roster.worksheet))
        ownership = find_owners(hand_ins, roster, sorting.layout, warn, groups_are_teams=is_stated)
        maxima: dict[str | None, float] = {problem.name: problem.max_score for problem in problems}
        maxima[None] = sum(policy.weights[problem.name] * problem.max_score for problem in problems)
        apply_overrides(out, ownership, maxima, warn)
        upload = _upload(roster, assignment.column, out, problems, warn)
        marker = Marker(clues, toolchains)
        intake = Intake(
            assignment, out, source, workspace, problems, policy, sorting, ownership, marker, upload
        )
        _check_lateness(intake, roster, warn)
        _note_teams(intake.students)
        for problem in problems:
            for warning in problem.warnings:
                warn(warning)
        if public := [p.name for p in problems if p.folder.parent == bundled_root() / "problems"]:
            warn(f"the data and solvers of {', '.join(public)} are public: they come with judge")
        yield intake


def _owner(hand_in: HandIn, students: Sequence[Student]) -> str:
    return students[0].key if len(students) == 1 else students[0].team or hand_in.key


def _load_problems(assignment: Assignment, out: Path) -> tuple[Workspace, tuple[Problem, ...]]:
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
    problems = tuple(load_problem(folder, workspace) for folder in folders)
    if len({problem.name for problem in problems}) < len(problems):
        raise UsageError("two of the problems have the same folder name. Rename one.")
    for problem in problems:
        if not problem.max_score:
            raise UsageError(f"{problem.folder} has no points to give. Add cases in data/secret/.")
    return workspace, problems


def _policy(
    assignment: Assignment, out: Path, workspace: Workspace, problems: Sequence[Problem]
) -> Policy:
    graded, course = [problem.name for problem in problems], workspace.settings.grading
    known = [*workspace.problem_folders(), *graded]
    for place, names in (
        (f"{workspace.root}/judge.yaml: grading", (*course.weights, *course.files)),
        (f"{out / ASSIGNMENT_FILE}: weights", assignment.weights),
    ):
        for name in (name for name in names if name not in known):
            raise UsageError(f"{place} names no problem '{name}'. {suggestion(name, known)}")
    weights = {name: assignment.weights.get(name, course.weights.get(name, 1.0)) for name in graded}
    own = assignment.late_penalty
    return Policy(weights, course.late_penalty if own is None else own, assignment.deadline)


def _roster(
    assignment: Assignment, out: Path, sort: Callable[[Roster], Sorting], warn: Warn
) -> Roster | None:
    path, groups = (
        assignment.path(out, t) if t else None for t in (assignment.roster, assignment.groups)
    )
    written = [out.resolve() / name for name in ("grades.csv", "grades.xlsx", UPLOAD_FILE)]
    for file in filter(None, (path, groups)):
        if file.resolve() in written:
            raise UsageError(f"{file} would be overwritten. Move it out of {out}.")
        if not file.exists() and (out / ASSIGNMENT_FILE).exists():
            raise UsageError(
                f"{file}: no such file. Name another, or edit {out / ASSIGNMENT_FILE}."
            )
    roster = read_roster(path) if path else None
    if assignment.teams is False:
        return roster and teams.without_groups(roster)
    if groups:
        return teams.with_groups(roster, groups, warn)
    if roster and path and roster.site == "Canvas" and (beside := teams.groups_file_beside(path)):
        return _if_graded_as_groups(roster, beside, sort, warn)
    return roster


def _if_graded_as_groups(
    roster: Roster, groups: Path, sort: Callable[[Roster], Sorting], warn: Warn
) -> Roster:
    """A file that merely lies there may be another assignment's. Canvas names a team's files."""
    warnings: list[str] = []
    try:
        grouped = teams.with_groups(roster, groups, warnings.append)
    except UsageError as error:
        warn(f"not used for teams: {error}")
        return roster
    directory = Directory(grouped)
    if not any(directory.members(hand_in.name) for hand_in in sort(grouped).hand_ins.values()):
        warn(f"{groups} is not used: no hand-in is named after a group. To use it, add --groups")
        return roster
    for warning in (f"the teams are those of {groups}", *warnings):
        warn(warning)
    return grouped


def _unwrapped(items: list[Item], stack: ExitStack) -> list[Item]:
    """A download that holds nothing but the site's zip."""
    kept = [item for item in items if not item.skip]
    if len(kept) == 1 and kept[0].name.lower().endswith("submissions.zip"):
        try:
            return unpack(kept[0], stack)
        except Unreadable as why:
            raise UsageError(f"{kept[0].path} {why}. Name that zip itself as the source.") from None
    return items


def _upload(
    roster: Roster | None, column: str | None, out: Path, problems: Sequence[Problem], warn: Warn
) -> Upload | None:
    if not roster or not roster.site:
        if column:
            raise UsageError("--column needs the course site's own gradebook export as --roster.")
        return None
    try:
        hints = [out.resolve().name, *(problem.name for problem in problems)]
        upload = plan_upload(roster, column, hints)
    except UsageError as error:
        if column:
            raise
        warn(f"no upload file will be written: {error}")
        return None
    if upload.is_guessed and any(number_in(entry.cells[upload.column]) for entry in roster.entries):
        warn(
            f"the upload replaces the grades in '{upload.title}', the only assignment in the roster"
        )
    return upload


def _check_lateness(intake: Intake, roster: Roster | None, warn: Warn) -> None:
    policy, layout = intake.policy, intake.sorting.layout
    sheet = roster.worksheet if roster else None
    if policy.due and not intake.has_times:
        warn(
            "the worksheet says who is late; the due time serves only to allow for a clock change"
            if sheet
            else f"the due time has no effect: the source ({layout}) has no times"
        )
    if policy.late_penalty and intake.has_times and not policy.due:
        warn("there is a late_penalty but no due time, so nobody is late. Add --due")
    elif policy.late_penalty and not (intake.has_times or sheet or layout == "Canvas"):
        advice = " Give the grading worksheet as --roster" * (layout == "Moodle")
        warn(
            f"there is a late_penalty, but the source ({layout}) does not say who is late.{advice}"
        )
    if not roster or not sheet:
        return
    if not sheet.words:
        warn(f"{roster.table.path} is not in English or German, so drafts are not pointed out")
    entries = {entry.key: entry for entry in roster.entries}
    students = [s for s in intake.students if s.key in entries and s.handed_in]
    if drafts := [
        student.key for student in students if entries[student.key].status.state == "draft"
    ]:
        warn(f"{counted(len(drafts), 'draft')} graded, though never submitted: {', '.join(drafts)}")
    for student in (student for student in intake.students if student.key in entries):
        state = entries[student.key].status.state
        if state == ("absent" if student.handed_in else "submitted") and not student.may_own:
            has = "has files of theirs" if student.handed_in else "has no files of theirs"
            student.checks.append(f"the source {has}, against the worksheet. Download both again")
    for student in students if policy.late_penalty else ():
        if text := entries[student.key].status.unread:
            student.doubts.append(
                f"may be late ('{text}'): download the worksheet in English or German"
            )
        elif 0 < student.late_by.days * policy.late_penalty < 100 and not student.late_by.seconds:
            student.checks.append("Moodle leaves out minutes here, so another day may have begun")


def _note_teams(students: Sequence[Student]) -> None:
    lateness = defaultdict(set)
    for student in students:
        lateness[student.team].add(student.late_by)
    for student in (student for student in students if student.team):
        student.notes.append(f"team: {student.team}")
        if student.late_by and len(lateness[student.team]) > 1:
            student.checks.append("the worksheet makes them later than a teammate")
