"""The use case behind `judge grade` and `judge regrade`."""

from collections.abc import Callable

from judge.classroom.assignment import ASSIGNMENT_FILE, assignment_text
from judge.classroom.gradebook.changes import GradeChange, grade_changes, past_grade
from judge.classroom.gradebook.overrides import ensure_overrides_file
from judge.classroom.gradebook.records import FileNote, Grade, Gradebook
from judge.classroom.gradebook.scores import grade_of
from judge.classroom.gradebook.store import Store, open_store
from judge.classroom.judging.whole_class import GradeOptions, judge_class
from judge.classroom.out_folder import locked, write_whole
from judge.classroom.output.files import page_names, write_outputs
from judge.classroom.take_in import Intake
from judge.engine.session import OnProgress, confine
from judge.errors import JudgeError, UsageError


def preview(intake: Intake) -> tuple[list[Grade], list[FileNote]]:
    """With nothing run, a grade says only what will need a person whatever the results."""
    tasks = intake.tasks()
    files = intake.share_out(tasks, list(map(intake.marker.preview, tasks)))
    return [grade_of(student, intake.problems, intake.policy) for student in intake.students], files


def grade(
    intake: Intake, options: GradeOptions, on_progress: OnProgress, on_notice: Callable[[str], None]
) -> tuple[Gradebook, list[GradeChange]]:
    problems, out, policy = intake.problems, intake.out, intake.policy
    confinement = confine(
        intake.workspace, problems, intake.source, out, wanted=not options.no_sandbox
    )
    if confinement.gaps and not options.no_sandbox:
        raise JudgeError(
            f"submissions cannot be confined here: {confinement.shortfall}. See judge doctor. "
            "To run them anyway, with full access to your files, add --no-sandbox."
        )
    with locked(out), open_store(out) as store:
        _keep_old_penalties(intake, store)
        ensure_overrides_file(out)
        if text := assignment_text(out, intake.assignment):
            write_whole(out / ASSIGNMENT_FILE, text.encode())
        tasks = intake.tasks()
        judged = judge_class(
            tasks, problems, intake.marker, store, confinement, options, on_progress, on_notice
        )
        files, problems = intake.share_out(tasks, judged.marked), judged.problems
        book = Gradebook(
            problems,
            dict(policy.weights),
            tuple(grade_of(student, problems, policy) for student in intake.students),
            tuple(files),
            intake.sorting.layout,
            judged.executed,
            judged.reused,
            confinement.is_full,
        )
        pages = page_names(intake.students)
        before = store.last_grades()
        after = {
            g.student.key: past_grade(
                g, judged.fingerprints, judged.installations, policy, pages[g.student.key]
            )
            for g in book.grades
        }
        changes = list(grade_changes(before, after))
        old_pages = [past.page for past in before.values()]
        show_secret = intake.assignment.show_secret
        write_outputs(out, book, changes, intake.upload, old_pages, show_secret=show_secret)
        store.replace_grades(after)
    return book, changes


def _keep_old_penalties(intake: Intake, store: Store) -> None:
    """The last run's due time may be on no record: judge 0.1 kept none, and a file can be lost."""
    is_unknown = not intake.policy.due and not (intake.out / ASSIGNMENT_FILE).exists()
    could_matter = intake.sorting.has_times and intake.policy.late_penalty
    if is_unknown and could_matter and any(g.was_late for g in store.last_grades().values()):
        raise UsageError(
            f"the grades in {intake.out} have late penalties, and their due time is on no record. "
            "Give --due once more; it is past_gradeed from now on."
        )
