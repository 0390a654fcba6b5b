"""Which program counts. Each row is a student; an empty total means that a person decides."""

import os

import pytest

from tests.classroom.classes import ADD, BAD, HALF, MUL, zipped
from tests.support import edit, needs_sandbox, tool

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

PERSON = ""
STUB = 'print("Hi, PyCharm")'
READ = "def read():\n    return map(int, input().split())\n"
USE = "from util import read\nprint(sum(read()))\n"
GUARDED = READ + "def f(a, b):\n    return a + b\nif __name__ == '__main__':\n    print(f(*read()))"
MOCKED = "import io, sys, sol\nsys.stdin = io.StringIO('1 2')\nassert list(sol.read()) == [1, 2]"
LOCAL = "import os, sys\nif os.path.exists('input.txt'):\n    sys.stdin = open('input.txt')\n"
PYTHON = {
    "test beside it": ({"add.py": GUARDED, "test_add.py": "import add\nprint(add.f(1, 2))"}, 100),
    "test that feeds it": ({"sol.py": GUARDED, "check.py": MOCKED}, 100),
    "stub": ({"solution.py": ADD, "main.py": STUB}, 100),
    "called test": ({"test.py": ADD, "main.py": STUB}, 100),
    "import after a BOM": ({"add.py": "\ufeff" + USE, "util.py": READ}, 100),
    "import in Chinese": ({"add.py": USE.replace("util", "工具"), "工具.py": READ}, 100),
    "import by a call": ({"a.py": "print(sum(__import__('util').read()))", "util.py": READ}, 100),
    "helper that runs too": ({"a.py": USE.replace("util", "b"), "b.py": GUARDED + "; 1/0"}, 100),
    "input in a module": ({"a.py": "import b\nprint(b.X + 0)", "b.py": "X = 0"}, 0),
    "main and library": ({"main.py": USE.replace("util", "add"), "add.py": READ}, 100),
    "downloaded twice": ({"add.py": USE, "util (1).py": READ}, 100),
    "from the top": ({"src/a.py": USE.replace("util", "src.util"), "src/util.py": READ}, 100),
    "flattened": ({"a.py": USE.replace("util", "lib.util"), "util.py": READ}, 100),
    "data above": ({"src/a.py": "open('d.txt'); open('../d.txt')\n" + ADD, "d.txt": ""}, 100),
    "data in capitals": ({"a.py": "open('data.txt')\n" + ADD, "Data.TXT": ""}, 100),
    "writes its log": ({"a.py": "open('log.txt', 'w')\n" + ADD, "log.txt": "old"}, 100),
    "large junk": ({"add.py": ADD, "film.mp4": bytes(17 << 20)}, 100),
    "many files": ({"add.py": ADD, **{f"in/{n}.txt": "1 2" for n in range(520)}}, 100),
    "old copy": ({"add.py": ADD, "add_old.py": BAD, "backup/add.py": BAD}, 100),
    "equal attempts": ({"one.py": HALF, "two.py": HALF + "pass"}, 50),
    "UTF-16": ({"add.py": ADD.encode("utf-16")}, 100),
    "GBK": ({"add.py": ("# 加法\n" + ADD).encode("gbk")}, 100),
    "broken scrap": ({"sol.py": ADD, "notes.py": "to do: sleep"}, 100),
    "in its environment": ({"env/add.py": ADD, "env/pyvenv.cfg": "", "env/bin/x.py": BAD}, 100),
    "zip and folder": ({"hw.zip": zipped({"add.py": ADD}), "hw/add.py": ADD + "\n"}, 100),
    "wrong": ({"add.py": BAD, "notes.txt": "hard", "report.pdf": "%PDF\0", "a.png": "\0"}, 0),
    "wrong with test": ({"add.py": HALF, "test_add.py": "assert print", "main.py": STUB}, 50),
    "wrong in GBK": ({"add.py": ("# 加法\n" + BAD).encode("gbk")}, 0),
    "wrong with worse copy": ({"add.py": HALF, "add_old.py": BAD}, 50),
    "helper forgotten": ({"add.py": USE}, PERSON),
    "five attempts": ({f"try{n}.py": BAD + "#" * n for n in range(4)} | {"try4.py": ADD}, PERSON),
    "too many attempts": ({f"t{n}.py": ADD + "#" * n for n in range(13)}, PERSON),
    "better old copy": ({"add.py": BAD, "add_old.py": ADD}, PERSON),
    "worse final copy": ({"add.py": ADD, "add_final.py": BAD}, PERSON),
    "empty beside old": ({"add.py": "", "add_old.py": ADD}, PERSON),
    "only in text": ({"add.txt": ADD}, PERSON),
    "better in text": ({"add.py": BAD, "mine.txt": ADD}, PERSON),
    "document": ({"main.py": STUB, "homework.docx": "PK\0"}, PERSON),
    "archive": ({"add.py": BAD, "rest.rar": "Rar!"}, PERSON),
    "other language": ({"add.py": BAD, "add.js": "console.log(3)"}, PERSON),
    "hidden": ({"main.py": STUB, ".add.py": ADD}, PERSON),
    "newer helper": ({"a.py": USE, "util.py": "read = list", "util_new.py": READ}, PERSON),
    "misspelt helper": ({"add.py": USE, "Util.py": READ}, PERSON),
    "symbol elsewhere": ({"add.py": USE, "util.py": "X = 1", "extra.py": READ}, PERSON),
    "relative import": ({"p/a.py": USE.replace("util", ".util"), "p/util.py": READ}, PERSON),
    "data too large": ({"a.py": "open('d.bin')\n" + ADD, "d.bin": bytes(17 << 20)}, PERSON),
    "data differs": (
        {f"{v}/add.py": "assert open('k.txt').read()\n" + ADD for v in "ab"}
        | {"a/k.txt": "", "b/k.txt": "1"},
        PERSON,
    ),
    "named document": ({"add.py": BAD, "add_final.docx": "PK\0"}, PERSON),
    "other work": ({"add.py": ADD, "new_year.py": BAD, "template.py": "input()"}, 100),
    "wrong with tools": ({"add.py": BAD, "doc/script.js": "x", "wrapper.jar": "PK\0"}, 0),
    "later in Spanish": ({"add.py": ADD, "add_corregido.py": BAD}, PERSON),
    "later than main": ({"main.py": ADD, "add_final.py": BAD}, PERSON),
    "deep in a dot folder": ({"main.py": STUB, ".venv/Scripts/sol.py": ADD}, PERSON),
    "second try": ({"add.py": ADD, "add_try2.py": BAD}, PERSON),
    "other weeks": (
        {"week1/add.py": ADD}
        | {f"week0/{name}.py": BAD + "#" + name for name in ("greet", "main", "ladder", "new")},
        100,
    ),
    "other sets": ({"add.py": ADD, "PSET0/main.py": BAD, "0/a.py": BAD + "#"}, 100),
    "a folder for each task": ({"set1/add/main.py": ADD, "set0/greet/main.py": BAD}, 100),
    "better in another week": ({"week1/add.py": BAD, "week0/a.py": ADD}, PERSON),
    "redone in another week": ({"week1/add.py": ADD, "week2/add_v2.py": BAD}, PERSON),
    "two versions": ({"v1/add.py": ADD, "v2/add.py": BAD}, PERSON),
    "two numbered versions": ({"hw1/add.py": ADD, "hw2/add.py": BAD}, PERSON),
    "renamed version": ({"v1/add.py": ADD, "v2/solution.py": BAD}, PERSON),
    "numbered folders": ({"v1/main.py": ADD, "v2/solution.py": BAD}, PERSON),
    "in a dot folder": ({"main.py": STUB, ".venv/sol.py": ADD}, PERSON),
    "zipped in a dot folder": ({"a.zip": zipped({"main.py": STUB, ".idea/add.py": ADD})}, PERSON),
    "notebook called py": ({"add.py": '{"cells": [{"source": ["print(3)"]}]}'}, PERSON),
    "local input": ({"add.py": LOCAL + ADD, "input.txt": "1 2"}, PERSON),
    "shadows a module": ({"add.py": "from heapq import merge\n" + ADD, "heapq.py": "X=1"}, PERSON),
}

