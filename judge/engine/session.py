"""Judge one submission on one problem."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from judge.engine.job import JudgingRules
from judge.engine.local import LocalExecutor, default_slots
from judge.engine.schedule import GroupRun, combine, run_groups
from judge.engine.validation import Validation, validate
from judge.engine.worker import Worker
from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_data
from judge.formats.ignored_programs import refuse_ignored
from judge.formats.workspace import Workspace
from judge.languages import Toolchains, UnknownLanguageError, read_source, with_constants, with_kit
from judge.model.diagnosis import Mismatch
from judge.model.problem import Case, Group, Problem
from judge.model.program import Limits, Program
from judge.model.result import RunResult
from judge.sandbox import AnonymousFile, Sandbox, find_sandbox
from judge.text import shorten, visible

OnProgress = Callable[[int, int], None]
"""Told how many steps are done, of how many."""

_EXCERPT_LINES = 12


def confine(
    workspace: Workspace, problems: Iterable[Problem], *others: Path, wanted: bool = True
) -> Sandbox:
    """A sandbox that hides these problems even if they lie among an interpreter's libraries."""
    secrets = [workspace.problems, workspace.reference, workspace.submissions, *others]
    for problem in problems:
        secrets += [problem.folder, *(path.parent for path in problem.references)]
    return find_sandbox(secrets, confined=wanted)


def toolchains_of(workspace: Workspace, python: str | None = None) -> Toolchains:
    return Toolchains(python or workspace.python, workspace.settings.languages)


@contextlib.contextmanager
def open_session(
    problem: Problem, workspace: Workspace, slots: int | None = None
) -> Iterator["Session"]:
    with LocalExecutor(slots or default_slots(), confine(workspace, [problem])) as executor:
        yield Session(problem, toolchains_of(workspace), executor)


