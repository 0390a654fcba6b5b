"""Which failures in Java may be due to our settings, and which are the program's own."""

import pytest

from judge.languages.java import JavaFamily
from judge.model.program import LanguageSettings
from tests.languages.examining import examined, lacks_of, program_of, way_to_ok
from tests.support import needs_linux, tool

pytestmark = needs_linux


@pytest.fixture(autouse=True)
def javac(course):
    tool("javac")


def source(body, before=""):
    main = f"public static void main(String[] a) throws Exception {{ {body}; }}"
    return f"{before}\npublic class Main {{ {main} }}"


def java(body, before=""):
    return program_of("ann.java", source(body, before))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "before", "way"),
    [
        (
            "",
            "import javafx.util.Pair;\nimport org.junit.*; import static org.junit.Assert.*;\n"
            "import com.sun.org.apache.xpath.internal.operations.Or;",
            "unused-imports",
        ),
        ("int _ = 1; _++", "", "standard"),
    ],
)
def test_a_variant_takes_the_obstacle_away(body, before, way):
    assert way_to_ok(java(f'System.out.println("ok"); {body}', before)) == [way]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "before", "lack"),
    [
        ("Pair p", "import javafx.util.Pair;", "missing-package javafx.util"),
        ("StdIn.readInt()", "", "missing-name StdIn"),
        ('new ProcessBuilder("cls").start()', "", "system-call ProcessBuilder"),
        ("System.console().readLine()", "", "system-call console"),
        ('String n = "add"; new java.io.FileReader(n + ".in")', "", "named-file add.in"),
    ],
)
def test_what_another_machine_may_have_is_a_lack(body, before, lack):
    assert lacks_of(java(body, before)) == [lack]


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "new Scanner(System.in); List<BigInteger> forgotten",
        'system.out.println(total); "a".lenght(); "a".size(); solve(); Strng s',
        "int n = 1 int m",
        "} void f() {} } void g() {} class Rest { void h() {",
        'if (System.getProperty("ONLINE_JUDGE") == null) new java.io.FileReader("in.txt")',
    ],
)
def test_a_typo_is_final(body):
    _, examination = examined(java(body))
    assert (examination.lacks, examination.variants) == ((), ())


@pytest.mark.slow
def test_the_file_that_a_run_missed_is_named(course):
    body = 'new java.io.FileReader("in" + a.length + ".txt")'
    result = course.judge(source(body), name="Main.java")
    assert "in0.txt" in examined(java(body), result.cases)[1].file_names


def test_a_stated_release_settles_the_version():
    stated = LanguageSettings(compile="javac --release 11 -d . {sources}")
    assert JavaFamily().settled_by(stated) == ("standard", "newer-version")
    assert JavaFamily().settled_by(LanguageSettings(time_factor=3)) == ()
