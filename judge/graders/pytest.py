"""Unit tests in Python: pytest's, and unittest's, which pytest runs too."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.execution.case_execution import BuiltSolution, CaseExecution
from judge.formats.cases import SAMPLE, group_name, read_whole
from judge.formats.format import PROBLEM_FILE
from judge.formats.own.handed_out import files_for_programs
from judge.graders.grader import Judgement
from judge.graders.pytest_runs import (
    Failure,
    GuestReport,
    GuestRun,
    Line,
    ListedTest,
    NoPytestError,
    PytestRuns,
    advice_on_pytest,
    can_run_pytest,
    pytest_version,
)
from judge.graders.unit_tests import Report, Status, UnitTestGrader, UnitTestRun
from judge.languages.crash import Crash, Frame
from judge.languages.places import escaped, place_in
from judge.languages.python.driver import driver_for_tests, with_driver_fault
from judge.languages.python.guest.start import MODULE
from judge.languages.python.tracebacks import read_report
from judge.model.diagnosis import DriverFault, Hint, Place, Printed, Suspicion, Uncaught
from judge.model.problem import LeftOut, Problem, UnitTest, UnitTestFile
from judge.model.program import DRIVER_PATH, Harness, Program, Source
from judge.model.result import CaseResult, RunOutcome, Verdict
from judge.text import last_line, visible

_VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
_GUARD = 'Put it under `if __name__ == "__main__":`, or remove it.'
_HINTS = MappingProxyType(
    {
        DriverFault.LACKS_NAME: Hint(
            "lacks a name that the tests use",
            "The tests need a function or a class that your file does not have. Spell its name as "
            "the statement does, capitals included, and start its definition at the left margin.",
        ),
        DriverFault.PARAMETERS: Hint(
            "parameters differ from the statement's",
            "The tests call this function as the statement describes it, and its parameters do "
            "not fit. Compare them with the statement's.",
        ),
        DriverFault.NO_RESULT: Hint(
            "gives the tests None",
            "The test got None from your function. `return` the answer on every way through it: "
            "printing it is not enough.",
        ),
        DriverFault.FAILS_ON_IMPORT: Hint(
            "fails while it is imported",
            f"The tests import your file, and the code outside its functions failed. {_GUARD}",
        ),
        DriverFault.READS_ON_IMPORT: Hint(
            "reads input outside its functions",
            "The tests import your file, and there is no input for the code outside its "
            f"functions. {_GUARD}",
        ),
    }
)


class _Selector(Struct, frozen=True, omit_defaults=True):
    """What the listing with the reference solver has shown about a test."""

    shortcut: str = ""
    """How to call the test without pytest, if that gives the same result."""
    position: tuple[int, ...] = ()
    """Its index among the tests of its function, their number, and a digest of their names."""
    starters: tuple[str, ...] = ()
    """The problem's modules of which the reference has its own version. So may each solution."""
    libraries: tuple[str, ...] = ()
    """The problem's modules that the reference has unchanged."""

    @classmethod
    def of(cls, test: UnitTest) -> "_Selector":
        return msgspec.json.decode(test.selector, type=cls)


