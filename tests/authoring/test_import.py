"""`judge import`, from a package to verdicts."""

import os
import shlex

import pytest
import yaml

from judge.authoring.importing.markdown import markdown_of
from judge.authoring.importing.polygon_latex import PolygonReader
from tests.polygon import DOUBLE, MAIN, as_folder, as_zip, contents, program, solution
from tests.support import command, snapshot, tool

MANUAL = '<test method="manual" sample="true"/>'
VALIDATOR = f"<validators>{program('validator', 'files/val.py')}</validators>"
STOCK = 'name="std::{}.cpp" type="testlib"'


def made(line, more=""):
    return f'<test method="generated" cmd="{line}" {more}/>'


def generators(*names):
    return "".join(program("executable", f"files/{name}") for name in names)


def imported(course, package, *options):
    done = command(course, "import", package, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def settings(course):
    return yaml.safe_load((course.root / "problems/double/problem.yaml").read_bytes())


def assert_verifies(course):
    done = command(course, "verify", "double")
    assert done.returncode == 0, done.stdout + done.stderr


def test_given_tests_stay_as_they_are_and_the_printed_commands_work(course):
    files = {"tests/02": b"2\r\n", "tests/02.a": b"4 \r\n", "files/gen.py": "print(9)"}
    entries = contents(files, tests=MANUAL + made("gen"), executables=generators("gen.py"))
    message = imported(course, as_zip(course, entries), "--out", "new/my course")
    problem = course.root / "new/my course/problems/double"
    assert sorted(os.listdir(problem.parents[1])) == [
        *("judge.yaml", "problems", "reference", "submissions")
    ]
    for line in message.partition("Next:\n")[2].strip().splitlines():
        assert command(course, *shlex.split(line)[1:]).returncode == 0
    course.write("new/my course/reference/double/main.py", "print(0)")
    assert command(course, "generate", problem).returncode == 0
    data = snapshot(problem / "data")
    assert (data["secret/02.in"], data["secret/02.ans"]) == (b"2\r\n", b"4 \r\n")
    result = course.judge("print(4)", problem)
    assert (result.verdict, result.score, result.problem.limits.cpu_seconds) == ("WA", 0, 1.5)


def test_the_script_is_run_and_what_a_plan_can_make_is_planned(course):
    files = {
        "tests/02": None,
        "files/gen.py": "import sys, base; print(base.N + int(sys.argv[1]), *sys.argv[2:])",
        "files/base.py": "N = 10",
        "files/many.py": "open('3', 'w').write('3\\n'); open('04', 'w').write('4\\n')",
        "files/twice.py": DOUBLE,
        "files/dice.py": "import random; print(random.randrange(10**18))",
        "files/val.py": "import sys; exit(3 * (' ' in sys.stdin.read()))",
    }
    tests = (
        MANUAL + made("gen 5") + made("many", 'from-file="3"') + made("many", 'from-file="4"')
    ) + "".join(map(made, ("gen 1 | twice", "dice", "gen 7 &quot;&quot;")))
    entries = contents(
        files,
        tests=tests,
        executables=generators("gen.py", "many.py", "twice.py", "dice.py"),
        resources='<file path="files/base.py"/>',
        assets=VALIDATOR,
    )
    tidy = b'<properties><property name="tests-wellformed" value="true"/></properties></problem>'
    entries["problem.xml"] = entries["problem.xml"].replace(b"</problem>", tidy)
    message = imported(course, as_zip(course, entries))
    assert "test 6 comes out anew" in message
    assert "test 3, 4, 5, 6, 7, so it is kept as data" in message
    assert settings(course)["groups"]["secret"]["generate"] == {"02": "generators/gen.py 5"}
    data = snapshot(course.root / "problems/double/data/secret")
    assert [int(data[f"0{n}.ans"]) for n in (2, 3, 4, 5, 7)] == [30, 6, 8, 44, 34]
    assert "0 cases written, 7 unchanged" in command(course, "generate", "double").stdout
    assert_verifies(course)


def test_groups_points_and_tags_hold(course):
    rows = (("s m", 0, 'sample="true"'), ("s m", 20, ""), ("big", 30, ""), ("big", 50, ""))
    per_group = '<extra-tags><extra-tag group="big" tag="wrong-answer"/></extra-tags>'
    package = as_folder(
        course,
        {
            "tests/03": "30\n",
            "tests/04": "40\n",
            "files/val.py": "import sys; exit(3 * (sys.argv[4] != 'big' and int(input()) > 9))",
            "solutions/small.py": "print(min(2 * int(input()), 60))",
            "solutions/crash.py": "1 / 0",
            "solutions/maybe.py": DOUBLE,
            **dict.fromkeys(("solutions/a.kt", "solutions/old.py", "solutions/idle.py"), ""),
        },
        tests="".join(f'<test group="{g}" points="{p}" {more}/>' for g, p, more in rows),
        groups='<group name="big" points-policy="each-test"><dependencies><dependency group="s m"/>'
        '</dependencies></group><group name="s m" points="20" points-policy="complete-group"/>',
        assets=VALIDATOR,
        testsets='<testset name="pretests"/>',
        solutions=MAIN
        + solution("accepted", "small.py", inner=per_group)
        + solution("failed", "crash.py")
        + solution("time-limit-exceeded-or-accepted", "maybe.py")
        + solution("accepted", "a.kt", "kotlin")
        + solution("accepted", "old.py", "python.2")
        + solution("do-not-run", "idle.py"),
    )
    message = imported(course, package)
    for words in ("big-30pt, big-50pt", "a.kt", "Python 2: old.py", "idle.py", "testset pretests"):
        assert words in message
    assert sorted(snapshot(course.root / "submissions/double")) == [
        *("accepted/main.py", "accepted_or_slow/maybe.py", "rejected/crash.py"),
        *("rejected/small.py", "submissions.yaml"),
    ]
    assert course.judge(package / "solutions/small.py", "double").score == 50
    assert course.judge("print(max(2 * int(input()), 4))", "double").score == 0
    assert_verifies(course)


@pytest.mark.parametrize(
    ("judging", "points", "full", "half"),
    [('treat-points-from-checker-as-percent="true"', 7, 100, 7), ("", 7, 7, 7), ("", 0, 10, 10)],
)
def test_a_checkers_points_count(course, judging, points, full, half):
    checker = f"""
        import sys
        is_right = open(sys.argv[2]).read() == open(sys.argv[3]).read()
        print("points", {full} if is_right else {full / 2}, file=sys.stderr)
        exit(7)
    """
    tests = f'<test points="{points}"/>' * 2
    imported(course, as_folder(course, {"files/check.py": checker}, judging=judging, tests=tests))
    result = course.judge("print(0)", "double")
    assert (result.score, result.max_score) == (half, 2 * half)


def test_an_interactor_talks_and_its_checker_reads(course):
    interactor = """
        import sys
        print(open(sys.argv[1]).read().strip(), flush=True)
        open(sys.argv[2], "w").write(input())
    """
    files = {
        "files/talk.py": interactor,
        "statement-sections/english/example.01": "1\r\n\r\n",
        "statement-sections/english/example.01.a": "\r\n2\r\n",
    }
    imported(course, as_folder(course, files, assets=program("interactor", "files/talk.py")))
    assert (course.root / "problems/double/data/sample/01.interaction").read_text() == "<1\n>2\n"
    assert course.judge("print(input())", "double").verdict == "WA"
    assert course.judge(DOUBLE, "double").score == 100


def test_a_program_gets_the_packages_own_testlib(course):
    tool("gcc")
    files = {
        "files/testlib.h": "int puts(const char *);",
        "files/gen.c": '#include "testlib.h"\nint main(int c, char **v) { puts(v[c - 1]); }',
        "tests/02": None,
    }
    package = as_folder(
        course, files, tests=MANUAL + made("gen 8"), executables=generators("gen.c")
    )
    imported(course, package)
    assert (course.root / "problems/double/data/secret/02.ans").read_text() == "16\n"
    assert list(settings(course)["programs"]) == ["checker.py"]


def test_a_missing_testlib_is_asked_for_in_the_package(course):
    tool("gcc")
    files = {"files/check.c": '#include "testlib.h"\nint main() {}'}
    package = as_folder(course, files, checker=program("checker", "files/check.c"))
    assert "into its folder files/" in command(course, "import", package).stderr


def test_a_standard_checker_without_its_source_becomes_a_comparison(course):
    checker = program("checker", "files/check.cpp", STOCK.format("rcmp4"))
    assert "std::rcmp4.cpp cannot run" in imported(course, as_folder(course, checker=checker))
    verdicts = [course.judge(f"print(2 * int(input()) + {e})", "double") for e in (1e-5, 1e-3)]
    assert [result.verdict for result in verdicts] == ["AC", "WA"]


def test_statements_come_in_every_language_with_their_pictures(course):
    russian = r"""\begin{problem}{Удвой}{ввод}{вывод}{1 секунда}{64 мегабайта}
        Дано целое число, которое нужно удвоить. \includegraphics{plot}
        \Note Ответ всегда существует. \end{problem}"""
    files = {
        "statements/russian/problem.tex": russian.encode("cp1251"),
        "statements/russian/plot.png": b"\x89PNG\r\n",
        "statement-sections/english/input.tex": r"One $n \le 9$. \includegraphics{../../../x.png}",
        "statement-sections/english/example.01": "1\n",
        "statement-sections/english/example.01.a": "2.000\n",
    }
    names = '<name language="russian" value="Удвой"/>'
    names += '<name language="english" value="a: b&#10;type: interactive&#x9b;"/>'
    message = imported(course, as_folder(course, files, names=names, name="../double"))
    assert "statement.md lacks the pictures ../../../x.png" in message
    assert settings(course)["name"] == r"a: b type: interactive\x9b"
    written = snapshot(course.root / "problems/double")
    assert b"## Input\n\nOne $n \\le 9$." in written["statement.md"]
    assert b"```\n2.000\n```" in written["statement.md"]
    assert "удвоить. ![](pictures/plot.png)" in written["statement.ru.md"].decode()
    assert_verifies(course)


def test_samples_stand_before_the_note(course):
    imported(course, as_folder(course, {"statement-sections/english/notes.tex": "- Why."}))
    written = (course.root / "problems/double/statement.md").read_text()
    assert written == "# Double\n\nDouble $n$.\n\n## Examples\n\n## Note\n\n\\- Why.\n"


SCRIPTED = {"tests": MANUAL * 2 + made("gen"), "executables": generators("gen.py")}


@pytest.mark.parametrize(
    ("files", "parts", "message"),
    [
        ({"files/check.py": None}, {}, "the checker cannot run: its source is not in"),
        ({}, {"checker": program("checker", "x.cpp", STOCK.format("yesno"))}, "checkers/yesno.cpp"),
        ({"files/check.py": "exit(42)"}, {}, "gets JE"),
        ({"solutions/main.py": "("}, {}, "test 1 has no answer, and the main solution main.py"),
        ({"solutions/main.py": "1 / 0"}, {}, "ZeroDivisionError"),
        ({}, SCRIPTED, "the generator gen cannot run"),
        ({"files/gen.py": "exit(1)"}, SCRIPTED, "test 3 (gen): the generator"),
        ({"files/gen.py": "print(3)", "tests/03.a": "8"}, SCRIPTED, "does not fit secret/03"),
        (
            {"files/gen.py": "print(3)", "files/val.py": "exit(3 * (input() == '3'))"},
            SCRIPTED | {"assets": VALIDATOR},
            "test 3 (gen): the validator refuses it",
        ),
    ],
)
def test_a_failed_import_leaves_nothing(course, files, parts, message):
    done = command(course, "import", as_folder(course, files, **parts), "--out", "new/course")
    assert done.returncode in (2, 3)
    assert message in done.stderr
    assert ".import-" not in done.stderr
    assert "No data was changed" not in done.stderr
    assert os.listdir(course.root) == ["package"]


def test_nothing_is_overwritten(course):
    course.write("submissions/Double/mine.py", "mine")
    package, before = as_folder(course), snapshot(course.root)
    done = command(course, "import", package)
    assert (done.returncode, "exists already" in done.stderr) == (2, True)
    assert snapshot(course.root) == before


def test_format_of_64_bits_that_only_windows_knows_gives_no_wrong_answers(course):
    tool("gcc")
    source = '#include <stdio.h>\nint main() { printf("%I64d\\n", 6000000000LL); }'
    files = {"solutions/main.c": source, "tests/01.a": None, "tests/02.a": None}
    package = as_folder(course, files, solutions=solution("main", "main.c", "c.gcc"))
    assert "has become %lld" in imported(course, package, "--out", "new")
    assert (course.root / "new/problems/double/data/secret/02.ans").read_text() == "6000000000\n"


def test_pointer_of_git_lfs_is_no_test(course):
    package = as_folder(course, {"tests/02": "version https://git-lfs.github.com/spec/v1\n"})
    assert "git lfs pull" in command(course, "import", package, "--out", "new").stderr


@pytest.mark.parametrize(
    ("tex", "markdown"),
    [
        (r"\url{https://x.y/a%20b} on", "`https://x.y/a%20b` on"),
        (r"\href{https://x.y/%D0}{graph} on", "[graph](<https://x.y/%D0>) on"),
        (r"a\begin{comment}use dp\end{comment}b\iffalse greedy\fi c", "ab c"),
        ("a % \\iffalse\nb", "a b"),
        (r"\url{https://x.y/~a?p=$1\#b} if $n$", "`https://x.y/~a?p=$1#b` if $n$"),
        ("\\tt{YES} if\n\n\\bf{a} b \\it{c} d", "`YES` if\n\n**a** b *c* d"),
        ("{\\tt a\n\nb} c", "`a`\n\n`b` c"),
        (r"\t{a}\t{b} un\emph{fair}", "`a`<span></span>`b` un<span></span>*fair*"),
        (r"N \textgreater{} 0", "N > 0"),
    ],
)
def test_addresses_stay_whole_and_hidden_text_stays_hidden(tex, markdown):
    assert markdown_of(PolygonReader({}, str).read(tex)) == markdown


def test_each_command_and_formula_that_is_not_converted_is_named(course):
    names = [rf"\own{letter}" for letter in "abcdefghi"] + [r"\cite", r"\phantom", r"\textcolor"]
    legend = " ".join(f"{name}{{x}}{{y}}" for name in names) + r" \t{a\inner b} $1 \lee n$"
    statements = (
        b'<statements><statement language="english" type="application/x-tex"/></statements>'
    )
    entries = contents({"statement-sections/english/legend.tex": legend})
    entries["problem.xml"] = entries["problem.xml"].replace(b"<judging", statements + b"<judging")
    message = imported(course, as_zip(course, entries), "--out", "new")
    assert f"statement.md lacks the LaTeX {', '.join(names)}, \\inner." in message
    assert r"statement.md, line 3: the formula $1 \lee n$ cannot be shown" in message


def test_named_files_are_carried_over(course):
    main = "open('out.txt', 'w').write(str(2 * int(open('in.txt').read())))"
    judging = 'input-file="in.txt" output-file="out.txt"'
    imported(course, as_folder(course, {"solutions/main.py": main}, judging=judging), "--out", ".")
    assert (settings(course)["input_file"], settings(course)["output_file"]) == (
        "in.txt",
        "out.txt",
    )
    assert (course.root / "problems/double/data/sample/01.ans").read_text().split() == ["2"]


def for_solutions(*names, stage="compile"):
    marks = f'<stages><stage name="{stage}"/></stages><assets><asset name="solution"/></assets>'
    return "".join(f'<file for-types="c.*" path="files/{name}">{marks}</file>' for name in names)


GRADER_FILES = {
    "files/run.c": '#include <stdio.h>\n#include "twice.h"\n'
    'int main() { int n; scanf("%d", &n); printf("%d", twice(n)); }',
    "files/twice.h": "int twice(int n);",
    "files/lib.c": "int one() { return 1; }",
    "files/run.pas": "begin end.",
    "files/run.py": "import twice",
    "solutions/main.c": '#include "twice.h"\nint twice(int n) { return 2 * n; }',
}


def test_grader_becomes_a_driver(course):
    tool("gcc")
    solutions = solution("main", "main.c", "c.gcc") + solution("accepted", "main.py")
    resources = for_solutions("run.c", "twice.h", "run.pas")
    package = as_folder(course, GRADER_FILES, resources=resources, solutions=solutions)
    said = imported(course, package, "--out", ".")
    for note in ("run.c is driver.c", "built with files/run.pas", "has no grader: main.py"):
        assert note in said
    assert settings(course)["handout"] == ["twice.h"]
    assert (course.root / "problems/double/data/sample/01.ans").read_text() == "2"
    assert_verifies(course)


@pytest.mark.parametrize(
    ("resources", "said"),
    [
        (for_solutions("run.c", "lib.c"), "both files/run.c and files/lib.c"),
        (for_solutions("lib.c"), "files/lib.c must have a main"),
        (for_solutions("run.pas"), "built with files/run.pas"),
        (for_solutions("run.py"), "files/run.py must be in Python 3"),
        (for_solutions("twice.h", stage="run"), "files/twice.h as they run"),
        (for_solutions("gone.c"), "files/gone.c is missing"),
    ],
    ids=["two sources", "no main", "pascal", "python", "run", "missing"],
)
def test_grader_that_cannot_be_carried_is_refused_by_name(course, resources, said):
    package = as_folder(course, GRADER_FILES, resources=resources)
    assert said in command(course, "import", package, "--out", ".").stderr
