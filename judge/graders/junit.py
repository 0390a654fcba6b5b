"""Unit tests in JUnit: each test runs in a JVM of its own, which `JudgeRunner.java` starts."""

import os
import posixpath
from collections.abc import Collection, Sequence
from functools import partial
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.diagnose.hints import hints_of
from judge.errors import UsageError
from judge.execution.case_execution import BuiltSolution, CaseExecution
from judge.formats.format import PROBLEM_FILE
from judge.formats.own.handed_out import files_for_programs
from judge.graders.unit_tests import Report, Status, UnitTestGrader, UnitTestRun
from judge.hashing import key_of, own_source_digest
from judge.languages import make_program
from judge.languages.java.junit import building, sources, tricks
from judge.languages.java.junit.launcher import read_jars
from judge.languages.java.junit.reports import Listing, TestResult, Thrown, names_of, places_in
from judge.languages.runtimes import crash_by
from judge.model.diagnosis import CompileError, Hint, Suspicion
from judge.model.problem import CaseFile, LeftOut, Problem, UnitTest, UnitTestFile
from judge.model.program import MIB, JUnit, Limits, Program, Runnable, Source
from judge.model.result import RunOutcome
from judge.sandbox import AnonymousFile, Request
from judge.syntax.java.outline import JavaOutline
from judge.text import visible

_START_SECONDS = 3.0
"""Up to this much of the time that Java and JUnit take to start does not count."""
_LISTING_SECONDS = 120
_MAX_REPORT_BYTES = 8 * MIB
_DOES_NOT_FIT = Hint(
    "does not fit the tests",
    "The tests use a class, method or constructor that your code does not have in that form. "
    "Compare its name, package, parameters and visibility with the task's.",
)

_Record = TypeVar("_Record")


class _Selector(Struct, frozen=True, omit_defaults=True):
    """What the run with the reference solver has shown about a test."""

    id: str
    """JUnit's unique id of the test."""
    types: tuple[str, ...] = ()
    """The classes that the test's file takes from a solution."""
    after: tuple[str, ...] = ()
    """If the test needs those before it, the classes whose tests run until it has ended."""
    title: str = ""
    """Its display name, if that says more than its method's name."""

    @classmethod
    def of(cls, test: UnitTest) -> "_Selector":
        return msgspec.json.decode(test.selector, type=cls)


class JUnitGrader(UnitTestGrader):
    name = "junit"
    family = "java"

    def version(self, problem: Problem) -> str:
        return _junit_of(problem).digest + own_source_digest("languages/java")

    def carried_files(self, problem: Problem) -> dict[str, bytes]:
        return {f"junit/{name}": content for name, content in _junit_of(problem).jars}

    def prepare(self, problem: Problem, program: Program) -> Program:
        source = super().prepare(problem, program).source
        source = sources.part_under_test(source, _needs(problem), keeps_units=_keeps_units(problem))
        return make_program(replace(source, junit=_junit_of(problem)), program.language)

    def suspicions_in(self, source: Source) -> Sequence[Suspicion]:
        return tricks.suspicions_in(source)

    def check(self, problem: Problem) -> None:
        """Refuse a solution that lies among the tests, as exports would take it for a helper."""
        handed_out, types = set(files_for_programs(problem).values()), _solution_types(problem)
        for name, outline in _teacher_outlines(problem).items():
            path = problem.folder / name
            if (both := types.intersection(outline.types)) and path not in handed_out:
                raise UsageError(
                    f"{path} has the class {min(both)}, which the tests take from the solution. If "
                    f"it is for students, list it under `handout` in {PROBLEM_FILE}. If not, move "
                    f"it to reference/{problem.name}/."
                )

    def list_tests(
        self, solution: BuiltSolution, file: UnitTestFile, module: str
    ) -> list[UnitTest]:
        types = _types_taken(solution.program.source, file)
        built = _build(solution, file.name, file.files, types)
        if isinstance(built, CompileError):
            raise UsageError(
                f"{file.name} cannot be built with {solution.program.source.name}: "
                f"{built.message}. A reference solver of several classes is one folder, and other "
                "libraries' jars are listed under `junit` in judge.yaml."
            )
        classes = _classes_of(file, built)
        tests = _listing(solution, built, classes, file.name).tests
        stem = posixpath.splitext(posixpath.basename(file.name))[0]
        found = []
        for test, name in zip(tests, names_of(tests, stem), strict=True):
            title = "" if test.title.partition("(")[0] == test.method else test.title
            selector = _Selector(test.id, types, classes if test.needs_earlier else (), title)
            left_out = LeftOut.SKIPPED if test.is_skipped else None
            text = msgspec.json.encode(selector).decode()
            found.append(UnitTest(file.name, name, module, text, left_out=left_out))
        return found

    def run_test(self, execution: CaseExecution) -> UnitTestRun:
        solution, case = execution.solution, execution.case
        assert case.test
        selector = _Selector.of(case.test)
        built = _build(solution, case.test.file, case.files, selector.types)
        if isinstance(built, CompileError):
            return UnitTestRun(RunOutcome(0, 0, 0, 0), _not_compiled(built, solution.program))
        token, limits = os.urandom(16).hex(), execution.limits
        limits = replace(limits, cpu_seconds=limits.cpu_seconds + _START_SECONDS)
        lines = (token, selector.id, *selector.after)
        outcome, result = _run(solution, built, limits, lines, execution.output, TestResult)
        start = result.start_seconds if result and result.start_seconds > 0 else _START_SECONDS
        own_seconds = max(outcome.cpu_seconds - min(start, _START_SECONDS), 0)
        outcome = replace(outcome, cpu_seconds=own_seconds)
        if not result:
            return UnitTestRun(outcome, None)
        if result.token == token:
            return UnitTestRun(outcome, Report(Status.PASSED))
        if result.token:
            return UnitTestRun(outcome, None)
        tests = _test_source(case.test.file, case.files, selector.types)
        return UnitTestRun(outcome, _failure(result, selector, solution.program.source, tests))


