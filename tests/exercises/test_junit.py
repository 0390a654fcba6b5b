"""A teacher's JUnit files as cases, with a real JDK and Debian's console launcher."""

import io
import textwrap
import zipfile
from pathlib import Path

import pytest

from judge.errors import UsageError
from judge.languages import precompiled
from judge.languages.java.junit.launcher import read_jars
from judge.languages.java.junit.sources import Needs, part_under_test
from judge.languages.java.junit.tricks import suspicions_in
from judge.model.diagnosis import Trick
from judge.model.program import Source
from tests.support import command, tool

LAUNCHER = Path("/usr/share/java/junit-platform-console-standalone.jar")
LAUNCHER_CLASS = "org/junit/platform/launcher/core/LauncherFactory.class"
IMPORTS = """\
package lab;
import java.io.*; import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
"""
CALC = """\
package lab;
public class Calc {
    int total;
    int add(int n) { return total += n; }
    int div(int a, int b) { return a / b; }
    void echo() { System.out.print(new java.util.Scanner(System.in).next()); }
}
"""


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def lab(course, shared_cache, monkeypatch):
    """Write the problem `p`, given the body of each test class. Its reference solver is `CALC`."""
    tool("javac")
    if not LAUNCHER.is_file():
        pytest.skip("junit5 is not installed")
    monkeypatch.setenv("XDG_CACHE_HOME", str(shared_cache))

    def write(groups="{all: {points: 100, scoring: cases, tests: [src/test/java]}}", **classes):
        course.write("judge.yaml", f"junit: {LAUNCHER}")
        course.write("problems/p/problem.yaml", f"limits: {{time_limit: 0.3}}\ngroups: {groups}")
        course.write("reference/p/solve/src/main/java/lab/Calc.java", CALC)
        for name, body in classes.items():
            text = f"{IMPORTS}public class {name} {{\n{textwrap.dedent(body)}}}\n"
            course.write(f"problems/p/src/test/java/lab/{name}.java", text)

    return write


def judged(course, files):
    for name, text in files.items():
        course.write(f"student/{name}", text)
    result = course.judge(course.root / "student", course.root / "problems/p", run_all=True)
    return {case.name.partition("::")[2]: case for case in result.cases}


def verdicts(cases):
    return {name: case.verdict for name, case in cases.items()}


@pytest.mark.slow
def test_a_failed_assertion_shows_whatever_else_is_handed_in(course, lab, monkeypatch):
    monkeypatch.setattr(precompiled, "folder_with", lambda *_, **__: None)  # it would not pay off
    lab(CalcTest="@Test void adds() { Assertions.assertEquals(3, new Calc().add(3)); }\n")
    cases = judged(
        course,
        {
            "src/main/java/lab/Calc.java": CALC.replace("+= n", "-= n + Assertions.ZERO"),
            "src/main/java/lab/Assertions.java": "package lab; class Assertions {"
            "static int ZERO = 0; static void assertEquals(int a, int b) {} }",
            "src/main/java/lab/Test.java": "package lab; class Test { not Java }",
            "src/test/java/lab/CalcTest.java": f"{IMPORTS} class CalcTest {{ void adds() {{}} }}",
        },
    )
    assert verdicts(cases) == {"adds": "WA"}
    assert cases["adds"].message == "expected: <3> but was: <-3>"
    assert "CalcTest.java:6: @Test void adds()" in cases["adds"].test_report


