"""`driver.c`, `driver.cpp`, `Driver.java` and an olympiad's `grader.cpp`."""

import shutil

import pytest

from judge.errors import UsageError
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.model.diagnosis import DriverFault
from judge.model.result import Verdict
from tests.support import ROOT, command, edit, tool

DRIVER = """\
#include <stdio.h>
int add(int a, int b);
int n, total;
#define SHOW() show(total)
void show(int value) { printf("%d\\n", value); }
int main(void) {
    scanf("%d %d", &n, &total);
    total = add(n, total) + n - 1;
    SHOW();
    return 0;
}
"""
ADD = "int add(int a, int b) { return a + b; }\n"
INCLUDING = DRIVER.replace("int add(int a, int b);", '#include "student.c"')
HEADER = "int find(int limit);\nint ask(int guess);\n"
GRADER = """\
#include <stdio.h>
#include "find.h"
struct Node { int value; int get() { return value; } };
int secret, limit;
int ask(int guess) { return guess == secret; }
int main() {
    scanf("%d %d", &secret, &limit);
    Node node{find(limit + 1)};
    printf("%d\\n", node.get() + limit);
}
"""
FIND = "int find(int limit) { while (!ask(limit)) limit--; return limit; }\n"
JAVA_DRIVER = """\
import java.util.Scanner;
class Pair { int a, b; }
class Helper { static int same(Integer n) { return n; } }
public class Driver {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Pair pair = new Pair();
        pair.a = in.nextInt();
        pair.b = in.nextInt();
        Integer sum = Solution.add(pair);
        System.out.println(Helper.same(sum));
    }
}
"""
JAVA_ADD = "public class Solution {\n static Integer add(Pair p) { return p.a + p.b; }\n}\n"


@pytest.fixture
def problem(course):
    def write(drivers, settings=None):
        for name, text in drivers.items():
            tool("javac" if name.endswith(".java") else "g++")
            course.write(f"p/{name}", text)
        return course.problem({"1": ("1 2\n", "3\n")}, settings)

    return write


@pytest.fixture
def run(course, problem):
    def judge(drivers, files):
        problem(drivers)
        paths = [course.write(f"own/{name}", text) for name, text in files.items()]
        return course.judge(paths[0] if len(paths) == 1 else course.root / "own")

    return judge


TYPES = "typedef struct node { int a; } Node;\nstruct other { int b; };\n"
CLASHING = "int n, total = 5;\nvoid show(void) {}\nint add(int a, int b) { n = 7; return a + b; }\n"


@pytest.mark.parametrize(
    ("driver", "files"),
    [
        (DRIVER, {"a.c": CLASHING + "void main() { return; }"}),
        (DRIVER, {"a.c": ADD + "void my_tests(void);\nmain() { my_tests(); }"}),
        (DRIVER, {"driver.c": DRIVER + ADD}),
        (DRIVER, {"a.c": "typedef int T;\n" + ADD.replace("int", "T")}),
        (TYPES + INCLUDING, {"my work.c": TYPES + CLASHING + "int main() {}"}),
        (
            DRIVER,
            {
                "driver.c": DRIVER + "broken",
                "main.c": "int plus(int a, int b) { return a + b; }\nint main() {}",
                "lib/a.c": "int plus(int, int);\n" + ADD.replace("a + b", "plus(a, b)"),
            },
        ),
    ],
    ids=["clashes", "old main", "in the driver", "typedef", "included", "folder"],
)
def test_own_main_and_names_do_no_harm(run, driver, files):
    result = run({"driver.c": driver}, files)
    assert (result.verdict, result.compiler_warnings) == (Verdict.AC, ())