C = '#include <stdio.h>\n%s\nint main(void) { int a, b; scanf("%%d %%d", &a, &b); %s }\n'
PRINT = 'printf("%d\\n", plus(a, b));'
C_ADD, PLUS = C % ('#include "calc.h"', PRINT), "int plus(int a, int b) { return a + b; }\n"
C_ALONE, HEADER = C % (PLUS, PRINT), "int plus(int, int);\n"
HELLO = '#include <stdio.h>\nint main(void) { puts("Hello"); }'
NATIVE = {
    "main in a comment": ({"add.c": C_ADD, "calc.h": HEADER, "calc.c": "// main()\n" + PLUS}, 100),
    "stub and test": (
        {"sol.c": C_ALONE, "main.c": HELLO, "t.c": HEADER + "int main() { return plus(0, 0); }"},
        100,
    ),
    "includes a source": ({"a.c": C % ('#include "calc.c"', PRINT), "calc.c": PLUS}, 100),
    "include folder": ({"src/a.c": C_ADD, "src/c.c": PLUS, "include/calc.h": HEADER}, 100),
    "old helper": (
        {"a.c": C_ADD, "calc.h": HEADER, "calc.c": PLUS, "old/calc.c": PLUS.replace("+", "-")},
        100,
    ),
    "capitals": ({"MY ADD.C": C_ADD + "void f() { int *new = 0; }", "CALC.H": PLUS}, 100),
    "with its binary": ({"add.c": C_ALONE, "program": "\x7fELF\0", "add.o": "\0"}, 100),
    "in a folder called program": (
        {"program/a.c": C_ADD, "program/c.c": PLUS, "calc.h": HEADER},
        100,
    ),
    "C++ with C": ({"a.cpp": C_ADD, "calc.h": HEADER, "calc.c": PLUS}, 100),
    "wrong": ({"a.c": C_ADD, "calc.h": HEADER, "calc.c": PLUS.replace("+", "-")}, 0),
    "broken helper": ({"a.c": C_ADD, "calc.h": HEADER, "calc.c": PLUS.replace(";", "")}, 0),
    "registers itself": (
        {
            "a.cpp": C % ("int (*plus)(int, int);", PRINT),
            "b.cpp": "extern int (*plus)(int, int);\n"
            "static bool set = (plus = [](int a, int b) { return a + b; });",
        },
        100,
    ),
    "broken scrap": ({"a.c": C_ALONE, "scrap.c": "void f() { printf( }"}, 100),
    "helper in text": ({"a.c": C_ADD, "calc.h": HEADER, "helper.txt": PLUS}, PERSON),
    "twice, once as text": ({"a.c": C_ALONE, "a.c.txt": C_ALONE + "//", "a (1).c": C_ALONE}, 100),
    "backslash": ({"a.c": C_ADD.replace("calc.h", "x\\calc.h"), "x/calc.h": PLUS}, PERSON),
    "header in text": ({"a.c": C_ADD, "calc.txt": PLUS}, PERSON),
    "two helpers": (
        {"a.c": C_ADD, "calc.h": HEADER, "x.c": PLUS, "y.c": PLUS.replace("+", "-")},
        PERSON,
    ),
    "helper with a main": ({"a.c": C_ADD, "calc.h": HEADER, "c.c": PLUS + HELLO}, PERSON),
    "C++ called C": ({"add.c": "#include <iostream>\n" + C_ALONE}, PERSON),
}

