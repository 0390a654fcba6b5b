"""`judge export icpc`: a wrapped program judges as the original does."""

import subprocess
import sys

import pytest

from judge.syntax.c.editor import SourceEditor
from tests.authoring.exporting import cases_by_input, echoed, exported, refusal, same_outcome
from tests.support import command, tool

CASES = {"data/secret/a/1": ("5\n", "5\n")}
# Each exits with the first word of the output, and says the rest.
OBEDIENT = {
    "checker.py": """
        import sys
        code, _, said = open(sys.argv[2]).read().partition(" ")
        print(said, file=sys.stderr)
        exit(int(code))
    """,
    "checker.c": """
        #include <stdio.h>
        int main(int count, char **words) {
            char said[99] = "";
            int code;
            fscanf(fopen(words[2], "r"), "%d %98[^\\n]", &code, said);
            fputs(said, stderr);
            if (code) return code;
        }
    """,
    "checker.java": """
        import java.nio.file.*;
        public class Obedient {
            public static void main(String[] words) throws Exception {
                String[] parts = Files.readString(Path.of(words[1])).split(" ", 2);
                System.err.print(parts[1]);
                System.exit(Integer.parseInt(parts[0]));
            }
        }
    """,
}
SAYINGS = {
    "0 ok": ("AC", 100),
    "7 points 2.5 nearly": ("AC", 25),
    "2 wrong output format": ("WA", None),
    "7 points 0": ("WA", None),
    "7 points 11": ("JE", None),
    "42 odd": ("JE", None),
    "1 wrong answer": ("WA", None),
    "1 partially correct (1) some": ("JE", None),
}
# Like the real one, it has state, macros, `::name`, and a destructor that may yet fail the run.
HEADER = """
    #pragma once
    #include <cstdio>
    #include <cstdlib>
    #define READ(file) read_number(file)
    int quits;
    inline int read_number(FILE *file) { int n = -1; return fscanf(file, "%d", &n), n; }
    inline void quit(int n, const char *said) { ::quits++; fputs(said, stderr); std::exit(n); }
    struct Guard { FILE *out; ~Guard() { if (out) fclose(out); if (!quits) quit(3, ""); } } guard;
"""


@pytest.mark.parametrize("name", OBEDIENT)
@pytest.mark.slow
def test_testlibs_exit_codes_points_and_messages_are_translated(course, name):
    tool({"py": sys.executable, "c": "gcc", "java": "javac"}[name.partition(".")[2]])
    settings = f"checker_points: 10\nprograms: {{{name}: {{convention: testlib}}}}"
    # A word in place of the code is an uncaught exception.
    sayings = SAYINGS | ({} if name.endswith(".c") else {"crash now": ("JE", None)})
    cases_by_input(course, sayings, settings)
    course.write(f"p/{name}", OBEDIENT[name])
    exported(course)
    results = echoed(course)
    assert [(case.verdict, case.points) for case in results] == list(sayings.values())
    assert results[2].message == "wrong output format"


def test_an_interactor_and_its_checker_in_cpp_become_one_program(course):
    tool("g++")
    cases_by_input(course, [5, 4, -2, 0], "type: interactive")
    course.write("p/lib/testlib.h", HEADER)
    interactor = """
        #include "lib/testlib.h"
        #define int long long
        int n;
        signed main(signed, char **words) {
            printf("%d\\n", READ(fopen(words[1], "r")));
            fflush(stdout);
            if ((n = READ(stdin)) < 0) quit(1, "wrong answer negative");
            fprintf(guard.out = fopen(words[2], "w"), "%lld", n);
            quit(0, "ok");
        }
    """
    checker = """
        #include "lib/testlib.h"
        int n;
        int main(int, char **words) {
            if ((n = READ(fopen(words[2], "r"))) == 0) return 0;
            quit(n != READ(fopen(words[3], "r")), "compared");
        }
    """
    course.write("p/interactor.cpp", interactor)
    course.write("p/checker.cpp", checker)
    package, _ = exported(course)
    endings = [path.suffix for path in (package / "output_validators/interactor").iterdir()]
    assert endings.count(".cpp") == 1
    assert "" not in endings  # DOMjudge builds one source, and drops subfolders
    assert [case.verdict for case in echoed(course)] == ["AC", "WA", "WA", "JE"]


