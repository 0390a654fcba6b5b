"""Worker processes, through the command line: only it may fork them."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support import JUDGE, all_ended, needs_linux, wait_until

pytestmark = needs_linux

# It leaves a line for each compilation, and refuses a source that says so.
COMPILER = """\
#!/bin/sh
echo "$(cat "$1")" >> {log}
grep -q broken "$1" && cat "$1" && exit 1
cp "$1" made
"""


PADDING = " " * (1 << 20)  # `run` forks two workers only for large answers


def start_sleepers(course, padding=PADDING):
    course.problem({"a/1": ("", "ok" + padding), "b/1": ("", "ok")})
    course.write("s.py", "import time; open('started', 'w').close(); time.sleep(40)")
    command = [*JUDGE, "run", "s.py", "p", "--time-limit", "30", "-j", "2"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    wait_until(lambda: len(list(course.temp.glob("*/scratch/started"))) == 2)
    family = psutil.Process(process.pid).children(recursive=True)
    workers = 2 if padding else 0
    assert len(family) == workers + 4, "each worker has a server, and that a child"
    return process, family


@pytest.mark.parametrize(
    ("send", "number", "code"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.killpg, signal.SIGTERM, 130),
        (os.killpg, signal.SIGKILL, -9),
        (os.kill, signal.SIGINT, 130),
        (os.kill, signal.SIGKILL, -9),
    ],
)
@pytest.mark.parametrize("padding", [PADDING, ""], ids=["processes", "threads"])
def test_ended_judge_leaves_no_worker_and_no_folder(course, send, number, code, padding):
    process, family = start_sleepers(course, padding)
    send(process.pid, number)
    assert process.communicate(timeout=20)[1].split() == ["Interrupted."] * (code == 130)
    assert process.returncode == code
    wait_until(lambda: all_ended(family) and not list(course.temp.iterdir()), 20)


def test_killed_worker_is_the_judges_failure_and_no_verdict(course):
    process, family = start_sleepers(course)
    psutil.Process(process.pid).children()[0].kill()
    assert "a worker process was killed" in process.communicate(timeout=20)[1]
    assert process.returncode == 3
    wait_until(lambda: all_ended(family) and not list(course.temp.iterdir()), 20)


def test_program_inherits_no_signal_setting_of_a_worker(course):
    course.problem(dict.fromkeys("12", ("", "default_int_handler SIG_DFL 0" + PADDING)))
    source = """
        from signal import *
        print(getsignal(SIGINT).__name__, getsignal(SIGTERM).name, len(pthread_sigmask(0, [])))
    """
    assert course.cli("run", course.write("s.py", source), "p", "-j", "2").returncode == 0


def test_api_forks_nothing_of_its_caller(course):
    course.problem({"1": ("", "ok" + PADDING), "2": ("", "ok")})
    course.write("s.py", "print('ok')")
    caller = "import judge, os; del os.fork; print(judge.run('s.py', 'p', jobs=2)['verdict'])"
    assert subprocess.check_output([sys.executable, "-c", caller]) == b"AC\n"


@pytest.mark.slow
def test_each_of_many_programs_is_compiled_once_even_with_no_cache(course):
    course.problem({f"{group}/1": ("", "ok") for group in "abc"})
    log = course.root / "compiled"
    course.write("cc", COMPILER.format(log=log)).chmod(0o755)
    language = {"extensions": [".t"], "compile": "./cc {sources}", "run": "echo ok"}
    course.write("judge.yaml", json.dumps({"languages": {"t": language}}))
    sources = [f"{'broken' if number % 10 == 0 else 'fine'} {number}" for number in range(70)]
    for number, source in enumerate(sources):
        course.write(f"class/s{number}.t", source)
    flags = ("--out", "out", "-j", "3", "--no-sandbox")
    no_cache = {"XDG_CACHE_HOME": str(course.write("file", ""))}
    assert course.cli("grade", "class", "p", *flags, env=no_cache).returncode == 0
    assert sorted(filter(None, log.read_text().splitlines())) == sorted(sources)
    assert (course.root / "out/grades.csv").read_text().count(",graded,") == 70