JAVA_ADD = (
    "public class Add { public static void main(String[] a) { var in = new java.util.Scanner("
    "System.in); System.out.println(Calc.plus(in.nextInt(), in.nextInt())); } }"
)
CALC = "public class Calc { public static int plus(int a, int b) { return a + b; } %s }"
OWN_MAIN = "public static void main(String[] a) { System.out.println(1); }"
RESOURCE = 'Add.class.getResource("/k.txt").toString(); '
JAVA = {
    "helper with a main": (
        {
            "Add (1).java": JAVA_ADD,
            "Calc.java": CALC % OWN_MAIN,
            "AddTest.java": "import org.junit.Test; class AddTest { Add add; }",
            "old/Calc.java": CALC.replace("+", "-") % "",
        },
        100,
    ),
    "packages": (
        {
            "src/app/Add.java": "package app; import util.*;" + JAVA_ADD,
            "src/util/Calc.java": "package util;" + CALC % "",
            "src/Main.java": f"public class Main {{ {OWN_MAIN} }}",
        },
        100,
    ),
    "resource": (
        {
            "src/main/java/Add.java": JAVA_ADD.replace("var in", RESOURCE + "var in"),
            "src/main/java/Calc.java": CALC % "",
            "src/main/resources/k.txt": "1",
        },
        100,
    ),
    "class without source": ({"Add.java": JAVA_ADD, "Calc.class": "\0"}, PERSON),
    "class in no package": ({"Add.java": JAVA_ADD, "Calc.java": "package u;" + CALC % ""}, PERSON),
}

