"""`driver.py` and `prompts: ignore`, as a student and a setter meet them."""

import json
import shutil

import pytest

from judge.diagnose.hints import python_driver, python_source, texts
from judge.errors import UsageError
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.model.result import Verdict
from tests.support import ROOT, command, edit, python_of

DRIVER = """\
import json
import solution

a, b = json.loads(input())
print(solution.add(a, b) + 0)
"""
LACKS_NAME = "lacks a function that the driver calls"
ADD = "def add(a, b):\n    return a + b\n"
ASKS_AGAIN = "while True:\n try: n = int(input()); break\n except: print('Again')\n"


@pytest.fixture
def run(course):
    def judge(source, driver=DRIVER, name="my work.py", **options):
        course.problem({"1": ("[1, 2]\n", "3\n")})
        course.write("p/driver.py", driver)
        if isinstance(source, dict):
            for file, text in source.items():
                course.write(f"folder/{file}", text)
            source = course.root / "folder"
        return course.case(source, name=name, **options)

    return judge


def test_own_tests_are_no_part_of_the_output(run, cold):
    tests = "print(add(5, 5))\nif __name__ == '__main__':\n    input()\n"
    case = run(ADD + tests, cold=cold)
    assert (case.verdict, case.stderr) == (Verdict.AC, "10")


def test_streams_that_a_module_keeps_work_later(run):
    source = "from sys import stdin, stdout\nread, say = stdin.readline, stdout.write\n"
    source += "def main():\n    say(str(sum(eval(read()))))\n    exit()\n"
    assert run(source, "import solution\nsolution.main()").verdict is Verdict.AC


def test_traceback_points_into_the_students_file(run, cold):
    case = run("def add(a, b):\n    return a / 0\n", cold=cold)
    assert (case.cause.place.file, case.cause.place.line) == ("my work.py", 2)
    files = [line.split('"')[1] for line in case.stderr.splitlines() if 'File "' in line]
    assert files == [".problem/driver.py", "my work.py"]


@pytest.mark.slow
@pytest.mark.parametrize("version", ["3.8", "3.13"])
def test_other_interpreters(run, version):
    case = run(ASKS_AGAIN + ADD, python=python_of(version))
    assert (case.hint, case.cause.place.line) == (python_driver.READS_ON_IMPORT, 2)
    assert run(ADD, python=python_of(version)).verdict is Verdict.AC


@pytest.mark.parametrize(
    ("source", "verdict", "label", "line"),
    [
        (ADD + "n = input('n? ')", "RE", python_driver.READS_ON_IMPORT.label, 3),
        (ADD + "assert add(1, 1) == 3", "RE", python_driver.RUNS_ON_IMPORT.label, 3),
        (ADD + "open('mine.txt')", "RE", python_driver.RUNS_ON_IMPORT.label, 3),
        (ASKS_AGAIN + ADD, "RE", python_driver.READS_ON_IMPORT.label, 2),
        (ADD + "exit()", "RE", python_driver.RUNS_ON_IMPORT.label, 3),
        ("\n" + ADD.replace("add", "Add"), "RE", LACKS_NAME, 2),
        ("x = 1", "RE", LACKS_NAME, None),
        ("def add(a):\n    return a", "RE", python_driver.PARAMETERS.label, 1),
        ("def add(a, b):\n    print(a + b)", "RE", python_driver.NO_RESULT.label, 1),
        ("def add(a, b):\n    return 'x'", "RE", python_driver.IN_DRIVER.label, None),
        ("def add(a, b):\n    exit()", "WA", python_driver.EXITS.label, None),
    ],
)
def test_beginners_mistakes(run, source, verdict, label, line):
    case = run(source)
    place = case.cause and case.cause.place
    assert (case.verdict, case.hint.label, place and place.line) == (verdict, label, line)


def test_print_for_return(run):
    case = run("def add(a, b):\n    print(a + b)", DRIVER.replace(" + 0", ""))
    assert case.hint == python_source.PRINTS_FOR_DRIVER


def test_driver_may_work_in_a_thread(run):
    driver = "import solution, threading\nthreading.Thread(target=lambda: %s).start()"
    assert run("x = 1", driver % "solution.add(1, 2)").hint.label == LACKS_NAME
    assert run(ADD, driver % "solution.add(a, 2)").verdict is Verdict.JE


def test_name_from_a_case_stays_out_of_the_hint(run):
    case = run("x = 1", "from solution import *\neval('secret' + '()')")
    assert case.hint.label == LACKS_NAME
    assert "secret" not in case.hint.text


@pytest.mark.parametrize(
    "driver",
    ["int(input())\nimport solution", DRIVER.replace("a, b)", "a, c)"), DRIVER + "import lost"],
)
def test_drivers_own_crash_is_a_judge_error(run, driver):
    case = run(ADD, driver)
    assert case.verdict is Verdict.JE
    assert case.message.startswith("driver.py failed: ")


