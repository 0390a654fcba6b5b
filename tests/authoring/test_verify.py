"""`judge verify` reports every fault of a problem."""

import json
import shutil

import pytest

from tests.support import command, edit

SPIN = "import time\nwhile time.process_time() < {}: pass\n"


def faults(course):
    done = command(course, "verify", "--json")
    (problem,) = json.loads(done.stdout)["problems"]
    found = {}
    for finding in problem["findings"]:
        if finding["is_fault"]:
            found[finding["check"]] = found.get(finding["check"], "") + finding["message"]
    assert done.returncode == (1 if found else 0)
    return found


def test_new_problem_passes(course, largest):
    assert faults(course) == {}


def test_all_faults_are_reported_at_once(course, largest):
    secret = largest / "data/secret/small"
    course.write(secret / "bad.in", "1\n1001\n")
    course.write(secret / "bad.ans", "1001\n")
    for extension in ("in", "ans"):
        shutil.copy(secret / f"1.{extension}", secret / f"twin.{extension}")
    edit(largest / "statement.md", "4 -7 5", "4 -7 6")
    edit(largest / "generator.py", "most=20", "most=21")
    course.write("reference/largest/by_sorting.py", "print(0)")
    course.write("submissions/largest/accepted/wrong.py", "print(0)")
    course.write("submissions/largest/acepted/typo.py", "print(0)")
    found = faults(course)
    assert "line 2: number is 1001, but must be from -1000 to 1000" in found["inputs"]
    assert "secret/small/twin has the same input as secret/small/1" in found["duplicates"]
    assert "statement.md" in found["statement"]
    assert "stale" in found["data"]
    assert "by_sorting.py does not agree" in found["references"]
    assert "accepted/wrong.py gets WA, not AC" in found["submissions"]
    assert "its folder names no verdict" in found["submissions"]


def test_generator_with_randomness_of_its_own_fails(course, largest):
    course.write(
        largest / "generator.py", "import random\nprint(9)\nprint(*random.sample(range(999), 9))"
    )
    command(course, "generate", "largest")
    assert "not deterministic" in faults(course)["data"]


def test_checker_must_refuse_empty_and_garbage_output(course, largest):
    checker = """
        from judge.kit.checker import checker
        @checker
        def check(given, answer, output):
            if any(int(word) != int(answer) for word in output.split()):
                return "wrong"
    """
    course.write(largest / "checker.py", checker)
    message = faults(course)["checker"]
    assert "accepts an empty output" in message
    assert "ValueError" in message


def test_checker_that_is_not_in_use_is_a_fault(course, largest):
    course.write(largest / "checker.py", "")
    edit(largest / "problem.yaml", "groups:", "compare: lines\ngroups:")
    assert "checker.py is not used" in faults(course)["data"]


@pytest.mark.slow
def test_time_limit_needs_a_margin_on_both_sides(course, largest):
    solve = "numbers = [*map(int, open(0).read().split()[1:])]\nprint(max(numbers))\n"
    slow = solve + SPIN.format("{} * (len(numbers) == 1000)")
    course.write("submissions/largest/accepted/slow.py", slow.format(0.6))
    course.write("submissions/largest/time_limit_exceeded/nearly.py", slow.format(1.1))
    found = faults(course)
    assert "Set time_limit: 2" in found["time limit"]
    assert "only just too slow" in found["submissions"]


def test_unreadable_problem_does_not_stop_the_others(course, largest):
    course.write("problems/broken/problem.yaml", "nme: x")
    done = command(course, "verify")
    assert done.returncode == 2
    assert "Did you mean 'name'?" in done.stdout
    assert "largest: ok" in done.stdout
