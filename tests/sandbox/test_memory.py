"""Memory is resident size."""

import json
import os
import re
import signal
import subprocess

import psutil
import pytest

from tests.support import JUDGE, needs_linux, tool, wait_until

pytestmark = needs_linux

C = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
{}
int main(void) {{ {}; puts("ok"); }}
"""
BARELY_TOUCHED = {
    "static.c": C.format("volatile int big[400000000];", "big[0] = big[399999999] = 1"),
    "heap.c": C.format("char *volatile p;", "p = malloc(1600000000); p[0] = p[1599999999] = 1"),
    "zeros.py": "import numpy; a = numpy.zeros(200_000_000); a[0] = a[-1] = 1; print('ok')",
    "Main.java": """public class Main { public static void main(String[] a) {
        new Thread(null, () -> System.out.println("ok"), "", 1 << 30).start(); } }""",
}


@pytest.mark.parametrize("name", BARELY_TOUCHED)
def test_large_allocation_that_is_barely_touched_is_accepted(course, name):
    tool("javac" if name.endswith("java") else "gcc")
    case = course.case(BARELY_TOUCHED[name], name=name, time_limit=5)
    assert case.verdict == "AC", case


def test_large_allocation_that_is_filled_is_mle(course):
    tool("gcc")
    source = C.format("char *volatile p;", "p = malloc(2L << 30); memset(p, 1, 2L << 30)")
    assert course.case(source, name="a.c", memory_limit=64).verdict == "MLE"


@pytest.mark.slow
def test_run_cannot_take_the_machines_memory_while_judge_is_suspended(course):
    course.problem()
    source = """
        import os, time
        open(f"pid{os.getpid()}", "w")
        for _ in range(500):  # a repeat of the run waits this out
            if os.path.exists("go"): break
            time.sleep(0.01)
        held = b"x" * (1100 << 20)
        time.sleep(20)
        open("survived", "w")
    """
    course.write("s.py", source)
    command = (*JUDGE, "run", "s.py", "p", "--json", "--memory-limit", "32", "--time-limit", "20")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as judge:
        (mark,) = wait_until(lambda: list(course.temp.glob("*/scratch/pid*")))
        pid = int(mark.name.removeprefix("pid"))
        with open(f"/proc/{pid}/oom_score_adj") as file:
            preference = int(file.read())
        os.kill(judge.pid, signal.SIGSTOP)
        try:
            mark.with_name("go").touch()
            wait_until(lambda: not psutil.pid_exists(pid), 60)
            survived = mark.with_name("survived").exists()
        finally:
            os.kill(judge.pid, signal.SIGCONT)
        verdict = json.load(judge.stdout)["verdict"]
    assert (survived, verdict, preference) == (False, "MLE", 1000)


def test_compilers_processes_cannot_allocate_what_a_program_may(make_bench):
    for allow_processes, exit_code in ((False, 0), (True, 1)):
        bench = make_bench(allow_processes=allow_processes)
        assert bench.run(bench.program("bytes(2 << 30)"))[0].exit_code == exit_code


def test_limit_below_the_launchers_own_peak_is_refused_with_one_that_will_do(course):
    tool("gcc")
    small = C.format("", "")
    case = course.case(small, name="a.c", memory_limit=4)
    assert case.verdict == "JE"
    assert "a memory limit of 4 MiB is too low to measure" in case.message
    advised = int(re.search(r"Raise the limit to (\d+) MiB", case.message)[1])
    assert course.case(small, name="a.c", memory_limit=advised).verdict == "AC"
    large = C.format("char *volatile p;", f"memset(p = malloc(1 << 30), 1, {advised} << 20)")
    assert course.case(large, name="a.c", memory_limit=advised).verdict == "MLE"
