"""Time that is not the program's: pauses, and an interactor's turns."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from judge.diagnose.hints import limits as limit_hints
from tests.support import JUDGE, needs_linux, tool, wait_until

LIMIT = "0.2"
PAST_THE_WALL_SECONDS = 2
# A program says where it is by files in its scratch folder, so the tests need not race it.
AWAIT = """\
import os, sys, time
open("ready", "w").close()
for _ in range(3000):
    if os.path.exists("go"): break
    time.sleep(0.01)
"""
COMPILER = f"""\
from judge.languages.python import find_python
from judge.model.program import Limits
from judge.model.program import Runnable
from judge.sandbox import AnonymousFile, Request, find_sandbox
language = find_python()
runner = find_sandbox().runner(language, warm=False, allow_processes=True)
task = Runnable("", (("cc.py", {AWAIT.encode()!r}),), "cc.py", language)
outcome = runner.run(Request(task, Limits({LIMIT}), AnonymousFile(), AnonymousFile()))
runner.close()
print(outcome.stopped, outcome.exit_code)
"""
RUN = (*JUDGE, "run", "s.py", "p", "--json", "-j1", "--time-limit", LIMIT)


def package(course, kind, validator, name="v.py", seconds=1):
    course.write("p/problem.yaml", f"validation: {kind}\nlimits: {{validation_time: {seconds}}}")
    course.write("p/.timelimit", LIMIT)
    course.write("p/data/secret/1.in", "5")
    course.write("p/data/secret/1.ans", "5")
    course.write(f"p/output_validators/{name}", validator)


def marked(course, name):
    return [box / "scratch" for box in course.temp.iterdir() if (box / "scratch" / name).exists()]


def run_with_pause(course, command, whom, meanwhile):
    """Stop the processes that `whom` picks once the program is ready; later, let it go on."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as judge:
        (scratch,) = wait_until(lambda: marked(course, "ready"))
        stopped = whom(psutil.Process(judge.pid))
        try:
            for process in stopped:
                os.kill(process.pid, signal.SIGSTOP)
            meanwhile(scratch)
        finally:
            for process in reversed(stopped):
                os.kill(process.pid, signal.SIGCONT)

        def has_ended():
            time.sleep(0.1)  # the judge gets to look at the waiting program first
            for folder in marked(course, "ready"):
                with contextlib.suppress(FileNotFoundError):
                    (folder / "go").touch()
            return judge.poll() is not None

        wait_until(has_ended)
        return judge.stdout.read()


def judge_alone(judge):
    return [judge]


def everything(judge):
    return [judge, *judge.children(recursive=True)]


def wait(seconds=PAST_THE_WALL_SECONDS):
    return lambda _: time.sleep(seconds)


@pytest.mark.parametrize("whom", [judge_alone, everything])
def test_pause_is_not_the_submissions_time(course, whom):
    course.problem()
    course.write("s.py", AWAIT + "print('ok')")
    assert json.loads(run_with_pause(course, RUN, whom, wait()))["verdict"] == "AC"


@pytest.mark.parametrize("whom", [judge_alone, everything])
@pytest.mark.slow
def test_pause_is_not_a_compilers_time(course, whom):
    assert run_with_pause(course, (sys.executable, "-c", COMPILER), whom, wait()) == "None 0\n"


@pytest.mark.slow
def test_pause_is_not_a_checkers_time(course):
    package(course, "custom", AWAIT + "sys.exit(42)")
    course.write("s.py", "print(5)")
    assert json.loads(run_with_pause(course, RUN, everything, wait(4.2)))["verdict"] == "AC"


@pytest.mark.slow
def test_pause_is_neither_sides_time_in_a_dialogue(course):
    package(course, "custom interactive", "input(); exit(42)")
    course.write("s.py", AWAIT + "print(5)")
    assert json.loads(run_with_pause(course, RUN, everything, wait(4.2)))["verdict"] == "AC"


def test_pause_that_was_charged_as_cpu_time_is_no_tle(course):
    """The program spins while judge and server stand still, as a paused machine makes it seem."""

    def charge(scratch):
        (scratch / "charge").touch()
        (scratch / "go").touch()
        wait_until((scratch / "charged").exists)
        time.sleep(0.3)

    course.problem()
    spin = "while os.path.exists('charge') and time.process_time() < 0.5: pass\n"
    course.write("s.py", f"{AWAIT}{spin}open('charged', 'w'); print('ok')")
    printed = run_with_pause(course, RUN, lambda judge: [judge, *judge.children()], charge)
    assert json.loads(printed)["verdict"] == "AC"


@pytest.mark.slow
def test_sleeper_that_ends_while_judge_is_suspended_is_still_tle(course):
    course.problem()
    course.write("s.py", "import time; open('ready', 'w'); time.sleep(2); print('ok')")
    assert json.loads(run_with_pause(course, RUN, judge_alone, wait(2.3)))["verdict"] == "TLE"


ANSWER = "print(5, flush=True); sys.exit(42 if input() == '10' else 43)"
DOUBLE = "print(2 * int(input()), flush=True)"


@pytest.mark.slow
@needs_linux
@pytest.mark.parametrize(
    "think",
    ["time.sleep(2)", "select.select([], [], [], 2)", "while time.process_time() < 2: pass"],
)
def test_interactors_thinking_is_not_the_submissions_time(course, think):
    source = f"import select, sys, time\n{think}\n{ANSWER}"
    package(course, "custom interactive", source, seconds=5)
    assert course.case(DOUBLE).verdict == "AC"


@needs_linux
@pytest.mark.parametrize(
    "listen",
    [
        "open(0).readline()",
        "select.select([0], [], [])",
        "p = select.poll(); p.register(0); p.poll()",
    ],
)
@pytest.mark.slow
def test_deadlock_is_the_submissions_however_long_the_interactor_thought(course, listen):
    source = f"import select, time\ntime.sleep(2.6)\nprint(5, flush=True)\n{listen}\nexit(43)"
    package(course, "custom interactive", source)
    case = course.case("import sys\nprint(2 * int(input()))\nsys.stdin.readline()")
    assert (case.verdict, case.hint) == ("TLE", limit_hints.FLUSH)


@needs_linux
@pytest.mark.slow
def test_interactor_with_many_threads_is_understood(course):
    tool("javac")
    source = """public class V { public static void main(String[] a) throws Exception {
        Thread.sleep(2000); System.out.println(5);
        System.exit(System.in.read() == '1' ? 42 : 43); } }"""
    package(course, "custom interactive", source, "V.java", seconds=5)
    assert course.case(DOUBLE).verdict == "AC"
    assert course.case("input(); input()").hint == limit_hints.FLUSH


@needs_linux
@pytest.mark.slow
def test_interactor_that_never_replies_is_je(course):
    package(course, "custom interactive", "import time; time.sleep(30)")
    assert course.case(DOUBLE).verdict == "JE"