class PytestGrader(UnitTestGrader):
    name = "pytest"
    family = "python"

    def version(self, problem: Problem) -> str:
        return pytest_version()

    def harness(self, problem: Problem) -> Harness:
        """To find the student's file among others, the tests count as a driver that imports it."""
        plan = problem.unit_tests
        assert plan
        files = {one for file in plan.files for one in file.files if one.name.endswith(".py")}
        return Harness(driver_for_tests([read_whole(one.content) for one in files], plan.module))

    def prepare(self, problem: Problem, program: Program) -> Program:
        program = super().prepare(problem, program)
        if not can_run_pytest(program.language):
            raise UsageError(advice_on_pytest(program.language))
        return program

    def suspicions_in(self, source: Source) -> Sequence[Suspicion]:
        from judge.languages.python.tricks import suspicions_in

        return suspicions_in(source)

    def check(self, problem: Problem) -> None:
        """Refuse a part of the solution that lies among the tests, where it would serve anyone."""
        assert problem.unit_tests
        handed_out = set(files_for_programs(problem).values())
        for test in {test.file: test for test in problem.unit_tests.listed}.values():
            selector = _Selector.of(test)
            for name in (*selector.starters, *selector.libraries):
                if problem.folder / name not in handed_out:
                    raise UsageError(
                        f"{problem.folder / name} is a module that the reference solver has too. "
                        f"If students get it, list it under `handout` in {PROBLEM_FILE}. If they "
                        "write it, remove it here. If only the tests use it, remove it from "
                        f"reference/{problem.name}/."
                    )

    def list_tests(
        self, solution: BuiltSolution, file: UnitTestFile, module: str
    ) -> list[UnitTest]:
        shared = PytestRuns(solution, file.files, module).shared_modules()
        selector = _Selector(
            starters=tuple(name for name, is_same in shared.items() if not is_same),
            libraries=tuple(name for name, is_same in shared.items() if is_same),
        )
        runs = PytestRuns(solution, file.files, module, selector.starters)
        run = runs.run(solution.rules.limits, action="list", file=file.name)
        listing = run.messages[-1] if run.messages else None
        if listing and listing.tests is not None and not listing.failure:
            return [_unit_test(listed, file.name, module, selector) for listed in listing.tests]
        why = last_line(run.outcome.stderr) or "it ended or was stopped while it was imported"
        if listing and (failure := listing.failure):
            why = _report_line(failure)
            if failure.frames:
                why += f", at {failure.frames[-1].file}, line {failure.frames[-1].line}"
            if failure.exception == "ModuleNotFoundError":
                why += f". If that is the student's file, state its name, not {module}, as `module`"
        path = next(one.content for one in file.files if one.name == file.name)
        reference = solution.program.source.name
        raise UsageError(visible(f"{path} cannot be loaded with the reference {reference}: {why}."))

    def decide(self, execution: CaseExecution) -> Judgement:
        with contextlib.suppress(NoPytestError):
            if can_run_pytest(execution.program.language):
                return super().decide(execution)
        return Judgement(Verdict.JE, RunOutcome(0, 0, 0, 0))

    def run_test(self, execution: CaseExecution) -> UnitTestRun:
        case, source = execution.case, execution.program.source
        assert case.test
        selector = _Selector.of(case.test)
        runs = PytestRuns(execution.solution, case.files, case.test.module, selector.starters)
        test = {"file": case.test.file, "name": case.test.name, "position": selector.position}
        request = {"action": "run", **test}
        run = runs.run(execution.limits, shortcut=selector.shortcut, **request)
        seen = list(run.messages)
        if selector.shortcut and run.report and run.report.status != Status.PASSED:
            run = runs.run(execution.limits, **request)
            seen += run.messages
        suspicions = tuple(
            Suspicion(one.trick, escaped(_place(one.place, source))) for one in seen if one.trick
        )
        found = run.report
        report = _report(found, runs.teachers, source, case.test.module) if found else None
        if report and _wants_last_return(report, run, execution):
            again = runs.run(execution.limits, follows_returns=True, **request)
            line = again.messages[-1].last_return if again.messages else None
            report = replace(report, place=_place(line, source))
        execution.output.append(run.printed)
        return UnitTestRun(run.outcome, report, suspicions)

    def explain(self, execution: CaseExecution, judgement: Judgement) -> CaseResult:
        if judgement.verdict is Verdict.JE:
            # As with a driver that fails there, a second run under that Python is dropped.
            message = advice_on_pytest(execution.program.language)
            fault = Uncaught("", message, DriverFault.DRIVER)
            return CaseResult(execution.case.name, Verdict.JE, message=message, uncaught=fault)
        result = super().explain(execution, judgement)
        if result.driver_fault:
            result = replace(result, hint=_HINTS[result.driver_fault])
        lines = execution.rules.shown_lines
        if lines and execution.output.size and result.verdict not in (Verdict.AC, Verdict.OLE):
            from judge.diagnose.printed import both_ends

            text = both_ends(execution.output.read().splitlines(), lines)
            result = replace(result, printed=Printed(text, is_whole=not judgement.outcome.stopped))
        return result


