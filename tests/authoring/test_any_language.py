"""A problem's own programs: their languages, the files that they share, and several generators."""

import json
import shutil

import pytest

from tests.support import ROOT, command, edit, snapshot, tool

SOLVER_IN_C = """
    #include <stdio.h>
    #include "lib/larger.h"
    int main(void) {
        int count, best = -1000, next;
        for (scanf("%d", &count); count--; best = larger(best, next)) scanf("%d", &next);
        printf("%d\\n", best);
    }
"""


def run(course, *words, code=0):
    done = command(course, *words)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_solver_in_c_gets_its_header_and_the_source_that_goes_with_it(course, largest):
    tool("gcc")
    answers = {n: text for n, text in snapshot(largest / "data").items() if n.endswith(".ans")}
    course.write("reference/largest/fast.c", SOLVER_IN_C)
    course.write(largest / "lib/larger.h", "int larger(int, int);\n")
    course.write(largest / "lib/larger.c", '#include "../pick.inc"\n')
    course.write(largest / "pick.inc", "int larger(int a, int b) { return a > b ? a : b; }\n")
    edit(largest / "problem.yaml", "solve.py", "fast.c")
    run(course, "generate", "largest")
    assert answers.items() <= snapshot(largest / "data").items()
    edit(largest / "pick.inc", "a > b", "a < b")
    assert "its pick.inc changed" in run(course, "run", "reference/largest/solve.py", "largest")
    run(course, "generate", "largest")
    assert (largest / "data/sample/1.ans").read_text() == "-1000\n"


def test_checker_in_java_uses_another_class_of_the_folder(course):
    tool("javac")
    course.problem({"1": ("", "")})
    main = "public static void main(String[] a) { System.exit(Rule.code(new java.util.Scanner(System.in).nextInt())); }"  # noqa: E501
    course.write("p/Checker.java", f"public class Checker {{ {main} }}")
    course.write("p/Rule.java", "class Rule { static int code(int n) { return 42 + n % 2; } }")
    course.write("p/Unrelated.java", "this does not compile")
    assert [course.judge(f"print({n})").verdict for n in (4, 5)] == ["AC", "WA"]


def test_named_generators_share_modules_and_data_and_only_theirs_is_redone(course, largest):
    course.write(largest / "shapes/__init__.py", "from . import rows")
    course.write(largest / "shapes/rows.py", "ROW = open('row.txt').read().split()")
    course.write(largest / "row.txt", "3 1 4")
    course.write(largest / "random.py", "raise SystemExit('not the standard one')")
    source = "import random, sys, shapes\nprint(sys.argv[2]); print(*shapes.rows.ROW)"
    course.write(largest / "gens/fixed.py", source)
    edit(largest / "problem.yaml", "      largest:", "      pi: gens/fixed.py 3\n      largest:")
    assert "1 case written" in run(course, "generate", "largest")
    course.write(largest / "row.txt", "2 7 1")
    assert "1 case written" in run(course, "generate", "largest")
    assert (largest / "data/secret/large/pi.in").read_text() == "3\n2 7 1\n"
    edit(largest / "problem.yaml", "gens/fixed.py", "gens/fix.py")
    assert "gens/fix.py, which is not there" in run(course, "generate", "largest", code=2)


def test_files_with_computed_names_are_stated(course):
    course.problem()
    course.write("p/codes/right.txt", "42")
    course.write("p/checker.py", "exit(int(open('codes/' + 'right.txt').read()))")
    assert course.judge("").verdict == "JE"
    course.write("p/problem.yaml", "programs: {checker.py: {uses: [codes]}}")
    assert course.judge("").verdict == "AC"


@pytest.mark.parametrize("name", ["data/sample/1.ans", "problem.yaml", "link.txt", "../../a.txt"])
def test_no_program_is_given_test_data_or_a_file_from_elsewhere(course, largest, name):
    (largest / "link.txt").symlink_to(largest / "data/sample/1.ans")
    course.write("a.txt", "")
    course.write(largest / "checker.py", f"import os; exit(43 if os.path.exists({name!r}) else 42)")
    assert course.judge("", largest).verdict == "AC"
    with (largest / "problem.yaml").open("a") as file:
        file.write(f"programs: {{checker.py: {{uses: {name}}}}}\n")
    assert "Correct `programs`" in run(course, "run", "solution.py", "largest", code=2)


