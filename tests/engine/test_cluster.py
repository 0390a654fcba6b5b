"""A real scheduler and real workers, on loopback, each in a folder of its own."""

import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import JUDGE, needs_sandbox, python_of, stored_results, tool, wait_until

pytest.importorskip("distributed")
pytestmark = needs_sandbox

DASK = Path(sys.executable).with_name("dask")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
EXPECTED = {str(n): "100" if n >= 5 else "50" if n >= 2 else "0" for n in range(10)}


class Cluster:
    def __init__(self, course):
        self._course, self.processes, self.address = course, {}, None

    def _start(self, name, arguments, ready, env=None):
        folder = self._course.root.parent / name
        folder.mkdir(exist_ok=True)
        log = folder / "log"
        with log.open("w") as file:
            self.processes[name] = subprocess.Popen(
                [DASK, *arguments, *LOOPBACK],
                cwd=folder,
                env={**os.environ, "TMPDIR": str(folder), **(env or {})},
                stderr=file,
            )
        return lambda: ready in log.read_text()

    def scheduler(self, *flags):
        arguments = ["scheduler", "--port", "0", "--scheduler-file", "address", *flags]
        wait_until(self._start("scheduler", arguments, "Scheduler at"))
        file = self._course.root.parent / "scheduler/address"
        self.address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]

    def workers(self, *names, flags=(), env=None):
        common = ["worker", self.address, "--nthreads", "1", "--no-nanny", *flags]
        for ready in [self._start(n, [*common, "--name", n], "Registered to", env) for n in names]:
            wait_until(ready)

    def command(self, *flags):
        return ["grade", "class", "p", "--out", "out", "--scheduler", self.address, *flags]

    def grading(self):
        """A run that is under way, with some of its results stored."""
        process = subprocess.Popen([*JUDGE, *self.command()], stderr=subprocess.PIPE, text=True)
        self.processes["judge"] = process
        wait_until(stored_results)
        return process


@pytest.fixture
def cluster(course, monkeypatch):
    monkeypatch.delenv("JUDGE_DEBUG", raising=False)
    course.problem({f"{'ab'[n // 3]}/{n}": (str(n), str(n)) for n in range(6)})
    for n in range(10):
        course.write(
            f"class/{n}.py", f"import time; time.sleep(.15); print(min({n}, int(input())))"
        )
    cluster = Cluster(course)
    yield cluster
    for process in cluster.processes.values():
        process.kill()
        process.communicate()


def totals():
    with open("out/grades.csv", encoding="utf-8") as file:
        return {row["student"]: row["total"] for row in csv.DictReader(file)}


@pytest.mark.slow
def test_cluster_grades_as_a_local_run_does_and_keeps_data_out_of_reach(course, cluster):
    cluster.scheduler()
    cluster.workers("one", "two")
    thief = (
        f"import glob; print(len(glob.glob('{course.root.parent}/*/dask*/*/judge-*/*')) or input())"
    )
    course.write("class/thief.py", thief)
    assert course.cli(*cluster.command()).returncode == 0
    assert totals() == {**EXPECTED, "thief": "100"}
    assert {result["worker"] for result in stored_results()} == {"one", "two"}
    assert not list(course.root.parent.glob("*/dask*/*/judge-*"))
    course.cli(*cluster.command("--no-sandbox"))
    assert totals()["thief"] == "0"
    course.cli("grade", "class", "p", "--out", "out", "--rejudge")
    assert totals() == {**EXPECTED, "thief": "100"}


@pytest.mark.slow
def test_workers_get_the_files_of_a_case(course, cluster):
    case = "{input: '9', files: {a: '5'}, output_files: {b: '5'}, output: '^5$', compare: regex}"
    course.write("q/problem.yaml", f"input_file: n\ngroups: {{g: {{cases: {{c: {case}}}}}}}")
    source = "print(%s(open('a').read(), open('n').read())); open('b', 'w').write('5')"
    course.write("two/ann.py", source % "min")
    course.write("two/bob.py", source % "max")
    cluster.scheduler()
    cluster.workers("one")
    course.cli("grade", "two", "q", "--out", "out", "--scheduler", cluster.address)
    assert totals() == {"ann": "100", "bob": "0"}
    assert {result["worker"] for result in stored_results()} == {"one"}


