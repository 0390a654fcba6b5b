import json
import shutil
from pathlib import Path

import pytest

from tests.support import command

SIGN = """\
n = int(input())
if n > 1000:
    print("huge")
elif n >= 3:
    print("many")
else:
    print("few")
"""


@pytest.fixture
def mutants(course):
    """Of a problem whose cases miss its boundary at 3, and its largest inputs."""
    course.write("judge.yaml", "")
    course.problem({"1": ("1\n", "few\n"), "2": ("5\n", "many\n")}, name="problems/p")
    course.write("reference/p/r.py", SIGN)

    def run():
        done = command(course, "verify", "p", "--mutants", "--json", "--seconds", 12)
        (problem,) = json.loads(done.stdout)["problems"]
        messages = [f["message"] for f in problem["findings"] if f["check"] == "mutants"]
        return problem["mutants"], messages

    return run


@pytest.mark.slow
def test_offered_cases_catch_the_survivors(course, mutants):
    course.write("problems/p/generator.py", "import sys\nprint(1 + int(sys.argv[1]) % 5)")
    found, messages = mutants()
    inputs = {s["change"]["after"]: Path(s["input"]) for s in found["survivors"] if s["input"]}
    assert inputs["elif n > 3:"].read_text() == "3\n"
    assert inputs["elif n > 3:"].with_suffix(".ans").read_text() == "many\n"
    assert messages == [f"the cases miss {len(inputs)} wrong mutants"]
    assert "if n >= 1000:" in {s["change"]["after"] for s in found["survivors"] if not s["input"]}
    assert found["unrun"] == [{"file": "r.py", "line": 3, "code": 'print("huge")'}]
    shutil.copytree("counterexamples/p", "problems/p", dirs_exist_ok=True)
    found, messages = mutants()
    assert (messages, found["undecided"]) == ([], 0)


def test_without_a_generator_survivors_are_listed_and_no_fault(course, mutants):
    assert mutants()[1] == []
    shown = command(course, "verify", "p", "--mutants").stdout
    assert "no generator and reference can try them further" in shown
    assert "No case runs these lines:\n    r.py, line 3:" in shown
    assert not (course.root / "counterexamples").exists()


def test_accepted_solution_that_is_wrong_on_a_new_input_is_a_fault(course, mutants):
    course.write("problems/p/generator.py", "print(3)")
    course.write("submissions/p/accepted/a.py", "print('few' if int(input()) < 4 else 'many')")
    course.write("submissions/p/accepted/b.c", "int main(void) {}")
    found, messages = mutants()
    ((name, path),) = found["disputes"]
    assert (name, Path(path).read_text()) == ("accepted/a.py", "3\n")
    assert f"accepted/a.py passes every case, but fails the new one in {path}" in messages
    assert "accepted/b.c was not edited" in found["skipped"][0]


def test_its_flags_need_it(course):
    done = command(course, "verify", "lightsout", "--seconds", 5)
    assert (done.returncode, "Add --mutants" in done.stderr) == (2, True)


def test_solver_for_some_groups_is_tried_on_the_others_that_it_manages(course, mutants):
    cases = {"secret/small/1": ("1\n", "few\n"), "secret/big/1": ("3\n", "many\n")}
    shutil.rmtree("problems/p")
    course.problem(cases, "{reference: r.py, reference_groups: {b.py: [small]}}", "problems/p")
    course.write("reference/p/r.py", "print({'1': 'few', '3': 'many'}[input()])")
    course.write("reference/p/b.py", "print('many' if int(input()) >= 3 else 'few')")
    course.write("problems/p/generator.py", "print(3)")
    found, messages = mutants()
    assert (found["solutions"], messages) == (["b.py", "r.py"], [])


def test_checker_that_crashes_on_a_mutant_is_a_fault_with_its_input(course, mutants):
    course.write("problems/p/generator.py", "print(3)")
    checker = """\
        import sys
        given, answer = (open(path).read() for path in sys.argv[1:3])
        is_right = sys.stdin.read() == answer
        assert is_right or given != "3\\n"
        exit(42 if is_right else 43)
        """
    course.write("problems/p/checker.py", checker)
    found, messages = mutants()
    assert found["unrun"]
    assert messages[0].startswith("the judge fails on counterexamples/p/mutant-")
    assert "once line 4 of r.py reads `elif n" in messages[0]