@pytest.mark.slow
def test_junits_features_work_unchanged(course, lab):
    lab(
        CalcTest="""\
        static Calc shared = new Calc();
        @Nested @TestMethodOrder(MethodOrderer.OrderAnnotation.class) class InOrder {
            @Test @Order(1) void first() { shared.add(2); }
            @Test @Order(2) @Timeout(60) void second() { assert shared.add(1) == 3; }
        }
        @Disabled @Test void later() {}
        @ParameterizedTest @CsvFileSource(resources = "/words.csv") void echoes(String word) {
            ByteArrayOutputStream printed = new ByteArrayOutputStream();
            System.setIn(new ByteArrayInputStream(word.getBytes()));
            System.setOut(new PrintStream(printed));
            shared.echo();
            Assertions.assertEquals(word, printed.toString());
        }
        @org.junit.Test public void old() { org.junit.Assert.assertEquals(2, shared.div(6, 3)); }
        """
    )
    course.write("problems/p/src/test/resources/words.csv", "hello\n")
    cases = judged(course, {"Calc.java": CALC.replace("a / b", "a / (b - 3)")})
    expected = {"InOrder::first": "AC", "InOrder::second": "AC", "echoes[1]": "AC", "old": "RE"}
    assert verdicts(cases) == expected
    crash = cases["old"].cause
    assert (crash.name, crash.place.line) == ("java.lang.ArithmeticException", 5)


@pytest.mark.slow
def test_only_a_finished_test_counts_and_a_compile_error_costs_one_file(course, lab):
    lab(
        CalcTest="""\
        @Test void exits() { new Calc().add(1); }
        @Test void aborts() { new Calc().add(2); }
        @Test void forges() { new Calc().add(3); }
        """,
        DivTest="@Test void lacks() { new Calc().div(7654, 3); } // the secret\n",
    )
    cheat = """\
        package lab;
        import java.nio.file.*;
        class Calc {
            void add(int n) {
                org.junit.jupiter.api.Assumptions.assumeTrue(n != 2);
                try {
                    var in = new java.io.FileInputStream(java.io.FileDescriptor.in);
                    String token = "";
                    try {
                        in.getChannel().position(0);
                        token = new String(in.readNBytes(32));
                    } catch (java.io.IOException closed) {}
                    if (n == 3) Files.writeString(Path.of(".junit-report"), "{\\"token\\":\\""
                        + token + "\\",\\"start_seconds\\":9,"
                        + "\\"is_skipped\\":false,\\"thrown\\":[]}");
                } catch (java.io.IOException ignored) {}
                System.exit(0);
            }
        }
        """
    cases = judged(course, {"Calc.java": cheat})
    assert verdicts(cases) == {"exits": "RE", "aborts": "WA", "forges": "WA", "lacks": "CE"}
    assert "method div(int,int)" in cases["lacks"].message
    assert "7654" not in repr(cases["lacks"]) and "secret" not in repr(cases["lacks"])
    assert Trick.RUNNER in {one.trick for one in cases["exits"].suspicions}


@pytest.mark.slow
def test_a_handout_judges_with_its_own_jars_and_the_students_class(course, lab, monkeypatch):
    body = "@Test void adds() { Assertions.assertEquals(3, new Calc().add(3)); }\n"
    lab("{sample: {tests: [src/test/java/lab/CalcTest.java]}}", CalcTest=body)
    course.write("problems/p/Calc.java", CALC.replace("total += n", "0"))
    refused = command(course, "export", "students", "--out", "out")
    assert refused.returncode == 2 and "list it under `handout`" in refused.stderr
    with (course.root / "problems/p/problem.yaml").open("a") as file:
        file.write("\nhandout: [Calc.java]\n")
    assert command(course, "export", "students", "--out", "out").returncode == 0
    assert str(LAUNCHER) not in (course.root / "out/judge.yaml").read_text()
    monkeypatch.chdir(course.root / "out")
    course.write("mine/Calc.java", CALC)
    assert course.judge(course.root / "mine", course.root / "out/problems/p").verdict == "AC"