TWO_PROBLEMS = {
    "numbered": ({"q1.py": ADD, "q2.py": MUL}, 200),
    "in folders": ({"1/main.py": ADD, "2/main.py": MUL}, 200),
    "one unnamed": ({"homework.py": HALF}, 50),
    "shared helper": ({"add.py": USE, "mul.py": "import util\n" + MUL, "util.py": READ}, 200),
    "left out": ({"add.py": ADD, "test_add.py": "print(1)", "notes.txt": "no time"}, 100),
    "left out, with a stub": ({"add.py": ADD, "main.py": STUB, "report.pdf": "\0"}, 100),
    "swapped": ({"add.py": MUL, "mul.py": ADD}, PERSON),
    "swapped, and passes a sample": (
        {"add.py": MUL.replace("a * b", "max(a * b, 3 * (a < 2))")},
        PERSON,
    ),
    "no extension": ({"add.py": ADD, "mul": MUL}, PERSON),
    "a document": ({"add.py": ADD, "mul.docx": "PK\0"}, PERSON),
    "a notebook": ({"mul.py": MUL, "add.ipynb": "{}", "gen_add.py": BAD}, PERSON),
    "one of two wrong": ({"q1.py": ADD, "q2.py": BAD}, 100),
    "two tries": ({"try1.py": ADD, "try2.py": BAD}, PERSON),
    "three for two": ({"q1.py": ADD, "q2.py": BAD, "q3.py": BAD + "pass"}, PERSON),
}


@pytest.mark.parametrize(
    ("rows", "problems", "compiler"),
    [
        (PYTHON, ["add"], None),
        (NATIVE, ["add"], "g++"),
        (JAVA, ["add"], "javac"),
        (TWO_PROBLEMS, ["add", "mul"], None),
    ],
    ids=["Python", "C and C++", "Java", "two problems"],
)
@pytest.mark.slow
def test_hand_in_gets_its_grade_or_a_person(grade, rows, problems, compiler):
    tool(compiler or "sh")
    files = {f"{who}/{name}": text for who, (own, _) in rows.items() for name, text in own.items()}
    graded = grade(files, problems=problems)
    assert graded.totals == {who: str(total) for who, (_, total) in rows.items()}, graded.notes
    for who, row in graded.rows.items():
        assert row["status"] == ("graded" if row["total"] else "flagged")
        assert row["total"] or row["notes"], who


def test_person_sees_each_readings_score_and_settles_it_by_naming_a_file(grade, regrade):
    graded = grade({"ann/a.py": HALF, "ann/b.py": ADD, "bo/add.txt": ADD}, problems=["add"])
    assert "a.py earns 50, b.py earns 100" in graded.done.stdout
    assert graded.results["students"][0]["problems"]["add"]["readings"] == [
        {"file": "a.py", "verdict": "WA", "score": 50},
        {"file": "b.py", "verdict": "AC", "score": 100},
    ]
    graded = regrade("ann,,,,a.py,asked", "bo,,,,add.txt,a slip")
    assert (graded.totals, graded.counts[0]) == ({"ann": "50", "bo": "100"}, 0)
    assert "Needs a person" not in graded.done.stdout
    assert graded.why == {"ann": "file chosen: a.py (asked)", "bo": "file chosen: add.txt (a slip)"}


def test_named_file_that_has_several_readings_needs_the_readings_label(course, grade, regrade):
    files = {
        "ann/add.py": LOCAL + ADD,
        "ann/input.txt": "1 2",
        "bo/add.ipynb": '{"print(": "input("}',
    }
    grade(files, problems=["add"])
    graded = regrade("ann,,,,add.py,asked", "bo,,,,add.ipynb,asked")
    assert graded.totals == {"ann": PERSON, "bo": PERSON}
    edit(course.root / "out/overrides.csv", "add.py,", "add.py without input.txt,")
    assert regrade().totals["ann"] == "100"


