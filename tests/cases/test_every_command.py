"""Cases with arguments and files, through the commands of the setter and the teaching assistant."""

import csv
import json
import shutil
import zipfile

import pytest

from tests.support import command, edit, needs_sandbox, snapshot

DOUBLES = """\
import sys
numbers = [int(word) for word in open(sys.argv[1]).read().split()] + [int(input())]
with open("twice.txt", "w") as file:
    for number in numbers:
        print(number * 2, file=file)
print("done")
"""
WRONG = DOUBLES.replace("number * 2", "number + 2")
SETTINGS = """\
groups:
  sample:
    cases:
      "no file: a/b?": {exit_code: nonzero}
  main:
    cases:
      hushed: {args: b, files: {b: "70707"}, input: "1", output_files: {twice.txt: "141414\\n2"}}
"""


@pytest.fixture
def twice(course):
    """A problem whose answers and expected files have been generated."""
    course.write("judge.yaml", "version: 1")
    course.write("problems/twice/problem.yaml", SETTINGS)
    course.write("problems/twice/statement.md", "# Twice\n")
    for name, numbers in (("sample/1", "3 4"), ("secret/main/1", "5 60606")):
        course.write(f"problems/twice/data/{name}.in", "9\n")
        course.write(f"problems/twice/data/{name}.yaml", "args: [n.txt]  # private remark")
        course.write(f"problems/twice/data/{name}.files/n.txt", numbers)
    course.write("reference/twice/solve.py", DOUBLES)
    assert "2 cases written" in command(course, "generate", "twice").stdout
    return course.root / "problems/twice"


def test_reference_writes_the_expected_files_and_they_follow_the_case(course, twice):
    expected = twice / "data/sample/1.outputs/twice.txt"
    assert expected.read_text() == "6\n8\n18\n"
    assert "0 cases written, 2 unchanged" in command(course, "generate", "twice").stdout
    course.write("problems/twice/data/sample/1.files/n.txt", "1")
    assert "sample/1 changed" in command(course, "export", "students", "--out", "x").stderr
    assert "1 case written, 1 unchanged" in command(course, "generate", "twice").stdout
    assert expected.read_text() == "2\n18\n"
    edit(course.root / "reference/twice/solve.py", "twice.txt", "new.txt")
    command(course, "generate", "twice")
    assert [path.name for path in expected.parent.iterdir()] == ["new.txt"]


def test_generate_keeps_expected_files_that_a_person_wrote(course, twice):
    course.write("problems/twice/data/sample/1.outputs/twice.txt", "edited")
    course.write("problems/twice/data/secret/main/1.outputs/more.txt", "added")
    before = snapshot(twice / "data")
    edit(course.root / "reference/twice/solve.py", "done", "over")
    for _ in range(2):
        assert command(course, "generate", "twice").returncode == 0
    after = snapshot(twice / "data")
    changed = {name for name in before | after if before.get(name) != after.get(name)}
    assert changed == {"manifest.json", "sample/1.ans", "secret/main/1.ans"}


def test_answer_is_stale_once_its_case_has_lost_its_arguments(course, twice):
    (twice / "data/sample/1.yaml").unlink()
    shutil.rmtree(twice / "data/sample/1.files")
    course.write("class/ann/twice.py", DOUBLES)
    done = command(course, "grade", "class", "twice", "--out", "hw")
    assert done.returncode == 2 and "the case sample/1 changed" in done.stderr


def test_file_of_a_plain_case_is_expected_only_if_listed(course):
    course.write("judge.yaml", "version: 1")
    course.write("problems/p/data/secret/1.in", "1\n")
    course.write("reference/p/solve.py", "open('log', 'w').write(input()); print('a.b')")
    assert "`output_files: [log]`" in command(course, "generate", "p").stderr
    assert not (course.root / "problems/p/data/secret/1.outputs").exists()
    course.write("problems/p/problem.yaml", "output_files: [log]\ncompare: regex")
    assert command(course, "generate", "p").stderr == ""
    made = snapshot(course.root / "problems/p/data/secret")
    assert (made["1.outputs/log"], made["1.ans"]) == (b"^1$\n", b"^a\\.b$\n")
    course.write("problems/p/problem.yaml", "output_files: [log]")
    assert "1 case written" in command(course, "generate", "p").stdout


def test_handout_has_the_samples_and_nothing_secret(course, twice):
    assert command(course, "export", "students", "--out", "out").returncode == 0
    everything = b"".join(snapshot(course.root / "out").values())
    assert not any(secret in everything for secret in (b"70707", b"60606", b"hushed", b"private"))
    result = course.judge(WRONG, course.root / "out/problems/twice", run_all=True)
    assert [(case.name, case.verdict) for case in result.cases] == [
        ("sample/no file: a/b?", "AC"),
        ("sample/1", "WA"),
    ]
    shown = command(course, "show", "twice").stdout
    assert "It must write twice.txt:" in shown and "a code other than 0" in shown


