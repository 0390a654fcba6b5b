"""Check a problem's files: its answers, generated data, statements and checker."""

from collections.abc import Hashable, Iterable, Iterator

from judge.authoring.verify.findings import Advisory, fault_if_ours
from judge.authoring.verify.tasks import CheckAnswerSize, CheckBuild, Remake, TryChecker
from judge.engine.session import Session
from judge.engine.tasks import Task
from judge.errors import UsageError
from judge.formats.cases import read_whole
from judge.formats.own.manifest import staleness
from judge.graders.checking import uses_checker
from judge.inputs.generator import Generator
from judge.model.problem import Case, Group, LeftOut

_GARBAGE = (
    ("an empty output", b""),
    ("garbage text", b"?! garbage ][ -1 nan\n"),
    ("garbage bytes", b"\xff\xfe\x00\x80\n"),
)


class DataChecks:
    def __init__(self, session: Session) -> None:
        self._session, self._problem = session, session.problem
        self._generator = Generator.of(session)

    def answers(self) -> Iterator[str]:
        """Report each answer that is too large for a right program to print."""
        rules = self._session.rules
        yield from self._faults(CheckAnswerSize(rules, case) for case in self._problem.cases)
        for case in self._problem.cases:
            if case.checks_only_exit and case.exit_code is None:
                yield Advisory(f"{case.name} has no `output`, so it checks only the exit code")
        groups = (group for group in self._problem.groups if self._rewards_every_answer(group))
        if names := [group.name for group in groups]:
            yield Advisory(
                f"under `compare: contains`, a program that prints every answer earns points in "
                f"{', '.join(names)}. If the answers can be guessed, use `regex` or `lines` there"
            )

    def _rewards_every_answer(self, group: Group) -> bool:
        """True if a program could earn points in the group just by printing all its answers."""
        rules = [(case, case.comparison or self._problem.comparison) for case in group.cases]
        would_pass = [
            rule.mode == "contains"
            and case.checks_output
            and not case.output_files
            and case.allows_exit(0)
            for case, rule in rules
        ]
        earns = any(would_pass) if group.scoring == "cases" else all(would_pass)
        return earns and group.points > 0

    def duplicates(self) -> Iterator[str]:
        first: dict[Hashable, Case] = {}
        for case in self._problem.cases:
            if case.test:
                continue
            if case.is_written:  # several may look for different words in one output
                continue
            hashed = self._session.by_content(case)
            original = first.setdefault((hashed.input, hashed.arguments, hashed.files), case)
            # A link is how a setter puts one case in two groups on purpose.
            if original is not case and not original.input.samefile(case.input):
                message = f"{case.name} has the same input as {original.name}"
                yield fault_if_ours(self._problem, message)

    def data(self) -> Iterator[str]:
        """Report the problem's warnings, and each case that differs from what its plan makes."""
        for message in self._problem.warnings:
            yield fault_if_ours(self._problem, message)
        yield from map(Advisory, self._problem.remarks)
        cases = {case.name: case for case in self._problem.cases}
        is_known_stale = bool(staleness(self._problem))
        yield from self._faults(
            Remake(self._generator, recipe, cases.get(recipe.name), is_known_stale)
            for recipe in self._problem.authoring.plan
        )

    def skipped_tests(self) -> Iterator[str]:
        plan = self._problem.unit_tests
        for test in plan.listed if plan else ():
            if test.left_out is LeftOut.SKIPPED:
                yield f"{test.id} is marked to be skipped or to fail. Remove the mark, or the test"

    def statements(self) -> Iterator[str]:
        from judge.authoring.statement import read_statement, statement_files

        problem = self._problem
        paths = statement_files(problem)
        if not paths and self._session.format.is_strict:
            yield Advisory("there is no statement.md")
        for path in paths:
            try:
                statement = read_statement(problem, path)
            except UsageError as error:
                yield fault_if_ours(problem, str(error))
                continue
            for flaw in statement.flaws:
                message = statement.describe(flaw)
                yield fault_if_ours(problem, message) if flaw.is_fault else Advisory(message)

    def broken_checker(self) -> str | None:
        """Return the reason why the checker or interactor can give no verdict at all, or None."""
        rules, cases = self._session.rules, self._problem.cases
        case = next((case for case in cases if uses_checker(rules, case)), cases[0])
        roles = ("interactor", "checker") if self._problem.interactive else ("checker",)
        tools = zip(roles, rules.checkers, strict=False)
        if faults := list(self._faults(CheckBuild(role, tool.program) for role, tool in tools)):
            return ". And ".join(faults)
        if not rules.checker or self._problem.interactive:
            return None
        # In some packages the answer file is not a valid output. So the checker counts as broken
        # only if it also fails on every other output.
        for what, output in (("the answer", read_whole(case.answer)), *_GARBAGE):
            message = self._session.executor.run(
                TryChecker(rules, case, what, output, only_runs=True)
            )
            if not message:
                return None
            faults.append(message)
        return faults[0]

    def checker(self) -> Iterator[str]:
        """Report a checker that accepts garbage, or crashes on it."""
        rules = self._session.rules
        if rules.checker and not self._problem.interactive:
            firsts = (group.cases[0] for group in self._problem.groups)
            cases = (case for case in firsts if case.checks_output and uses_checker(rules, case))
            yield from self._faults(TryChecker(rules, c, *bad) for c in cases for bad in _GARBAGE)

    def _faults(self, tasks: Iterable[Task[str | None]]) -> Iterator[str]:
        return filter(None, self._session.executor.map(tasks))
