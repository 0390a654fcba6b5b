"""All that `grade` finds out before it runs anything: problems, students, their files and rules."""

import contextlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom import teams
from judge.classroom.assignment import Assignment
from judge.classroom.download import open_download, sort_by_student
from judge.classroom.enrolment import roster_of
from judge.classroom.gradebook.overrides import apply_overrides, chosen_files
from judge.classroom.gradebook.records import FileNote, Student
from judge.classroom.gradebook.scores import Policy
from judge.classroom.gradebook.upload import Upload
from judge.classroom.identity import Directory
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting
from judge.classroom.judging.marking import Marked, Marker, OwnedHandIn
from judge.classroom.owners import Ownership, find_owners
from judge.classroom.problem_set import load_problems, policy_of, problem_warnings
from judge.classroom.remarks import lateness_warnings, with_team_remarks
from judge.classroom.roster_records import Roster
from judge.classroom.sites.site import NO_SITE, Warn
from judge.classroom.upload_plan import plan_upload
from judge.engine.session import toolchains_of
from judge.errors import UsageError
from judge.formats.workspace import Workspace
from judge.model.problem import Problem
from judge.text import natural_key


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
    workspace, problems = load_problems(assignment, out)
    policy = policy_of(assignment, out, workspace, problems)
    if out.resolve().is_relative_to(source.resolve()):
        raise UsageError(f"{out} is inside {source}, which is never changed. Choose another --out.")
    toolchains = toolchains_of(workspace)
    plain_clues = Clues.of([problem.name for problem in problems], workspace, toolchains)

    def clues_with(roster: Roster | None) -> Clues:
        return replace(plain_clues, is_on_roster=Directory(roster).knows) if roster else plain_clues

    with ExitStack() as stack:
        items = open_download(source, stack)
        roster = roster_of(
            assignment, out, lambda r: sort_by_student(items, clues_with(r))[1], warn
        )
        clues, roster_site = clues_with(roster), roster.site if roster else NO_SITE
        site, sorting = sort_by_student(items, clues)
        if not sorting.hand_ins:
            raise UsageError(
                f"{source} holds no submissions. Name the course site's zip, or a folder with a "
                "file or a folder for each student."
            )
        if sorting.guess:
            warn(f"{sorting.guess}. If that is wrong, give a roster")
        hand_ins = list(sorting.hand_ins.values())
        if roster and assignment.teams is not False:
            roster = roster_site.with_groups(roster, hand_ins)
        is_stated = bool(assignment.teams or assignment.groups or roster_site.roster_states_teams)
        ownership = find_owners(hand_ins, roster, site, warn, groups_are_teams=is_stated)
        maxima: dict[str | None, float] = {problem.name: problem.max_score for problem in problems}
        maxima[None] = sum(policy.weights[problem.name] * problem.max_score for problem in problems)
        apply_overrides(out, ownership, maxima, warn)
        hints = [out.resolve().name, *(problem.name for problem in problems)]
        upload = plan_upload(roster, assignment.column, hints, warn)
        marker = Marker(clues, toolchains)
        intake = Intake(
            assignment, out, source, workspace, problems, policy, sorting, ownership, marker, upload
        )
        for warning in lateness_warnings(policy, sorting, site, roster_site):
            warn(warning)
        if roster:
            roster_site.check_students(roster, intake.students, policy.late_penalty, warn)
        list(with_team_remarks(intake.students, roster_site))
        for warning in problem_warnings(problems):
            warn(warning)
        yield intake


def _owner(hand_in: HandIn, students: Sequence[Student]) -> str:
    return students[0].key if len(students) == 1 else students[0].team or hand_in.key
