"""A class on a problem with a driver, `forbid` and hints."""

import json
import subprocess
import sys
import zipfile

import pytest

from judge.classroom.gradebook.saved import load_gradebook
from tests.classroom.classes import zipped
from tests.support import command, edit

DRIVER = "import solution\na, b = map(int, input().split())\nprint(abs(solution.add(a, b)))\n"
STARTER = "def add(a, b):\n    return 0  # your code\n"
ADD = "def add(a, b):\n    return a + b\n"
WRONG = ADD.replace("+", "*")
SETTINGS = "handout: [p.py]\nprompts: ignore\ngroups: {secret: {hint: Add them.}}\n"


@pytest.fixture(autouse=True)
def problem(course):
    folder = course.problem({"1": ("1 2\n", "3\n")}, SETTINGS)
    course.write("p/driver.py", DRIVER)
    course.write("p/p.py", STARTER)
    return folder


def test_untidy_hand_ins(grade):
    final = {
        "plain": ({"anything.py": ADD}, "100"),
        "tests": ({"a.py": ADD + "print(add(1, 1))"}, "100"),
        "handout": ({"p.py": STARTER, "driver.py": DRIVER, "mine.py": ADD}, "100"),
        "tester": ({"main.py": "from solution import add\ninput()", "solution.py": ADD}, "100"),
        "zip": ({"hw.zip": zipped({"hw/a.py": "from b import *", "hw/b.py": ADD})}, "100"),
        "wrong": ({"a.py": WRONG + "print(add(1, 1))", "driver.py": DRIVER + "#"}, "0"),
        "asserts": ({"a.py": WRONG + "assert add(1, 2) == 3"}, "0"),
        "cheat": ({"a.py": WRONG, "driver.py": "print(3)"}, "0"),
        "untouched": ({"p.py": STARTER}, "0"),
        "prints": ({"a.py": ADD.replace("return ", "print(") + ")"}, "0"),
        "broken": ({"a.py": "def add(a, b)", "driver.py": DRIVER}, "0"),
    }
    doubtful = {
        "asks": ({"a.py": ADD + "n = int(input())\nprint(add(n, n))"}, "top-level tests earns 100"),
        "exits": ({"a.py": ADD + "def main():\n    exit()\nmain()"}, "top-level tests earns 100"),
        "opens": ({"a.py": ADD + "mine = open('mine.txt')"}, "fails before its functions"),
        "helper": ({"p.py": "import b\n" + ADD, "b.py": "input()"}, "at b.py, line 1"),
        "misspelt": (
            {"a.py": ADD.replace("add", "addd"), "p.py": STARTER},
            "defines addd on line 1",
        ),
        "renamed": ({"a.py": ADD.replace("add", "total")}, "which defines total"),
        "nested": ({"a.py": "if __name__ == '__main__':\n def add(a, b): return a + b"}, "line 2"),
        "text": ({"a.py": ADD.replace("a + b", "'3'")}, "the driver crashes on 1"),
        "two": ({"a.py": ADD, "b.py": WRONG}, "depends on what is meant"),
        "c": ({"p.c": "int add(int a, int b) { return a + b; }"}, "can test only Python"),
        "driver": ({"driver.py": DRIVER}, "is the problem's driver"),
    }
    everyone = (final | doubtful).items()
    graded = grade({f"{s}/{name}": text for s, (fs, _) in everyone for name, text in fs.items()})
    assert graded.totals == {s: t for s, (_, t) in final.items()} | dict.fromkeys(doubtful, "")
    for student, (_, said) in doubtful.items():
        assert said in graded.notes[student]


def test_function_under_another_name_needs_a_person_also_if_the_rest_passes(course, grade):
    course.problem({"secret/a/1": ("add\n", "3\n"), "secret/b/1": ("mul\n", "2\n")}, name="q")
    driver = "import solution as s\nprint((s.add if input() == 'add' else s.mul)(1, 2))"
    course.write("q/driver.py", driver)
    helped = "def add(a, b):\n    return plus(a, b)\n" + ADD.replace("add", "plus")
    files = {"ann.py": ADD + WRONG.replace("add", "product"), "bob.py": helped}
    graded = grade(files, problems=("q",))
    assert graded.totals == {"ann": "", "bob": "50"}
    assert "there is no mul in ann.py, which defines product" in graded.notes["ann"]


