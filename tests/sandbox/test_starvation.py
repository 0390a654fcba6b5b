"""Time for which other work keeps a run from a core is not the program's."""

import contextlib
import os
import subprocess
import sys
import time

import pytest

from judge.model.program import Limits
from judge.model.result import RunOutcome, Stop
from judge.sandbox import MachineError
from judge.sandbox.watching import monitor
from judge.sandbox.watching.interference import starvation_in
from tests.support import command, needs_linux, stored_results

pytestmark = needs_linux

SPIN = "import time\nwhile time.process_time() < {}: pass\nprint('ok')"
HOG = "import time\nend = time.monotonic() + 40\nwhile time.monotonic() < end: pass"


@contextlib.contextmanager
def one_core(rivals, own_sessions=True):
    """Everything that starts meanwhile shares one core with so many busy loops, and no more."""
    import fcntl

    with open(__file__) as lock:  # another test's loops would be on the same core
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield from _beside_busy_loops(rivals, own_sessions)


def _beside_busy_loops(rivals, own_sessions):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    # A run has a session of its own, and the kernel may share a core out by sessions.
    hogs = [
        subprocess.Popen([sys.executable, "-S", "-c", HOG], start_new_session=own_sessions)
        for _ in range(rivals)
    ]
    try:
        yield hogs
    finally:
        os.sched_setaffinity(0, cores)
        for hog in hogs:
            hog.kill()
        for hog in hogs:
            hog.wait()


@pytest.fixture
def short_clock(monkeypatch):
    """The limit on the clock is 0.6 s, so a run is given up after 1.8 s.

    Waits for a core are sampled, and can be 0.2 s short. A real limit is over 1 s.
    """
    monkeypatch.setattr(Limits, "wall_seconds", 0.6)


@pytest.mark.slow
@pytest.mark.parametrize("has_child", [False, True])
def test_starved_run_is_the_machines_failure(make_bench, short_clock, has_child):
    bench = make_bench(allow_processes=has_child)
    start = "import os\nif os.fork(): os.wait(); os._exit(0)\n" if has_child else ""
    with one_core(rivals=9), pytest.raises(MachineError, match="too busy"):
        bench.run(bench.program(start + SPIN.format(5)), cpu_seconds=5)


def test_wait_for_a_core_counts_before_it_ends():
    from judge.sandbox.linux.gauge import ProcDemand

    with one_core(rivals=5, own_sessions=False) as loops:
        # At the lowest priority, this loop gets the core once in several seconds.
        os.sched_setscheduler(loops[0].pid, os.SCHED_IDLE, os.sched_param(0))
        time.sleep(0.3)
        demand, waits = ProcDemand(loops[0].pid, may_have_children=False), []
        for _ in range(10):
            waits.append(demand.read().queued_seconds)
            time.sleep(0.05)
    assert len(set(waits)) > 5


def test_busy_child_does_not_pass_for_a_starved_one(make_bench, short_clock, monkeypatch):
    monkeypatch.setattr(monitor, "_MOST_SLOWDOWN", 30)  # other tests may be running
    bench = make_bench(allow_processes=True)
    source = "import os\nif os.fork(): os.wait(); os._exit(0)\n" + SPIN.format(3)
    outcome, printed = bench.run(bench.program(source), cpu_seconds=5)
    assert (outcome.stopped, outcome.waited_for_core, printed) == (Stop.WALL, False, "")


OWN_THREADS = """
    import hashlib, threading, time
    data, start = bytes(1 << 20), threading.Barrier(40)
    def work():
        start.wait()
        while time.process_time() < 0.2: hashlib.sha256(data)
    for _ in range(40): threading.Thread(target=work).start()
    time.sleep(20)
"""
NAPS = "import time\nfor _ in range(200_000): time.sleep(0.0001)"


@pytest.mark.slow
@pytest.mark.parametrize("source", [OWN_THREADS, NAPS], ids=["threads", "naps"])
def test_program_cannot_starve_itself(course, source):
    with one_core(rivals=0):
        assert course.case(source, time_limit=0.3).verdict == "TLE"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (SPIN.format(0.85), "AC"),
        (SPIN.format(20), "TLE"),
        ("import time; time.sleep(30)", "TLE"),
        (
            "import threading; threading.Event().wait(30)",
            "TLE",
        ),
    ],
    ids=["right", "endless", "asleep", "deadlock"],
)
def test_busy_machine_changes_no_verdict(course, source, verdict):
    with one_core(rivals=4):
        assert course.case(source, time_limit=1).verdict == verdict


@pytest.mark.slow
def test_starved_student_has_no_grade_until_a_regrade(course, monkeypatch):
    course.problem()
    course.write("class/ann/p.py", SPIN.format(0.5))
    grade = ("grade", "class", "p", "--out", "out", "-j1")
    with monkeypatch.context() as patch, one_core(rivals=9):
        patch.setattr(Limits, "wall_seconds", property(lambda s: 0.6 if s.cpu_seconds < 5 else 30))
        command(course, *grade)
    assert "too busy" in (course.root / "out/grades.csv").read_text()
    assert stored_results() == []
    command(course, "regrade", "out")
    assert "ann,,100,100" in (course.root / "out/grades.csv").read_text()


@pytest.mark.slow
def test_time_limit_is_not_derived_without_a_starved_submission(course, short_clock):
    course.write("p/problem.yaml", "problem_format_version: 2023-07\nname: P")
    course.write("p/data/secret/1.in", "")
    course.write("p/data/secret/1.ans", "ok")
    course.write("p/submissions/accepted/slow.py", SPIN.format(2))
    course.write("class/ann/p.py", "print('ok')")
    with one_core(rivals=9):
        done = command(course, "grade", "class", "./p", "--out", "out", "-j1")
    assert (done.returncode, "too busy" in done.stderr) == (3, True)
    assert not list(course.root.parent.glob("cache/judge/timings/*"))


@pytest.mark.slow
def test_long_dialogue_is_not_charged_for_a_starved_relay(course):
    course.write("p/problem.yaml", "validation: custom interactive")
    course.write("p/.timelimit", "0.4")
    course.write("p/data/secret/1.in", "")
    course.write("p/data/secret/1.ans", "")
    talk = "for n in range(8000): print(n, flush=True); input()\nprint(-1, flush=True); exit(42)"
    course.write("p/output_validators/v.py", talk)
    with one_core(rivals=7):
        assert course.case("while input() != '-1': print(1, flush=True)").verdict == "AC"


@pytest.mark.parametrize(
    ("cpu_seconds", "stopped", "is_void"),
    [
        (0.9, None, False),
        (1.2, None, True),
        (0.2, Stop.WALL, True),
        (1.6, Stop.CPU, False),
        (1.2, Stop.MEMORY, False),
    ],
)
def test_which_ends_of_a_starved_run_prove_nothing(cpu_seconds, stopped, is_void):
    for waited in (True, False):
        outcome = RunOutcome(0, cpu_seconds, 9, 9, stopped=stopped, waited_for_core=waited)
        assert bool(starvation_in(outcome, Limits(cpu_seconds=1))) is (is_void and waited)