def test_files_of_a_case_cannot_be_handed_out(course):
    course.problem({"sample/1": ("", ""), "1": ("", "")}, "handout: [1.files]")
    course.write("p/1.files/a.txt", "secret")
    done = command(course, "export", "students", "./p", "--out", "out")
    assert done.returncode == 2 and "hold no test data" in done.stderr


def test_exports_carry_the_cases_or_refuse_by_name(course, twice):
    assert command(course, "export", "gradescope", "twice", "--out", "a.zip").returncode == 0
    zipfile.ZipFile("a.zip").extractall("copy")
    assert course.judge(DOUBLES, course.root / "copy/problems/twice").score == 100
    done = command(course, "export", "icpc", "twice")
    assert done.returncode == 2 and "has `exit_code` in the case sample/no file" in done.stderr


def test_explain_finds_the_line_that_spoils_a_file(course, twice):
    done = command(course, "explain", course.write("mine.py", WRONG), "twice", "--json")
    assert json.loads(done.stdout)["suspects"][0]["line"] == 5


def test_stress_saves_a_whole_counterexample_that_run_repeats(course, twice):
    wrong = course.write("mine.py", DOUBLES.replace("number * 2", "abs(number) * 2"))
    course.write(
        "draw.py", "import random, sys; random.seed(sys.argv[1]); print(random.randint(-9, 1))"
    )
    done = command(course, "stress", wrong, "twice", "--generator", "draw.py", "--json")
    saved = json.loads(done.stdout)["counterexample"]["input"]
    again = command(course, "run", wrong, "twice", "--input", saved)
    assert again.returncode == 1 and "twice.txt: line 3, column 1: expected -" in again.stdout


def test_verify_notes_guessable_answers_and_stress_refuses_partial_ones(course):
    course.write("judge.yaml", "version: 1")
    cases = "{a: {input: '1', output: odd}, b: {input: '2', output: even}}"
    course.write("problems/p/problem.yaml", f"compare: contains\ngroups: {{g: {{cases: {cases}}}}}")
    solver = course.write(
        "reference/p/solve.py", "print('It is', 'odd' if int(input()) % 2 else 'even')"
    )
    assert "prints every answer earns points in g" in command(course, "verify", "p").stdout
    course.write("draw.py", "import sys; print(sys.argv[1])")
    done = command(course, "stress", solver, "p", "--generator", "draw.py")
    assert done.returncode == 2 and "only parts or patterns" in done.stderr


@needs_sandbox
def test_grade_follows_a_changed_case_and_tells_nothing_secret(course, twice):
    def totals():
        command(course, "grade", "class", "twice", "--out", "hw")
        with open("hw/grades.csv", encoding="utf-8-sig") as file:
            return [row["total"] for row in csv.DictReader(file)]

    course.write("class/ann/twice.py", DOUBLES)
    course.write("class/bob/twice.py", WRONG)
    assert totals() == ["100", "0"]
    feedback = b"".join(snapshot(course.root / "hw/feedback").values())
    assert b"--case sample/1" in feedback and b"70707" not in feedback and b"60606" not in feedback
    edit(twice / "problem.yaml", '"70707"', '"70708"')
    assert totals() == ["0", "0"]


@pytest.mark.parametrize(
    ("kind", "cases"),
    [("cases", 5), ("pytest", 6), pytest.param("function", 10, marks=pytest.mark.slow)],
)
def test_each_kind_of_new_problem_verifies(course, kind, cases):
    command(course, "init")
    assert command(course, "new", "p", f"--{kind}", "--interactive").returncode == 2
    assert ("generate" in command(course, "new", "p", f"--{kind}").stdout) == (kind == "function")
    done = command(course, "verify", "p")
    assert done.returncode == 0 and f"{cases} cases, 2 sample submissions" in done.stdout


@needs_sandbox
def test_file_for_another_problem_is_no_rival_for_failing(course):
    settings = "groups: {g: {scoring: cases, cases: {usage: {exit_code: nonzero}, %s}}}"
    for name in ("lines", "pizza"):
        course.write(f"{name}/problem.yaml", settings % f"works: {{args: [x], output: {name}}}")
    course.write("class/ann/lines.py", "print('wrong')")
    course.write("class/ann/pizza.py", "import sys; print(sys.argv[1])")
    command(course, "grade", "class", "./lines", "./pizza", "--out", "hw")
    with open("hw/grades.csv", encoding="utf-8-sig") as file:
        assert [row["total"] for row in csv.DictReader(file)] == ["50"]


def test_explain_does_not_offer_to_print_the_answer(course):
    cases = "{a: {input: '1', output: $3.50}}"
    course.write("p/problem.yaml", f"compare: contains\ngroups: {{g: {{cases: {cases}}}}}")
    wrong = course.write("mine.py", "count = int(input('Items: '))\nprint(f'${count * 9.75:.2f}')")
    done = command(course, "explain", wrong, "./p", "--show-fix", "--seconds", "2")
    assert done.returncode == 1 and "input('$3.50')" not in done.stdout
