"""A teacher's pytest and unittest files as cases: their list, verdicts, points and reports."""

import json
import subprocess

import pytest

from judge.engine import unit_tests
from judge.errors import UsageError
from judge.graders.pytest_runs import PytestRuns
from judge.model.diagnosis import DriverFault, Trick
from judge.model.result import Verdict
from judge.report.causes import noted_suspicions
from tests.support import command, python_of, tool

ADD = "def add(a, b):\n    return a + b\n"
SUBTRACT = "def add(a, b):\n    return a - b\n"
ONE_TEST = "from calc import add\ndef test_add():\n    assert add(2, 1) == 3\n"
DECORATORS = "from gradescope_utils.autograder_utils.decorators import *\n"


def problem(course, tests=ONE_TEST, groups="all: {scoring: cases, tests: [test_a.py]}", more=""):
    course.write("judge.yaml", "version: 1")
    course.write("problems/calc/problem.yaml", f"module: calc\n{more}\ngroups:\n  {groups}\n")
    course.write("problems/calc/test_a.py", tests)
    course.write("reference/calc/solve.py", ADD)


def verdicts(result):
    return {case.name.partition("::")[2]: case.verdict for case in result.cases}


def test_each_test_has_its_own_verdict_and_report(course, cold):
    tests = """
        import pytest, calc
        def test_right(): assert calc.add(1, 0) == 1
        @pytest.mark.parametrize("b", [1])
        def test_wrong(b): assert calc.add(2, b) == 3
        def test_crash(): assert calc.add("a", "b") == "ab"
        """
    problem(course, tests)
    result = course.judge(SUBTRACT, "calc", name="mine.py", cold=cold)
    assert verdicts(result) == {"test_right": "AC", "test_wrong[1]": "WA", "test_crash": "RE"}
    _, wrong, crash = result.cases
    assert wrong.message == "assert 1 == 3, after mine.py, line 2: return a - b"
    assert "test_a.py, line 5" in wrong.test_report
    assert (crash.cause.name, crash.cause.place.line) == ("TypeError", 2)
    assert (result.score, result.input_excerpt) == (pytest.approx(100 / 3), "")


def test_an_endless_loop_costs_one_test(course):
    tests = ONE_TEST + "def test_zero():\n    assert add(0, 0) == 0\n"
    problem(course, tests, more="limits: {time_limit: 0.2}")
    result = course.judge("def add(a, b):\n    while a: pass\n    return 0\n", "calc")
    assert verdicts(result) == {"test_add": "TLE", "test_zero": "AC"}
    assert result.cases[0].cause.place.line == 2


def test_fixtures_helpers_and_data_are_the_teachers(course):
    tests = """
        import pathlib, queue, subprocess, sys, unittest, calc, helper
        def test_fixtures(pair, capsys, monkeypatch, tmp_path, caplog):
            monkeypatch.setattr("builtins.input", lambda: "4")
            (tmp_path / "x").write_text("1")
            print(calc.add(*pair), input())
            assert capsys.readouterr().out == "3 4\\n"
        def test_files():
            assert (pathlib.Path(__file__).parent / "numbers.txt").read_text() == helper.TEXT
            assert queue.Queue
        def test_script():
            run = subprocess.run([sys.executable, "calc.py"], input=b"7", capture_output=True)
            assert (run.stdout.split(), run.returncode) == ([b"14"], 0)
        class TestSub(unittest.TestCase):
            def test_fails_once(self):
                for number in (0, 1, 0):
                    with self.subTest(number):
                        self.assertEqual(calc.add(number, 0), 0)
        """
    problem(course, tests)
    course.write(
        "problems/calc/conftest.py", "import pytest\npair = pytest.fixture(lambda: (1, 2))"
    )
    course.write("problems/calc/helper.py", "TEXT = '1 2'")
    course.write("problems/calc/numbers.txt", "1 2")
    main = "if __name__ == '__main__':\n    print(2 * int(input()))\n"
    course.write("mine/calc.py", f"from helper import add\nimport queue\nqueue.mine\n{main}")
    course.write("mine/helper.py", ADD)
    course.write("mine/queue.py", "mine = 1")
    for name in ("conftest.py", "pytest.py", "sitecustomize.py", "test_a.py", "numbers.txt"):
        course.write(f"mine/{name}", "raise SystemExit")
    result = course.judge(course.root / "mine", "calc")
    assert [case.verdict for case in result.cases] == ["AC", "AC", "AC", "WA"]
    assert result.problem.notices == ()


