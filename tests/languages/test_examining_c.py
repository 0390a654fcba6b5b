"""Which failures in C and C++ may be due to our settings, and which are the program's own."""

import pytest

from judge.languages.c import CFamily
from judge.model.diagnosis import CompileError
from judge.model.program import LanguageSettings
from tests.languages.examining import examined, lacks_of, program_of, way_to_ok
from tests.support import needs_linux

pytestmark = [needs_linux, pytest.mark.usefixtures("course")]

STDIO = "#include <stdio.h>\n#include <stdlib.h>\n"
IOSTREAM = "#include <iostream>\nusing namespace std;\n"


def c(body, before=""):
    return program_of("a.c", f"{STDIO}{before}\nint main() {{\n{body};\n}}")


def cpp(body, before=""):
    return program_of("a.cpp", f"{IOSTREAM}{before}\nint main() {{\n{body};\n}}")


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("make", "body", "before", "way"),
    [
        (c, 'clrscr(); puts("ok"); getch()', "#include <conio.h>", "missing-header"),
        slow(
            c, 'Sleep(9); puts("ok")', '#include "stdafx.h"\n#include <Windows.h>', "missing-header"
        ),
        slow(c, 'puts("ok")', "#include <sys\\types.h>\n#include <String.h>", "missing-header"),
        (
            c,
            'char s[9], t[9]; int n; scanf_s("%s %d", s, 9, &n); strcpy_s(t, 9, s);'
            "if (n == 12) puts(strlwr(strrev(t)))",
            "",
            "missing-name",
        ),
        slow(c, "char s[9]; __int64 n = max(884, 1); puts(itoa(n, s, 36))", "", "missing-name"),
        slow(c, 'char s[99]; sprintf(s, "%I64d", 1LL); if (!s[1]) puts("ok")', "", "missing-name"),
        slow(c, 'bool b = true; if (b) puts("ok")', "", "missing-name"),
        slow(c, "getline()", 'void getline(void) { puts("ok"); }', "standard"),
        (
            c,
            "getline(); getch()",
            '#include <conio.h>\nvoid getline(void) { puts("ok"); }',
            "missing-header standard",
        ),
        slow(c, 'int n = 1; while (n > 0) n += n; puts("ok")', "", "optimisation"),
        slow(cpp, 'char s[9]; cin >> s + 1; cout << "ok"', "", "standard"),
        slow(cpp, 'size = 1; cout << "ok"', "int size;", "standard"),
        slow(cpp, 'next = 1; cout << "ok"', "int next;", "standard"),
        slow(cpp, 'if (string("a").contains("a")) cout << "ok"', "", "standard"),
        slow(cpp, 'char s[9]; gets(s); cout << "ok"', "", "missing-name"),
        slow(cpp, 'char s[9]; strcpy(s, "ok"); cout << s', "", "missing-name"),
        slow(cpp, 'stringstream s; s << "ok"; cout << s.str()', "", "missing-name"),
        slow(cpp, "say()", '#pragma GCC optimize(3)\nint say() { cout << "ok"; }', "optimisation"),
    ],
)
def test_a_variant_takes_the_obstacle_away(make, body, before, way):
    assert way_to_ok(make(body, before), b"KO 12\n") == way.split()


def test_void_main_in_cpp():
    program = program_of("a.cpp", STDIO + 'void main() { puts("ok"); return; }')
    assert way_to_ok(program) == ["missing-name"]


def test_an_own_header_in_another_letter_case():
    text = '#include "Lib\\Say.h"\nint main() { puts(WORD); }'
    program = program_of("a.c", text, **{"lib/say.h": '#define WORD "ok"'})
    assert way_to_ok(program) == ["missing-header"]


