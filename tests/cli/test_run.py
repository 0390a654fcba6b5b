import contextlib
import json
import os
import pty
import shlex
import signal
import subprocess

import psutil
import pytest

import judge
from tests.support import FOO, JUDGE, ROOT, SAMPLE_INPUT, python_of, wait_until

WRONG = ROOT / "submissions/lightsout/wrong_answer/misses_last_guess.py"


def test_main_job_passes_on_one_screen(course):
    done = course.cli("run", FOO, "lightsout")
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1].startswith("AC")
    assert list(course.temp.iterdir()) == []


@pytest.mark.parametrize("name", ["{}", "g{}/1"])
def test_pass_fits_one_screen_however_many_cases_or_groups(course, name):
    course.problem({name.format(n): ("", "ok") for n in range(99)})
    done = course.cli("run", course.write("s.py", "print('ok')"), "p")
    assert "99 of 99" in done.stdout
    assert len(done.stdout.splitlines()) < 24


def test_wrong_answer_is_told_in_the_problems_terms_and_can_be_rerun(course):
    done = course.cli("run", WRONG, "lightsout")
    assert done.returncode == 1
    assert "PUZZLE #4, row 1, column 6: expected 1, got 0\n4 of 6 puzzles are right" in done.stdout
    assert "Input of PUZZLE #4 (from line 17):\n  1 1 1 1 1 1\n  1 0 0 0 0 1\n" in done.stdout
    assert "row 1    1  1  1  1  1 [1]    1  1  1  1  1 [0]   <" in done.stdout
    again = course.cli(*shlex.split(done.stdout.splitlines()[-1])[1:])
    assert "0 of 1 case passed" in again.stdout
    assert "PUZZLE #4, row 1, column 6" in again.stdout


def test_json_follows_the_contract_and_is_what_the_api_returns(course):
    result = json.loads(course.cli("run", WRONG, "lightsout", "--json").stdout)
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
    assert course.cli("run", FOO, "lightsout", "--input", "mine.txt").returncode == 0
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
        (["run", FOO, "lightsout", "--python", "true"], "3.8 or later"),
        (["run", FOO, "lightsout", "--input", "absent"], "absent"),
        (["show", "lightsout", "--lang", "fr"], "statement.zh.md"),
        (["rn"], "Did you mean 'run'?"),
    ],
)
def test_wrong_usage_says_what_to_do(course, arguments, words):
    done = course.cli(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_list_show_version_and_help(course):
    course.problem(name="problems/mine")
    assert {"mine", "lightsout", "bundled"} <= set(course.cli("list").stdout.split())
    assert "PUZZLE #n" in course.cli("show", "lightsout").stdout
    assert "熄灯" in course.cli("show", "lightsout", "--lang", "zh").stdout
    assert course.cli("--version").stdout == f"judge {judge.__version__}\n"
    assert "Judge a solution" in course.cli("--help").stdout


def test_old_python_judges_the_main_job(course):
    assert course.cli("run", FOO, "lightsout", "--python", python_of("3.8")).returncode == 0


def test_escape_codes_from_the_submission_never_reach_the_terminal(course):
    course.problem()
    source = "import sys; print('\\x1b[2J'); sys.exit(print('\\x1b]0;x\\a', file=sys.stderr))"
    done = course.cli("run", course.write("\x1b[1m.py", source), "p")
    assert "\\x1b[2J" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("no_color", ["", "1"])
def test_terminal_gets_progress_and_colour_unless_refused(course, no_color):
    course.problem()
    course.write("s.py", "import time; time.sleep(2); print('ok')")
    screen, terminal = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    shown = b""
    with subprocess.Popen(
        [*JUDGE, "run", "s.py", "p"], stdout=terminal, stderr=terminal, env=environment
    ):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert b"Judging" in shown
    assert (b"\x1b[1;32mAC" in shown) == (not no_color)


def start_sleeping_judge(course):
    course.problem()
    course.write("s.py", "import time; open('started', 'w').close(); time.sleep(40)")
    command = [*JUDGE, "run", "s.py", "p", "--time-limit", "30"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    wait_until(lambda: list(course.temp.glob("*/scratch/started")))
    return process, psutil.Process(process.pid).children(recursive=True)


def all_ended(processes):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes)
    return False


@pytest.mark.parametrize(
    ("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_ended_judge_leaves_no_process_or_folder(course, number, code):
    process, children = start_sleeping_judge(course)
    assert len(children) == 2
    process.send_signal(number)
    assert process.wait(20) == code
    wait_until(lambda: all_ended(children) and not list(course.temp.iterdir()), 20)


def test_next_run_removes_a_killed_runs_own_input_but_not_a_live_ones(course):
    course.write("own.txt", SAMPLE_INPUT)
    course.write("slow.py", "import time; time.sleep(6)")
    arguments = ["run", "slow.py", "lightsout", "--input", "own.txt"]
    with subprocess.Popen([*JUDGE, *arguments], stdout=subprocess.DEVNULL) as process:
        (file,) = wait_until(lambda: list(course.temp.glob("judge-temp-*/in")))
        process.send_signal(signal.SIGSTOP)
        course.cli("run", FOO, "lightsout", "--sample")
        was_kept = file.exists()
        process.kill()
    assert was_kept
    course.cli("run", FOO, "lightsout", "--sample")
    assert not list(course.temp.glob("judge-temp-*"))


def test_next_run_removes_what_a_killed_server_left(course):
    process, children = start_sleeping_judge(course)
    children[0].suspend()
    process.kill()
    process.wait()
    for child in children:
        with contextlib.suppress(psutil.NoSuchProcess):
            child.kill()
    wait_until(lambda: all_ended(children))
    assert list(course.temp.iterdir())
    course.cli("run", FOO, "lightsout", "--sample")
    assert not list(course.temp.iterdir())
