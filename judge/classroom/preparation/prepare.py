"""Find out all that `judge grade` needs before it runs anything: problems, students and files."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.assignment import ASSIGNMENT_FILE, Assignment
from judge.classroom.choice.exercise import exercises_of
from judge.classroom.gradebook.book import FileChoice, Gradebook, Policy
from judge.classroom.gradebook.entries import Entry
from judge.classroom.gradebook.journal import Journal, changed
from judge.classroom.gradebook.overrides_csv import OverrideRow, read_overrides
from judge.classroom.gradebook.recording import row_changes
from judge.classroom.gradebook.records import Student, Work
from judge.classroom.gradebook.rows import entries_of_rows
from judge.classroom.gradebook.saved import GRADEBOOK_FILE, last_gradebook
from judge.classroom.gradebook.store import STORE_FILE
from judge.classroom.gradebook.upload import FeedbackZip, Upload
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting, uploads_digest
from judge.classroom.intake.uploads import content_digests
from judge.classroom.judging.marking import Marked, Marker, OwnedHandIn
from judge.classroom.preparation.class_list import class_list, open_download
from judge.classroom.preparation.file_choice import ChosenFiles
from judge.classroom.preparation.problem_set import (
    lateness_warnings,
    load_problems,
    policy_of,
    problem_warnings,
)
from judge.classroom.preparation.upload_plan import feedback_names_of, plan_upload
from judge.classroom.safekeeping import with_checked_settings
from judge.classroom.sites.site import NO_SITE, Warn
from judge.classroom.students import teams
from judge.classroom.students.ownership import Ownership
from judge.engine.opening import toolchains_of
from judge.errors import UsageError
from judge.formats.workspace import Workspace
from judge.model.problem import Problem
from judge.text import natural_key


class PreparedClass(Struct, frozen=True, kw_only=True):
    """A class that is ready to be judged."""

    assignment: Assignment
    out: Path
    source: Path
    workspace: Workspace
    problems: tuple[Problem, ...]
    policy: Policy
    sorting: Sorting
    marker: Marker
    upload: Upload | None
    feedback_zip: FeedbackZip | None
    students: tuple[Student, ...]
    """The students, whose `work` is still empty."""
    hand_ins: Mapping[str, Sequence[HandIn]]
    """The hand-ins by the student's key."""
    owned: tuple[OwnedHandIn, ...]
    """Each hand-in once, with its owner and the files that a person chose in it."""
    entries: Mapping[str, Entry]
    """The decisions in force, including the rows of `overrides.csv` that are not recorded yet."""
    choices: Mapping[FileChoice, Student | None]
    refused_choices: Mapping[FileChoice, str]

    def gradebook(self, marked: Sequence[Marked]) -> Gradebook:
        """Make the gradebook. `marked` has the result for each of `owned`, in the same order."""
        done = {task.hand_in: one.work for task, one in zip(self.owned, marked, strict=True)}

        @cache  # a team's members have the same hand-ins, whose files are read only once
        def work_of(own: tuple[HandIn, ...]) -> dict[str, Work]:
            work = {}
            for name, uploads in content_digests(own, self.marker.clues).items():
                joint = teams.joint_work([(one.name or one.key, done[one][name]) for one in own])
                work[name] = replace(joint, uploads=uploads)
            return work

        def with_work(student: Student) -> Student:
            own = tuple(self.hand_ins[student.key])
            return replace(student, work=work_of(own)) if own else student

        files = self.sorting.notes + [note for one in marked for note in one.files]
        return Gradebook(
            problems=self.problems,
            policy=self.policy,
            students=tuple(map(with_work, self.students)),
            files=tuple(sorted(files, key=lambda note: natural_key(note.path))),
            choices=tuple(self.choices.items()),
            refused_choices=tuple(self.refused_choices.items()),
            upload=self.upload,
            feedback_zip=self.feedback_zip,
            layout=self.sorting.layout,
            show_secret=self.assignment.show_secret,
            show_suspects=self.assignment.show_suspects,
        )


