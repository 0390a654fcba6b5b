import pytest

from judge.engine.session.validators import Validators
from judge.engine.setter_programs import SetterPrograms
from judge.errors import UsageError
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.languages import Toolchains


def load(course):
    return load_problem(course.root / "p", Workspace(course.root))


@pytest.mark.parametrize(
    ("inner", "verdict"),
    [
        ('output_validator_args: ""', "WA"),
        ("output_validator_args: []", "WA"),
        ("output_validator_flags: ''", "WA"),
        ("output_validator_args:", "AC"),
    ],
)
def test_empty_value_overrides_and_a_missing_one_inherits(course, package, inner, verdict):
    files = {
        "data/secret/testdata.yaml": "output_validator_args: [float_tolerance, 0.5]",
        "data/secret/exact/testdata.yaml": inner,
    }
    package("", {"secret/exact/1": ("", "100")}, files)
    assert course.judge("print(120)").verdict == verdict


@pytest.mark.parametrize(
    ("settings", "arguments", "warnings"),
    [
        ("input_validator_args: {check: [--max, 10]}", ("--max", "10"), 0),
        ("input_validator_args: {other: [a], check.py: [b]}", ("b",), 1),
        ("input_validator_args: {other: [a]}", (), 1),
        ("input_validator_args: [--max]\nargs: ['10', null]", ("--max", "10", "null"), 0),
        ("input_validator_flags: {name: check, flags: a b}", ("a", "b"), 0),
        ("input_validator_flags: {name: other, flags: a b}", (), 1),
    ],
)
def test_input_validator_gets_its_own_arguments_then_the_cases(
    course, package, settings, arguments, warnings
):
    package(files={"data/secret/testdata.yaml": settings, "input_validators/check.py": ""})
    problem = load(course)
    validators, (case,) = Validators(problem, SetterPrograms(problem, Toolchains())), problem.cases
    (call,) = validators.for_case(case.name, case.validator_arguments).groups[0].calls
    assert (call.arguments, len(problem.notices)) == (arguments, warnings)


def test_flags_for_a_named_output_validator_need_that_validator(course, package):
    package("validation: custom", files={"output_validators/sum/v.py": ""})
    course.write("p/data/testdata.yaml", "output_validator_flags: {name: sum, flags: a b}")
    assert load(course).cases[0].checker_arguments == ("a", "b")
    course.write("p/data/testdata.yaml", "output_validator_flags: {name: other, flags: a b}")
    with pytest.raises(UsageError, match="'other', which the package lacks"):
        load(course)