def _junit_of(problem: Problem) -> JUnit:
    assert problem.unit_tests
    return replace(read_jars(problem.unit_tests.junit), may_leave_out=not _keeps_units(problem))


def _keeps_units(problem: Problem) -> bool:
    """True if the solution also runs as a program, or is the reference that lists the tests."""
    assert problem.unit_tests
    return not (problem.has_only_tests and problem.unit_tests.listed)


def _teacher_outlines(problem: Problem) -> dict[str, JavaOutline]:
    assert problem.unit_tests
    paths = {one.name: one.content for file in problem.unit_tests.files for one in file.files}
    return sources.outlines_of((name, path.read_bytes()) for name, path in paths.items())


def _solution_types(problem: Problem) -> frozenset[str]:
    assert problem.unit_tests
    one_of_each_file = {test.file: test for test in problem.unit_tests.listed}.values()
    return frozenset(name for test in one_of_each_file for name in _Selector.of(test).types)


def _needs(problem: Problem) -> sources.Needs:
    assert problem.unit_tests
    outlines, types = _teacher_outlines(problem), _solution_types(problem)
    given = [outline for outline in outlines.values() if types.isdisjoint(outline.types)]
    return sources.Needs(types, frozenset().union(*map(sources.full_names, given)))


def _types_taken(reference: Source, file: UnitTestFile) -> tuple[str, ...]:
    """Return the reference solver's classes that the test file, or one of its helpers, may use."""
    tests = sources.outlines_of((one.name, one.content.read_bytes()) for one in file.files)
    outlines = sources.outlines_of(one for one in reference.files if one[0] in reference.units)
    declared = {name for outline in outlines.values() for name in outline.types}
    declared -= set(tests[file.name].types)
    own = [outline for outline in tests.values() if declared.isdisjoint(outline.types)]
    if not sources.loads_by_name(own):
        declared &= sources.names_used_by(own)
    return tuple(sorted(declared))


def _test_source(test_file: str, files: Sequence[CaseFile], types: Collection[str]) -> Source:
    """Return a test file with its helpers and data, but without starter code for the `types`."""
    texts = {file.name: file.content.read_bytes() for file in files}
    outlines = sources.outlines_of(texts.items())
    units = tuple(name for name, one in outlines.items() if set(one.types).isdisjoint(types))
    return Source(test_file, tuple(texts.items()), test_file, units=units)


