"""Turn a Polygon package into a problem of ours."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.generate import generate_data
from judge.authoring.importing.context import ImportContext
from judge.authoring.importing.data import Data
from judge.authoring.importing.destination import course_at, draft_course, folders_of
from judge.authoring.importing.groups import convert_groups
from judge.authoring.importing.inputs import gather_inputs
from judge.authoring.importing.names import safe_name, some_of
from judge.authoring.importing.programs import carry_programs
from judge.authoring.importing.scores import differences, try_reference, with_checkers_points
from judge.authoring.importing.settings import write_settings
from judge.authoring.importing.solutions import choose_reference, file_solutions
from judge.authoring.importing.statement import StatementWriter
from judge.authoring.statement import read_statement, statement_files
from judge.engine.executors.local import LocalExecutor, default_slots
from judge.engine.opening import confine
from judge.engine.session import OnProgress, Session
from judge.engine.session.validators import Validators
from judge.errors import UsageError
from judge.formats.polygon.files import open_package
from judge.formats.polygon.reading import read_package
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace


class Imported(Struct, frozen=True):
    course: Workspace
    name: str
    given_tests: int
    made_tests: int
    submissions: int
    reference: Path | None
    notes: tuple[str, ...]
    """What was not carried over as it was. They are not escaped."""


def import_package(path: Path, out: Path | None, on_progress: OnProgress) -> Imported:
    course = course_at(out)
    with open_package(path) as files:
        package = read_package(files)
        name = safe_name(package.short_name or files.path.resolve().stem, "problem")
        with (
            draft_course(course, name, makes_course=bool(out)) as draft,
            LocalExecutor(default_slots(), confine(course, [], draft.root)) as executor,
        ):
            on_progress(0, 0)
            bench = ImportContext(files, package, draft, name, executor, on_progress)
            reference, submissions = _convert(bench)
    given = sum(bool(test.input) for test in package.testset.tests)
    return Imported(
        course,
        name,
        given,
        len(package.testset.tests) - given,
        submissions,
        reference and folders_of(course, name)[1] / reference.name,
        tuple(dict.fromkeys(bench.notes)),
    )


def _convert(bench: ImportContext) -> tuple[Path | None, int]:
    """Returns the reference, and the number of sample submissions."""
    package, notes = bench.package, bench.notes
    try:  # before anything takes time
        convert_groups(package.testset.tests, package.testset.groups, [])
    except UsageError as error:
        raise bench.files.error(str(error)) from None
    programs, reference = carry_programs(bench), choose_reference(bench)
    inputs = gather_inputs(bench, programs)
    tests = with_checkers_points(bench, programs, reference, inputs)
    groups = convert_groups(tests, package.testset.groups, notes)
    data = Data(bench, groups, inputs)
    data.write_fixed()
    write_settings(bench, programs, groups, inputs, data)
    _generate(bench)
    if unsteady := data.fix_unsteady():
        notes.append(f"test {some_of(unsteady)} comes out anew each time, so it is not Polygon's")
        write_settings(bench, programs, groups, inputs, data)
        _generate(bench)
    write_settings(bench, programs, groups, inputs, data)  # the answers set the output limit
    paired = [data.input_of(g, t) for g in groups for t in g.tests if t.answer and not t.input]
    try_reference(bench, _session(bench, with_cases=True), set(paired))
    if fixed := [t.number for t in tests if not t.input and t.number not in data.planned]:
        notes.append(f"no plan entry can make test {some_of(fixed)}, so it is kept as data")
    notes += differences(bench, programs, groups)
    submissions = file_solutions(bench, groups)
    samples = [data.input_of(groups[0], test) for test in tests if test.is_sample]
    StatementWriter(bench, samples).write_all()
    notes += _statement_faults(bench)
    if package.left_out:
        notes.append(f"left out: {some_of(package.left_out)}")
    return reference, submissions


def _statement_faults(bench: ImportContext) -> Iterator[str]:
    """What `verify` will find in the statements as they were written, such as a formula."""
    problem = load_problem(bench.folder, bench.course)
    for path in statement_files(problem):
        try:
            statement = read_statement(problem, path)
        except UsageError as error:
            yield str(error).replace(str(path), path.name)
            continue
        yield from (statement.describe(flaw) for flaw in statement.flaws if flaw.is_fault)


def _session(bench: ImportContext, *, with_cases: bool) -> Session:
    problem = load_problem(bench.folder, bench.course, with_cases=with_cases)
    return Session(problem, bench.toolchains, bench.executor)


def _generate(bench: ImportContext) -> None:
    session = _session(bench, with_cases=False)
    # The validator has seen every input already, under its group in Polygon.
    authoring = replace(session.problem.authoring, validator=None)
    session.validators = Validators(replace(session.problem, authoring=authoring), session.programs)
    generate_data(session, bench.on_progress)