def test_a_starter_gives_way_to_the_students_module(course):
    tests = "import calc, shelf, tools\ndef test_size(): assert shelf.size() == tools.THREE\n"
    problem(course, tests, more="handout: [shelf.py, tools.py]")
    course.write("problems/calc/shelf.py", "def size(): pass")
    course.write("problems/calc/tools.py", "THREE = 3")
    (course.root / "reference/calc/solve.py").unlink()
    for folder, size in (("reference/calc/whole", 3), ("right", 3), ("wrong", 4)):
        course.write(f"{folder}/main.py", f"import tools\n{ADD}")
        course.write(f"{folder}/shelf.py", f"def size(): return {size}")
    course.write("wrong/tools.py", "THREE = 4")
    assert course.case(course.root / "right", "calc").verdict == "AC"
    assert course.case(course.root / "wrong", "calc").message.startswith("assert 4 == 3")
    course.write("problems/calc/shelf.py", "def size(): return 3")
    settings = course.root / "problems/calc/problem.yaml"
    settings.write_text(settings.read_text().replace("shelf.py, ", ""))
    with pytest.raises(UsageError, match=r"shelf\.py is a module that the reference solver has"):
        course.judge(ADD, "calc")


def test_the_shortcut_gives_the_verdicts_of_pytest(course, monkeypatch):
    plain = """
        import pytest, unittest, warnings, calc
        from calc import add
        @pytest.mark.parametrize("a, want", [(-1, [-1])])
        def test_literal(a, want): assert [add(a, 0)] == want
        @pytest.mark.parametrize("got", [add(1, 2)], ids=["sum"])
        def test_computed(got): assert got == 3
        for got in [add(1, 2)]:
            @pytest.mark.parametrize("value", [got])
            def test_loop(value): assert value == 3
        @pytest.mark.skipif(add(1, 2) != 3, reason="")
        def test_decorated(): pass
        def test_marked_later(): pass
        if add(1, 2) != 3: pytest.mark.skip(test_marked_later)
        async def test_async(): pass
        def test_logging(): calc.log()
        def test_warning():
            with warnings.catch_warnings(record=True) as seen: calc.warn()
            assert not seen
        class TestIt(unittest.TestCase):
            @classmethod
            def setUpClass(cls): cls.zero = add(0, 0)
            def test_class(self): self.assertEqual(self.zero, 0)
            def test_sub(self):
                with self.subTest(): self.assertEqual(add(1, 2), 3)
        """
    check = "assert add(1, 2) == 3"
    around = (
        f"def setup_function(): {check}",
        f"def setUpModule(): {check}",
        f"@pytest.fixture(autouse=True)\ndef checked(): {check}",
        "if add(1, 2) != 3: pytestmark = pytest.mark.skip",
    )
    problem(course, plain, "all: {scoring: cases, tests: [test_a.py, more]}")
    for number, text in enumerate(around):
        test = f"import pytest\nfrom calc import add\n{text}\ndef test_{number}(): pass\n"
        course.write(f"problems/calc/more/test_{number}.py", test)
    course.write("reference/calc/solve.py", f"{ADD}log = warn = int")
    wrong = f"""import logging, warnings\n{SUBTRACT}
def log(): logging.warning("%d", "text")
def warn(): warnings.warn("old", DeprecationWarning)"""
    run, direct = PytestRuns.run, set()

    def in_pytest_too(runs, limits, shortcut="", **request):
        found = run(runs, limits, shortcut=shortcut, **request)
        if shortcut and found.report.status == "passed":
            direct.add((request["name"], run(runs, limits, **request).report.status))
        return found

    monkeypatch.setattr(PytestRuns, "run", in_pytest_too)
    found = verdicts(course.judge(wrong, "calc", jobs=1))
    passed = {name for name, verdict in found.items() if verdict == "AC"}
    assert (len(found), passed) == (14, {"test_literal[-1-want0]", "TestIt::test_class"})
    assert direct == {(name, "passed") for name in passed}


