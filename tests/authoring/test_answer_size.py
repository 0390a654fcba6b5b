"""An answer that is too large to print is the setter's error, and never a student's."""

import json

import pytest

from tests.support import command

LIMIT = "limits: {output: 0.001}"  # 1,048 bytes
LONG = "x" * 2000
PRINTS_LONG = f"print({LONG!r})"


def answer_faults(course):
    (problem,) = json.loads(command(course, "verify", "./p", "--json").stdout)["problems"]
    return [found["is_fault"] for found in problem["findings"] if found["check"] == "answers"]


@pytest.mark.parametrize("source", [PRINTS_LONG, "print('x')"])
def test_answer_over_the_output_limit_is_the_setters_error(course, source):
    course.problem({"1": ("", LONG)}, LIMIT)
    result = course.judge(source)
    assert (result.verdict, result.score) == ("JE", None)
    assert "raise limits.output" in result.failure.message


def test_verify_finds_it_and_grade_gives_no_zero(course):
    course.problem({"1": ("", LONG)}, LIMIT)
    assert answer_faults(course) == [True]
    course.write("class/ann.py", PRINTS_LONG)
    command(course, "grade", "class", "p", "--out", "out", "--no-sandbox")
    row = (course.root / "out/grades.csv").read_text().splitlines()[1]
    assert row.startswith("ann,,,100,,judge error,")
    assert "output limit" in row


def test_answer_is_measured_as_it_would_be_printed(course):
    course.problem({"1": ("", b"x\r\n" * 524)}, LIMIT)
    assert course.case("print('x\\n' * 524, end='')").verdict == "AC"


@pytest.mark.parametrize(
    ("checker", "verdict", "faults"),
    [
        ("exit(42 if input().startswith('x') else 43)", "JE", [True]),
        ("exit(42 if input() == 'x' else 43)", "OLE", []),
        ("assert input() == 'x'; exit(42)", "OLE", []),
    ],
)
def test_checkers_long_answer_counts_only_if_it_is_a_right_output(course, checker, verdict, faults):
    course.problem({"1": ("", LONG)}, LIMIT)
    course.write("p/checker.py", checker)
    assert course.case("print('x')").verdict == "AC"
    assert course.case(PRINTS_LONG).verdict == verdict
    assert answer_faults(course) == faults
