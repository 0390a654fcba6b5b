"""Every toolchain gives the same verdicts.

JUDGE_TEST_TOOLCHAINS lists more of them: folders with gcc, clang (and libc++) or a JDK in `bin`.
"""

import os
from pathlib import Path

import pytest

from judge.languages.c import CFamily
from tests.support import tool

pytestmark = pytest.mark.slow

PREFIXES = [Path(path) for path in os.environ.get("JUDGE_TEST_TOOLCHAINS", "").split(":") if path]

STDIO = "#include <stdio.h>\n"
IOSTREAM = "#include <iostream>\nusing namespace std;\n"
EVERYTHING = "#include <bits/stdc++.h>\nusing namespace std;\n"

# Each prints "ok".
C_PROGRAMS = {
    "undeclared-function.c": 'int main() { if (abs(-1)) puts("ok"); }',
    "implicit-int.c": STDIO + 'same(n) { return n; } main() { if (same(1)) puts("ok"); }',
    "pointer-types.c": STDIO
    + "#include <stdlib.h>\nint by(int *a, int *b) { return *a - *b; }\n"
    + 'int main() { int v[] = {2, 1}; char *p = v; qsort(v, 2, 4, by); if (*p == 1) puts("ok"); }',
    "null-as-number.c": STDIO + 'int main() { char end = NULL; if (!end) puts("ok"); }',
    "returns.c": STDIO
    + 'int f() { return; } void g() { return 1; } int main() { f(); g(); puts("ok"); }',
    "own-bool.c": STDIO + 'typedef enum { false, true } bool; int main() { puts("ok"); }',
    "empty-parameters.c": STDIO
    + 'void say(); int main() { say("ok"); } void say(char *text) { puts(text); }',
    "declaration-after-label.c": STDIO
    + 'int main() { switch (1) { case 1: int n = 1; if (n) puts("ok"); } }',
    "signed-char.c": STDIO + 'int main() { char c = getchar(); if (c == EOF) puts("ok"); }',
    "everything.cpp": EVERYTHING
    + "int main() { long n = 6; vector<int> v{int{n}, 4}; ranges::sort(v);\n"
    + 'if (__gcd(v[0], v[1]) == 2 && __lg(8) == 3) cout << "ok"; }',
    "narrowing.cpp": IOSTREAM
    + 'int main() { long long n = cin.get(); int v[] = {n}; if (v[0] < 0) cout << "ok"; }',
    "register.cpp": IOSTREAM + 'int main() { for (register int i = 0; i < 1; i++) cout << "ok"; }',
    "array-of-any-size.cpp": IOSTREAM
    + 'int main() { int n = -cin.get(); int v[n]; v[0] = 1; if (v[0]) cout << "ok"; }',
    "fixed-width.cpp": IOSTREAM + 'int main() { uint64_t n = 1; if (n) cout << "ok"; }',
    "macro-after-text.cpp": STDIO + '#define K "k"\nint main() { puts("o"K); }',
}
JAVA_EXPRESSIONS = {
    'String.format("%,.1f", 1234.5)': "1,234.5",
    "java.text.NumberFormat.getCurrencyInstance().format(2)": "$2.00",
    "new java.util.Date(0)": "Thu Jan 01 00:00:00 UTC 1970",
    '"größer 大"': "größer 大",
    "new java.util.Scanner(System.in).next().length()": "2",
}


def toolchains_with(*tools):
    found = [(prefix, name) for prefix in PREFIXES for name in tools]
    return [
        pytest.param((None, tools[0]), id="system"),
        *(
            pytest.param((prefix, name), id=prefix.name)
            for prefix, name in found
            if (prefix / "bin" / name).exists()
        ),
    ]


def put_first(toolchain, monkeypatch):
    prefix, name = toolchain
    if prefix:
        monkeypatch.setenv("PATH", f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}")
    tool(name)


@pytest.fixture(params=toolchains_with("gcc", "clang"))
def c_compiler(request, course, monkeypatch):
    put_first(request.param, monkeypatch)
    if request.param[1] == "clang":
        options = {name: entry.compile.partition(" ")[2] for name, entry in CFamily.languages}
        course.write(
            "judge.yaml",
            f"""
            languages:
              c: {{compile: "clang {options["c"]}"}}
              cpp: {{compile: "clang++ -stdlib=libc++ {options["cpp"]}"}}
            """,
        )


@pytest.fixture(params=toolchains_with("javac"))
def jdk(request, monkeypatch):
    put_first(request.param, monkeypatch)


def test_each_listed_folder_has_a_toolchain():
    tools = ("gcc", "clang", "javac")
    assert all(any((prefix / "bin" / name).exists() for name in tools) for prefix in PREFIXES)


@pytest.mark.parametrize("name", C_PROGRAMS)
def test_c_and_cpp(course, c_compiler, name):
    result = course.judge(C_PROGRAMS[name], name=name)
    assert (result.verdict, result.compile_error) == ("AC", None)


def test_a_variable_defined_in_a_shared_header(course, c_compiler):
    course.write("own/count.h", "int count; void add(void);")
    course.write("own/add.c", '#include "count.h"\nvoid add(void) { count++; }')
    course.write("own/main.c", '#include "count.h"\nint main() { add(); if (count) puts("ok"); }')
    assert course.judge(course.root / "own").verdict == "AC"


def test_java(course, jdk):
    course.problem({"1": ("大ö\n", "".join(f"{text}\n" for text in JAVA_EXPRESSIONS.values()))})
    body = "".join(f"System.out.println({expression});" for expression in JAVA_EXPRESSIONS)
    source = f"class Main {{ public static void main(String[] a) {{ {body} }} }}"
    assert course.judge(source, name="Main.java").verdict == "AC"
