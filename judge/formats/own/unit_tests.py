"""Read which unit tests a problem's groups name, and make cases of them once they are listed.

Only a test framework can list the tests in a file. So a problem is first read with a plan, and
`judge.engine.unit_tests` then lists the tests and calls `with_tests`.
"""

import keyword
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.formats.cases import NO_ANSWER, SAMPLE
from judge.formats.format import PROBLEM_FILE
from judge.formats.own.groups import require_fitting_points
from judge.formats.own.unit_test_files import ProblemFiles, is_named_like_tests
from judge.formats.settings import ProblemSettings
from judge.model.problem import FULL_SCORE, Case, Group, Problem, UnitTest, UnitTestPlan

_MAX_NAMED = 3


def read_test_plan(problem: Problem, settings: ProblemSettings, path: Path) -> UnitTestPlan:
    """Return the plan for the groups that state `tests`. `path` names the settings in errors."""
    module = (settings.module or "solution").removesuffix(".py")
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in module.split(".")):
        raise UsageError(f"{path}: `module` must be a name that a test can import, such as jar.")
    available = ProblemFiles(problem, module)
    selectors = {
        name: tuple(_expanded(group.tests, available.names, f"{path}: groups.{name}.tests"))
        for name, group in settings.groups.items()
        if group.tests
    }
    if not selectors:
        raise UsageError(f"{path}: `module` has no effect, as no group states `tests`. Remove it.")
    named = (_file_of(selector) for chosen in selectors.values() for selector in chosen)
    samples = {_file_of(selector) for selector in selectors.get(SAMPLE, ())}
    groups = settings.groups.items()
    return UnitTestPlan(
        module,
        available.test_files(list(dict.fromkeys(named)), samples),
        tuple(selectors.items()),
        states_points=tuple(name for name, group in groups if group.points is not None),
        states_scoring=tuple(name for name, group in groups if group.scoring or settings.scoring),
    )


def _expanded(entries: Iterable[str], names: Sequence[str], key: str) -> Iterator[str]:
    """Yield the entries of `tests`, with each folder replaced by the test files in it."""
    for entry in entries:
        stated, separator, test = entry.partition("::")
        name = Path(stated).as_posix()
        if name in names:
            yield name + separator + test
            continue
        prefix = "" if name == "." else f"{name}/"
        inside = [one for one in names if one.startswith(prefix) and is_named_like_tests(one)]
        if test or not inside:
            advice = suggestion(name, names) if names else "Put it there."
            raise UsageError(
                f"{key} names '{stated}', which is no test file in that folder. {advice}"
            )
        yield from inside


def _file_of(selector: str) -> str:
    return selector.partition("::")[0]


def selects(selector: str, test: UnitTest) -> bool:
    """True if the selector names the test, or its file, class or parametrised function."""
    return test.id == selector or test.id.startswith((f"{selector}::", f"{selector}["))


def with_tests(problem: Problem, tests: Sequence[UnitTest]) -> Problem:
    """Return the problem with a case for each test that a group selects from the listed `tests`."""
    plan = problem.unit_tests
    assert plan
    chosen = {name: _selected(problem, name, selectors, tests) for name, selectors in plan.groups}
    has_weights = any(test.weight is not None for found in chosen.values() for test in found)
    groups = [_with_cases(group, chosen.get(group.name, ()), plan) for group in problem.groups]
    groups = _without_secret_data(problem, groups)
    remarks = list(_remarks(problem, tests, chosen))
    if has_weights:
        groups = _with_weighted_points(groups, plan)
        remarks += (
            f"groups.{group.name} of {problem.name} earns no points, as its tests have no weight. "
            "If that is not meant, state its `points`"
            for group in groups
            if not (group.points or group.is_sample or group.name in plan.states_points)
        )
    for group in groups:
        require_fitting_points(group, problem.folder / PROBLEM_FILE)
    if problem.has_only_tests and (unused := problem.judging_programs):
        remarks.append(f"{unused[0]} has no effect, as {problem.name} has only unit tests")
    return replace(
        problem,
        groups=tuple(groups),
        unit_tests=replace(plan, listed=tuple(tests)),
        remarks=(*problem.remarks, *remarks),
    )


