import pytest

from judge.errors import UsageError
from tests.support import command, tool

ECHO = "print(input())"
CURRENT = "problem_format_version: 2025-09\n"


@pytest.mark.parametrize("name", ["-old/1", "1 copy", ".hidden", "é", "old (2)/1"])
def test_case_with_a_forbidden_name_is_skipped_with_a_warning(course, package, name):
    package(cases={"secret/1": "ok", f"secret/{name}": ("a", "b")})
    result = course.judge(ECHO)
    assert [case.name for case in result.cases] == ["secret/1"]
    (warning,) = result.problem.notices
    assert f"data/secret/{name.partition('/')[0]}" in warning


def test_what_tools_leave_behind_gets_no_warning(course, package):
    package(files={f"data/secret/{name}": "" for name in (".gitkeep", ".DS_Store", "._1.in")})
    assert course.judge(ECHO).problem.notices == ()


def test_programs_with_forbidden_names_are_skipped_too(course, package):
    files = {
        "submissions/accepted/a.py": ECHO,
        "submissions/accepted/a copy.py": "print(0)",
        "input_validators/v.py": "exit(43)",
        "input_validators/v.py~": "",
        "output_validator/v.py": "exit(42 if input() == 'ok' else 43)",
        "output_validator/v copy.py": "exit(43)",
        "include/-old/driver.py": "",
    }
    package(CURRENT, files=files)
    assert course.judge(ECHO).verdict == "AC"
    message = command(course, "verify", "./p").stdout
    assert "1 sample submission" in message
    assert "secret/1 is not valid" in message
    assert "4 names ignored" in message


def test_source_with_a_forbidden_name_is_not_compiled_with_the_others(course, package):
    tool("gcc")
    sources = {"v.c": "int main() { return 42; }", "v copy.c": "int main() { return 43; }"}
    package(CURRENT, files={f"output_validator/{name}": text for name, text in sources.items()})
    assert course.judge(ECHO).verdict == "AC"


@pytest.mark.parametrize(
    ("cases", "files", "words"),
    [
        ({"sample/1": "ok", "secret/case 1": "ok"}, {}, "no secret case"),
        (None, {"output_validator/my check.py": ""}, "Rename the output validator"),
    ],
)
def test_package_that_loses_a_needed_part_to_its_name_is_refused(
    course, package, cases, files, words
):
    package(CURRENT, cases, files)
    with pytest.raises(UsageError, match=words):
        course.judge(ECHO)