def test_sample_submission_like_a_students_has_none_of_the_shared_files(course, largest):
    course.write(largest / "helper.py", "input(); print(max(map(int, input().split())))")
    course.write("reference/largest/short.py", "import helper")
    course.write("submissions/largest/accepted/short.py", "import helper")
    (problem,) = json.loads(command(course, "verify", "largest", "--json").stdout)["problems"]
    (fault,) = (found["message"] for found in problem["findings"] if found["is_fault"])
    assert fault.startswith("accepted/short.py gets RE")


def test_shared_file_is_handed_out_only_where_it_is_listed(course, largest):
    course.write(largest / "lib/codes.py", "RIGHT = 42")
    course.write(largest / "solving.py", "")
    course.write(largest / "checker.py", "from lib.codes import RIGHT\nexit(RIGHT)")
    message = run(course, "export", "students", "largest", code=2)
    assert "checker.py uses lib/codes.py" in message and "`handout: [lib/codes.py]`" in message
    assert not (course.root / "handout").exists()
    with (largest / "problem.yaml").open("a") as file:
        file.write("handout: [lib/codes.py]\n")
    assert "lib/codes.py" in run(course, "export", "students", "largest")
    assert not list(course.root.glob("handout/**/solving.py"))
    run(course, "generate", "largest", "--count", "2", "--out", "fresh")
    for copy in ("handout/problems/largest", "fresh"):
        assert course.judge("", course.root / copy).verdict == "AC"


def test_new_interactive_problem_verifies_and_can_be_handed_out(course):
    run(course, "init")
    run(course, "new", "guess", "--interactive")
    assert "guess: ok (9 cases" in run(course, "verify", "guess")
    assert "interactor.py" in run(course, "export", "students")
    handout = course.root / "handout/problems/guess"
    assert course.judge(course.root / "reference/guess/solve.py", handout).verdict == "AC"
    assert "expected a guess" in course.case("print(11)", handout).message
    (course.root / "problems/guess/checker.py").touch()
    assert "gives the verdict itself" in run(course, "run", "solution.py", "guess", code=2)


@pytest.mark.slow
def test_examples_verify_and_their_handout_says_what_a_group_requires(course):
    tool("g++")
    shutil.copytree(ROOT / "examples/contest", course.root, dirs_exist_ok=True)
    assert run(course, "verify", "roads", "heavy-coin").count(": ok") == 2
    run(course, "export", "students")
    assert run(course, "show", "handout/problems/roads").split()[-3:] == ["2", "40", "small"]


def test_program_of_several_files_is_handed_out_only_if_listed_and_without_data(course, largest):
    (largest / "validator").mkdir()
    (largest / "validator.py").rename(largest / "validator/main.py")
    for name in ("more.py", "tests/1.ans", ".git/config"):
        course.write(largest / "validator" / name, "")
    (largest / "validator/link.txt").symlink_to(largest / "data/secret/small/1.in")
    assert "holds main.py, more.py, and" in run(course, "export", "students", code=2)
    edit(largest / "problem.yaml", "groups:", "handout: [validator]\ngroups:")
    run(course, "export", "students")
    assert set(snapshot(course.root / "handout/problems/largest/validator")) == {
        "main.py",
        "more.py",
    }


def test_words_that_only_look_like_files_stop_nothing(course, largest):
    course.write(largest / "notes.txt", "")
    edit(largest / "validator.py", "with Input", "NOTES = 'notes.txt'\nwith Input")
    edit(largest / "generator.py", "most=20", "most=20, **_")
    edit(largest / "problem.yaml", "mode=largest most=1000", "node.js mode=largest most=1000")
    run(course, "generate", "largest")
    assert "names notes.txt, which stays with you" in run(course, "export", "students")
