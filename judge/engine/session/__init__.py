"""Judge one submission on one problem."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.engine.executors.local import LocalExecutor, default_slots
from judge.engine.executors.waiting import result_of
from judge.engine.group_run import GroupRun, combine
from judge.engine.rules import JudgingRules
from judge.engine.schedule import run_groups
from judge.engine.setter_programs import SetterPrograms
from judge.errors import JudgeError, UsageError
from judge.formats.cases import file_digest, read_whole
from judge.formats.ignored_programs import complaints, refuse_ignored
from judge.formats.registry import format_of
from judge.formats.workspace import Workspace
from judge.languages import Toolchains, UnknownLanguageError, family_of, make_program
from judge.model.diagnosis import Puzzle
from judge.model.problem import Case, Group, Problem, Start
from judge.model.program import Harness, Limits, Program
from judge.model.result import RunResult
from judge.sandbox import Sandbox, find_sandbox

if TYPE_CHECKING:
    from judge.engine.session.handed_out import HandedOutFiles
    from judge.engine.session.included import IncludedFiles
    from judge.engine.session.validators import Validators
    from judge.engine.tasks.tools import Solver, Validator

OnProgress = Callable[[int, int], None]
"""Told how many steps are done, of how many; 0 while that is not known."""


def confine(
    workspace: Workspace, problems: Iterable[Problem], *others: Path, wanted: bool = True
) -> Sandbox:
    """A sandbox that hides these problems even if they lie among an interpreter's libraries."""
    secrets = [workspace.problems, workspace.reference, workspace.submissions, *others]
    for problem in problems:
        secrets += [problem.folder, *(path.parent for path in problem.authoring.references)]
    return find_sandbox(secrets, confined=wanted)


def toolchains_of(workspace: Workspace, python: str | None = None) -> Toolchains:
    return Toolchains(python or workspace.python, workspace.settings.languages)


def harness_of(problem: Problem) -> Harness | None:
    if not problem.driver:
        return Harness(None, True) if problem.ignores_prompts else None
    from judge.languages.python.driver import parse_driver

    driver = parse_driver(read_whole(problem.driver), problem.driver)
    return Harness(driver, problem.ignores_prompts)


def starters_of(problem: Problem) -> list[bytes]:
    """The Python files that the setter hands out."""
    paths = (problem.folder / name for name in problem.handed_out if name.endswith(".py"))
    return [read_whole(path) for path in paths if path.is_file()]


def _handed_out(problem: Problem, toolchains: Toolchains) -> "HandedOutFiles | None":
    if not problem.handed_out:
        return None
    from judge.engine.session.handed_out import HandedOutFiles

    files = HandedOutFiles(problem, toolchains.extensions)
    return files if files.paths else None


@contextlib.contextmanager
def open_session(
    problem: Problem,
    workspace: Workspace,
    slots: int | None = None,
    on_progress: OnProgress | None = None,
) -> Iterator["Session"]:
    with LocalExecutor(slots or default_slots(), confine(workspace, [problem])) as executor:
        yield prepare_session(problem, toolchains_of(workspace), executor, on_progress)


def prepare_session(
    problem: Problem,
    toolchains: Toolchains,
    executor: LocalExecutor,
    on_progress: OnProgress | None = None,
    *,
    defers_limit: bool = False,
) -> "Session":
    """Where the time limit must be derived, this runs the problem's own submissions.

    If it `defers_limit`, the session's problem may have the least limit instead.
    """
    if on_progress:  # a bar can appear from here on: its thread must start after the workers
        on_progress(0, 0)
    session = Session(problem, toolchains, executor)
    if problem.time_rule:
        from judge.engine.time_limit import with_derived_limit, with_least_limit

        session.problem = (
            with_least_limit(session) if defers_limit else with_derived_limit(session, on_progress)
        )
    return session


