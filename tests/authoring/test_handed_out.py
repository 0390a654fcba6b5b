"""What a problem hands out lies beside each program."""

import json
import zipfile

import pytest

from judge.errors import UsageError
from tests.support import command, tool

COUNT = "print(open('words' + '.txt').read().split().count(input()))"
CASES = {"data/sample/1": ("blue\n", "1\n"), "data/secret/1": ("red\n", "2\n")}


@pytest.fixture
def counting(course):
    course.write("judge.yaml", "")
    course.write("problems/count/words.txt", "red blue red")
    course.write("problems/count/statement.md", "# Count\n\nCount the word.\n")
    course.write("reference/count/solve.py", COUNT)
    return course.problem(CASES, "handout: [words.txt]", "problems/count")


def hand_out(course, files, settings=""):
    course.problem({"1": ("", "3\n")}, f"handout: [{', '.join(files)}]\n{settings}")
    for name, text in files.items():
        course.write(f"p/{name}", text)


def test_data_replaces_a_students_copy_and_a_change_is_judged_again(course, counting):
    course.write("class/ann/count.py", COUNT)
    course.write("class/bob/count.py", COUNT)
    course.write("class/bob/words.txt", "old")

    def totals():
        command(course, "grade", "class", "count", "--out", "out", "--no-sandbox", "-j", "1")
        students = json.loads((course.root / "out/results.json").read_text())["students"]
        return [student["total"] for student in students]

    assert totals() == [100, 100]
    course.write(counting / "words.txt", "blue")
    assert 100 not in totals()


def test_data_goes_into_every_export(course, counting):
    assert command(course, "export", "students").returncode == 0
    assert course.judge(COUNT, "handout/problems/count").verdict == "AC"
    assert "DOMjudge does not" in command(course, "export", "icpc", "count").stderr
    assert course.judge(COUNT, "count.zip", time_limit=5).verdict == "AC"
    with zipfile.ZipFile("count.zip") as archive:
        assert "attachments/words.txt" in archive.namelist()


def test_explain_runs_its_edits_beside_the_data(course, counting):
    course.write(
        "wrong.py", "words = open('words.txt').read().split()\nprint(words.count(input()) + 1)"
    )
    assert json.loads(
        command(course, "explain", "wrong.py", "count", "--json", "--show-fix").stdout
    )["fix"]


def test_no_secret_and_nothing_unused_lies_beside_a_program(course):
    files = {"more/a.txt": "", "more/b.txt": "", "more/2.ans": "", "generator.py": ""}
    course.problem(CASES, "handout: [more, data, problem.yaml, generator.py]\nunused: [more/b.txt]")
    for name, text in files.items():
        course.write(f"p/{name}", text)
    course.write("p/data/sample/1.ans", "more more/a.txt solution.py")
    listing = "import pathlib\nprint(*sorted(p.as_posix() for p in pathlib.Path().rglob('*')))"
    assert course.judge(listing, sample=True).verdict == "AC"


def test_missing_handed_out_file_stops_judging(course):
    course.problem(settings="handout: [words.txt]")
    with pytest.raises(UsageError, match=r"lists 'words\.txt'"):
        course.judge("print('ok')")


def test_module_can_be_imported_and_its_code_is_not_the_students(course):
    files = {"tools.py": "def most(xs): return sorted(xs)[-1]", "solution.py": "print('starter')"}
    hand_out(course, files, "forbid: [sorted]")
    result = course.judge("import tools\nprint(tools.most([3, 1]))")
    assert (result.verdict, result.problem.notices) == ("AC", ())


@pytest.mark.parametrize(
    ("library", "own"),
    [("return 3;", ""), ("return 0;", "int three(void) { return 3; }")],
)
def test_c_source_is_compiled_in_unless_the_student_has_written_it(course, library, own):
    tool("gcc")
    files = {"three.h": "int three(void);", "three.c": f"int three(void) {{ {library} }}"}
    hand_out(course, files | {"starter.c": "int main() {}"})
    source = (
        f'#include <stdio.h>\n#include "three.h"\n{own}\nint main() {{ printf("%d", three()); }}'
    )
    assert course.judge(source, name="mine/sol.c").verdict == "AC"
    assert course.judge(course.root / "mine").verdict == "AC"


@pytest.mark.slow
def test_java_class_is_compiled_in_but_no_starter(course):
    tool("javac")
    files = {"Three.java": "class Three { static int N = 3; }", "Task.java": "class Task {}"}
    hand_out(course, files)
    main = "public static void main(String[] a) { System.out.println(Three.N); }"
    assert course.judge(f"public class Task {{ {main} }}", name="ann.java").verdict == "AC"


def test_verify_notes_data_that_only_the_reference_gets(course, counting):
    course.write("reference/count/solve.py", COUNT.replace("' + '", ""))
    assert "programs cannot" not in command(course, "verify", "count").stdout
    course.write(counting / "problem.yaml", "")
    assert "the reference can open words.txt" in command(course, "verify", "count").stdout