def test_canvas_upload_replaces_the_earlier_one_of_its_name(grade):
    files = {"a_1_10_main.py": BAD, "a_1_11_main-1.py": ADD}
    files |= {"b_2_12_add.py": USE, "b_2_13_util.py": "read = list", "b_2_14_util-1.py": READ}
    files |= {"c_3_15_add.py": ADD, "c_3_16_add-1.py": BAD, "c_3_17_add-2.py": ADD}
    files |= {"d_4_18_add-2.py": USE, "d_4_19_util-2.py": "from c import *", "d_4_20_c-2.py": READ}
    files |= {"e_5_21_add.py": ADD, "e_5_22_add-1.py": HALF}
    files |= {"f_6_23_part-1.py": ADD, "f_6_24_part-2.py": BAD}
    files |= {"g_7_9_h.zip": zipped({"a.py": BAD}), "g_7_10_h-1.zip": zipped({"a.py": ADD})}
    files |= {"h_8_1_try.py": BAD, "h_8_2_try-1.py": ADD, "h_8_3_add.py": BAD}
    graded = grade(files, problems=["add"])
    totals = ["100", "100", "100", "100", "50", PERSON, "100", PERSON]
    assert list(graded.totals.values()) == totals
    assert "5 (e): add: of add.py, add-1.py, the last upload was graded" in graded.done.stdout


def test_latest_attempt_counts_for_each_problem_with_its_own_lateness(grade, regrade):
    def attempt(who, day, **files):
        stem = f"HW_{who}_attempt_2026-03-0{day}-10-00-00"
        return {f"{stem}_{name.replace('_', '.')}": text for name, text in files.items()}

    files = attempt("ann", 1, add_py=ADD, mul_py=BAD) | attempt("ann", 6, mul_py=MUL)
    files |= attempt("bo", 1, add_py=USE, util_py="read = list") | attempt("bo", 5, util_py=READ)
    files |= attempt("cy", 1, add_py=USE, util_py=READ)
    files |= attempt("cy", 5, mul_py=MUL, util_py="X = 1")
    files |= attempt("di", 1, sol_py=ADD) | attempt("di", 2, add_py=HALF)
    files |= attempt("ed", 1, add_py=ADD) | attempt("ed", 2, add_rar="Rar!")
    files |= attempt("fay", 1, add_py=ADD) | attempt("fay", 2, addchecker_py=BAD)
    files |= attempt("gus", 1, add_py="exec(open('k.txt').read())") | attempt("gus", 6, k_txt=ADD)
    files |= attempt("hal", 1, sol_py=BAD) | attempt("hal", 2, sol_py_txt=HALF)
    graded = grade(files, "--due", "2026-03-04 23:59", problems=["add", "mul"])
    assert list(graded.totals.values()) == ["180", "90", "190", "50", PERSON, PERSON, "80", "50"]
    graded = regrade("ann,mul,,,HW_ann_attempt_2026-03-01-10-00-00_mul.py,wants the first")
    assert graded.totals["ann"] == "100"


def test_program_never_runs_with_another_students_files(grade):
    files = {"ann.py": USE, "util.py": READ, "bo/add.py": USE, "cy_add.py": USE, "cy_util.py": READ}
    graded = grade(files, problems=["add"])
    assert [graded.totals[who] for who in ("ann", "bo", "cy")] == [PERSON] * 3
    assert all("not installed here (util)" in graded.notes[who] for who in ("ann", "bo"))


def test_link_in_place_of_the_solution_needs_a_person(course, grade):
    os.symlink("/nowhere", course.write("class/ann/main.py", STUB).with_name("add.py"))
    assert grade({"bo/add.py": ADD}, problems=["add"]).totals == {"ann": PERSON, "bo": "100"}


def test_encoding_is_doubted_only_where_the_data_could_show_it(course, grade):
    course.problem({"1": ("", "Привет\n")})
    files = {"ann.py": "print('Привет')".encode("cp1251"), "bo.py": "print('Пока')"}
    assert grade(files).totals == {"ann": PERSON, "bo": "0"}


def test_run_assembles_a_folder_as_grade_does(course):
    rows = [(files, total) for files, total in PYTHON.values() if total == 100]
    for number, (files, _) in enumerate(rows):
        if len(files) < 9 and not any(name.endswith((".zip", ".mp4")) for name in files):
            for name, text in files.items():
                course.write(f"{number}/{name}", text)
            assert course.judge(course.root / str(number), "add").verdict == "AC", files