class Session:
    """A problem, with the means to run programs on it."""

    def __init__(self, problem: Problem, toolchains: Toolchains, executor: LocalExecutor) -> None:
        refuse_ignored(problem.ignored_judges)
        self.problem, self.toolchains, self.executor = problem, toolchains, executor
        self.format, self.harness = format_of(problem), harness_of(problem)
        self.programs = SetterPrograms(problem, toolchains)
        self._checker = self.programs.checker() if problem.checker else None
        self.handed_out = _handed_out(problem, toolchains)
        self._excerpts: dict[tuple[Case, Puzzle | None], tuple[str, str]] = {}
        self._digests: dict[tuple[Path, bool], str] = {}

    @property
    def rules(self) -> JudgingRules:
        problem = self.problem
        return JudgingRules(
            problem.limits,
            problem.comparison,
            self._checker,
            problem.checker_seconds,
            problem.interactive,
            problem.checker_memory_mb,
        )

    def data_digest(self, path: Path, *, raw: bool = False) -> str:
        """Each file is read for it once."""
        if (path, raw) not in self._digests:
            self._digests[path, raw] = file_digest(path, raw=raw)
        return self._digests[path, raw]

    def digests_of(self, case: Case) -> tuple[str, str]:
        """Of its input and its answer."""
        raw = case.is_raw
        return self.data_digest(case.input, raw=raw), self.data_digest(case.answer, raw=raw)

    def solution(self, path: Path, start: Start | None = None) -> Program:
        """One of the problem's own solvers or sample submissions."""
        if start := start or dict(self.problem.authoring.starts).get(path):
            from judge.engine.session.stated_start import started

            return self.harnessed(started(path, start, self.problem, self.toolchains))
        is_solver = path in self.problem.authoring.references
        return self.harnessed((self.programs.program if is_solver else self.programs.alone)(path))

    def harnessed(self, program: Program) -> Program:
        """A solution, to be started as the problem asks. Raises UsageError if it cannot be."""
        if self.problem.included:
            program = self.included.added_to(program)
        if self.handed_out:
            program = self.handed_out.added_to(program)
        source, language = program.source, program.language
        if language.family != "python" and self.problem.driver:
            raise UsageError(
                f"{source.name} is in {language.name}, but {self.problem.name} is tested through "
                "its driver.py, which can import only Python. Write it in Python."
            )
        if language.family != "python" or source.harness or not self.harness:
            return program
        if self.harness.driver and self.harness.driver.text.split() == source.main_text.split():
            raise UsageError(
                f"{source.name} is the driver of {self.problem.name}, which judge runs by itself. "
                "Name the file that has your functions."
            )
        return make_program(replace(source, harness=self.harness), language)

    @cached_property
    def included(self) -> "IncludedFiles":
        from judge.engine.session.included import IncludedFiles

        return IncludedFiles(self.problem)

    def forbidden_in(self, program: Program, *, compiles: bool = True) -> list[str]:
        """Its uses of what the problem forbids, in words."""
        if not (names := self.problem.forbidden):
            return []
        from judge.languages.forbidden import forbidden_in

        source = self.handed_out.removed_from(program.source) if self.handed_out else program.source
        return forbidden_in(source, family_of(program.language), names, compiles=compiles)

    def runnable_programs(self, paths: Iterable[Path]) -> Iterator[Program]:
        """The solutions that can run here: a package's programs come in many languages."""
        for path in paths:
            try:
                yield self.solution(path)
            except (UnknownLanguageError, JudgeError):
                if self.format.is_strict:
                    raise

    @cached_property
    def validators(self) -> "Validators":
        from judge.engine.session.validators import Validators

        return Validators(self.problem, self.programs)

    @cached_property
    def validator(self) -> "Validator":
        """For inputs that the problem does not have."""
        return self.validators.for_new_inputs()

    @cached_property
    def solver(self) -> "Solver":
        from judge.engine.tasks.tools import Solver

        name = self.problem.name
        if self.problem.interactive:
            return Solver(
                None, f"{name} is interactive, so no solver can answer a new input. Use --case."
            )
        try:
            program = next(self.runnable_programs(self.problem.authoring.references), None)
        except (UsageError, JudgeError) as error:
            return Solver(None, str(error))
        if program or self._ignored("solver"):
            return Solver(program, self._ignored("solver"))
        lack = f"{name} has no reference solver to answer an input. Put one in reference/{name}/."
        return Solver(None, lack, is_absent=True)

    def _ignored(self, role: str) -> str:
        return complaints(found for found in self.problem.ignored_programs if found.role == role)

    def judge(
        self,
        program: Program,
        groups: Sequence[Group],
        *,
        run_all: bool = False,
        limits: Limits | None = None,
        on_progress: OnProgress | None = None,
        shown_lines: int = 0,
    ) -> RunResult:
        rules = replace(self.rules, limits=limits or self.problem.limits, shown_lines=shown_lines)
        runs = [GroupRun(program, rules, group, run_all=run_all) for group in groups]
        done, total = 0, sum(len(group.cases) for group in groups)

        def count(*_: object) -> None:
            nonlocal done
            done += 1
            if on_progress:
                on_progress(done, total)

        list(run_groups(runs, self.executor, count, run_ahead=True))
        return replace(combine(self.problem, runs), unconfined=self.executor.sandbox.shortfall)

    def with_compiler_warnings(self, program: Program, judge: Callable[[], RunResult]) -> RunResult:
        """They take a compilation of their own, so that no verdict can depend on them.

        It runs beside the ordinary one if there is a slot to spare.
        """
        if not family_of(program.language).has_inspector:
            return judge()
        from judge.engine.tasks.inspection import Warnings

        task, executor = Warnings(program, self.problem.limits), self.executor
        begun = executor.submit(task) if executor.slots > 1 else None
        if not (result := judge()).compile_error:
            with contextlib.suppress(JudgeError, OSError):  # the report is good without them
                return replace(result, compiler_warnings=result_of(begun or executor.submit(task)))
        return result

    def with_input_excerpt(self, result: RunResult) -> RunResult:
        """Add the failing puzzle's input, or else the head of the failing case's."""
        failure = result.failure
        if not failure:
            return result
        case = result.case_named(failure.name)
        at = failure.puzzle
        key = case, at  # a class fails on the same few
        if key not in self._excerpts:
            from judge.engine.tasks.excerpt import Excerpt

            try:
                validator = self.validator if at else None
                self._excerpts[key] = self.executor.run(Excerpt(case.input, at, validator))
            except JudgeError:  # the input is unreadable, which the failure itself says
                return result
        caption, excerpt = self._excerpts[key]
        return replace(result, input_caption=caption, input_excerpt=excerpt)
