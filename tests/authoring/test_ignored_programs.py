import pytest

from judge.errors import UsageError
from tests.support import edit, snapshot

RIGHT = "submissions/largest/accepted/loop.py"
OK = "print('ok')"


@pytest.mark.parametrize(
    "name",
    ["checker.cpp", "CHECKER.Java", "checker.rs", "checker", "checker/main.py", "interactor.py"],
)
def test_nothing_is_judged_while_a_checker_or_interactor_would_be_ignored(course, name):
    course.problem()
    course.write(f"p/{name}", "#!/bin/sh\n")
    with pytest.raises(UsageError, match=f"{name.partition('/')[0]} would be ignored"):
        course.judge(OK)


def test_program_in_a_language_of_the_course_counts_too(course):
    course.write("judge.yaml", "languages: {awk: {extensions: [awk], run: awk}}")
    course.write("p/checker.awk", "")
    course.problem()
    with pytest.raises(UsageError, match=r"checker\.awk"):
        course.judge(OK)


@pytest.mark.parametrize(
    "name", ["checker.md", "checker.h", "generator.txt", "validator", "checker/notes.md"]
)
def test_notes_and_headers_are_not_programs(course, name):
    course.problem({"generator": ("", "ok")})
    course.write(f"p/{name}", "words")
    result = course.judge(OK)
    assert (result.verdict, result.problem.warnings) == ("AC", ())


@pytest.mark.parametrize(
    ("name", "content"), [("problem.yaml", "compare: tokens"), ("checker.py", "exit(42)")]
)
def test_ignored_checker_is_a_warning_where_the_problem_says_how_to_judge(course, name, content):
    course.problem()
    course.write("p/checker.cpp", "")
    course.write(f"p/{name}", content)
    result = course.judge(OK)
    assert result.verdict == "AC"
    assert "checker.cpp would be ignored" in result.problem.warnings[0]


def test_ignored_checker_stops_what_judges_but_not_what_reads(course, largest):
    course.write(largest / "checker.cpp", "")
    course.write("class/ann.py", OK)
    for command, code in (
        ("verify largest", 1),
        ("grade class largest --out out --no-sandbox", 2),
        ("export students", 2),
    ):
        done = course.cli(*command.split())
        assert done.returncode == code
        assert "checker.cpp would be ignored" in done.stdout + done.stderr
    assert course.cli("show", "largest").returncode == 0


def test_other_ignored_programs_fail_verify_and_generate_but_not_run(course, largest):
    strays = ["problems/largest/generator.cpp", "problems/largest/Validator.c"]
    strays += [f"reference/largest/{name}" for name in ("fast.cpp", "SLOW.PY", "java/Main.java")]
    for name in (*strays, "reference/largest/notes.md", "reference/largest/__pycache__/a.pyc"):
        course.write(name, "")
    before = snapshot(largest)
    for command, code in (("verify", 1), ("generate", 2), (f"run {RIGHT}", 0)):
        done = course.cli(*command.split(), "largest")
        assert done.returncode == code
        assert (done.stdout + done.stderr).count("would be ignored") == len(strays)
    assert snapshot(largest) == before


@pytest.mark.parametrize("role", ["validator", "generator"])
def test_stress_needs_the_program_that_would_be_ignored(course, largest, role):
    (largest / f"{role}.py").rename(largest / f"{role}.cpp")
    done = course.cli("stress", RIGHT, "largest")
    assert (done.returncode, f"{role}.cpp would be ignored" in done.stderr) == (2, True)


def test_named_solver_in_another_language_is_not_called_missing(course, largest):
    course.write("reference/largest/solve.cpp", "")
    edit(largest / "problem.yaml", "solve.py", "solve.cpp")
    assert "must be one Python file" in course.cli("generate", "largest").stderr
