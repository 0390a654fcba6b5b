"""The one reader of C, C++ and Java gives sensible tokens, also where a source does not compile."""

import math
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.syntax import TooComplexError, TooSlow
from judge.syntax.c.includes import references_in
from judge.syntax.code import OWN_NAME
from judge.syntax.code_from_tree import read_code
from judge.syntax.statements import line_of_name, statements
from judge.syntax.tokens import parse_source, with_plain_line_ends
from judge.syntax.trees import parse, parse_start


def lines_of(text, grammar="cpp"):
    lines = parse_source(grammar, with_plain_line_ends(text)).lines
    return [" ".join(token.text for token in line) for line in lines]


def chosen_names(text, grammar):
    code = read_code(text, math.inf, grammar)
    return {word for word, shape in zip(code.words, code.shapes, strict=True) if shape == OWN_NAME}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("int n=-1; // one\nn-=2;", ["int n = - 1 ;", "n -= 2 ;"]),
        (
            "#  define TWICE(x) \\\n  (x+x) /* sum */\nint n;",
            ["# define TWICE ( x ) ( x + x )", "int n ;"],
        ),
        ('#define URL "a/*b" // c', ['# define URL "a/*b"']),
        ("#define JOIN(a, b) a##b", ["# define JOIN ( a , b ) a # # b"]),
        ("#if A\nint n;\n#endif", ["# if A", "int n ;", "# endif"]),
        ("int /* a\nb */ n;", ["int n ;"]),
        ("map<int,set<int>> m;", ["map < int , set < int > > m ;"]),
        ('auto s = R"(a\n"b)"; auto d = 12_km;', ['auto s = R"(a\n"b)" ; auto d = 12_km ;']),
        ('puts("open);\nputs("shut");', ['puts ( "open);', 'puts ( "shut" ) ;']),
        ("char c = 'a;\nint n;", ["char c = ' a ;", "int n ;"]),
        ("/* open\nint n;", ["int n ;"]),
        ("int n\uff1b n++ }", ["int n \uff1b n ++ }"]),
    ],
)
def test_logical_lines(text, lines):
    assert lines_of(text) == lines


def test_open_string_in_java_takes_only_its_line():
    assert lines_of('f("open);\ng("shut");', "java") == ['f ( "open);', 'g ( "shut" ) ;']


PIECES = (*"(){}<>=;#-\\'\"\n ", "int ", "a", "12", "#define ", "#if ", 'R"', '"""', "é")


@given(st.sampled_from(["cpp", "java"]), st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_without_comments_is_covered_by_its_tokens_in_order(grammar, pieces):
    text = "".join(pieces)
    blanks = str.maketrans("", "", " \n\\")
    assert "".join(lines_of(text, grammar)).translate(blanks) == text.translate(blanks)


C = """enum { INSIDE, OUTSIDE };
int main() {
    int count;
    scanf("%d", &count);
    if (count) puts("yes");
    else printf("no");
}
"""
JAVA = """class Greeter {
    static void greet() { System.out.println("hello"); }
    static Scanner reader = new Scanner(System.in);
    static void ask(String[] words) { words.forEach(word -> greet()); }
}
"""


@pytest.mark.parametrize("kept", ["", "int count", 'puts("yes")'])
def test_semicolon_that_is_left_out_makes_no_call_a_declaration(kept):
    text = C.replace(f"{kept};", kept) if kept else C
    assert chosen_names(text, "cpp") == {"INSIDE", "OUTSIDE", "count"}


@pytest.mark.parametrize("text", [JAVA, JAVA.replace('hello"); }', "hello);\n}")])
def test_open_string_hides_no_later_declaration(text):
    assert chosen_names(text, "java") == {"Greeter", "greet", "reader", "ask", "words", "word"}


def test_java_that_the_parser_could_not_be_stopped_in_is_refused():
    with pytest.raises(TooSlow):
        read_code("a<" * 11_000, time.thread_time() + 1000, "java")


@pytest.mark.parametrize(("grammar", "most"), [("java", 10_000), ("cpp", 40_000)])
def test_only_the_start_of_a_source_with_too_many_angle_brackets_is_parsed(grammar, most):
    text = b"class A { int a; };\n// " + b"<" * (most + 1)
    with pytest.raises(TooComplexError):
        parse(grammar, text)
    assert parse_start(grammar, text).text == text[:-1]
    assert parse_start(grammar, text[:-1]).text == text[:-1]


def test_includes_and_strings_count_only_in_code():
    text = b'#include "a.h"\n// #include "b.h"\n#if 0\n#include "c.h"\n#endif\n#include <d.h>\n'
    found = references_in(text + b'int n = f("in.txt\\n"; // main\n')
    assert [(one.header, one.is_quoted) for one in found.includes] == [
        ("a.h", True),
        ("d.h", False),
    ]
    assert (found.texts, found.mentions_main) == (["in.txt"], False)


def test_hints_see_names_and_strings_but_no_comments():
    source = b'// cout\nint main() {\n  cout << "n:\\t" << endl;\n}'
    _, printing, _ = statements(source)
    assert (printing.strings, printing.names_at_end) == ([b"n:\t"], ["endl"])
    assert line_of_name("cout", source) == 3