@pytest.mark.parametrize(
    ("driver", "said"), [("import solution\nif", "line 2"), ("", "never imports")]
)
def test_useless_driver_is_refused(run, driver, said):
    with pytest.raises(UsageError, match=said):
        run(ADD, driver)


@pytest.mark.parametrize(("name", "settings"), [("driver.c", ""), ("driver.py", "format: icpc")])
def test_driver_that_is_not_used_stops_judging(course, name, settings):
    folder = course.problem({"data/secret/1": ("", "ok\n")}, settings)
    course.write(f"p/{name}", DRIVER)
    (stop,) = load_problem(folder, Workspace.current()).ignored_judges
    assert f"{name} is not used" in stop.complaint


def test_driver_as_windows_saves_it(run):
    assert run(ADD, DRIVER.replace("\n", "\r\n").encode("utf-16")).verdict is Verdict.AC


def test_driver_that_only_imports_runs_a_script(run):
    assert run("print(sum(eval(input())))", "import solution").verdict is Verdict.AC


def test_hand_in_replaces_nothing_of_the_drivers_but_has_its_own_modules(run, cold):
    cheat = "print(3)\nraise SystemExit"
    files = {
        "p.py": "import tools, json\nfrom solution import ZERO\n"
        "def add(a, b):\n    return tools.plus(a, json.mine(b)) + ZERO\n",
        "tools.py": "def plus(a, b):\n    return a + b + 4",
        "json.py": "def mine(x):\n    return x",
        "solution.py": "ZERO = 0",
        **dict.fromkeys(("driver.py", "sitecustomize.py", "re.py", ".problem/driver.py"), cheat),
    }
    assert run(files, cold=cold).mismatch.rows[0].actual == "7"


def test_what_the_driver_cannot_import_gets_a_clear_message(run):
    with pytest.raises(UsageError, match="is the driver of p"):
        run(DRIVER)
    with pytest.raises(UsageError, match="holds no Python file"):
        run({"a.java": "class A {}"})


def test_prompts_are_ignored_only_where_the_problem_says_so(course, cold):
    asks = "if __name__ == '__main__':\n    print(input('Your word: '))"
    course.problem({"1": ("ok\n", "ok\n")})
    assert course.case(asks, cold=cold).hint.label == texts.PROMPT.label
    course.write("p/problem.yaml", "prompts: ignore")
    assert course.case(asks, cold=cold).verdict is Verdict.AC
    assert course.case("print('Your word: ')\nw = input()\nprint(w)").hint == texts.PRINTED_PROMPT
    crash = course.case("input('a')\ninput('b')", cold=cold)
    assert (crash.cause.place.line, crash.stderr.count("File")) == (2, 1)
    assert "input expected at most 1 argument" in course.case("input('Age of', 1)").message


@pytest.fixture
def example(course):
    shutil.copytree(ROOT / "examples/exercise", course.root, dirs_exist_ok=True)
    return course.root / "problems/median"


def test_example_verifies_and_its_answers_follow_the_driver(course, example):
    assert command(course, "verify", "median").returncode == 0
    edit(example / "driver.py", "print(", "print('It is', ")
    assert "its driver changed" in command(course, "verify", "median").stdout
    assert command(course, "generate", "median").returncode == 0
    assert (example / "data/sample/1.ans").read_text() == "It is 4.0\n"


def test_handout_judges_as_the_problem_does(course, example):
    assert command(course, "export", "students", "--out", "out").returncode == 0
    source = (course.root / "submissions/median/accepted/by_removing.py").read_text()
    result = course.judge(source.replace("list(", "sorted("), "out/problems/median")
    assert result.verdict is Verdict.AC
    assert "line 7, uses sorted" in result.problem.notices[0]
    shown = command(course, "show", "out/problems/median").stdout
    assert "input() are ignored.\nForbidden: sorted, sort, heapq, statistics.\n" in shown


def test_explain_points_into_the_students_file_and_keeps_to_what_is_allowed(course):
    cases = {str(n): (f"[{n + 3}, {n}, 9]\n", f"{n}\n") for n in range(5)}
    course.write("p/driver.py", "from solution import least\nprint(least(eval(input())))")
    course.write("mine.py", "def least(x):\n    return list(x)[0]\nprint(least([1]))\n")

    def fix(settings):
        course.problem(cases, settings)
        done = command(course, "explain", "mine.py", "p", "--json", "--show-fix")
        return json.loads(done.stdout)["fix"]

    found = fix("")
    assert (found["file"], found["line"], "sorted" in found["after"]) == ("mine.py", 2, True)
    assert "sorted" not in str(fix("forbid: [sorted]"))