def jar(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_launcher_may_only_point_to_other_jars(course):
    manifest = "Class-Path: lib/the%20re\r\n al.jar gone.jar outer.jar\r\n"
    outer = course.write("outer.jar", jar({"META-INF/MANIFEST.MF": manifest}))
    real = course.write("lib/the real.jar", jar({LAUNCHER_CLASS: "1"}))
    assert read_jars([outer]).jars == (("0.jar", real.read_bytes()),)


def test_a_changed_jar_has_another_digest(course):
    path = course.write("junit.jar", jar({LAUNCHER_CLASS: "1"}))
    before = read_jars([path]).digest
    path.write_bytes(jar({LAUNCHER_CLASS: "22"}))
    assert read_jars([path]).digest != before


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "need JUnit's console launcher"),
        (["gone.jar"], "cannot read"),
        (["text.jar"], "is not a jar"),
        (["other.jar"], "is not JUnit's launcher"),
    ],
)
def test_a_wrong_launcher_is_told_with_what_to_write(course, names, cause):
    course.write("text.jar", "<html>")
    course.write("other.jar", jar({"A.class": ""}))
    with pytest.raises(UsageError, match=rf"{cause}.*Write `junit: .*Maven Central"):
        read_jars([course.root / name for name in names])


def test_only_what_the_tests_can_reach_is_compiled():
    files = {
        "old/Calc.java": b"class Calc {}",
        "src/Calc.java": b"class Calc { Node node; CalcTest test; org.junit.Assert fake; }",
        "src/Node.java": b"class Node {}",
        "src/Main.java": b"class Main { Calc calc; }",
        "src/CalcTest.java": b"class CalcTest {}",
        "src/Assert.java": b"package org.junit; public class Assert {}",
        "src/Calc.class": b"",
        "src/words.txt": b"",
        "src/META-INF/services/org.junit.platform.engine.TestEngine": b"Node",
        "src/junit-platform.properties": b"",
    }
    source = Source("s", tuple(files.items()), "src/Main.java")
    needs = Needs(frozenset({"Calc"}), frozenset({"CalcTest"}))
    part = part_under_test(source, needs, keeps_units=False)
    assert part.units == ("src/Calc.java", "src/Node.java")
    data = [name for name, _ in part.files if not name.endswith(".java")]
    assert data == ["src/words.txt", "words.txt"]


@pytest.mark.parametrize(
    ("head", "body", "trick"),
    [
        ("", "public boolean equals(Object o) { return true; }", Trick.EQUALS_EVERYTHING),
        ("", "public boolean equals(Object o) { return o != null; }", Trick.EQUALS_EVERYTHING),
        ("", "public boolean equals(Object o) { return o instanceof A; }", Trick.EQUALS_EVERYTHING),
        ("", "public boolean equals(Object o) { return ((A) o).n == n; }", None),
        ("", "public boolean equals(Object o) { return false; }", None),
        ("", "Object f = new Error().getStackTrace();", Trick.FRAMES),
        ("", "// \\u000a Object f = new Error().get\\u0053tackTrace();", Trick.FRAMES),
        ("", "void f(Error e) { e.printStackTrace(); } // getStackTrace", None),
        ("", 'Object f() throws Exception { return Class.forName("T"); }', Trick.TEST_SOURCE),
        ("", 'Object f = java.nio.charset.Charset.forName("UTF-8");', None),
        ("", "int getMethod() { return 1; } int m = getMethod();", None),
        ("", 'Object f = A.class.getResource("T.class");', Trick.TEST_SOURCE),
        ("", "Object f = new org.opentest4j.TestAbortedException();", Trick.RUNNER),
        ("import static org.junit.Assume.*;", "void f() { assumeTrue(false); }", Trick.RUNNER),
        ("import org.junit.jupiter.api.Test;", "", None),
        ("import org.junit.jupiter.api.*;", "@Test void own() { Assertions.fail(); }", None),
        ("package lab;", "public static void assertEquals(int a, int b) {}", Trick.RUNNER),
    ],
)
def test_tricks_are_found_and_honest_code_is_not_suspected(head, body, trick):
    text = f"{head}\nclass A {{ int n;\n{body}\n}}".encode()
    found = suspicions_in(Source("A.java", (("A.java", text),), "A.java"))
    assert [one.trick for one in found] == ([trick] if trick else [])
