"""A low grade is final only if no setting of ours could have raised it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from judge.languages.python import interpreter
from tests.reviewing import Page
from tests.support import command, needs_sandbox, python_of, tool

pytestmark = needs_sandbox

RIGHT = "print(sum(map(int, input().split())))\n"
WRONG = "print(input().split()[0])\n"
EXITS = f"{RIGHT}raise SystemExit(1)\n"
SMALL_ONLY = "print(sum(map(int, input().split())) % 50)\n"


@pytest.fixture(autouse=True)
def add(course, sums):
    course.write("judge.yaml", "version: 1")


def second_runs(graded):
    return {
        student["student"]: [
            (" ".join(run["kinds"]), run["score"])
            for run in student["problems"]["add"]["second_runs"]
        ]
        for student in graded.results["students"]
    }


def graded_class(grade, programs, ending=".py"):
    return grade({f"{name}/add{ending}": text for name, text in programs.items()}, problems=["add"])


EXCUSED = {
    "exit": (EXITS, "exit-status", 100),
    "partly": (f"{SMALL_ONLY}exit(3)", "exit-status", 50),
    "pause": (f'{RIGHT}input("Press Enter")', "wait-for-enter", 100),
    "pause_line": (f'{RIGHT}input("Press Enter\\n")', "wait-for-enter", 100),
    "writes": (RIGHT.replace("))\n", "), file=open('out', 'a'))"), "named-file", 100),
    "caught_file": ("try: open('input').read()\nexcept OSError: pass\ninput()", "named-file", None),
    "lucky_file": ("print(input().count(open('w.txt').read()) + 3)", "named-file", None),
    "quotes_a_fence": ('"""\n```\n3\n```\n"""\nimport x\nx.go()', "missing-package", None),
    "removed": (f"from collections import Iterable\nIterable\n{RIGHT}", "missing-name", None),
    "starred": (f"from numpy import *\nInf\n{RIGHT}", "missing-name", None),
    "reads_on": (f"while True:\n    {RIGHT}", "wait-for-enter", 100),
    "fence": (f"Here it is:\n```python\n{RIGHT}```\nIt prints:\n```\n3\n```", "wrapped-code", 100),
    "half_fence": (f"{RIGHT}```\n", "wrapped-code", 100),
    "magic": (f"!pip install x\n%matplotlib inline\n{RIGHT}", "wrapped-code", 100),
    "jupyter": (f'get_ipython().system("ls")\n{RIGHT}', "wrapped-code", 100),
    "colab": (f"from google.colab import drive\ndrive.mount('x')\n{RIGHT}", "wrapped-code", 100),
    "spaces": (f"if 1:\n\xa0\xa0\u200b{RIGHT}", "look-alike-spaces", 100),
    "unused": (f"import os, not_here\nfrom math import zzz\n{RIGHT}", "unused-imports", 100),
    "files": (
        'print(sum(map(int, open("add.in").read().split())), file=open("add.out", "w"))',
        "named-file",
        100,
    ),
    "several": (
        f"```\nimport not_here\n{EXITS}```",
        "wrapped-code unused-imports exit-status",
        100,
    ),
    "package": (f"import not_here\nnot_here.go()\n{RIGHT}", "missing-package", None),
    "caught": ("try:\n  import not_here\nexcept ImportError:\n  print(0)", "missing-package", None),
    "windows": (f"import msvcrt\nmsvcrt.kbhit()\n{RIGHT}", "missing-package", None),
    "startfile": (f"import os\nos.startfile\n{RIGHT}", "missing-name", None),
    "numpy": (f"import numpy\nnumpy.float_\n{RIGHT}", "missing-name", None),
    "data": ('print(open("words.txt").read().count(input()))', "named-file", None),
    "process": (f"import os\nos.fork()\n{RIGHT}", "system-call", None),
    "in_thread": (
        "import os, threading\nthreading.Thread(target=os.fork).start()",
        "system-call",
        None,
    ),
    "fence_and_package": (
        "```\nimport not_here\nnot_here.go()\n```",
        "wrapped-code missing-package",
        None,
    ),
}
NEWER = {
    "quotes": RIGHT + 'f"{len("a")}"',
    "alias": f"type Number = int\n{RIGHT}",
    "function": f"from itertools import batched\nbatched\n{RIGHT}",
    "starred": f"from math import *\nsumprod\n{RIGHT}",
    "method": f"(1).is_integer()\n{RIGHT}",
    "keyword": f"'a'.replace('a', 'b', count=1)\n{RIGHT}",
    "format": f"from fractions import Fraction\nformat(Fraction(1), '.1f')\n{RIGHT}",
    "quotes_a_fence": f'"""\n```\n3\n```\n"""\ntype Number = int\n{RIGHT}',
    "latin": f"# coding: latin-1\n# \xe9\ntype Number = int\n{RIGHT}".encode("latin-1"),
    "annotation": f"class A:\n    def f(self) -> A: ...\n{RIGHT}",
}
OWN = {
    "wrong": WRONG,
    "bracket": "print(sum(map(int, input().split()))",
    "python2": "print 3",
    "name": "prnit(3)",
    "attribute": "import math\nmath.sqroot(4)",
    "submodule": "import math.sqrt",
    "method": "[].push(1)",
    "crash_at_end": f"{RIGHT}[][0]",
    "exit": f"{WRONG}exit(1)",
    "pause": f"{WRONG}input()",
    "fence": f"```\n{WRONG}```",
    "unused": f"import not_here\n{WRONG}",
    "reads_twice": "print(int(input().split()[0]) + int(input()))",
    "keyword": "print(3, ned='')",
    "hides_a_solution": f'"""\n```\n{RIGHT}```\n"""\n{WRONG}',
    "logs": f"open('log.txt', 'w').write('x')\n{WRONG}",
    "files": "print(open('add.in').read()[0], file=open('add.out', 'w'))",
    "may_read_a_file": "import os, sys\nif os.path.exists('in'): sys.stdin = open('in')\n" + WRONG,
    "evaluates": "eval('1 +')",
    "standard_input": "print(open(0).read(), 'a.b')",
}


def test_each_obstacle_holds_the_grade_back_and_has_both_scores(grade):
    graded = graded_class(grade, {name: text for name, (text, _, _) in EXCUSED.items()})
    assert second_runs(graded) == {name: [found[1:]] for name, found in EXCUSED.items()}
    assert {(row["status"], row["total"]) for row in graded.rows.values()} == {("flagged", "")}
    assert "3 programs print right answers but end with an exit status" in graded.done.stdout


def test_plainly_wrong_work_is_final(grade):
    graded = graded_class(grade, OWN)
    assert graded.totals == dict.fromkeys(OWN, "0")
    assert {s["problems"]["add"]["blame"] for s in graded.results["students"]} == {"program"}
    assert "Needs a person" not in graded.done.stdout


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="needs Python 3.11")
def test_newer_python_needs_a_person_unless_the_teacher_states_the_interpreter(grade, course):
    files = {f"{name}/add.py": text for name, text in NEWER.items()}
    files |= {"helper/add.py": f"import util\n{RIGHT}", "helper/util.py": "type Number = int"}
    graded = grade(files, problems=["add"])
    assert second_runs(graded) == {name: [("newer-version", None)] for name in (*NEWER, "helper")}
    course.write("judge.yaml", f"python: {sys.executable}")
    graded = graded_class(grade, {"package": EXCUSED["package"][0]})
    assert graded.totals == dict.fromkeys((*NEWER, "helper"), "0") | {"package": ""}


def test_another_installed_interpreter_gives_the_second_score(grade, course, monkeypatch):
    others = [Path(python_of(version)) for version in ("3.8", "3.13")]
    monkeypatch.setattr(interpreter, "_installed_executables", lambda: iter(others))
    version = "import sys\nif sys.version_info[1] == {}: " + RIGHT
    programs = {
        "newer": version.format(13),
        "older": version.format(8),
        "syntax": f"type Number = int\n{RIGHT}",
        "syntax_wrong": f"type Number = int\n{WRONG}",
        "slow": "import sys\nwhile sys.version_info[1] not in (8, 13): pass\n" + RIGHT,
    }
    course.write("problems/add/problem.yaml", "limits: {time_limit: 0.2}")
    graded = graded_class(grade, programs)
    better = [("interpreter", 100)]
    assert second_runs(graded) == {
        **dict.fromkeys(("newer", "older", "syntax"), better),
        "syntax_wrong": [],
        "slow": [],
    }


def test_installed_interpreters_are_found_without_our_own(monkeypatch):
    monkeypatch.undo()  # the fixtures hide the machine's other Pythons
    other = python_of("3.13")
    monkeypatch.setenv("PATH", str(Path(other).parent))
    own = interpreter.find_python()
    found = interpreter.other_pythons(own)
    assert (3, 13) in [language.release for language in found]
    assert own.run not in [language.run for language in found]


@pytest.mark.parametrize(
    ("course_says", "assignment_says", "totals"),
    [
        ("ask", "", ["", "", "", ""]),
        ("accept", "", ["100", "100", "", "100"]),
        ("refuse", "", ["0", "0", "0", "0"]),
        ("{default: ask, exit-status: accept}", "", ["100", "", "", ""]),
        ("{default: accept, exit-status: Refuse}", "", ["0", "100", "", "0"]),
        ("refuse", "{wrapped-code: accept}", ["0", "100", "0", "0"]),
        ("{exit-status: refuse}", "accept", ["100", "100", "", "100"]),
    ],
)
@pytest.mark.slow
def test_leniency_says_it_in_advance(grade, regrade, course, course_says, assignment_says, totals):
    names = ("exit", "fence", "package", "several")
    course.write("judge.yaml", f"grading: {{leniency: {course_says}}}")
    graded = graded_class(grade, {name: EXCUSED[name][0] for name in names})
    if assignment_says:
        with (course.root / "out/assignment.yaml").open("a") as file:
            file.write(f"leniency: {assignment_says}\n")
        assert regrade().totals == (graded := grade(problems=["add"])).totals
    assert list(graded.totals.values()) == totals


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("maybe", "grading.leniency must be ask, accept or refuse, not 'maybe'"),
        ("{exit_status: accept}", "Did you mean 'exit-status'?"),
        ("{default: yes}", "grading.leniency.default must be ask, accept or refuse"),
        ("[accept]", "must be ask, accept or refuse, not a list"),
    ],
)
def test_wrong_leniency_is_named(course, setting, said):
    course.write("judge.yaml", f"grading: {{leniency: {setting}}}")
    course.write("class/ann.py", RIGHT)
    done = command(course, "grade", "class", "add", "--out", "out")
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def test_one_action_settles_a_cause_for_the_class_and_for_late_hand_ins(grade, regrade, review):
    names = ("exit", "partly", "several", "package")
    graded_class(grade, {name: EXCUSED[name][0] for name in names})
    server = review()
    queue = server.page().text
    assert "3 programs print right answers but end with an exit status" in queue
    assert "exit add 0 100 partly add 0 50 several add 0 100 it also has a Markdown" in queue
    said = server.press("", "Accept for the class")
    assert "exit: no grade → 100. partly: no grade → 50." in said
    assert "has let this pass" in server.page("feedback?id=exit").text
    assert "exit: 100 → no grade" in server.press("history", "Undo", answer="Undo it for .*")
    assert "no grade → 0" in server.press("", "Refuse for the class")
    assert "ends with an exit status" in server.page("feedback?id=several").text
    server.press("", "Ask again")
    server.press("", "Accept for the class")
    assert "no grade → 0" in server.press("student?id=package", "Accept the 0 that add.py earns")
    server.end()
    graded = graded_class(grade, {"late": f"{RIGHT}exit(7)"})
    expected = {"exit": "100", "late": "100", "package": "0", "partly": "50", "several": ""}
    assert graded.totals == expected
    assert regrade("several,add,80").totals == expected | {"several": "80"}


def test_choosing_a_file_keeps_the_first_results_of_the_others(grade, review):
    files = {"ann/add.py": EXITS, "bo/try1.py": RIGHT, "bo/try2.py": WRONG}
    grade(files, problems=["add"])
    server = review()
    server.press("", "Accept for the class")
    server.press("", "Grade this one")
    assert "ann: 100 → no grade" in server.press("", "Ask again")


def test_better_second_run_of_another_file_never_wins_by_itself(grade, course):
    course.write("judge.yaml", "grading: {leniency: accept}")
    files = {"ann/add.py": WRONG, "ann/add_old.py": EXITS, "bo/try1.py": EXITS, "bo/try2.py": WRONG}
    graded = grade(files, problems=["add"])
    assert graded.totals == {"ann": "", "bo": ""}
    assert "add_old.py would earn 100" in graded.notes["ann"]
    course.write("judge.yaml", "grading: {leniency: refuse}")
    assert grade(problems=["add"]).totals == {"ann": "0", "bo": "0"}


def test_accepted_run_is_still_checked_for_what_is_forbidden(grade, course):
    course.write("judge.yaml", "grading: {leniency: accept}")
    course.write("problems/add/problem.yaml", "forbid: [sum]")
    assert graded_class(grade, {"ann": f"```\n{RIGHT}```"}).totals == {"ann": ""}
    course.write("judge.yaml", "grading: {leniency: refuse}")
    assert grade(problems=["add"]).totals == {"ann": "0"}


def test_checker_that_fails_only_on_a_second_run_leaves_a_question(grade, course):
    course.write("problems/add/checker.py", "1 / 0")
    assert second_runs(graded_class(grade, {"ann": EXITS})) == {"ann": [("exit-status", None)]}


def test_input_under_a_files_name_is_never_taken_for_the_output(grade, course):
    course.write("judge.yaml", "grading: {leniency: accept}")
    shutil.rmtree(course.root / "problems")
    course.problem({"1": ("1 2", "1 2")}, name="add")
    assert graded_class(grade, {"ann": "open('add.out', 'a').write(' ')"}).totals == {"ann": "0"}


def test_drivers_exit_status_is_the_teachers_verdict(grade, course):
    course.write("judge.yaml", "grading: {leniency: accept}")
    driver = "import solution\nprint(sum(map(int, input().split())))\nexit(not solution.f())"
    course.write("problems/add/driver.py", driver)
    programs = {"ann": "def f(): return 1", "bo": "def f(): return 0"}
    assert graded_class(grade, programs).totals == {"ann": "100", "bo": "0"}


def test_script_with_a_main_guard_runs_under_a_driver_that_only_imports_it(grade, course):
    course.write("problems/add/driver.py", "import solution")
    program = f"def main():\n    {RIGHT}\nif __name__ == '__main__':\n    main()\n"
    assert graded_class(grade, {"ann": program}).totals == {"ann": "100"}


def test_list_of_numpys_numbers_needs_a_person(grade, course):
    course.problem({"1": ("", "[3, 4]")}, "limits: {time_limit: 20, memory: 1024}", "add")
    shutil.rmtree(course.root / "problems")
    graded = graded_class(grade, {"ann": "import numpy as np\nprint(list(np.array([3, 4])))"})
    assert second_runs(graded) == {"ann": [("package-version", 100)]}


@pytest.mark.parametrize("leniency", ["ask", "accept", "refuse"])
def test_feedback_never_names_what_a_secret_case_made_it_miss(grade, course, leniency):
    course.write("judge.yaml", f"grading: {{leniency: {leniency}}}")
    program = "a, b = input().split()\nprint(3) if a == '1' else __import__(f'secret{a}_{b}')"
    graded = graded_class(grade, {"ann": program})
    feedback = Page((course.root / "out/feedback/ann.html").read_text()).text
    assert "secret5_7" not in feedback
    assert "needs a package that is not installed" in feedback
    assert ("secret5_7" in graded.notes["ann"]) == (leniency != "refuse")


@pytest.mark.slow
def test_second_runs_in_c(grade, course):
    tool("gcc")
    course.write("problems/add/problem.yaml", "limits: {time_limit: 0.2}")
    body = 'int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b);'
    programs = {
        "void": f"#include <stdio.h>\nvoid main() {{ {body} }}",
        "waits": f"#include <stdio.h>\nint main() {{ {body} while (getchar() != 10); "
        "while (getchar() != 10); }",
        "pasted": f"```c\n#include <stdio.h>\nint\xa0main() {{ {body} }}\n```",
    }
    found = second_runs(graded_class(grade, programs, ".c"))
    assert ("exit-status", 100) in found["void"]
    assert found["waits"] == [("wait-for-enter", 100)]
    assert [(set(kinds.split()), score) for kinds, score in found["pasted"]] == [
        ({"wrapped-code", "look-alike-spaces"}, 100)
    ]


@pytest.mark.parametrize("name", ["exit", "fence", "pause", "files", "package", "process"])
def test_run_keeps_its_verdict_and_names_the_cause(course, name):
    text, kind, _ = EXCUSED[name]
    done = command(course, "run", course.write("add.py", text), "add", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["score"], result["blame"]) == (1, 0, "settings")
    assert [obstacle["kind"] for obstacle in result["obstacles"]] == [kind]
    report = command(course, "run", "add.py", "add").stdout
    assert result["obstacles"][0]["message"] in " ".join(report.split())


def test_run_blames_the_program_for_its_own_mistake(course):
    done = command(course, "run", course.write("add.py", OWN["exit"]), "add", "--json")
    result = json.loads(done.stdout)
    assert (result["verdict"], result["blame"], result["obstacles"]) == ("RE", "program", [])


@pytest.mark.slow
@pytest.mark.parametrize(("leniency", "score"), [("ask", 0), ("accept", 100)])
def test_gradescope_follows_accept_and_asks_nobody(course, leniency, score):
    course.write("judge.yaml", f"grading: {{leniency: {leniency}}}")
    assert command(course, "export", "gradescope", "add").returncode == 0
    root = course.root / "autograder"
    shutil.unpack_archive("autograder.zip", root / "source")

    def autograde(source):
        course.write(root / "submission/add.py", source)
        words = [sys.executable, "-m", "judge.classroom.gradescope", root]
        subprocess.run(words, cwd=root / "source", check=True)
        results = json.loads((root / "results/results.json").read_text())
        shown = [test["output"] for test in results["tests"] if test["visibility"] == "visible"]
        return results, " ".join(shown)

    results, shown = autograde(EXITS)
    assert (results["score"], "ends with an exit status" in shown) == (score, True)
    results, shown = autograde("a = input()\nif a != '1 2': __import__('x' + a[0])")
    assert results["score"] == 0
    assert "needs a package" in json.dumps(results)
    assert "needs a package" not in shown
    assert "x5" not in json.dumps(results)


@pytest.mark.slow
def test_real_habits_in_c(grade, course):
    tool("g++")
    course.write("judge.yaml", "grading: {leniency: accept}")
    main = '#include <stdio.h>\nint main() { int a, b; %s; printf("%%d", a + b); }'
    scans = main % 'scanf("%d %d", &a, &b)'
    files = {f"many/{n}.c": f"int main() {{ return {n}; }}" for n in range(61)}
    files |= {"many/README.c": "# My solutions", "many/add.c": scans}
    files["gets/add.cpp"] = main % 'char s[99]; gets(s); sscanf(s, "%d %d", &a, &b)'
    files["studio/add.cpp"] = f'#include "stdafx.h"\n{scans}'
    files["studio/stdafx.h"] = '#include "targetver.h"\n#include <tchar.h>'
    files["studio/targetver.h"] = "#include <SDKDDKVer.h>"
    files["files/add.c"] = main % 'freopen("a.in", "r", stdin); scanf("%d %d", &a, &b)'
    files["wrong_files/add.c"] = main % 'freopen("a.in", "r", stdin); a = b = 0'
    graded = grade(files, problems=["add"])
    right = dict.fromkeys(("many", "gets", "studio", "files"), "100")
    assert graded.totals == right | {"wrong_files": "0"}