def _selected(
    problem: Problem, group: str, selectors: Sequence[str], tests: Sequence[UnitTest]
) -> list[UnitTest]:
    key = f"{problem.folder / PROBLEM_FILE}: groups.{group}.tests"
    found: dict[UnitTest, None] = {}
    for selector in selectors:
        matches = [test for test in tests if selects(selector, test)]
        if not matches and "::" in selector:
            advice = suggestion(selector, (test.id for test in tests))
            raise UsageError(f"{key} names '{selector}', which is no test. {advice}")
        found |= dict.fromkeys(matches)
    if not (judged := [test for test in found if not test.left_out]):
        if found:
            first = next(iter(found))
            assert first.left_out
            raise UsageError(
                f"{key} selects only tests that are left out, such as {first.id}: "
                f"{first.left_out.reason}. Remove that mark."
            )
        raise UsageError(f"{key} selects no test. Name files whose functions start with `test`.")
    return judged


def _with_cases(group: Group, tests: Sequence[UnitTest], plan: UnitTestPlan) -> Group:
    """Add the tests to the group. If one has a weight, the others weigh 0, as on Gradescope."""
    files = {file.name: file.files for file in plan.files}
    is_weighted = not group.is_sample and any(test.weight is not None for test in tests)
    cases = (
        Case(
            f"{group.name}/{test.id}",
            NO_ANSWER,
            NO_ANSWER,
            files=files[test.file],
            checks_output=False,
            points=(test.weight or 0.0) if is_weighted else None,
            test=test,
        )
        for test in tests
    )
    scoring = "cases" if is_weighted and group.name not in plan.states_scoring else group.scoring
    return replace(group, cases=(*group.cases, *cases), scoring=scoring)


def _without_secret_data(problem: Problem, groups: list[Group]) -> list[Group]:
    """Take the data of other files' secret tests from each test that is marked as visible.

    The files of a sample have been chosen in this way already.
    """
    assert problem.unit_tests
    tests = [(group, case, case.test) for group in groups for case in group.cases if case.test]
    secret = {test.file for group, case, test in tests if not group.shows(case)}
    shown = {test.file for group, _, test in tests if test.is_visible and not group.is_sample}
    available = ProblemFiles(problem, problem.unit_tests.module)
    safe = {name: available.safe_to_show(name, secret) for name in shown if secret - {name}}

    def reduced(case: Case) -> Case:
        if not (case.test and case.test.is_visible and case.test.file in safe):
            return case
        kept = safe[case.test.file]
        return replace(case, files=tuple(file for file in case.files if file.name in kept))

    return [replace(group, cases=tuple(map(reduced, group.cases))) for group in groups]


def _with_weighted_points(groups: Sequence[Group], plan: UnitTestPlan) -> list[Group]:
    """Make each group of tests that states no points worth the sum of its weights.

    The other groups that state none share what is then left of the full score.
    """
    points = {}
    for group in groups:
        if group.is_sample or group.name in plan.states_points:
            points[group.name] = group.points
        elif all(case.test or case.points is not None for case in group.cases):
            points[group.name] = math.fsum(case.points or 0 for case in group.cases)
    left = max(FULL_SCORE - math.fsum(points.values()), 0)
    share = left / max(len(groups) - len(points), 1)
    return [replace(group, points=points.get(group.name, share)) for group in groups]


def _remarks(
    problem: Problem, tests: Sequence[UnitTest], chosen: dict[str, list[UnitTest]]
) -> Iterator[str]:
    """Yield a sentence for each reason that some listed tests are not run."""
    judged = {test for found in chosen.values() for test in found}
    by_reason: dict[str, list[str]] = {}
    for test in tests:
        if test not in judged:
            reason = test.left_out.reason if test.left_out else "no group's `tests` selects it"
            by_reason.setdefault(reason, []).append(test.id)
    for reason, names in by_reason.items():
        more = f" and {len(names) - _MAX_NAMED} more" if names[_MAX_NAMED:] else ""
        listed = ", ".join(names[:_MAX_NAMED]) + more
        yield f"{problem.name}: a test is left out if {reason}: {listed}"
