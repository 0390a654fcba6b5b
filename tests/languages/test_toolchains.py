"""Every toolchain gives the same verdicts.

JUDGE_TEST_TOOLCHAINS lists more of them: folders with gcc, clang (and libc++) or a JDK in `bin`.
"""

import os
from pathlib import Path

import pytest

from judge.languages.c import CFamily
from judge.model.program import LanguageSettings
from tests.languages.examining import examined, lacks_of, program_of, way_to_ok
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
# Each prints "ok" at once or in a variant, or else has a lack.
EXCUSABLE = {
    "windows.c": "#include <conio.h>\n"
    + 'void main() { __int64 n; scanf_s("%I64d", &n); puts("ok"); exit(0); }',
    "windows.cpp": IOSTREAM + '#include <Windows.h>\nvoid main() { Sleep(1); cout << "ok"; }',
    "no-return.cpp": IOSTREAM + 'int say() { cout << "ok"; } int main() { say(); }',
    "past-the-end.cpp": IOSTREAM
    + "#include <vector>\nint f(vector<int> &v) { v[1] = 1; }\n"
    + 'int main() { vector<int> v(1); f(v); cout << "ok"; }',
    "older.cpp": IOSTREAM
    + 'int size; int main() { char s[9]; cin >> s + 1; size++; cout << "ok"; }',
    "forgotten-header.cpp": IOSTREAM + 'int main() { if (sqrt(INT_MAX)) cout << "ok"; }',
}
NEWER_CPP = (
    IOSTREAM + '#include <format>\nint main() { cout << format("o{}", "k"); }',
    IOSTREAM + 'int main() { int n = -cin.get(); int v[n] = {1}; if (v[0]) cout << "ok"; }',
)
NEWER_JAVA = (
    'void main() { IO.println("ok"); }',
    'import module java.base; void main() { IO.println(List.of("ok").getFirst()); }',
    'class A { void main() { System.out.println("ok"); } }',
    'class A { public static void main(String[] a) { System.out.println(java.util.List.of("ok")'
    ".getLast()); } }",
    'class A { record P(String s) {} public static void main(String[] a) { Object o = new P("ok");'
    " if (o instanceof P(String s)) System.out.println(s); } }",
)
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
    """The settings that choose it, which are also written to judge.yaml."""
    put_first(request.param, monkeypatch)
    if request.param[1] != "clang":
        return {}
    tools = {"c": "clang", "cpp": "clang++ -stdlib=libc++"}
    commands = {
        name: f"{tools[name]} {entry.compile.partition(' ')[2]}"
        for name, entry in CFamily.languages
    }
    lines = [f'  {name}: {{compile: "{command}"}}' for name, command in commands.items()]
    course.write("judge.yaml", "\n".join(["languages:", *lines]))
    return {name: LanguageSettings(compile=command) for name, command in commands.items()}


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


@pytest.mark.parametrize("name", EXCUSABLE)
def test_a_second_run_passes(c_compiler, name):
    assert way_to_ok(program_of(name, EXCUSABLE[name], c_compiler), b"1") is not None


@pytest.mark.parametrize("text", NEWER_CPP, ids=("format", "initialiser"))
def test_cpp_that_not_all_accept_is_never_a_final_zero(c_compiler, text):
    program = program_of("a.cpp", text, c_compiler)
    assert lacks_of(program) or way_to_ok(program) is not None


def test_a_typo_is_final(c_compiler):
    program = program_of("a.c", 'int main() { prinft("ok"); }', c_compiler)
    assert lacks_of(program) == []
    assert lacks_of(program_of("a.c", "int main() { frobnicate(); }", c_compiler))


@pytest.mark.parametrize("text", NEWER_JAVA, ids=range(len(NEWER_JAVA)))
def test_newer_java_is_never_a_final_zero(course, jdk, text):
    result = course.judge(text, name="2026-ann.java")
    if result.verdict != "AC":
        _, examination = examined(program_of("2026-ann.java", text), result.cases)
        assert "newer-version" in [lack.obstacle for lack in examination.lacks]
