"""A class on problems with drivers in C and Java."""

import pytest

from tests.support import tool

DRIVER = """\
#include <stdio.h>
#include "p.h"
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); return 0; }
"""
HEADER = "int add(int a, int b);\n"
STARTER = '#include "p.h"\nint add(int a, int b) { return 0; }\n'
ADD = "int add(int a, int b) { return a + b; }\n"
WRONG = ADD.replace("+", "*")
MAIN = "int main() { return add(1, 2); }\n"


def check(graded, final, doubtful):
    assert graded.totals == {s: t for s, (_, t) in final.items()} | dict.fromkeys(doubtful, "")
    for student, (_, said) in doubtful.items():
        assert said in graded.notes[student]


def hand_ins(students):
    return {
        f"{s}/{name}": text for s, (files, _) in students.items() for name, text in files.items()
    }


@pytest.mark.slow
def test_hand_ins_in_c(course, grade):
    tool("gcc")
    course.problem({"1": ("1 2\n", "3\n")}, "handout: [p.h, p.c]")
    for name, text in {"driver.c": DRIVER, "p.h": HEADER, "p.c": STARTER}.items():
        course.write(f"p/{name}", text)
    final = {
        "own": ({"main.c": HEADER + MAIN, "sum.c": ADD, "driver.c": DRIVER, "p.c": STARTER}, "100"),
        "wrong": ({"a.c": WRONG + MAIN, "week1.c": "int one() { return 1; }"}, "0"),
        "untouched": ({"p.c": STARTER}, "0"),
    }
    doubtful = {
        "misspelt": ({"a.c": ADD.replace("add", "sum"), "p.c": STARTER}, "the driver needs add"),
        "filled": ({"a.c": '#include "p.h"\n' + ADD.replace("add", "sum")}, "defines nothing"),
        "header": (
            {"a.c": '#include "p.h"\n' + ADD.replace("b;", "b + Z;"), "p.h": "#define Z 0"},
            "the problem's p.h in place of its own",
        ),
        "two": ({"a.c": ADD, "b.c": WRONG}, "depends on what is meant"),
        "cpp": ({"p.cpp": ADD}, "can test only C"),
        "driver": ({"driver.c": DRIVER}, "is the problem's driver"),
    }
    check(grade(hand_ins(final | doubtful)), final, doubtful)


@pytest.mark.slow
def test_hand_ins_in_java(course, grade):
    tool("javac")
    course.problem({"1": ("", "3\n")})
    main = "public static void main(String[] a) { System.out.println(Sum.add(1, 2)); }"
    course.write("p/Driver.java", f"public class Driver {{ {main} }}")
    right = "public class Sum { static int add(int a, int b) { return Help.same(a + b); } }"
    helper = "class Help { static int same(int n) { return n; } }"
    own = {"a.java": right, "Help.java": helper, "Main.java": f"class Main {{ {main} }}"}
    final = {"own": (own, "100")}
    doubtful = {"other": ({"a.java": right.replace("Sum", "Add") + helper}, "the driver needs Sum")}
    check(grade(hand_ins(final | doubtful)), final, doubtful)