@pytest.mark.slow
def test_every_worker_may_die_if_another_joins(course, cluster):
    cluster.scheduler()
    cluster.workers("first")
    process = cluster.grading()
    cluster.processes["first"].kill()
    cluster.workers("late")
    assert process.wait(60) == 0
    assert totals() == EXPECTED
    results = stored_results()
    assert {result["worker"] for result in results} == {"first", "late"}
    assert json.loads(Path("out/results.json").read_text())["executed"] == len(results)


@pytest.mark.slow
def test_data_that_is_damaged_on_a_worker_is_sent_again(course, cluster):
    cluster.scheduler()
    cluster.workers("one")
    process = cluster.grading()
    copies = list(course.root.parent.glob("one/dask*/*/judge-*/" + "?" * 32))
    for copy in copies:
        copy.write_text("7")
    assert copies
    assert process.wait(60) == 0
    assert totals() == EXPECTED


@pytest.mark.slow
def test_interrupt_lost_scheduler_and_killed_worker_all_end_in_the_same_grades(course, cluster):
    for n in range(10, 30):
        course.write(f"class/{n}.py", f"import time; time.sleep(.15); print(input())  # {n}")
    cluster.scheduler()
    cluster.workers("one", "two")
    process = cluster.grading()
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert "Traceback" not in process.stderr.read()
    for victim, code in (("scheduler", 3), ("four", 0)):
        before = len(stored_results())
        process = cluster.grading()
        wait_until(lambda before=before: len(stored_results()) > before)
        cluster.processes[victim].kill()
        said = process.communicate(timeout=90)[1]
        assert process.returncode == code
        assert "Traceback" not in said
        if code:
            assert "lost the Dask scheduler" in said
            (course.root.parent / "scheduler/address").unlink()
            cluster.scheduler()
            cluster.workers("three", "four")
    assert totals() == EXPECTED | {str(n): "100" for n in range(10, 30)}


@pytest.mark.slow
def test_unfit_workers_are_refused_by_name(course, cluster):
    other = course.write("elsewhere/judge/__init__.py", "__version__ = '0.0.1'").parents[1]
    course.write("judge.yaml", "python: course-python")
    for folder, python in (("ours", sys.executable), ("theirs", python_of("3.8"))):
        course.write(f"{folder}/course-python", f'#!/bin/sh\nexec {python} "$@"').chmod(0o755)
    ours, theirs = ({"PATH": f"{course.root / name}:{os.defpath}"} for name in ("ours", "theirs"))
    cluster.scheduler()
    cluster.workers("old-judge", env={"PYTHONPATH": str(other)})
    cluster.workers("old-python", env=theirs)
    cluster.workers("no-sandbox", env={"JUDGE_SANDBOX_FEATURES": "landlock=0", **ours})
    done = course.cli(*cluster.command(), env=ours)
    assert done.returncode == 3
    assert "worker old-judge is refused: it has judge 0.0.1" in done.stderr
    assert "worker old-python is refused: it has python 3.8" in done.stderr
    assert "worker no-sandbox is refused: it has no sandbox" in done.stderr
    cluster.workers("fit", env=ours)
    assert course.cli(*cluster.command(), env=ours).returncode == 0
    assert {result["worker"] for result in stored_results()} == {"fit"}


@pytest.mark.slow
def test_result_near_the_limit_is_decided_by_the_coordinator(course, cluster):
    """Each submission takes one time on the worker and another on the coordinator."""
    course.problem(settings="limits: {time_limit: 0.3}", name="q")
    spin = (
        "import os, time\nwhile time.process_time() < ({} if '/w/' in os.getcwd() else {}): pass\n"
    )
    for name, times in {
        "slow": (0.7, 0),
        "fast": (0.2, 9),
        "clear": (0, 9),
        "lost": (9, 0),
    }.items():
        course.write(f"uneven/{name}.py", spin.format(*times) + "print('ok')")
    cluster.scheduler()
    cluster.workers("w")
    course.cli("grade", "uneven", "q", "--out", "out", "--scheduler", cluster.address)
    assert totals() == {"slow": "100", "fast": "0", "clear": "100", "lost": "0"}


