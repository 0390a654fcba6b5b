"""The graders that are built in."""

from judge.execution.rules import JudgingRules
from judge.graders.function import FunctionGrader, InteractiveFunctionGrader
from judge.graders.grader import Grader
from judge.graders.interactive import InteractiveGrader
from judge.graders.standard import StandardGrader
from judge.model.problem import Problem

_GRADERS: tuple[Grader, ...] = (
    InteractiveFunctionGrader(),
    InteractiveGrader(),
    FunctionGrader(),
    StandardGrader(),
)
"""The first grader that claims a problem judges it. The last one claims every problem."""


def grader_for(problem: Problem) -> Grader:
    return next(grader for grader in _GRADERS if grader.claims(problem))


def grader_of(rules: JudgingRules) -> Grader:
    return next(grader for grader in _GRADERS if grader.name == rules.grader)