@pytest.mark.parametrize(
    ("make", "body", "before", "lack"),
    [
        (c, "", "#include <cs50.h>", "missing-header cs50.h"),
        (c, "", "#include <conio.h>\n#include <graphics.h>", "missing-header graphics.h"),
        (c, "arc4random_stir()", "", "missing-name arc4random_stir"),
        slow(c, "rsize_t n", "", "missing-name rsize_t"),
        slow(c, "COORD at", "#include <windows.h>", "missing-name COORD"),
        (c, "fork()", "#include <unistd.h>", "system-call fork"),
        (c, 'system("sort")', "", "system-call system"),
        (c, 'freopen(TASK ".in", "r", stdin)', '#define TASK "add"', "named-file add.in"),
        (c, 'char s[9]; scanf("%s", s); fopen(s, "r")', "", "named-file "),
        slow(cpp, "std::newest_thing(1)", "", "missing-name newest_thing"),
        slow(cpp, "", "#include <cstring>\nint index[9];", "standard index"),
    ],
)
def test_what_another_machine_may_have_is_a_lack(make, body, before, lack):
    assert lacks_of(make(body, before)) == [lack]


@pytest.mark.parametrize(
    ("make", "body", "before"),
    [
        (c, "", "enum small : char { ONE };"),
        slow(cpp, "std::sqrtf(2)", "#include <cmath>"),
    ],
)
def test_what_a_newer_compiler_takes_compiles_or_is_a_lack(make, body, before):
    built, examination = examined(make(body, before))
    assert examination.lacks or not isinstance(built, CompileError)


@pytest.mark.parametrize(
    ("make", "body", "before"),
    [
        (c, "total = 1", ""),
        (c, 'prinft("ok")', ""),
        slow(c, "solve()", "void solve(void);"),
        slow(c, "compute_totl()", "void compute_total(void) {}"),
        (c, "int n = 1 int m", ""),
        (c, "", "#include <studio.h>"),
        slow(c, "", "#define main mian"),
        slow(cpp, "string s; s.lenght()", ""),
        slow(cpp, "later()", "void early() { later(); } void later() {}"),
        slow(cpp, "cout << total", ""),
    ],
)
def test_a_typo_is_final(make, body, before):
    _, examination = examined(make(body, before))
    assert (examination.lacks, examination.variants) == ((), ())


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ('system("PAUSE"); system("color 0A")', ""),
        ('\n#ifndef ONLINE_JUDGE\nfreopen("a.in", "r", stdin);\n#endif\n', ""),
        ("", 'void unused(void) { fopen("a.in", "r"); }'),
        ("fork()", "void fork(void) {}"),
    ],
)
def test_harmless_calls_are_no_lack(body, before):
    assert lacks_of(c(body, before)) == []


@pytest.mark.slow
def test_file_names_are_followed_through_variables_and_calls():
    before = """#include <fstream>
        const string LOG = "log.txt";
        void use(string task) { freopen((task + ".in").c_str(), "r", stdin); }"""
    body = 'use("add"); ofstream a("a.out"), b(LOG); ifstream c; c.open("c.txt"); cout << "no"'
    assert examined(cpp(body, before))[1].file_names == ("add.in", "a.out", "log.txt", "c.txt")


def test_a_file_that_was_handed_in_is_no_lack():
    text = STDIO + 'int main() { fopen("words.txt", "r"); }'
    _, examination = examined(program_of("a.c", text, **{"words.txt": ""}))
    assert (examination.lacks, examination.file_names) == ((), ("words.txt",))


@pytest.mark.parametrize(
    ("options", "settled"),
    [
        ("", ""),
        ("-ansi", "standard"),
        ("-O2", "optimisation"),
        ("-std=c11 -O", "standard optimisation"),
    ],
)
def test_a_stated_option_settles_just_that(options, settled):
    stated = LanguageSettings(compile=f"gcc {options} -o program {{sources}}")
    assert list(CFamily().settled_by(stated)) == settled.split()


def test_a_teachers_strict_warnings_stay_errors():
    stated = {"c": LanguageSettings(compile="gcc -Wall -Werror -o program {sources}")}
    assert way_to_ok(program_of("a.c", 'int main() { puts("ok"); }', stated)) is None
