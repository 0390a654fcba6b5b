"""List a problem's unit tests with its reference solver, and keep that list by content.

The list never comes from a student's run. An exported problem has no reference solver, so it
carries its list in a file.
"""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge import cache
from judge.engine.executors.local import LocalExecutor, default_slots
from judge.engine.session import Session
from judge.errors import JudgeError, UsageError
from judge.execution.case_execution import BuiltSolution
from judge.execution.rules import JudgingRules
from judge.execution.worker import TOOL_LIMITS, Worker
from judge.formats.cases import file_digest, read_whole
from judge.formats.own.unit_test_files import TEST_LIST_FILE
from judge.formats.own.unit_tests import with_tests
from judge.graders.registry import unit_test_grader
from judge.hashing import key_of, own_source_digest
from judge.languages import Toolchains
from judge.model.problem import Group, Problem, UnitTest, UnitTestFile, UnitTestPlan
from judge.model.program import Program
from judge.model.result import Verdict
from judge.sandbox import Sandbox
from judge.text import visible

_CACHE = "tests"


class _ListedFile(Struct, frozen=True):
    """The entry for one test file in `TEST_LIST_FILE`."""

    digest: str
    tests: list[UnitTest]


class _ListTests(Struct, frozen=True):
    """The task that lists the tests in one file."""

    reference: Program
    rules: JudgingRules
    file: UnitTestFile
    module: str

    def run(self, worker: Worker) -> list[UnitTest]:
        runnable = worker.build_tool("reference", self.reference)
        solution = BuiltSolution(worker, self.reference, runnable, self.rules, "reference")
        return unit_test_grader(self.file.name).list_tests(solution, self.file, self.module)


def with_listed_tests(problem: Problem, toolchains: Toolchains, sandbox: Sandbox) -> Problem:
    """Return the problem with its tests as cases. Raise UsageError if they cannot be listed."""
    plan = problem.unit_tests
    assert plan
    if len({unit_test_grader(file.name).name for file in plan.files}) > 1:
        raise UsageError(f"{problem.folder} has tests in several languages. Keep those of one.")
    if problem.authoring.references:
        listed = with_tests(problem, _listed_tests(problem, plan, toolchains, sandbox))
    else:
        listed = with_tests(problem, _carried_tests(problem, plan.files))
    unit_test_grader(plan.files[0].name).check(listed)
    return listed


def _listed_tests(
    problem: Problem, plan: UnitTestPlan, toolchains: Toolchains, sandbox: Sandbox
) -> list[UnitTest]:
    try:
        with LocalExecutor(1, sandbox) as executor:
            # A command that judges will refuse what is ignored. Others may go on.
            session = Session(replace(problem, ignored_programs=()), toolchains, executor)
            return [test for file in plan.files for test in _tests_in(file, plan.module, session)]
    except JudgeError as error:
        raise UsageError(f"cannot list the tests of {problem.name}: {error}") from None


def _tests_in(file: UnitTestFile, module: str, session: Session) -> list[UnitTest]:
    problem = session.problem
    reference = session.solution(problem.authoring.references[0])
    key = _key_of(file, module, problem, reference)
    if known := cache.recall(_CACHE, key):
        return msgspec.json.decode(known, type=list[UnitTest])
    rules = replace(session.rules, limits=TOOL_LIMITS)
    tests = session.executor.run(_ListTests(reference, rules, file, module))
    cache.remember(_CACHE, key, msgspec.json.encode(tests))
    return tests


def require_passable_tests(problem: Problem, toolchains: Toolchains, sandbox: Sandbox) -> None:
    """Raise UsageError if the reference solver earns nothing on one of the problem's tests.

    Such a test would cost right programs their points. It may pass elsewhere, as when it needs an
    earlier test or a second process.
    """
    assert problem.unit_tests
    tests = tuple(case for case in problem.cases if case.test)
    with LocalExecutor(default_slots(), sandbox, may_fork=False) as executor:
        session = Session(problem, toolchains, executor)
        reference = session.solution(problem.authoring.references[0])
        files = problem.unit_tests.files
        key = key_of(
            files=[_key_of(file, problem.unit_tests.module, problem, reference) for file in files],
            tests=[case.test for case in tests],
        )
        if cache.recall(_CACHE, key):
            return
        result = session.judge(reference, [Group("", tests)], run_all=True, limits=TOOL_LIMITS)
    for case in result.cases:
        if case.verdict is not Verdict.AC and case.share is None:
            raise UsageError(
                f"the reference solver of {problem.name} fails the test {visible(case.name)}: "
                f"{case.message}. Correct one of them, or take the test out of its group. "
                f"`judge verify {problem.name}` names all such tests."
            )
    cache.remember(_CACHE, key, b"passed")


def _key_of(file: UnitTestFile, module: str, problem: Problem, reference: Program) -> str:
    """Return a digest of all that the tests in a file depend on."""
    return key_of(
        judge=own_source_digest("graders"),
        framework=unit_test_grader(file.name).version(problem),
        reference=reference.digest,
        module=module,
        file=file.name,
        files={one.name: file_digest(one.content, raw=True) for one in file.files},
    )


def _carried_tests(problem: Problem, files: Sequence[UnitTestFile]) -> list[UnitTest]:
    path = problem.folder / TEST_LIST_FILE
    if not path.is_file():
        raise UsageError(
            f"{problem.name} has no reference solver, with which its tests are listed. Put one in "
            f"reference/{problem.name}/."
        )
    try:
        listed = msgspec.json.decode(read_whole(path), type=dict[str, _ListedFile])
    except msgspec.MsgspecError as error:
        raise UsageError(f"{path} is damaged ({error}). Restore it.") from None
    for file in files:
        source = problem.folder / file.name
        if file.name not in listed or listed[file.name].digest != file_digest(source):
            raise UsageError(
                f"{source} has changed since the problem was exported, and there is no reference "
                "solver to list its tests again. Restore it, and run your own tests without judge."
            )
    return [test for file in files for test in listed[file.name].tests]


def carried_list(problem: Problem, files: Sequence[UnitTestFile]) -> dict[str, bytes]:
    """Return the file, by its name, with which an export knows the tests in these files."""
    assert problem.unit_tests
    listed = {
        file.name: _ListedFile(
            file_digest(problem.folder / file.name),
            [test for test in problem.unit_tests.listed if test.file == file.name],
        )
        for file in files
    }
    return {TEST_LIST_FILE: msgspec.json.format(msgspec.json.encode(listed), indent=1) + b"\n"}
