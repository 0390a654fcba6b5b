"""The example with unit tests, through grading, the exports, `explain` and the refusals."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from judge.engine.opening import open_problem, require_fair_tests
from judge.errors import UsageError
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.model.result import Verdict
from tests.reviewing import InProcessReview
from tests.support import ROOT, command, snapshot, stored_results

ADD = "def add(a, b):\n    return a + b\n"
HEAD = "from gradescope_utils.autograder_utils.decorators import *\nfrom solution import add\n"


def write_problem(course, settings, files):
    course.write("judge.yaml", "version: 1")
    course.write("reference/p/solve.py", f"{ADD}if __name__ == '__main__':\n    print(2)\n")
    for name, text in {"problem.yaml": settings, **files}.items():
        course.write(f"problems/p/{name}", text)
    return course.root / "problems/p"


@pytest.fixture
def right(course):
    """Copy the example, and return the text of a right solution."""
    shutil.copytree(ROOT / "examples/unit-tests", course.root, dirs_exist_ok=True)
    return (course.root / "submissions/jar/accepted/cookies.py").read_text()


def test_example_verifies(course, right):
    done = command(course, "verify", "jar")
    assert "jar: ok (8 cases, 2 sample submissions)" in done.stdout


@pytest.mark.slow
def test_class_is_graded_and_secret_tests_stay_secret(course, right):
    hand_ins = {
        "ann/homework.py": right,
        "ann/test_jar.py": "from homework import Jar\ndef test_it():\n    assert Jar(1)\n",
        "bob/jar.py": right.replace('"o" * self.size', "int('LEAK' + 'ED')").replace("-=", "+="),
        "cat/jar.py": f"{right}import sys\nsys._getframe()\n",
        "dan/jar.py": f"{right}input()\n",
        "eve/jar.py": right.replace("    ", "\u00a0" * 4),
        "fay/jar.py": f"import absent_package\n{right}absent_package.use\n",
    }
    for name, text in hand_ins.items():
        course.write(f"class/{name}", text)
    command(course, "grade", "class", "jar", "--out", "out")
    students = json.loads((course.root / "out/results.json").read_text())["students"]
    totals = {student["student"]: student["total"] for student in students}
    assert totals == {"ann": 100, "bob": 60, "cat": None, "dan": None, "eve": None, "fay": None}
    assert "line 19, looks at stack frames" in str(students[2]["notes"])
    feedback = snapshot(course.root / "out/feedback")
    bobs = b"".join(text for name, text in feedback.items() if "bob" in name).decode()
    assert "8 != 0" in bobs  # that test is marked as visible
    assert "LEAKED" not in bobs
    assert "test_show" not in bobs
    assert "test_too_many" not in bobs
    assert "looks at stack frames" in InProcessReview(course.root / "out").page().text
    assert "0 cases run" in command(course, "regrade", "out").stdout


def test_handout_has_only_the_samples_and_needs_no_reference(course, right):
    with (course.root / "problems/jar/test_sample.py").open("a") as file:
        file.write("import pytest\n@pytest.mark.skip\ndef test_later(): pass\n")
    assert command(course, "export", "students", "--out", "out").returncode == 0
    files = snapshot(course.root / "out")
    assert not any(b"test_too_many" in text for text in files.values())
    assert json.loads((course.root / "out/problems/jar/tests.json").read_text())["version"] == 1
    result = course.judge(right, "out/problems/jar")
    assert (result.verdict, len(result.cases), result.problem.hidden_cases) == (Verdict.AC, 2, 6)
    course.write("out/problems/jar/test_sample.py", "def test_mine(): pass")
    assert "has changed since" in command(course, "show", "out/problems/jar").stderr


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("groups: {sample: {tests: [test_rules.py::test_show]}}", "mixes samples with secret"),
        ("groups: {sample: {tests: [test_hidden.py]}}", "holds secret tests"),
        ("groups: {sample: {tests: [test_helped.py]}}", "state `handout: [oracle.py]`"),
        (
            "groups: {sample: {tests: [test_sample.py]}, a: {tests: [test_rules.py]}}",
            "state `handout: [conftest.py]`",
        ),
        (
            "handout: [conftest.py, test_rules.py]\n"
            "groups: {sample: {tests: [test_sample.py]}, a: {tests: [test_rules.py]}}",
            "holds secret tests",
        ),
    ],
)
def test_handout_refuses_to_give_a_secret_away(course, right, settings, complaint):
    decorators = "from gradescope_utils.autograder_utils.decorators import visibility\n"
    course.write("problems/jar/test_hidden.py", f"{decorators}@visibility('hidden')\ndef test(): 1")
    course.write("problems/jar/test_helped.py", "import oracle\ndef test(): pass")
    course.write("problems/jar/oracle.py", "ANSWER = 1")
    course.write("problems/jar/problem.yaml", f"module: jar\n{settings}")
    assert complaint in command(course, "export", "students", "--out", "out").stderr
    assert not (course.root / "out").exists()


@pytest.mark.parametrize(
    ("sample", "secret", "given"),
    [
        ("'in.txt'", "'in.txt'", ["open/in.txt"]),
        ("'deep', 'x.txt'", "'deep', 'x.txt'", ["open/deep/x.txt"]),
        ("'2.txt'", "'sets/secret/*.txt'", []),
        ("'sets'", "'sets'", []),
        ("'sets', 'sample'", "'sets', 'secret'", ["sets/sample/1.txt"]),
        ("'sets/sample/*.txt'", "'sets'", ["sets/sample/1.txt"]),
        ("'sets', '1.txt'", "'sets', '1.txt'", ["sets/sample/1.txt"]),
    ],
)
def test_sample_gets_no_data_of_secret_tests(course, sample, secret, given):
    data = "open/in.txt open/deep/x.txt shut/in.txt shut/deep/x.txt"
    files = dict.fromkeys([*data.split(), "sets/sample/1.txt", "sets/secret/2.txt"], "")
    files |= {"open/test_s.py": f"NAMES = {sample}", "shut/test_h.py": f"NAMES = {secret}"}
    settings = "groups: {sample: {tests: [open]}, shut: {tests: [shut]}}"
    problem = load_problem(write_problem(course, settings, files), Workspace.current())
    names = [file.name for file in problem.unit_tests.files[0].files]
    assert names == sorted([*given, "open/test_s.py"])


@pytest.mark.slow
def test_cases_and_tests_in_one_problem_keep_secrets_and_ask_a_person(course):
    settings = """
        groups:
          first:
            tests: [test_h.py]
            cases: {one: {files: {a.txt: TOPSECRET}, output: "2", points: 5}}
          second: {tests: [test_v.py]}
        """
    files = {
        "test_h.py": f"{HEAD}def test(): assert add(1, 1) == 2, 'answers.txt'",
        "test_v.py": f"{HEAD}@visibility('visible')\ndef test(): assert add(1, 2) == 3, '.txt'\n"
        "def test_hidden(): assert add(1, 1) == 2, 'TOPSECRET'",
        "answers.txt": "TOPSECRET",
    }
    write_problem(course, settings, files)
    main = "if __name__ == '__main__':\n    print({})\n"
    hand_ins = {
        "data": "def add(a, b): raise ValueError(open('answers.txt').read())\n" + main.format(0),
        "misnamed": ADD.replace("add", "plus") + main.format(2),
        "right": ADD + main.format(2),
        "spy": "def add(a, b): raise ValueError(open('test_v.py').read()[-20:])\n" + main.format(2),
        "unguarded": f"{ADD}print(2)\nif __name__ != '__main__':\n    input()\n",
    }
    for name, text in hand_ins.items():
        course.write(f"class/{name}/p.py", text)
    command(course, "grade", "class", "p", "--out", "out")
    students = json.loads((course.root / "out/results.json").read_text())["students"]
    assert [student["total"] for student in students] == [0, None, 100, None, None]
    assert "there is no add in" in str(students[1]["notes"])
    assert "before its functions can be called" in str(students[4]["notes"])
    feedback = b"".join(snapshot(course.root / "out/feedback").values())
    assert b"FileNotFoundError" in feedback
    assert b"TOPSECRET" not in feedback


@pytest.mark.parametrize(
    "test",
    [
        "@partial_credit(10)\ndef test(set_score=None): set_score(0)",
        "import time\ndef test():\n    while time.process_time() < 0.8: pass",
    ],
)
def test_reference_must_earn_points_within_the_problems_limit(course, test):
    settings = "limits: {time_limit: 0.1}\ngroups: {all: {tests: [test_a.py]}}"
    folder = write_problem(course, settings, {"test_a.py": HEAD + test})
    workspace = Workspace.current()
    with pytest.raises(UsageError, match="reference solver of p fails the test"):
        require_fair_tests(open_problem(folder, workspace), workspace)


def test_partial_credit_may_stay_partial_for_the_reference(course):
    test = f"{HEAD}@partial_credit(10)\ndef test(set_score=None): set_score(4)"
    write_problem(course, "groups: {all: {tests: [test_a.py]}}", {"test_a.py": test})
    course.write("class/ann.py", ADD)
    assert totals_of_class(course) == {"ann": 4}


def totals_of_class(course):
    command(course, "grade", "class", "p", "--out", "out")
    students = json.loads((course.root / "out/results.json").read_text())["students"]
    return {student["student"]: student["total"] for student in students}


@pytest.mark.slow
def test_file_that_the_tests_name_is_the_solution(course):
    test = """\
        from shop.cart import add
        from shop.units import ONE
        from tests.test_constants import *
        def test_add(): assert add(ONE, ONE) == TWO
        def test_none(): assert add(0, 0) in (0, None)
        """
    files = {"tests/test_a.py": test, "tests/test_constants.py": "TWO = 2", "tests/__init__.py": ""}
    write_problem(course, "module: shop.cart\nscoring: cases\ngroups: {g: {tests: [tests]}}", files)
    (course.root / "reference/p/solve.py").unlink()
    stub = "def add(a, b):\n    pass\n"
    carts = {"reference/p/mine": ADD, "class/ann": ADD, "class/bob": stub, "class/cat": stub}
    for folder, cart in carts.items():
        for name, text in {**files, "shop/cart.py": cart, "shop/units.py": "ONE = 1"}.items():
            course.write(f"{folder}/{name}", text)
    course.write("class/cat/shop/main.py", ADD)
    assert totals_of_class(course) == {"ann": 100, "bob": 50, "cat": None}


def test_commands_that_need_an_input_refuse(course, right):
    course.write("mine.py", right)
    for words in ("stress mine.py jar", "run mine.py jar --input mine.py", "export icpc jar"):
        done = command(course, *words.split())
        assert (done.returncode, "unit tests" in done.stderr) == (2, True)


@pytest.mark.slow
def test_gradescope_autograder_carries_the_list(course, right):
    assert command(course, "export", "gradescope", "jar", "--no-sandbox").returncode == 0
    root = course.temp / "autograder"
    zipfile.ZipFile("autograder.zip").extractall(root / "source")
    (root / "submission").mkdir()
    (root / "submission/jar.py").write_text(right.replace("-=", "+="))
    grade = [sys.executable, "-m", "judge.classroom.gradescope", root]
    subprocess.run(grade, cwd=root / "source", check=True)
    results = json.loads((root / "results/results.json").read_text())
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert results["score"] == 75
    assert "8 != 0" in shown[-1]["output"]
    assert "test_too_many" not in str(results)


@pytest.mark.slow
def test_explain_finds_the_faulty_line(course, right):
    course.write("mine.py", right.replace("count > self.size", "count >= self.size"))
    done = command(course, "explain", "mine.py", "jar", "--json", "--show-fix", "--seconds", "40")
    assert json.loads(done.stdout)["fix"]["line"] == 12


@pytest.mark.slow
def test_cluster_gives_the_same_grades(course, right):
    distributed = pytest.importorskip("distributed")
    course.write("class/ann/jar.py", right.replace("-=", "+="))
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        address = cluster.scheduler_address
        course.cli("grade", "class", "jar", "--out", "out", "--scheduler", address)
    (student,) = json.loads((course.root / "out/results.json").read_text())["students"]
    assert student["total"] == 75
    assert all(result.get("worker") for result in stored_results())
