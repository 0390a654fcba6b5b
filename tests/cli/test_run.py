import json
import shlex

import pytest

import judge
from tests.support import FOO, IS_WINDOWS, ROOT, SAMPLE_INPUT, command

WRONG = ROOT / "submissions/lightsout/wrong_answer/misses_last_guess.py"


def test_main_job_passes_on_one_screen(course):
    done = course.cli("run", FOO, "lightsout")
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1].startswith("AC")
    assert list(course.temp.iterdir()) == []


@pytest.mark.parametrize("name", ["{}", "g{}/1"])
def test_pass_fits_one_screen_however_many_cases_or_groups(course, name):
    course.problem({name.format(n): ("", "ok") for n in range(30)})
    done = command(course, "run", course.write("s.py", "print('ok')"), "p")
    assert "30 of 30" in done.stdout
    assert len(done.stdout.splitlines()) < 24


def test_wrong_answer_is_explained_in_the_problems_terms_and_can_be_rerun(course):
    done = course.cli("run", WRONG, "lightsout")
    assert done.returncode == 1
    assert "PUZZLE #4, row 1, column 6: expected 1, got 0\n4 of 6 puzzles are right" in done.stdout
    assert "Input of PUZZLE #4 (from line 17):\n  1 1 1 1 1 1\n  1 0 0 0 0 1\n" in done.stdout
    assert "row 1    1  1  1  1  1 [1]    1  1  1  1  1 [0]   <" in done.stdout
    again = course.cli(*shlex.split(done.stdout.splitlines()[-1])[1:])
    assert "0 of 1 case passed" in again.stdout
    assert "PUZZLE #4, row 1, column 6" in again.stdout


def test_json_follows_the_contract_and_is_what_the_api_returns(course):
    result = json.loads(command(course, "run", WRONG, "lightsout", "--json").stdout)
    head = {"schema": 1, "problem": "lightsout", "submission": str(WRONG), "verdict": "WA"}
    assert result.items() >= {**head, "score": 0, "max_score": 100}.items()
    failed = next(case for case in result["cases"] if case["verdict"] == "WA")
    assert failed["mismatch"] == {"puzzle": 4, "row": 1, "column": 6, "line": 20}
    assert failed.keys() >= {"name", "cpu_seconds", "wall_seconds", "memory_mb", "message", "hint"}
    returned = judge.run(WRONG, "lightsout")
    for case in (*result["cases"], *returned["cases"]):
        del case["cpu_seconds"], case["wall_seconds"], case["memory_mb"]
    assert returned == result


def test_own_input_is_validated_and_judged_against_the_reference(course):
    course.write("mine.txt", SAMPLE_INPUT.encode("utf-16"))
    assert command(course, "run", FOO, "lightsout", "--input", "mine.txt").returncode == 0
    course.write("mine.txt", SAMPLE_INPUT.replace("0 1 1 0 1 0", "0 1 2 0 1 0"))
    done = course.cli("run", FOO, "lightsout", "--input", "mine.txt")
    assert done.returncode == 2
    assert "line 2: light is 2, but must be from 0 to 1" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", FOO, "lightout"], "Did you mean 'lightsout'?"),
        (["run", FOO.with_name("fo.py"), "lightsout"], "Did you mean 'foo.py'?"),
        (["run", "lightsout", FOO], "The solution comes first"),
        (["run", ".", "lightsout"], "main.py"),
        (["run", FOO, "lightsout", "--case", "secret/random/03"], "secret/random/003"),
        (["run", FOO, "lightsout", "--time-limit", "nan"], "--time-limit must be"),
        (["run", FOO, "lightsout", "-j", "0"], "--jobs must be"),
        (["run", FOO, "lightsout", "--python", "no-such-python"], "cannot start it"),
        (["run", FOO, "lightsout", "--input", "."], "Name a text file"),
        (["run", FOO, "lightsout", "--expected", FOO], "Add --input"),
        (["run", FOO, "lightsout", "--input", "-", "--expected", "-"], "are the same"),
        (["run", FOO, "lightsout", "--input", "absent"], "absent"),
        (["show", "lightsout", "--lang", "fr"], "statement.zh.md"),
        (["rn"], "Did you mean 'run'?"),
    ],
)
def test_wrong_usage_says_what_to_do(course, arguments, words):
    done = command(course, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_list_show_version_and_help(course):
    course.problem(name="problems/mine")
    assert {"mine", "lightsout", "bundled"} <= set(command(course, "list").stdout.split())
    assert "PUZZLE #n" in command(course, "show", "lightsout").stdout
    assert "熄灯" in course.cli("show", "lightsout", "--lang", "zh").stdout
    assert course.cli("--version").stdout == f"judge {judge.__version__}\n"
    assert "Judge a solution" in command(course, "--help").stdout


def test_escape_codes_from_the_submission_never_reach_the_terminal(course):
    course.problem()
    source = "import sys; print('\\x1b[2J'); sys.exit(print('\\x1b]0;x\\a', file=sys.stderr))"
    done = course.cli("run", course.write("\x9b1m.py" if IS_WINDOWS else "\x1b[1m.py", source), "p")
    assert "\\x1b[2J" in done.stdout
    assert not {"\x1b", "\x9b"} & set(done.stdout)
