"""A package's included files, input validators and `submissions.yaml`."""

import json

from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from tests.support import command, tool

CURRENT = "problem_format_version: 2025-09\n"
NUMBERS = {"secret/easy/1": "1\n", "secret/hard/2": "2\n", "secret/hard/3": "3\n"}


def findings(course, check):
    (problem,) = json.loads(command(course, "verify", "./p", "--json").stdout)["problems"]
    return [(f["is_fault"], f["message"]) for f in problem["findings"] if f["check"] == check]


def test_included_files_join_a_submission_in_run_verify_and_grade(course, package):
    solution = "def twice(word): return word * 2"
    files = {
        "include/default/word.txt": "default",
        "include/default/end.txt": "{{end}}",
        "include/python3/word.txt": "o",
        "include/python3/__main__.py": "from p import twice\n"
        "print(twice(open('word.txt').read()) + open('end.txt').read())",
        "include/cpp/main.cpp": "broken",
        "submissions/accepted/p.py": solution,
    }
    package(CURRENT + "constants: {end: k}", {"secret/1": "ook"}, files)
    assert course.judge(solution, name="p.py").verdict == "AC"
    assert findings(course, "submissions") == []
    course.write("class/ann/p.py", solution)
    course.write("class/ann/word.txt", "mine")
    course.write("class/bo/mine.py", solution)
    course.write("class/di/p.py", "def twice(word): return word")
    course.write("class/di/p_final.py", solution)
    course.write("class/cy/__main__.py", "print('ook')")
    for word, score in (("o", 100), ("u", 0)):
        course.write("p/include/python3/word.txt", word)
        command(course, "grade", "class", "p", "--out", "out")
        grades = (course.root / "out/grades.csv").read_text()
        assert f"ann,,{score},100,{score},graded" in grades
    assert "bo,,,100,,flagged" in grades and "__main__.py is replaced by" in grades
    assert "di,,,100,,flagged" in grades


def test_included_grader_is_linked_with_a_submission_that_has_no_main(course, package):
    tool("gcc")
    files = {
        "include/c/task.h": "int answer(void);",
        "include/c/grader.c": '#include <stdio.h>\n#include "task.h"\n'
        'int main(void) { printf("%d", answer()); }',
    }
    package(CURRENT, {"secret/1": "7"}, files)
    course.write("class/ann/mine.c", '#include "task.h"\nint answer(void) { return 7; }')
    assert course.judge(course.root / "class/ann").verdict == "AC"
    course.write("class/bo/mine.c", "int answer(void) { return 7; }\nint main(void) {}")
    command(course, "grade", "class", "p", "--out", "out")
    grades = (course.root / "out/grades.csv").read_text()
    assert "ann,,100,100,100,graded" in grades and "bo,,,100,,flagged" in grades


def test_every_input_validator_runs_with_its_own_arguments(course, package):
    files = {
        "input_validators/any.py": "import sys; exit(42 + len(sys.argv[1:]))",
        "input_validators/broken.py": "def (",
        "input_validators/format.ctd": "INT(1, 9)",
        "input_validators/most.py": "import sys; assert int(input()) <= int(sys.argv[1]); exit(42)",
        "data/secret/easy/test_group.yaml": "input_validator_args: {most: ['9']}",
        "data/secret/hard/test_group.yaml": "input_validator_args: {most: ['2']}",
    }
    package(CURRENT, NUMBERS, files)
    broken, *others = findings(course, "inputs")
    assert (broken[0], "broken.py does not compile" in broken[1]) == (True, True)
    (course.root / "p/input_validators/broken.py").unlink()
    assert others == [
        (False, "the validator format.ctd was not run: judge does not read Checktestdata"),
        (True, "secret/hard/3 is not valid: most.py: AssertionError"),
    ]
    course.write("s.py", "print(0)")
    for number, code in ((9, 0), (10, 2)):
        course.write("mine.in", f"{number}\n")
        assert command(course, "run", "s.py", "p", "--input", "mine.in").returncode == code


def test_validator_that_accepts_with_0_is_explained_once(course, package):
    package(CURRENT, NUMBERS, {"input_validators/v/v.py": "", "input_validators/v/testlib.h": ""})
    ((is_fault, message),) = findings(course, "inputs")
    assert is_fault
    assert "and 2 other inputs" in message
    assert "which the usual testlib.h does not" in message


def test_submissions_are_held_to_their_folders_and_rules(course, package):
    mixed = "n = int(input()); print(n if n == 1 else 1 // (3 - n))"  # AC, WA, RE
    rules = """
        accepted/two: {entrypoint: b.py, language: python3, authors: A, model_solution: true}
        accepted/old.py: {language: python2}
        run_time_error: {permitted: [AC, WA, RTE]}
        rejected/mixed.py:
          secret/{easy,sample}: {permitted: [AC]}
          secret/*/3: {required: [RTE]}
          secret/hard: {permitted: [WA], message: 'no 1'}
    """
    files = {
        "output_validator/v.py": "import sys\n"
        "if (got := input()) == open(sys.argv[2]).read().strip():"
        " exit(42)\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write(f'oh no {got}'); exit(43)",
        "submissions/accepted/two/a.py": "print(0)",
        "submissions/accepted/two/b.py": "print(input())",
        "submissions/accepted/old.py": "print 1",
        **{
            f"submissions/{f}/mixed.py": mixed
            for f in ("wrong_answer", "run_time_error", "rejected")
        },
        "submissions/submissions.yaml": rules,
    }
    package(CURRENT, NUMBERS, files)
    assert [
        (fault, message.partition(":")[0]) for fault, message in findings(course, "submissions")
    ] == [
        (False, "accepted/old.py is in no language set up here"),
        (
            True,
            "rejected/mixed.py gets RE on secret/hard/3, but submissions.yaml permits only WA in "
            "secret/hard",
        ),
        (
            True,
            "wrong_answer/mixed.py gets RE on secret/hard/3, but its folder permits only AC or WA",
        ),
    ]


def test_rule_for_some_cases_bounds_the_time_limit_on_those_alone(course, package):
    files = {
        "submissions/time_limit_exceeded/a.py": "import time\nn = input()\n"
        "while n != '1' or time.process_time() < 0.11: pass\nprint(n)",
        "submissions/accepted/b.py": "print(input())",
        "submissions/submissions.yaml": "'*/a.py': {secret/easy: {permitted: [AC]}}\ngone: {}",
    }
    package(CURRENT + "limits: {time_multiplier: 30, time_resolution: 3}", NUMBERS, files)
    (course.root / "p/.timelimit").unlink()
    rule = load_problem(course.root / "p", Workspace(course.root)).time_rule
    assert [(path.name, cases) for path, cases in rule.cases] == [("a.py", ("secret/easy/1",))]
    assert course.judge("print(input())").problem.limits.cpu_seconds >= 6
