"""Terminals and signals."""

import contextlib
import os
import pty
import signal
import subprocess

import psutil
import pytest

from tests.support import FOO, JUDGE, SAMPLE_INPUT, all_ended, python_of, wait_until


def test_old_python_judges_the_main_job(course):
    assert course.cli("run", FOO, "lightsout", "--python", python_of("3.8")).returncode == 0


def test_program_that_is_no_python_is_refused_as_one(course):
    done = course.cli("run", FOO, "lightsout", "--python", "true")
    assert (done.returncode, "3.8 or later" in done.stderr) == (2, True)


def test_typed_input_is_asked_for(course):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"20\n\x04")
    done = course.cli(
        "run", course.write("s.py", "print(19)"), "largest-prime", "--input", "-", stdin=terminal
    )
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, "Ctrl-D" in done.stderr) == (0, True)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_terminal_gets_progress_and_colour_unless_refused(course, no_color):
    course.problem()
    course.write("s.py", "import time; time.sleep(1.3); print('ok')")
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


def test_debugger_that_quits_without_a_traceback_gets_its_hint(course):
    case = course.case("breakpoint()\nprint(1)", python=python_of("3.14"))
    assert "started the debugger" in case.hint.text
