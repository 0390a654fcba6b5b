"""The use case behind `judge grade`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from judge.classroom.intake.archive import Item, Unreadable, list_source, unpack
from judge.classroom.intake.layouts import sort_by_student
from judge.classroom.intake.matching import Matcher
from judge.classroom.judging import ClassJudging, Setup
from judge.classroom.movement import Move, moves, remember
from judge.classroom.output.files import UPLOAD_FILE, page_names, write_outputs
from judge.classroom.output.upload import Upload, plan_upload
from judge.classroom.overrides import apply_overrides, ensure_overrides_file
from judge.classroom.records import FileNote, Gradebook, Student
from judge.classroom.roster import Roster, flag_shared_names, join, read_roster
from judge.classroom.scores import Policy, grade_of
from judge.classroom.store import open_store
from judge.engine.job import JobExecutor
from judge.engine.local import LocalExecutor, default_slots
from judge.engine.session import OnProgress, Session, confine, toolchains_of
from judge.errors import JudgeError, UsageError, suggestion
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace, bundled_root
from judge.model import Problem
from judge.text import natural_key


class GradeOptions(Struct, frozen=True, kw_only=True):
    out: Path
    roster: Path | None = None
    column: str | None = None
    due: datetime | None = None
    jobs: int | None = None
    scheduler: str | None = None
    rejudge: bool = False
    no_sandbox: bool = False
    show_secret: bool = False


class Intake(Struct, frozen=True):
    """Everything that is known before anything runs."""

    source: Path
    workspace: Workspace
    problems: tuple[Problem, ...]
    layout: str
    students: list[Student]
    files: list[FileNote]
    upload: Upload | None
    warnings: list[str]


def take_in(source: Path, names: Sequence[str], options: GradeOptions) -> Intake:
    workspace = Workspace.current()
    problems = _load_problems(workspace, names)
    if options.out.resolve().is_relative_to(source.resolve()):
        raise UsageError(
            f"{options.out} is inside {source}, which is never changed. Choose another --out."
        )
    roster = read_roster(options.roster) if options.roster else None
    written = [options.out.resolve() / name for name in ("grades.csv", "grades.xlsx", UPLOAD_FILE)]
    if options.roster and options.roster.resolve() in written:
        raise UsageError(f"{options.roster} would be overwritten. Move it out of {options.out}.")
    extensions = toolchains_of(workspace).extensions
    matcher = Matcher([p.name for p in problems], workspace.settings.grading.files, extensions)
    with ExitStack() as stack:
        items = _unwrapped(list_source(source, stack), stack)
        files = [FileNote(item.path, "ignored", item.skip) for item in items if item.skip]
        kept = [item for item in items if not item.skip]
        sorting = sort_by_student(kept, matcher.is_source, matcher.problems)
        hand_ins = list(sorting.hand_ins.values())
        if not hand_ins:
            raise UsageError(
                f"{source} holds no submissions. Name the course site's zip, or a folder with a "
                "file or a folder for each student."
            )
        missing = join(hand_ins, roster, sorting.layout) if roster else []
        students = [hand_in.student for hand_in in hand_ins] + missing
        flag_shared_names(students)
        apply_overrides(options.out, students, problems)
        files += sorting.notes + [note for hand_in in hand_ins for note in matcher.match(hand_in)]
    students.sort(key=lambda student: natural_key(student.key))
    upload, warnings = _upload(roster, options, problems)
    if options.due and not any(student.submitted_at for student in students):
        warnings.append(f"--due has no effect: the source ({sorting.layout}) has no times")
    for problem in problems:
        warnings += problem.warnings
    if public := [p.name for p in problems if p.folder.parent == bundled_root() / "problems"]:
        warnings.append(
            f"the data and solvers of {', '.join(public)} are public: they come with judge"
        )
    files.sort(key=lambda note: natural_key(note.path))
    return Intake(source, workspace, problems, sorting.layout, students, files, upload, warnings)


def grade(
    intake: Intake, options: GradeOptions, on_progress: OnProgress, on_notice: Callable[[str], None]
) -> tuple[Gradebook, list[Move]]:
    workspace, problems, out = intake.workspace, intake.problems, options.out
    confinement = confine(workspace, problems, intake.source, out, wanted=not options.no_sandbox)
    if confinement.gaps and not options.no_sandbox:
        raise JudgeError(
            f"submissions cannot be confined here: {confinement.shortfall}. See judge doctor. "
            "To run them anyway, with full access to your files, add --no-sandbox."
        )
    settings = workspace.settings.grading
    weights = {problem.name: settings.weights.get(problem.name, 1.0) for problem in problems}
    toolchains = toolchains_of(workspace)
    with open_store(out) as store:
        ensure_overrides_file(out)
        with LocalExecutor(
            1 if options.scheduler else options.jobs or default_slots(), confinement
        ) as local:
            setups = [Setup(Session(problem, toolchains, local)) for problem in problems]
            judging = ClassJudging(setups, intake.students, store, rejudge=options.rejudge)
            with _executor(options.scheduler, local, setups, judging, on_notice) as executor:
                judging.run(executor, on_progress)
        problems = tuple(setup.session.problem for setup in setups)  # with any derived time limit
        policy = Policy(weights, settings.late_penalty, options.due)
        book = Gradebook(
            problems,
            weights,
            tuple(grade_of(student, problems, policy) for student in intake.students),
            tuple(intake.files),
            intake.layout,
            judging.executed,
            judging.reused,
            confinement.is_full,
        )
        pages = page_names(intake.students)
        prints = {setup.session.problem.name: setup.fingerprint for setup in setups}
        before = store.last_grades()
        after = {
            g.student.key: remember(g, prints, weights, pages[g.student.key]) for g in book.grades
        }
        moved = list(moves(before, after))
        old_pages = [past.page for past in before.values()]
        write_outputs(out, book, moved, intake.upload, old_pages, show_secret=options.show_secret)
        store.replace_grades(after)
    return book, moved


def _executor(
    scheduler: str | None,
    local: LocalExecutor,
    setups: Sequence[Setup],
    judging: ClassJudging,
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

    sessions = [setup.session for setup in setups]
    work = [(session.standard, session.problem.cases) for session in sessions]
    confined = local.confinement.is_full
    shipment = Shipment(sessions[0].toolchains, judging.programs, work, confined=confined)
    return connect(scheduler, shipment, local, on_notice)


def _load_problems(workspace: Workspace, names: Sequence[str]) -> tuple[Problem, ...]:
    problems = tuple(load_problem(folder, workspace) for folder in workspace.locate_all(names))
    if len({problem.name for problem in problems}) < len(problems):
        raise UsageError("two of the problems have the same folder name. Rename one.")
    for problem in problems:
        if not problem.max_score:
            raise UsageError(f"{problem.folder} has no points to give. Add cases in data/secret/.")
    known = [*workspace.problem_folders(), *(problem.name for problem in problems)]
    settings = workspace.settings.grading
    for name in (*settings.weights, *settings.files):
        if name not in known:
            raise UsageError(
                f"{workspace.root}/judge.yaml: grading names no problem '{name}'. "
                + suggestion(name, known)
            )
    return problems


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
    roster: Roster | None, options: GradeOptions, problems: Sequence[Problem]
) -> tuple[Upload | None, list[str]]:
    if not roster or not roster.site:
        if options.column:
            raise UsageError("--column needs the course site's own gradebook export as --roster.")
        return None, []
    try:
        return plan_upload(
            roster, options.column, [options.out.name, *(p.name for p in problems)]
        ), []
    except UsageError as error:
        if options.column:
            raise
        return None, [f"no upload file will be written: {error}"]