@contextlib.contextmanager
def prepare(assignment: Assignment, out: Path, warn: Warn) -> Iterator[PreparedClass]:
    """Prepare a class. The source stays open in the block, as files are read only when judged."""
    assignment = with_checked_settings(assignment, out)
    source = assignment.path(out, assignment.source)
    workspace, problems = load_problems(assignment, out)
    policy = policy_of(assignment, out, workspace, problems)
    if out.resolve().is_relative_to(source.resolve()):
        raise UsageError(f"{out} is inside {source}, which is never changed. Choose another --out.")
    toolchains = toolchains_of(workspace)
    names = [problem.name for problem in problems]
    with ExitStack() as stack:
        items = open_download(source, stack, assignment.encoding, warn)
        found = class_list(
            source, items, Clues.of(names, workspace, toolchains), assignment, out, warn
        )
        site, sorting, roster, ownership = found.site, found.sorting, found.roster, found.ownership
        roster_site = roster.site if roster else NO_SITE
        feedback_names = feedback_names_of(ownership, site, roster)
        rows = list(read_overrides(out, policy.maxima(problems), warn, assignment.encoding))
        _refuse_private_comments(out, rows)
        entries, new_rows = _decisions(out, rows, list(ownership.students.values()), names)
        chosen = ChosenFiles(ownership, found.clues, entries.values(), new_rows)
        for key in ownership.students:
            ownership.update(
                key,
                is_unmatched=key in ownership.unmatched,
                feedback_name=next(iter(feedback_names[key]), ""),
                feedback_copies=feedback_names[key][1:],
                hand_in_keys=tuple(hand_in.key for hand_in in ownership.hand_ins[key]),
                uploads_digest=uploads_digest(ownership.hand_ins[key]),
            )
        hints = [out.resolve().name, *names]
        upload = plan_upload(roster, assignment.column, hints, warn)
        for warning in lateness_warnings(policy, sorting, site, roster_site):
            warn(warning)
        students = sorted(ownership.students.values(), key=lambda student: natural_key(student.key))
        if roster:
            students = roster_site.check_students(roster, students, policy.late_penalty, warn)
        for warning in problem_warnings(problems):
            warn(warning)
        yield PreparedClass(
            assignment=assignment,
            out=out,
            source=source,
            workspace=workspace,
            problems=problems,
            policy=policy,
            sorting=sorting,
            marker=Marker(found.clues, toolchains, exercises_of(problems, toolchains)),
            upload=upload,
            feedback_zip=site.feedback_zip,
            students=tuple(teams.with_team_remarks(students, roster_site)),
            hand_ins=ownership.hand_ins,
            owned=tuple(_owned(students, ownership, chosen)),
            entries=entries,
            choices=chosen.made,
            refused_choices=chosen.refused,
        )


def _decisions(
    out: Path, rows: Sequence[OverrideRow], students: Sequence[Student], problems: Sequence[str]
) -> tuple[dict[str, Entry], dict[str, str]]:
    """Return the decisions in force, and the file and line of each new row. Record nothing."""
    stored, places = Journal(out).entries, entries_of_rows(rows, students, problems)
    changes = row_changes(out, stored, list(places), lambda: [*filter(None, [last_gradebook(out)])])
    new_rows = {e.subject: place for e, place in places.items() if e.subject not in stored}
    return changed(stored, changes), new_rows


def _refuse_private_comments(out: Path, rows: Sequence[OverrideRow]) -> None:
    """Refuse comments in an `overrides.csv` of judge 0.1.

    That release did not show the column `comment` to students, so it may hold private notes.
    """
    is_from_first_release = (out / STORE_FILE).exists() and not any(
        (out / name).exists() for name in (ASSIGNMENT_FILE, GRADEBOOK_FILE)
    )
    commented = [row for row in rows if row.comment]
    if is_from_first_release and commented:
        raise UsageError(
            f"{commented[0].place}: students now see the column 'comment', which judge 0.1 "
            "ignored. Rename it to 'private', and grade again. If it is meant for them, give it "
            "its name back after that."
        )


def _owned(
    students: Sequence[Student], ownership: Ownership, chosen: ChosenFiles
) -> Iterator[OwnedHandIn]:
    owners: dict[HandIn, list[Student]] = {}
    for student in students:
        for hand_in in ownership.hand_ins[student.key]:
            owners.setdefault(hand_in, []).append(student)
    for hand_in, members in owners.items():
        owner = members[0].key if len(members) == 1 else members[0].team or hand_in.key
        yield OwnedHandIn(hand_in, owner, chosen.of(members))


def changed_part(prepared: PreparedClass, old: Gradebook) -> PreparedClass:
    """Return the part of the class that must be judged again since the `old` gradebook.

    It has the students whose chosen files, uploads or roster rows have changed, and their
    teammates.
    """
    chosen = prepared.choices.keys() ^ dict(old.choices).keys()
    keys = {key for choice in chosen for key in choice.students}
    keys |= {key for choice in prepared.refused_choices for key in choice.students}
    before = {student.key: replace(student, work={}) for student in old.students}
    keys |= {student.key for student in prepared.students if student != before.get(student.key)}
    hand_ins = {hand_in for key in keys for hand_in in prepared.hand_ins.get(key, ())}
    return replace(
        prepared,
        students=tuple(
            student
            for student in prepared.students
            if student.key in keys or hand_ins.intersection(prepared.hand_ins[student.key])
        ),
        owned=tuple(owned for owned in prepared.owned if owned.hand_in in hand_ins),
    )


def merged(prepared: PreparedClass, old: Gradebook, part: Gradebook) -> Gradebook | None:
    """Return the `old` gradebook updated with `part`, or None if its results may be outdated."""
    if part.fingerprints != old.fingerprints or part.lexers_version != old.lexers_version:
        return None
    students = {student.key: student for student in (*old.students, *part.students)}
    paths = {note.path for note in part.files}
    files = (*(note for note in old.files if note.path not in paths), *part.files)
    return replace(
        part,
        students=tuple(students[student.key] for student in prepared.students),
        files=tuple(sorted(files, key=lambda note: natural_key(note.path))),
        sandboxed=old.sandboxed and part.sandboxed,
        installations=old.installations,
        token_digests=old.token_digests | part.token_digests,
        suspects=part.suspects | old.suspects,
    )