def _build(
    solution: BuiltSolution, test_file: str, files: Sequence[CaseFile], types: Collection[str]
) -> Runnable | CompileError:
    """Return the program that runs the tests of one file. It is built only once."""
    worker, language = solution.worker, solution.program.language
    junit = solution.program.source.junit
    assert junit
    tests = replace(_test_source(test_file, files, types), junit=junit)
    tools = worker.runner("compiler", language), solution.rules.limits.compile_seconds
    key = key_of(junit=junit.digest, language=language.version)
    runner = worker.build_once(key, partial(building.compile_runner, junit, language, *tools))

    def make() -> Runnable | CompileError:
        built = building.compile_tests(tests, solution.runnable, types, *tools)
        if isinstance(built, CompileError):
            return built
        assert isinstance(runner, Runnable)
        return building.assembled(junit, runner, built, solution.runnable)

    digest = make_program(tests, language).digest
    return worker.build_once(key_of(tests=digest, of=solution.program.digest, types=types), make)


def _classes_of(file: UnitTestFile, built: Runnable) -> tuple[str, ...]:
    """Return the classes that were compiled from the test file itself."""
    text = next(one.content for one in file.files if one.name == file.name).read_bytes()
    declared = sources.full_names(sources.outlines_of([(file.name, text)])[file.name])
    return tuple(name for name in building.class_names(built) if name.partition("$")[0] in declared)


def _listing(
    solution: BuiltSolution, built: Runnable, classes: Sequence[str], file: str
) -> Listing:
    limits = replace(solution.rules.limits, cpu_seconds=_LISTING_SECONDS, stop_factor=1)
    with AnonymousFile() as output:
        outcome, listing = _run(solution, built, limits, ("", "", *classes), output, Listing)
    if not listing:
        reason = visible(outcome.stderr.partition(b"\n")[0]) or "System.exit was called"
        if outcome.stopped:
            reason = f"it was stopped at its {outcome.stopped} limit"
    elif listing.failures:
        failure = listing.failures[0]
        reason = visible(f"{failure.title} fails with {'; '.join(map(str, failure.thrown))}")
    else:
        return listing
    raise UsageError(
        f"{file} does not run to its end with {solution.program.source.name}: {reason}. "
        "Correct one of the two."
    )


def _run(
    solution: BuiltSolution,
    built: Runnable,
    limits: Limits,
    lines: Sequence[str],
    output: AnonymousFile,
    kind: type[_Record],
) -> tuple[RunOutcome, _Record | None]:
    """Give the runner these lines. Return how it ended, and its report if it has written one."""
    with AnonymousFile.holding(f"{line}\n".encode() for line in lines) as given:
        outcome = solution.runner.run(Request(built, limits, given, output))
    report = solution.runner.read_scratch(building.REPORT_FILE, _MAX_REPORT_BYTES)
    try:
        return outcome, msgspec.json.decode(report, type=kind)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
        return outcome, None


def _not_compiled(error: CompileError, program: Program) -> Report:
    """Describe why a test file was not built. Only an error in the solution has a cause."""
    hint: Hint | None = _DOES_NOT_FIT
    if error.cause:
        hint = hints_of(program.language).for_compile_error(error, program.source)
    return Report(
        Status.NOT_COMPILED, details=error.details, compile_error=replace(error, hint=hint)
    )


def _failure(result: TestResult, selector: _Selector, solution: Source, tests: Source) -> Report:
    if result.is_skipped:
        return Report(Status.SKIPPED, result.thrown[0].message if result.thrown else "")
    if not result.thrown:
        return Report(Status.MISSING)
    thrown = result.thrown[0]
    frames = [frame for one in reversed(result.thrown) for frame in one.frames]
    place = next(iter(places_in(solution, frames)), None)
    details = _details(result.thrown, selector.title, tests)
    if thrown.is_assertion:
        return Report(Status.FAILED, thrown.message.strip(), details, place)
    if not thrown.message:  # it only wraps its cause, as ExceptionInInitializerError does
        thrown = result.thrown[-1]
    headline = str(thrown).partition("\n")[0]
    return Report(Status.ERROR, headline, details, crash=replace(crash_by(headline), place=place))


def _details(chain: Sequence[Thrown], title: str, tests: Source) -> str:
    """Return the test's display name, its lines that were running, and the exceptions."""
    lines = [title] if title else []
    for place in reversed(places_in(tests, chain[0].frames)):
        lines.append(f"{posixpath.basename(place.file)}:{place.line}: {place.code}")
    lines.append((chain[0].is_assertion and chain[0].message.strip()) or str(chain[0]))
    lines += (f"caused by {cause}" for cause in chain[1:])
    return "\n".join(lines)