def _unit_test(listed: ListedTest, file: str, module: str, selector: _Selector) -> UnitTest:
    name = visible(f"{file}::{listed.name}")
    if listed.visibility not in (None, *_VISIBILITIES):
        raise UsageError(f"{name}: @visibility takes one of {', '.join(_VISIBILITIES)}.")
    if listed.weight is not None and not 0 <= listed.weight < math.inf:
        raise UsageError(f"{name}: @weight takes a number, 0 or more. judge has no penalties.")
    left_out = LeftOut.SKIPPED if listed.is_skipped else None
    selector = replace(selector, shortcut=listed.shortcut, position=listed.position)
    return UnitTest(
        file,
        listed.name,
        module,
        selector=msgspec.json.encode(selector).decode(),
        weight=listed.weight,
        is_visible=listed.visibility == "visible" if listed.visibility else None,
        failure_text=listed.failure_text,
        left_out=LeftOut.LEADERBOARD if listed.is_leaderboard else left_out,
    )


def _wants_last_return(report: Report, run: GuestRun, execution: CaseExecution) -> bool:
    """True if a student will see this failure, and a slower run can find their line in time."""
    case = execution.case
    assert case.test
    if report.status is not Status.FAILED or report.place or not execution.needs_reasons:
        return False
    is_shown = (
        execution.rules.shown_lines or case.test.is_visible or group_name(case.name) == SAMPLE
    )
    return bool(is_shown) and run.outcome.cpu_seconds < execution.limits.cpu_seconds / 10


def _place(line: Line | None, source: Source) -> Place | None:
    return place_in(source, *line) if line else None


def _report(
    found: GuestReport, teachers: Mapping[str, bytes], source: Source, module: str
) -> Report:
    status, failure = Status(found.status), found.failure
    if found.score is not None and not math.isfinite(found.score):
        raise JudgeError(f"the test has set its score to {found.score}")
    if not failure:
        return Report(status, score=found.score)
    tests = Source("", tuple(teachers.items()), "")
    places = [place_in(source if f.is_students else tests, f.file, f.line) for f in failure.frames]
    pairs = [(frame, place) for frame, place in zip(failure.frames, places, strict=True) if place]
    own = next((place for frame, place in reversed(pairs) if frame.is_students), None)
    calls = dict.fromkeys(f"{place.file}, line {place.line}: {place.code}" for _, place in pairs)
    first, _, rest = failure.text.strip().partition("\n")
    # pytest's advice on its option -v does not apply here.
    lines = (line.removesuffix(", use '-vv' to show") for line in rest.splitlines())
    details = "\n".join((*calls, *(line for line in lines if "Use -v to get" not in line)))
    if status is not Status.ERROR:
        return Report(status, first, details, own, score=found.score)
    frames = tuple(
        Frame(f.file if f.is_students else DRIVER_PATH, f.line, p.code, f.function == "<module>")
        for f, p in pairs
    )
    crash = replace(read_report(_report_line(failure)), frames=frames, place=own)
    crash = _with_fault(crash, teachers, source, module)
    return Report(status, details=details, crash=crash, score=found.score)


def _report_line(failure: Failure) -> str:
    first = failure.text.strip().partition("\n")[0]
    return f"{failure.exception}: {first}" if first else failure.exception


def _with_fault(crash: Crash, teachers: Mapping[str, bytes], source: Source, module: str) -> Crash:
    """Add the reason, if any, that the tests could not use the solution.

    The reference solver passes the tests, so no crash is blamed on them.
    """
    if crash.missing_from == module:
        crash = replace(crash, missing_from=MODULE)
    # The names that the tests use matter only for a crash outside the solution.
    texts = [text for name, text in teachers.items() if name.endswith(".py") and not crash.place]
    blamed = with_driver_fault(crash, "", source, driver_for_tests(texts, module))
    if blamed.driver_fault is DriverFault.FAILS_ON_IMPORT and crash.exception == "EOFError":
        return replace(blamed, driver_fault=DriverFault.READS_ON_IMPORT)
    return blamed if blamed.driver_fault in _HINTS else crash