def test_an_interactor_and_its_checker_in_python_become_one_program(course):
    conventions = "{interactor.py: {convention: testlib}, checker.py: {convention: testlib}}"
    course.problem(CASES, f"type: interactive\nprograms: {conventions}")
    course.write("p/interactor.py", "import sys\nout = open(sys.argv[2], 'w')\nout.write(input())")
    course.write("p/checker.py", OBEDIENT["checker.py"])
    exported(course)
    assert same_outcome(course, "print('0 ok')") == ("AC", 100)
    assert same_outcome(course, "print('1 no')") == ("WA", 0)
    for crashes_one in ("print('no code')", "pass"):  # the checker, the interactor
        assert same_outcome(course, crashes_one)[0] == "JE"


def test_two_languages_become_one_program_only_if_the_checker_is_empty(course):
    tool("gcc")
    conventions = "{interactor.c: {convention: testlib}, checker.py: {convention: testlib}}"
    course.problem(CASES, f"type: interactive\nprograms: {conventions}")
    course.write("p/interactor.c", "int main() {}")
    course.write("p/checker.py", "exit(1)")
    assert "one language and one convention" in refusal(course)
    course.write("p/checker.py", "# nothing")
    exported(course)
    assert same_outcome(course, "pass") == ("AC", 100)


def test_a_checker_with_the_kit_and_shared_files_runs_anywhere_without_judge(course):
    course.problem(CASES)
    checker = """
        from judge.kit.checker import checker
        from lib.words import WORDS
        checker(lambda given, answer, output: None if output.strip() in WORDS else "no word")
    """
    course.write("p/checker.py", checker)
    course.write("p/lib/words.py", "WORDS = open('words.txt').read().split()")
    course.write("p/words.txt", "yes sure\n")
    package, _ = exported(course)
    (main,) = (package / "output_validators").rglob("*.py")
    (course.root / "feedback").mkdir()
    words = [sys.executable, "-I", "-S", main, "out/problem.yaml", "out/problem.yaml", "feedback"]
    assert subprocess.run(words, input=b"sure\n", check=False).returncode == 42
    assert subprocess.run(words, input=b"no\n", check=False).returncode == 43
    assert (course.root / "feedback/judgemessage.txt").read_text() == "no word"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("validator.py", "if input() != '5': exit(43)"),
        ("validator.c", "#include <stdio.h>\nint main() { if (getchar() != '5') return 43; }"),
    ],
)
def test_a_validator_that_accepts_with_0_accepts_with_42(course, name, source):
    tool("gcc" if name.endswith(".c") else sys.executable)
    course.problem(CASES)
    course.write(f"p/{name}", source)
    exported(course)  # which validates each input by the format's convention
    course.write("p/data/secret/a/1.in", "6\n")
    assert "is not valid" in refusal(course)


def test_a_new_interactive_problem_keeps_its_verdicts_and_transcript(course):
    assert command(course, "init").returncode == 0
    assert command(course, "new", "guess", "--interactive").returncode == 0
    package, _ = exported(course, name="guess")
    assert "validation: custom interactive\n" in (package / "problem.yaml").read_text()
    assert (package / "data/sample/1.interaction").read_text().startswith(("<", ">"))
    assert (
        course.judge(package / "submissions/wrong_answer/counts_up.py", "out.zip").verdict == "WA"
    )


@pytest.mark.parametrize("header", [b"", b"#define N 5\n"])
def test_header_without_code_has_no_main(header):
    assert not SourceEditor(header).end_main_with_return()
