"""The graders that are built in."""

from typing import TYPE_CHECKING

from judge.errors import UsageError
from judge.execution.rules import JudgingRules
from judge.graders.function import FunctionGrader, InteractiveFunctionGrader
from judge.graders.grader import Grader
from judge.graders.interactive import InteractiveGrader
from judge.graders.standard import StandardGrader
from judge.model.problem import Case, Problem

if TYPE_CHECKING:
    from judge.graders.unit_tests import UnitTestGrader

_GRADERS: tuple[Grader, ...] = (
    InteractiveFunctionGrader(),
    InteractiveGrader(),
    FunctionGrader(),
    StandardGrader(),
)
"""The first grader that claims a problem judges it. The last one claims every problem."""


def grader_for(problem: Problem) -> Grader:
    return next(grader for grader in _GRADERS if grader.claims(problem))


def grader_of(rules: JudgingRules, case: Case | None = None) -> Grader:
    """Return the problem's grader, or the framework's if the case is a unit test."""
    if case and case.test:
        return unit_test_grader(case.test.file)
    return next(grader for grader in _GRADERS if grader.name == rules.grader)


def framework_of(problem: Problem) -> "UnitTestGrader":
    """Return the grader for the problem's unit tests, which are all of one framework."""
    assert problem.unit_tests
    return unit_test_grader(problem.unit_tests.files[0].name)


def unit_test_grader(test_file: str) -> "UnitTestGrader":
    """Return the grader for a test file. Each is imported only when a problem needs it."""
    if test_file.endswith(".py"):
        from judge.graders.pytest import PytestGrader

        return PytestGrader()
    if test_file.endswith(".java"):
        from judge.graders.junit import JUnitGrader

        return JUnitGrader()
    raise UsageError(f"{test_file} is no test file of pytest, unittest or JUnit. Name one.")