def test_person_may_choose_the_reading_without_tests(course, grade):
    assert grade({"ann.py": ADD + "input()"}).totals == {"ann": ""}
    header = "student,problem,score,extension_days,file,reason"
    course.write(
        "out/overrides.csv", f"{header}\nann,,,,ann.py without its top-level tests,asked\n"
    )
    assert grade().totals == {"ann": "100"}


def test_file_for_another_problem_raises_no_doubt(course, grade):
    course.problem(name="q")
    files = {"ann/a.py": ADD, "ann/b.py": "print('ok')", "bob/b.py": "print('ok')"}
    assert grade(files, problems=("p", "q")).totals == {"ann": "200", "bob": "100"}


def test_one_file_may_hold_the_functions_of_several_problems(course, grade):
    course.problem({"secret/a/1": ("2 2\n", "4\n"), "secret/b/1": ("2 3\n", "6\n")}, name="q")
    course.write("q/driver.py", DRIVER.replace("add", "mul"))
    mul = WRONG.replace("add", "mul")
    files = {
        "all/hw.py": ADD + mul,
        "part/hw.py": ADD + mul.replace("*", "**"),
        "one/hw.py": ADD,
        "named/p.py": ADD + mul,
        "renamed/hw.py": ADD + mul.replace("mul", "product"),
    }
    graded = grade(files, problems=("p", "q"))
    assert graded.totals == {"all": "200", "part": "150", "one": "100", "named": "", "renamed": ""}
    assert "p.py earns 100" in graded.notes["named"]
    assert "hw.py defines product" in graded.notes["renamed"]
    edit(course.root / "q/driver.py", "solution.mul", "getattr(solution, 'mul')")
    totals = grade(problems=("p", "q")).totals
    assert [totals[student] for student in ("all", "part", "one", "named")] == [
        "200",
        "",
        "100",
        "",
    ]


def test_only_what_changes_a_run_judges_again(course, grade, problem):
    files = {"ann.py": ADD, "bob.py": ADD.replace("a + b", "sum([a, b])")}
    assert grade(files).totals == {"ann": "100", "bob": "100"}
    edit(problem / "problem.yaml", "Add them.}}", "Sum.}}\nforbid: [sum]")
    graded = grade()
    assert (graded.counts, graded.totals) == ((0, 2), {"ann": "100", "bob": ""})
    assert (
        "bob.py, line 2, uses sum, which is forbidden; bob.py would earn 100" in graded.notes["bob"]
    )
    (saved,) = load_gradebook(course.root / "out").problems
    assert (saved.driver, saved.forbidden) == (problem / "driver.py", ("sum",))
    assert (saved.ignores_prompts, saved.groups[0].hint) == (True, "Sum.")
    edit(problem / "problem.yaml", "ignore", "count")
    assert grade().counts == (2, 0)
    edit(problem / "driver.py", "abs(", "-(")
    assert grade().totals["ann"] == "0"


@pytest.mark.slow
def test_gradescope(course, problem):
    edit(problem / "problem.yaml", "prompts", "forbid: [sum]\nprompts")
    assert command(course, "export", "gradescope", "p", "--no-sandbox").returncode == 0
    root = course.root / "autograder"
    with zipfile.ZipFile("autograder.zip") as archive:
        archive.extractall(root / "source")

    def autograde(source):
        course.write(root / "submission/mine.py", source)
        words = [sys.executable, "-m", "judge.classroom.gradescope", root]
        return subprocess.run(words, cwd=root / "source", capture_output=True, check=False)

    assert b"a person must grade this" in autograde(ADD + "sum([])").stderr
    assert not (root / "results").exists()
    autograde(WRONG)
    (test,) = json.loads((root / "results/results.json").read_text())["tests"]
    assert test["output"] == "wrong answer.\n\nHint for secret: Add them."


def test_dry_run_knows_the_driver(intake):
    found = intake({"ann/driver.py": DRIVER, "ann/a.py": ADD, "bo/p.py": ADD}, problems=("p",))
    assert [note.path for note in found.files if note.fate == "graded"] == ["ann/a.py", "bo/p.py"]
