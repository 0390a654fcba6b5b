"""testlib's convention, with small programs that follow it."""

import pytest

from judge.errors import UsageError
from tests.support import command, edit, tool

AS_TESTLIB = "programs: {checker.py: {convention: testlib}}\n"
OBEDIENT = """
    import sys
    code, _, said = open(sys.argv[2]).read().partition(" ")
    print(said, file=sys.stderr)
    exit(int(code))
"""
HEADER = """
    #include <stdio.h>
    #include <stdlib.h>
    static int number_in(char *path) { int n = -1; fscanf(fopen(path, "r"), "%d", &n); return n; }
    static void quit(int code, char *said) { fputs(said, stderr); exit(code); }
"""
CHECKER = """
    #  include <testlib.h>
    int main(int c, char **v) {
        if (number_in(v[2]) != number_in(v[3])) quit(1, "wrong answer they differ");
    }
"""


@pytest.mark.parametrize(
    ("output", "verdict", "score", "message"),
    [
        ("0 ok fine", "AC", 100, None),
        ("1 debugging\nwrong answer 1st differs", "WA", 0, "1st differs"),
        ("2 wrong output format Expected integer", "WA", 0, "wrong output format Expected"),
        ("1 ", "WA", 0, "the checker refused"),
        ("3 FAIL the jury is worse", "JE", None, "the jury is worse"),
        ("42 ", "JE", None, "exited with 42"),
        ("7 points 12.5 nearly", "AC", 12.5, None),
        ("7 points 0 far off", "WA", 0, "far off"),
        ("7 points 101", "JE", None, "`checker_points`"),
        ("7 points points_info=3", "JE", None, "not a number"),
        ("0 partially correct (0) none", "JE", None, "quitp"),
    ],
)
def test_exit_code_and_message_are_read(course, output, verdict, score, message):
    course.problem(settings=AS_TESTLIB)
    course.write("p/checker.py", OBEDIENT)
    result = course.judge(f"print({output!r})")
    assert (result.verdict, result.score) == (verdict, score)
    assert message in result.cases[0].message if message else not result.cases[0].message


@pytest.mark.parametrize(
    ("settings", "score"),
    [
        ("", 10),
        ("scoring: cases", 50),
        ("checker_points: 40", 25),
        ("checker_points: 40\nscoring: cases", 62.5),
    ],
)
def test_points_are_of_the_cases_worth_or_of_the_stated_most(course, settings, score):
    cases = {"sample/1": ("5", ""), "secret/1": ("10", ""), "secret/2": ("40", "")}
    course.problem(cases, AS_TESTLIB + settings)
    course.write("p/checker.py", OBEDIENT)
    assert course.judge("print(7, 'points', input())").score == score
    assert "only partly right" in command(course, "run", "solution.py", "p").stdout


def test_including_the_header_chooses_the_convention_but_not_in_an_icpc_package(course):
    tool("gcc")
    course.problem({"data/secret/1": ("1\n", "2\n")})
    course.write("p/checker.c", CHECKER)
    with pytest.raises(UsageError, match=r"includes testlib\.h, of which judge has no copy"):
        course.judge("")
    course.write("p/testlib.h", HEADER)
    assert course.judge("print(2)").verdict == "AC"
    assert course.case("print(1)").message == "they differ"
    course.write("p/problem.yaml", "validation: custom\nlimits: {time_limit: 1}")
    course.write("p/output_validators/v/testlib.h", HEADER)
    course.write("p/output_validators/v/v.c", '#include "testlib.h"\nint main() {}')
    assert "Use DOMjudge's version" in course.case("print(2)").message