class Session:
    """A problem, ready to judge on."""

    def __init__(self, problem: Problem, toolchains: Toolchains, executor: LocalExecutor) -> None:
        refuse_ignored(problem.ignored_judges)
        self.problem, self.toolchains, self.executor = problem, toolchains, executor
        self._excerpts: dict[tuple[Case, int | None], tuple[str, str]] = {}
        self.rules = JudgingRules(
            problem.limits,
            problem.comparison,
            self.tool(problem.checker) if problem.checker else None,
            problem.checker_seconds,
            problem.interactive,
            problem.checker_memory_mb,
            judge_message_is_public=problem.format == "judge",
        )
        if problem.time_rule:
            from judge.engine.time_limit import with_derived_limit

            self.problem = with_derived_limit(
                problem,
                list(filter(None, map(self._optional_tool, problem.time_rule.submissions))),
                lambda program, group, limits: self.judge(program, [group], limits=limits),
            )
            self.rules = replace(self.rules, limits=self.problem.limits)

    def tool(self, path: Path) -> Program:
        """One of the problem's own programs."""
        source = read_source(path, self.toolchains.extensions, follow_links=True)
        if self.problem.format == "icpc":
            from judge.formats.icpc.names import without_misnamed

            source = without_misnamed(source)
        return self.toolchains.program(with_kit(with_constants(source, self.problem.constants)))

    @cached_property
    def references(self) -> list[Program]:
        """Those that can run here: a package's accepted submissions come in many languages."""
        return list(filter(None, map(self._optional_tool, self.problem.references)))

    @cached_property
    def _validator(self) -> Program | None:
        return self._optional_tool(self.problem.validator) if self.problem.validator else None

    def _optional_tool(self, path: Path) -> Program | None:
        try:
            return self.tool(path)
        except (UnknownLanguageError, JudgeError):
            if self.problem.format == "judge":
                raise
            return None

    @property
    def can_validate(self) -> bool:
        return self._validator is not None

    def validate(self, worker: Worker, text: bytes, arguments: Sequence[str] = ()) -> Validation:
        if not self._validator:
            self._refuse_ignored("validator")
            return Validation(None, ())
        return validate(
            worker, self._validator, text, arguments, is_icpc=self.problem.format == "icpc"
        )

    def solve(self, worker: Worker, text: bytes) -> bytes:
        name = self.problem.name
        if self.problem.interactive:
            raise UsageError(
                f"{name} is interactive, so no solver can answer a new input. Use --case."
            )
        if not self.references:
            self._refuse_ignored("solver")
            raise UsageError(
                f"{name} has no reference solver to answer an input. Put one in reference/{name}/."
            )
        with AnonymousFile.holding([text]) as given, AnonymousFile() as stdout:
            worker.run_tool("reference", self.references[0], given, stdout)
            return stdout.read()

    def _refuse_ignored(self, role: str) -> None:
        refuse_ignored([found for found in self.problem.ignored_programs if found.role == role])

    def judge(
        self,
        program: Program,
        groups: Sequence[Group],
        *,
        run_all: bool = False,
        limits: Limits | None = None,
        on_progress: OnProgress | None = None,
    ) -> RunResult:
        rules = replace(self.rules, limits=limits or self.rules.limits)
        runs = [GroupRun(program, rules, group, run_all=run_all) for group in groups]
        done, total = 0, sum(len(group.cases) for group in groups)

        def count(*_: object) -> None:
            nonlocal done
            done += 1
            if on_progress:
                on_progress(done, total)

        list(run_groups(runs, self.executor, count, run_ahead=True))
        return replace(combine(self.problem, runs), unconfined=self.executor.sandbox.shortfall)

    def with_input_excerpt(self, result: RunResult) -> RunResult:
        """Add the failing puzzle's input, or else the head of the failing case's."""
        failure = result.failure
        if not failure:
            return result
        cases = (case for group in result.groups for case in group.group.cases)
        case = next(case for case in cases if case.name == failure.name)
        at = failure.mismatch
        key = case, at.puzzle_index if at else None  # a class fails on the same few
        if key not in self._excerpts:
            work = self.executor.call(lambda worker: self._excerpt(worker, case, at))
            try:
                self._excerpts[key] = work.result()
            except JudgeError:  # the input is unreadable, which the failure itself says
                return result
        caption, excerpt = self._excerpts[key]
        return replace(result, input_caption=caption, input_excerpt=excerpt)

    @contextlib.contextmanager
    def own_input(self, path: Path) -> Iterator[Group]:
        """A group of one case: the user's input, with the reference's answer."""
        import tempfile

        with tempfile.TemporaryDirectory(prefix="judge-input-") as folder:
            given, answer = Path(folder, "own.in"), Path(folder, "own.ans")
            case = replace(self.problem.cases[-1], name=str(path), input=given, answer=answer)
            try:
                case.input.write_bytes(b"".join(read_data(path)))  # it may be a pipe
            except JudgeError as error:
                raise UsageError(f"{error}.") from None
            self.executor.call(lambda worker: self._write_answer(worker, case)).result()
            yield Group("input", (case,), is_sample=True)

    def _write_answer(self, worker: Worker, case: Case) -> None:
        text = case.input.read_bytes()
        if complaint := self.validate(worker, text, case.validator_arguments).complaint:
            raise UsageError(
                f"{case.name} is not a valid input: {complaint}. "
                f"`judge show {self.problem.name}` gives the format."
            )
        case.answer.write_bytes(self.solve(worker, text))

    def _excerpt(self, worker: Worker, case: Case, mismatch: Mismatch | None) -> tuple[str, str]:
        from judge.compare.lines import each_line

        caption, first, count = "Input", 1, None
        with AnonymousFile.holding(read_data(case.input)) as given:
            if mismatch and mismatch.puzzle_index is not None and self.can_validate:
                with contextlib.suppress(JudgeError):  # the head of the input will do
                    marks = self.validate(worker, given.read())
                    starts = marks.puzzle_starts[mismatch.puzzle_index :]
                    if starts:
                        first, count = starts[0], starts[1] - starts[0] if starts[1:] else None
                        caption = f"Input of PUZZLE #{mismatch.puzzle} (from line {first})"
            with given.open() as file:
                most = min(count or _EXCERPT_LINES + 1, _EXCERPT_LINES + 1)
                lines = list(islice(each_line(file), first - 1, first - 1 + most))
        shown = [shorten(visible(line[:400].expandtabs(4)), 76) for line in lines[:_EXCERPT_LINES]]
        return caption, "\n".join(shown + ["..."] * (len(lines) > _EXCERPT_LINES))
