"""The use case behind `judge grade` and `judge regrade`."""

import contextlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

from msgspec import Struct

from judge.classroom.assignment import ASSIGNMENT_FILE, assignment_text
from judge.classroom.judging import Setup, StoredJudging
from judge.classroom.movement import Move, moves, remember
from judge.classroom.output.files import page_names, write_outputs, write_whole
from judge.classroom.overrides import ensure_overrides_file
from judge.classroom.records import FileNote, Grade, Gradebook
from judge.classroom.scores import grade_of
from judge.classroom.store import Store, open_store
from judge.classroom.take_in import Intake
from judge.engine.job import JobExecutor
from judge.engine.local import LocalExecutor, default_slots
from judge.engine.session import OnProgress, Session, confine
from judge.errors import JudgeError, UsageError


class GradeOptions(Struct, frozen=True, kw_only=True):
    """How to run. Unlike the assignment, this is not remembered."""

    jobs: int | None = None
    scheduler: str | None = None
    rejudge: bool = False
    no_sandbox: bool = False


def preview(intake: Intake) -> tuple[list[Grade], list[FileNote]]:
    """With nothing run, a grade says only what will need a person whatever the results."""
    tasks = intake.tasks()
    files = intake.share_out(tasks, list(map(intake.marker.preview, tasks)))
    return [grade_of(student, intake.problems, intake.policy) for student in intake.students], files


def grade(
    intake: Intake, options: GradeOptions, on_progress: OnProgress, on_notice: Callable[[str], None]
) -> tuple[Gradebook, list[Move]]:
    problems, out, policy = intake.problems, intake.out, intake.policy
    confinement = confine(
        intake.workspace, problems, intake.source, out, wanted=not options.no_sandbox
    )
    if confinement.gaps and not options.no_sandbox:
        raise JudgeError(
            f"submissions cannot be confined here: {confinement.shortfall}. See judge doctor. "
            "To run them anyway, with full access to your files, add --no-sandbox."
        )
    with open_store(out) as store:
        _keep_old_penalties(intake, store)
        ensure_overrides_file(out)
        if text := assignment_text(out, intake.assignment):
            write_whole(out / ASSIGNMENT_FILE, text.encode())
        slots = 1 if options.scheduler else options.jobs or default_slots()
        with LocalExecutor(slots, confinement) as local:
            toolchains, tasks = intake.marker.toolchains, intake.tasks()
            setups = [Setup(Session(problem, toolchains, local)) for problem in problems]
            with _executor(options.scheduler, local, setups, intake, on_notice) as executor:
                judging = StoredJudging(setups, store, executor, rejudge=options.rejudge)
                marked = list(intake.marker.mark(tasks, judging, local, on_progress))
        files = intake.share_out(tasks, marked)
        problems = tuple(setup.session.problem for setup in setups)  # with any derived time limit
        book = Gradebook(
            problems,
            dict(policy.weights),
            tuple(grade_of(student, problems, policy) for student in intake.students),
            tuple(files),
            intake.sorting.layout,
            judging.executed,
            judging.reused,
            confinement.is_full,
        )
        pages = page_names(intake.students)
        prints = {setup.session.problem.name: setup.fingerprint for setup in setups}
        installed = " ".join(sorted(judging.installations.values()))
        before = store.last_grades()
        after = {
            g.student.key: remember(g, prints, installed, policy, pages[g.student.key])
            for g in book.grades
        }
        moved = list(moves(before, after))
        old_pages = [past.page for past in before.values()]
        show_secret = intake.assignment.show_secret
        write_outputs(out, book, moved, intake.upload, old_pages, show_secret=show_secret)
        store.replace_grades(after)
    return book, moved


def _keep_old_penalties(intake: Intake, store: Store) -> None:
    """The last run's due time may be on no record: judge 0.1 kept none, and a file can be lost."""
    is_unknown = not intake.policy.due and not (intake.out / ASSIGNMENT_FILE).exists()
    could_matter = intake.has_times and intake.policy.late_penalty
    if is_unknown and could_matter and any(g.was_late for g in store.last_grades().values()):
        raise UsageError(
            f"the grades in {intake.out} have late penalties, and their due time is on no record. "
            "Give --due once more; it is remembered from now on."
        )


def _executor(
    scheduler: str | None,
    local: LocalExecutor,
    setups: Sequence[Setup],
    intake: Intake,
    on_notice: Callable[[str], None],
) -> AbstractContextManager[JobExecutor]:
    if not scheduler:
        return nullcontext(local)
    try:
        from judge.engine.cluster.executor import connect
    except ModuleNotFoundError:
        raise UsageError(
            "--scheduler needs Dask. In a clone of judge, run: pip install '.[dask]'"
        ) from None
    from judge.engine.cluster.catalog import Shipment

    toolchains, languages = intake.marker.toolchains, []
    for name in {name for task in intake.tasks() for name in intake.marker.preview(task).languages}:
        with contextlib.suppress(JudgeError, UsageError):  # its students' rows will say so
            languages.append(toolchains.language(name))
    work = [(setup.session.standard, setup.session.problem.cases) for setup in setups]
    shipment = Shipment(toolchains, languages, work, confined=local.confinement.is_full)
    return connect(scheduler, shipment, local, on_notice)
