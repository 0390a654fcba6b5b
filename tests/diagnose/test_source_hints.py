"""Mistakes that only the source shows, made with real compilers."""

import pytest

from judge.diagnose.hints import c_syntax, python_crashes, python_exceptions
from judge.diagnose.hints.language import NO_CODE, LanguageHints
from judge.model.program import Language, Program, Source
from judge.model.result import RunOutcome
from tests.support import tool

TOOLS = {"c": "gcc", "cpp": "g++", "java": "javac"}
JAVA = "class A { public static void main(String[] a) {\n%s\n} }"


def hint_of(course, extension, text):
    if extension in TOOLS:
        tool(TOOLS[extension])
    result = course.judge(text, name=f"A.{extension}")
    return (result.compile_error or result.cases[0]).hint


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("cpp", "int main() {\n int a；\n\n return 0;\n}"),
        ("cpp", "int main() {\n int a = 1；\n}"),
        ("cpp", "int main（） {}"),
        ("cpp", "#define N 10；\nint main() { return N; }"),
        ("cpp", "int ｍａｉｎ() {}"),
        ("cpp", "int main() { int cost; return соst; }"),
        ("c", "int main() { int\u3000a; }"),
        ("c", "int main() { int a，b; return b; }"),
        ("c", "＃include <stdio.h>\nint main() {}"),
        ("c", "#include <stdio．h>\nint main() {}"),
        ("c", 'int main() { puts("ok”); }'),
        ("java", JAVA % "ｉｎｔ b = 1;"),
        pytest.param("java", JAVA % "int b = 1；", marks=pytest.mark.slow),
        pytest.param("java", JAVA % 'System.out.print("ok”);', marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_lookalike_in_code_is_named(course, extension, text):
    assert hint_of(course, extension, text) == c_syntax.STRAY


def test_curly_quote_that_closes_a_string_is_named_in_python(course):
    assert "curly" in hint_of(course, "py", 'print("ok”)').text


def test_other_scripts_in_names_comments_and_strings_are_no_mistake(course):
    text = '// 你好；\n#define M "a，" // ，\n'
    text += 'int main() { auto 和 = "“ok”；" M; int сумма\nreturn 0; }'
    assert hint_of(course, "cpp", text) == c_syntax.DECLARATION


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("c", ""),
        ("cpp", "\ufeff// int main() {}\n/* to do */"),
        ("java", "/** To do. */\n"),
        ("py", ""),
        ("py", '# to do\n"""\nprint("ok")\n"""'),
    ],
)
@pytest.mark.slow
def test_file_without_code_is_named(course, extension, text):
    assert hint_of(course, extension, text) == NO_CODE


@pytest.mark.parametrize(
    ("name", "text", "has_no_code"),
    [("a.rb", b"# to do\n", True), ("a.rb", b"# a\nputs 1", False), ("a.unknown", b" \n", True)],
)
def test_file_without_code_in_an_added_language(name, text, has_no_code):
    assert LanguageHints().has_no_code(Source(name, ((name, text),), name)) is has_no_code


@pytest.mark.parametrize("text", ["print(7 ** 6000)", "int('1' * 5000)"])
def test_digit_limit_is_named(course, text):
    assert hint_of(course, "py", text) == python_exceptions.DIGIT_LIMIT


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (b"breakpoint()", python_crashes.BREAKPOINT),
        (b"import pdb; pdb.set_trace()", python_crashes.BREAKPOINT),
        (b"exit('breakpoint()')  # breakpoint()", None),
    ],
)
def test_debugger_is_named_although_it_leaves_no_traceback(text, hint):
    language = Language("python", "python", "3.14", ())
    program = Program(Source("a.py", (("a.py", text),), "a.py"), language, "")
    assert python_crashes.hint_for_silent_exit(RunOutcome(1, 0, 0, 0), program) == hint