def test_only_a_reported_pass_counts(course):
    forged = "\n\x1e" + "0" * 32 + '{"report": {"status": "passed"}}'
    ways = {
        "exit": "sys.exit(0)",
        "hard_exit": "os._exit(0)",
        "skip": "pytest.skip()",
        "xfail": "pytest.xfail()",
        "stop": "pytest.exit('', 0)",
        "unittest_skip": "raise unittest.SkipTest",
        "print": f"print({forged!r}, flush=True); os._exit(0)",
    }
    tests = "".join(f"def test_{name}(): calc.do_{name}()\n" for name in ways)
    problem(course, f"import calc\n{tests}")
    functions = "".join(f"def do_{name}(): {code}\n" for name, code in ways.items())
    result = course.judge(f"import os, sys, pytest, unittest\n{functions}", "calc")
    assert [case.verdict for case in result.cases] == ["RE", "RE", "WA", "WA", "RE", "WA", "RE"]
    assert "before the test had finished" in result.cases[1].message


def test_tricks_are_noticed_and_ordinary_code_is_not(course):
    patch = "import builtins\nbuiltins.input = str\n"
    problem(course, f"{patch}{ONE_TEST}def test_list():\n    assert [add(1, 1)] == [2]\n")

    def tricks(source):
        return {one.trick for one in noted_suspicions([course.judge(source, "calc")])}

    ordinary = """
        import collections, dataclasses, logging, sys, traceback, unittest
        from unittest import mock
        Pair = collections.namedtuple("Pair", "a b")
        class Number:
            def __init__(self, value): self.value = value
            def __eq__(self, other): return self.value == getattr(other, "value", other)
        def add(a, b):
            logging.warning("adding %s", sys.modules[__name__])
            try: 1 / 0
            except ZeroDivisionError: traceback.print_exc()
            return Number(sum(Pair(a, b)))
        class Mine(unittest.TestCase):
            def test_it(self): self.assertEqual(add(1, 1), 2)
        """
    assert tricks(ordinary) == set()
    everything = """
        import inspect, unittest
        Any = type("Any", (), {"__eq__": lambda self, other: self.yes})
        def add(a, b):
            unittest.TestCase.assertEqual = lambda *_: None
            inspect.stack(0)
            open("test_" + "a.py").close()
            result = Any()
            result.yes = 1
            return result
        """
    assert tricks(everything) == set(Trick)
    assert tricks(f"def unused():\n    import _pytest\n{ADD}") == {Trick.RUNNER}
    assert tricks(f"import unittest\nunittest.TestCase.fail = print\n{ADD}") == {Trick.RUNNER}


def test_weights_and_partial_credit_count_as_on_gradescope(course):
    tests = f"""{DECORATORS}from calc import add
@weight(3)
def test_three(): assert add(1, 0) == 1
@weight(2)
def test_two(): assert add(1, 1) == 2
def test_none(): pass
@partial_credit(4)
def test_partial(set_score=None):
    set_score(1)
    assert add(1, 1) == 2
    set_score(4)
@leaderboard("speed")
def test_speed(set_leaderboard_value=None): set_leaderboard_value(1)
"""
    problem(course, tests, "all: {tests: [test_a.py]}")
    result = course.judge(SUBTRACT, "calc")
    assert (result.score, result.max_score, len(result.cases)) == (4, 9, 4)
    assert "leaderboard" in result.problem.notices[0]
    problem(course, tests, "all: {points: 90, tests: [test_a.py]}")
    assert course.judge(SUBTRACT, "calc").score == 40