@pytest.mark.slow
def test_unreachable_scheduler_and_empty_cluster_are_clear_errors(course, cluster):
    cluster.scheduler()
    done = course.cli(*cluster.command())
    assert (done.returncode, "no worker for" in done.stderr) == (3, True)
    cluster.processes["scheduler"].kill()
    cluster.processes["scheduler"].wait()
    done = course.cli(*cluster.command())
    assert (done.returncode, "cannot reach a Dask scheduler" in done.stderr) == (3, True)


@pytest.mark.slow
def test_tls_as_the_docs_show_it(course, cluster, monkeypatch):
    key, certificate = course.root / "key.pem", course.root / "cert.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "30", "-subj", "/CN=judge"]
    subprocess.run([tool("openssl"), *request, "-keyout", key, "-out", certificate], check=True)
    flags = ("--tls-ca-file", certificate, "--tls-cert", certificate, "--tls-key", key)
    cluster.scheduler("--protocol", "tls", *flags)
    cluster.workers("secure", flags=flags)
    assert course.cli(*cluster.command()).returncode == 3
    for name, path in (
        ("CA_FILE", certificate),
        ("CLIENT__CERT", certificate),
        ("CLIENT__KEY", key),
    ):
        monkeypatch.setenv(f"DASK_DISTRIBUTED__COMM__TLS__{name}", str(path))
    assert course.cli(*cluster.command()).returncode == 0
    assert totals() == EXPECTED


def test_without_dask_local_grading_works_and_the_error_says_what_to_install(course):
    course.problem()
    course.write("class/a.py", "print('ok')")
    for name in ("distributed", "dask"):
        course.write(f"absent/{name}.py", f"raise ModuleNotFoundError(name={name!r})")
    command, env = ("grade", "class", "p", "--out", "out"), {"PYTHONPATH": "absent"}
    assert course.cli(*command, env=env).returncode == 0
    done = course.cli(*command, "--scheduler", "tcp://127.0.0.1:1", env=env)
    assert done.returncode == 2
    assert "pip install '.[dask]'" in done.stderr


@pytest.mark.slow
def test_driver_and_ignored_prompts_reach_the_workers(course, cluster):
    course.write("p/driver.py", "import solution\nprint(solution.ask())")
    course.write("p/problem.yaml", "prompts: ignore")
    for n in range(10):
        course.write(f"class/{n}.py", f"def ask():\n    return min({n}, int(input('n? ')))")
    cluster.scheduler()
    cluster.workers("w")
    assert course.cli(*cluster.command()).returncode == 0
    students = json.loads(Path("out/results.json").read_text())["students"]
    assert {one["student"]: str(one["total"]) for one in students} == EXPECTED
    assert {worker for one in students for worker in one["problems"]["p"]["workers"]} == {"w"}


@pytest.mark.slow
def test_interactor_and_its_checker_both_reach_a_worker(course, cluster):
    stated = "{interactor.py: {convention: testlib}, checker.py: {convention: testlib}}"
    course.write("p/problem.yaml", f"type: interactive\nprograms: {stated}")
    files = "import sys; given, out, answer = sys.argv[1:]\n"
    talk = "print(open(given).read(), flush=True); open(out, 'w').write(input())"
    course.write("p/interactor.py", files + talk)
    course.write("p/checker.py", files + "exit(int(open(out).read() != open(answer).read()))")
    cluster.scheduler()
    cluster.workers("one")
    assert course.cli(*cluster.command()).returncode == 0
    assert totals() == EXPECTED
    assert "one" in {result.get("worker") for result in stored_results()}
