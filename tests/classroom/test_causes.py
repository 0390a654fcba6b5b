"""Clusters, suspect lines, and what feedback says of a secret crash."""

import html

import pytest

from tests.classroom.classes import zipped
from tests.support import needs_sandbox

pytestmark = needs_sandbox

SECRET = "73519"
ADDS = "a, b = map(int, input().split())\nprint(a + b)\n"


@pytest.fixture(autouse=True)
def adding(course):
    cases = {f"secret/g/{n}": (f"{SECRET} {n}\n", f"{int(SECRET) + n}\n") for n in range(1, 6)}
    course.problem({"sample/1": ("2 2\n", "4\n"), **cases})


def page(course, name):
    return html.unescape((course.root / f"out/{name}.html").read_text())


def clusters(graded):
    return [line.strip() for line in graded.done.stdout.splitlines() if " students, p: " in line]


def twice(**sources):
    return {f"{name}{n}/p.py": f"{text}\n# {n}" for name, text in sources.items() for n in (1, 2)}


def test_stub_is_not_grouped_with_a_solver_that_lacks_only_the_header(course, grade):
    course.problem({"1": ("2 2\n", "Case #1:\n4\n")}, name="q/p")
    found = clusters(grade(twice(stub="print('TODO')", solver=ADDS), problems=("q/p",)))
    assert sorted(found) == [
        "2 students, p: no header, on 1",
        "2 students, p: wrong answer, on 1 (only a shared symptom)",
    ]


def test_compile_errors_are_grouped_by_their_kind(grade):
    found = clusters(grade(twice(old="print 'a'", colon="if 1\n    pass", indent="if 1:\npass")))
    assert [line.split(",")[0] for line in found] == ["2 students"] * 3


def test_one_verdict_on_other_cases_is_another_cluster(grade):
    found = clusters(grade(twice(product=ADDS.replace("+", "*"), less=ADDS.replace("+", "-"))))
    assert sorted(found) == [
        "2 students, p: wrong answer, on sample/1, secret/g/1 (only a shared symptom)",
        "2 students, p: wrong answer, on secret/g/1 (only a shared symptom)",
    ]


def test_suspect_lines_reach_the_student_only_if_the_teacher_says_so(course, grade):
    said = "p.py, line 2: a small change here passes all 6 cases"
    plain = grade({"ann/p.py": ADDS.replace("+", "*"), "bob/p.py": ADDS})
    assert said not in page(course, "report")
    assert grade(None, "--explain", 60).totals == plain.totals
    assert said in page(course, "report")
    assert said not in page(course, "feedback/ann")
    grade(None, "--show-suspects")
    feedback = page(course, "feedback/ann")
    assert said in feedback
    assert SECRET[:4] not in feedback
    assert "a + b" not in feedback


def test_suspects_are_forgotten_when_the_cases_change(course, grade):
    grade({"ann/p.py": ADDS.replace("+", "*")}, "--explain", 60)
    course.write("p/secret/g/5.ans", "1234\n")
    grade()
    assert "passes all 6 cases" not in page(course, "report")


FORGED = """import sys
    print('Traceback (most recent call last):', file=sys.stderr)
    print(f'  File "{__file__}", line {a}, in f{a}\\n    x = {a}\\nE{a}: {a}', file=sys.stderr)
    sys.exit(1)"""


@pytest.mark.parametrize(
    ("crash", "said"),
    [
        ("{}[a]", "KeyError at p.py, line 3: {}[a]"),
        ("raise type(f'E{a}', (Exception,), {})(a)", "An exception at p.py, line 3: raise type("),
        ("exec(compile(f'{a} / 0', f'f{a}.py', 'exec'))", "ZeroDivisionError at p.py, line 3"),
        (FORGED, "RE"),
    ],
)
def test_secret_crash_is_named_without_any_text_of_the_run(course, grade, crash, said):
    grade({"ann/p.py": ADDS.replace("print", f"if a > 2:\n    {crash}\nprint")})
    feedback = page(course, "feedback/ann")
    assert said in feedback
    assert SECRET not in feedback


def test_line_that_the_file_lacks_is_never_named(course, grade):
    crash = 'if a > 2: exec(compile("\\n" * (a - 1) + "1 / 0", __file__, "exec"))\nprint'
    grade({"ann/p.py": ADDS.replace("print", crash)}, "--explain", 60, "--show-suspects")
    feedback = page(course, "feedback/ann")
    assert "ZeroDivisionError at p.py, line 2" in feedback
    assert SECRET not in feedback


def test_hint_that_only_describes_the_output_is_a_symptom(course, grade):
    course.problem({"1": ("", "1 2 3\n")}, name="q/p")
    assert clusters(grade(twice(short="print(1, 2)"), problems=("q/p",))) == [
        "2 students, p: last value missing, on 1 (only a shared symptom)"
    ]


def test_change_that_fails_a_generated_case_is_not_shown_to_the_student(course, grade):
    course.write("judge.yaml", "")
    course.problem({n: (f"{n}\n", f"{n}\n") for n in range(1, 7)}, name="problems/r")
    course.write("reference/r/r.py", "n = int(input())\nprint(n if n < 100 else n * n % 97)")
    course.write("problems/r/generator.py", "import sys\nprint(100 + int(sys.argv[1]) % 900)")
    flags = "--explain", 60, "--show-suspects"
    grade({"ann/r.py": "print(int(input()) + 1)"}, *flags, problems=("r",))
    assert "r.py, line 1: a small change here fixes" in page(course, "report")
    assert "small change" not in page(course, "feedback/ann")


def test_crash_names_its_line_wherever_the_file_lay(course, grade):
    source = ADDS + "assert a < 9\n"
    grade({"ann/p.py.txt": source, "bob/hw.zip": zipped({"hw/src/p.py": source})})
    for name in ("ann", "bob"):
        assert ", line 3: assert a < 9" in page(course, f"feedback/{name}")