def test_generator_gets_a_seed_only_where_cases_would_be_alike(course):
    course.write("judge.yaml", "")
    course.write("reference/p/echo.py", "print(input())")
    course.write("problems/p/gen.py", "import sys; print(*sys.argv[1:])")
    course.write("problems/p/validator.py", "exit(0)")
    plan = '{one: gen.py 5 -n, "r{1..2}": gen.py 6, own: "gen.py --seed={seed} 7"}'
    stated = "{gen.py: {convention: testlib}, validator.py: {convention: testlib}}"
    course.write(
        "problems/p/problem.yaml", f"programs: {stated}\ngroups: {{g: {{generate: {plan}}}}}"
    )
    assert command(course, "generate", "p").returncode == 0
    made = {path.stem: path.read_text().split() for path in course.root.glob("problems/**/*.in")}
    assert made["one"] == ["5", "-n"]
    assert made["r1"][0] == made["r2"][0] == "6" and made["r1"][1] != made["r2"][1]
    assert made["own"][0][len("--seed=") :].isdigit() and made["own"][1:] == ["7"]
    course.write("two.py", "print(*input().split()[:2])")
    assert command(course, "stress", "two.py", "p").returncode == 1
    assert (course.root / "counterexamples/p/counterexample.in").read_text().strip()


def test_interactors_output_goes_to_its_checker_and_the_references_is_the_answer(course):
    course.write("judge.yaml", "")
    course.write("reference/p/double.py", "print(2 * int(input()))")
    course.write("problems/p/data/secret/1.in", "21\n")
    course.write(
        "problems/p/interactor.py",
        """
        import sys
        print(open(sys.argv[1]).read().strip(), flush=True)
        open(sys.argv[2], "w").write(said := input())
        exit(0 if said.isdigit() else 2)
        """,
    )
    checker = "import sys; exit(int(open(sys.argv[2]).read() != open(sys.argv[3]).read()))"
    course.write("problems/p/checker.py", checker)
    stated = "{interactor.py: {convention: testlib}, checker.py: {convention: testlib}}"
    course.write("problems/p/problem.yaml", f"type: interactive\nprograms: {stated}")
    assert command(course, "generate", "p").returncode == 0
    assert (course.root / "problems/p/data/secret/1.ans").read_text() == "42"
    programs = [f"input(); print({printed!r})" for printed in (42, 41, "x")] + [
        "input(); print(41); 1/0"
    ]
    verdicts = [course.judge(source, "problems/p").verdict for source in programs]
    assert verdicts == ["AC", "WA", "WA", "RE"]


@pytest.mark.parametrize(
    "source", ["x", "import threading as t; t.Thread(None, lambda: x).start()"]
)
def test_crash_of_a_checker_is_no_verdict_though_it_exits_with_1_or_0(course, source):
    course.problem(settings=AS_TESTLIB)
    course.write("p/checker.py", source)
    case = course.case("")
    assert (case.verdict, "NameError" in case.message) == ("JE", True)


def test_points_that_may_be_a_share_give_no_grade_until_the_problem_says(course):
    course.problem({"1": ("", "7 points 1")}, AS_TESTLIB)
    course.write("p/checker.py", OBEDIENT)
    assert "`checker_points: 1`" in course.case("print('7 points 0.5')").message
    course.write("p/problem.yaml", AS_TESTLIB + "checker_points: 1")
    assert course.judge("print('7 points 0.5')").score == 50
    course.problem({"1": ("", "7 points 100")}, AS_TESTLIB)
    assert course.judge("print('7 points 0.5')").score == 0.5


def test_generator_is_not_handed_out_while_a_secret_case_has_no_seed(course, largest):
    course.write(largest / "gen.py", "print('1\\n1')")
    more = "seed: s\nhandout: [gen.py]\nprograms: {gen.py: {convention: testlib}}\ngroups:"
    edit(largest / "problem.yaml", "groups:", more)
    edit(largest / "problem.yaml", "      largest:", "      one: gen.py 1\n      largest:")
    for words, code in (("gen.py 1", 2), ("gen.py 1 {seed}", 0)):
        edit(largest / "problem.yaml", "gen.py 1", words)
        assert command(course, "generate", "largest").returncode == 0
        done = command(course, "export", "students")
        assert (done.returncode, "could make secret/large/one" in done.stderr) == (code, bool(code))