@pytest.mark.parametrize(
    "files",
    [
        {"a.cpp": GRADER.replace("return value", "return 0") + FIND},
        {"a.cpp": '#include "grader.cpp"\n' + FIND},
        {"a.cpp": '#include "find.h"\nlong limit;\n' + FIND + "signed main() {}", "find.h": "?"},
    ],
    ids=["pasted grader", "included grader", "stale header"],
)
def test_olympiad_grader(run, files):
    assert run({"grader.cpp": GRADER, "find.h": HEADER}, files).verdict is Verdict.AC


def test_class_in_a_header_that_the_student_writes(run):
    driver = GRADER.replace('"find.h"', '"box.h"').replace("find(limit + 1)", "Box<int>().one()")
    files = {"box.h": "template <class T> struct Box { T one() { return 1; } };", "notes.txt": "?"}
    assert run({"driver.cpp": driver}, files).verdict is Verdict.AC


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "driver", "source", "fault"),
    [
        ("c", DRIVER, ADD.replace("add", "sum"), DriverFault.LACKS_NAME),
        ("c", DRIVER, "int add(double a, double b) { return a + b; }", DriverFault.PARAMETERS),
        ("c", INCLUDING, "int add(int a) { return a; }", DriverFault.PARAMETERS),
        (
            "cpp",
            "namespace lab { struct T {}; }\n" + DRIVER.replace("int b)", "int b, lab::T c = {})"),
            ADD,
            DriverFault.PARAMETERS,
        ),
        ("cpp", DRIVER, "double add(int a, int b) { return a + b; }", DriverFault.PARAMETERS),
        pytest.param(
            "cpp", INCLUDING, "int main() {}", DriverFault.LACKS_NAME, marks=pytest.mark.slow
        ),
    ],
    ids=["c lacks", "c types", "c included", "cpp count", "cpp result", "cpp included"],
)
def test_error_names_the_function(run, name, driver, source, fault):
    error = run({f"driver.{name}": driver}, {f"a.{name}": source}).compile_error
    assert (error.driver_fault, error.missing[0]) == (fault, "add")
    assert "add" in error.message
    assert "statement" in error.hint.text


@pytest.mark.parametrize(
    "driver",
    [DRIVER.replace("+ n", "+ m"), DRIVER.replace("scanf", "scan"), INCLUDING.replace("1;", "1")],
    ids=["name", "link", "included"],
)
def test_broken_driver_is_a_judge_error(run, driver):
    result = run({"driver.c": driver}, {"a.c": ADD})
    assert (result.verdict, result.score) == (Verdict.JE, None)
    assert "driver.c does not compile" in result.failure.message


def test_reports_are_about_the_students_lines(course, problem):
    problem(
        {"driver.c": DRIVER.replace("return 0", "int unset; return unset & 0")}, "forbid: [printf]"
    )
    crashes = "int main() {\n}\nint add(int a, int b) {\n return *(volatile int *)0;\n}"
    done = command(course, "run", course.write("a.c", crashes), "p")
    assert "a.c, line 4" in done.stdout
    assert "driver.c" not in done.stdout + done.stderr


def test_wrong_usage(course, problem):
    problem({"driver.c": DRIVER})
    with pytest.raises(UsageError, match=r"driver\.c, which can call only C\."):
        course.judge("def add(a, b): return a + b")
    with pytest.raises(UsageError, match="is the driver of p"):
        course.judge(DRIVER, name="a.c")
    course.write("p/driver.c", ADD + DRIVER)
    with pytest.raises(UsageError, match="uses nothing that a solution could define"):
        course.judge(ADD, name="a.c")


@pytest.mark.parametrize(
    "text",
    [
        '#include "testlib.h"\nint f();\nint main() { registerTestlibCmd(); f(); }',
        'int f();\nint main(int c, char **v) { fopen(v[1], "r"); fopen(v[2], "r"); f(); }',
        "int main() {}",
    ],
    ids=["testlib", "arguments", "whole program"],
)
def test_checker_called_grader_is_no_driver(course, problem, text):
    loaded = load_problem(problem({"grader.cpp": text}), Workspace(course.root))
    assert not loaded.drivers
    assert loaded.ignored_judges