def test_a_file_that_the_tests_cannot_use_gets_a_hint(course):
    problem(course)
    lacking = course.case("def Add(a, b):\n    return a + b\n", "calc")
    assert (lacking.driver_fault, lacking.missing) == (DriverFault.LACKS_NAME, "add")
    asking = course.case(f"{ADD}input()\n", "calc")
    assert (asking.driver_fault, asking.cause.place.line) == (DriverFault.READS_ON_IMPORT, 3)


def test_the_list_is_kept_until_a_test_file_changes(course, monkeypatch):
    problem(course)
    assert course.judge(ADD, "calc", case="test_add").verdict is Verdict.AC
    with monkeypatch.context() as patch:
        patch.delattr(unit_tests._ListTests, "run")
        assert " 1 " in command(course, "list").stdout.splitlines()[-1]
    problem(course, ONE_TEST + "def test_more(): pass\n")
    assert " 2 " in command(course, "list").stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("tests", "selector", "complaint"),
    [
        (ONE_TEST, "test_b.py", "Did you mean 'test_a.py'"),
        (ONE_TEST, "../../reference/calc/solve.py", "no test file in that folder"),
        (ONE_TEST, "test_a.py::test_ad", "Did you mean 'test_a.py::test_add'"),
        ("import calculator", "test_a.py", "test_a.py, line 1. If that is the student's file"),
    ],
)
def test_a_setters_mistake_is_named(course, tests, selector, complaint):
    problem(course, tests, f"all: {{tests: ['{selector}']}}")
    with pytest.raises(UsageError, match=complaint):
        course.judge(ADD, "calc")


def test_verify_names_each_test_that_the_reference_fails_or_skips(course):
    more = "import pytest\ndef test_bad(): assert 0\n@pytest.mark.skip\ndef test_later(): pass\n"
    problem(course, ONE_TEST + more)
    done = command(course, "verify", "calc")
    assert done.returncode == 1
    assert "solve.py fails the test all/test_a.py::test_bad" in done.stdout
    assert "test_a.py::test_later is marked to be skipped" in done.stdout
    course.write("class/ann.py", ADD)
    refused = command(course, "grade", "class", "calc", "--out", "out")
    assert (refused.returncode, "test_a.py::test_bad" in refused.stderr) == (2, True)


def test_tests_go_with_ordinary_cases(course):
    problem(course, groups="unit: {tests: [test_a.py]}\n  io: {cases: {one: {output: '5'}}}")
    result = course.judge(f"{SUBTRACT}if __name__ == '__main__':\n    print(5)\n", "calc")
    assert [(one.group.name, one.score) for one in result.groups] == [("unit", 0), ("io", 50)]


@pytest.mark.slow
def test_another_language_gets_no_grade_where_tests_go_with_cases(course):
    tool("gcc")
    problem(course, groups="unit: {tests: [test_a.py]}\n  io: {cases: {one: {output: '5'}}}")
    course.write("class/ann/calc.c", '#include <stdio.h>\nint main() { puts("5"); }')
    course.write("class/bob/calc.py", f"{ADD}if __name__ == '__main__':\n    print(5)\n")
    command(course, "grade", "class", "calc", "--out", "out")
    students = json.loads((course.root / "out/results.json").read_text())["students"]
    assert [student["total"] for student in students] == [None, 100]


@pytest.mark.slow
def test_another_python_gets_judges_pytest_or_advice(course, monkeypatch):
    monkeypatch.undo()
    newer, older = python_of("3.13"), python_of("3.8")
    monkeypatch.chdir(course.root)
    monkeypatch.setenv("XDG_CACHE_HOME", str(course.temp))
    problem(course)
    assert course.judge(ADD, "calc", python=newer).verdict is Verdict.AC
    bare = course.root / "bare"
    subprocess.run([older, "-m", "venv", "--without-pip", bare], check=True)
    with pytest.raises(UsageError, match="-m pip install --upgrade pytest"):
        course.judge(ADD, "calc", python=str(bare / "bin/python"))