def test_java_in_a_package_with_copies(run):
    own = JAVA_ADD + "class Pair { int a, b; }\nclass Helper {}\n"
    copy = "package lab.one;\npublic class Driver { public static void main(String[] a) { ? } }"
    files = {"src/work.java": "package lab.one;\n" + own, "src/Driver.java": copy}
    assert run({"Driver.java": JAVA_DRIVER}, files).verdict is Verdict.AC


@pytest.mark.slow
def test_java_failures(run):
    def judged(source, driver=JAVA_DRIVER):
        return run({"Driver.java": driver}, {"Driver.java": source})

    place = judged(JAVA_ADD.replace("p.a + p.b", "p.a / 0")).failure.cause.place
    assert (place.file, place.line) == ("Driver.java", 2)
    assert judged(JAVA_ADD.replace("p.a + p.b", "null")).failure.driver_fault is DriverFault.UNKNOWN
    error = judged(JAVA_ADD.replace("add", "sum")).compile_error
    assert (error.driver_fault, error.missing[0]) == (DriverFault.LACKS_NAME, "add")
    error = judged(JAVA_ADD.replace("static", "")).compile_error
    assert (error.driver_fault, error.cause.place.line) == (DriverFault.PARAMETERS, 2)
    assert judged(JAVA_ADD, JAVA_DRIVER.replace("pair.b", "pair.c")).verdict is Verdict.JE


def test_with_an_interactor(course, problem):
    problem({"driver.c": DRIVER}, "type: interactive")
    interactor = """\
        from judge.kit.interactor import interactor

        @interactor
        def interact(given, answer, submission):
            submission.send("1 2")
            submission.integer(3, 3, "the sum")
        """
    course.write("p/interactor.py", interactor)
    assert course.judge(ADD, name="a.c").verdict is Verdict.AC
    assert course.judge(ADD.replace("+", "*"), name="a.c").verdict is Verdict.WA


def test_setting_a_problem_with_a_header(course):
    tool("g++")
    command(course, "init")
    course.write("problems/p/data/sample/1.in", "1 2\n")
    course.write("problems/p/data/secret/1.in", "2 5\n")
    course.write("problems/p/grader.cpp", GRADER)
    header = course.write("problems/p/find.h", HEADER)
    course.write("problems/p/find.cpp", "int find(int limit) { return 0; }")
    course.write("reference/p/solve.cpp", '#include "find.h"\n' + FIND)
    assert command(course, "generate", "p").returncode == 0
    assert (header.parent / "data/secret/1.ans").read_text() == "7\n"

    assert "grader.cpp uses find.h" in command(course, "export", "students", "--out", "out").stderr
    course.write("problems/p/problem.yaml", "handout: [find.h, find.cpp]")
    assert command(course, "export", "students", "--out", "out").returncode == 0
    own = '#include "find.h"\n' + FIND
    assert course.judge(own, course.root / "out/problems/p", name="a.cpp").verdict is Verdict.AC

    edit(header, "guess", "number")
    (warning,) = load_problem(header.parent, Workspace(course.root)).warnings
    assert "its find.h changed" in warning


@pytest.mark.slow
def test_template_has_a_working_driver_for_each_language(course):
    shutil.copytree(ROOT / "judge/authoring/template/function/problem", course.root / "p")
    course.write("p/data/sample/1.ans", "5\n")
    course.write("p/problem.yaml", "")
    tool("javac"), tool("g++")
    solutions = {
        "a.py": "def largest(numbers): return numbers[2]",
        "a.c": "int largest(const int *a, int count) { return a[count - 1]; }",
        "a.cpp": "#include <vector>\nint largest(const std::vector<int> &a) { return a.back(); }",
        "a.java": "class Solution { static int largest(int[] a) { return a[2]; } }",
    }
    for name, text in solutions.items():
        assert course.judge(text, name=name).verdict is Verdict.AC
