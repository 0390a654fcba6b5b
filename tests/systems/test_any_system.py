"""What must hold wherever judge runs. CI also runs this under Wine, and without Linux's extras."""

import json
import os
import shutil
import subprocess

import psutil
import pytest

from judge.sandbox import find_sandbox
from tests.support import FOO, JUDGE, ROOT, all_ended, command, snapshot, wait_until

SPIN = "import time\nwhile time.process_time() < 9: pass"
HOG = "import time\nheld = b'x' * (300 << 20)\ntime.sleep(5)"
THREADS = (
    "import threading as t\nt.stack_size(1 << 18)\n[t.Timer(3, int).start() for _ in range(140)]"
)


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        ("print('no')", "WA", "expected ok, got no"),
        ("print('好')", "WA", "got 好"),
        (SPIN, "TLE", "while running solution.py, line 2"),
        ("import time\ntime.sleep(9)", "TLE", "mostly idle, while running solution.py, line 2"),
        (HOG, "MLE", "stopped at"),
        ("for _ in range(30): print('x' * 999999)", "OLE", "more than 8 MiB to stdout"),
        ("x = 1\n{}[x]", "RE", "KeyError: 1, at solution.py, line 2: {}[x]"),
        ("exit(-1)", "RE", "exited with code 255"),
        ("import os\nos.abort()", "RE", "killed by SIGABRT"),
        ("import faulthandler\nfaulthandler._read_null()", "RE", "killed by SIGSEGV"),
        (THREADS, "RE", "more than 128 threads"),
        ("for n in range(1100): open(str(n), 'w').close()", "RE", "1000 files"),
    ],
)
def test_every_verdict_has_its_message(course, source, verdict, words):
    case = course.case(source, time_limit=0.5 if verdict == "TLE" else 5)
    assert (case.verdict, words in case.message) == (verdict, True), case
    assert list(course.temp.iterdir()) == []


def test_deep_recursion_in_a_thread_with_a_large_stack(course):
    source = """
        import sys, threading
        sys.setrecursionlimit(10**6)
        threading.stack_size(1 << 28)
        down = lambda n: n and down(n - 1)
        threading.Thread(target=lambda: print(down(50000) or "ok")).start()
    """
    assert course.case(source, memory_limit=512).verdict == "AC"


def test_line_ends_of_the_system_count_neither_as_spacing_nor_towards_the_limit(course):
    lines = 520_000  # just under 1 MiB, without CRs
    course.problem({"1": ("a\nb\n", "x\n" * lines)}, "{compare: exact, limits: {output: 1}}")
    source = f"assert open(0, 'rb').read() == b'a\\nb\\n'\nprint('x\\n' * {lines}, end='')"
    assert course.case(source).verdict == "AC"


def test_spaces_and_chinese_in_every_path(course):
    temp = course.root / "临时 文件"
    temp.mkdir()
    course.problem(name="题 目")
    course.write("作业 一/main.py", "from 工具 import 循环")
    course.write("作业 一/工具/循环.py", SPIN)
    arguments = ("run", "作业 一", "题 目", "--time-limit", 0.5)
    assert (
        "while running 工具/循环.py, line 2"
        in course.cli(*arguments, env={"TMPDIR": str(temp)}).stdout
    )
    course.write("作业 一/工具/循环.py", "1 / 0")
    assert (
        "at 工具/循环.py, line 1: 1 / 0" in course.cli(*arguments, env={"TMPDIR": str(temp)}).stdout
    )
    assert list(temp.iterdir()) == []


def test_brackets_in_a_name_are_no_pattern(course):
    course.problem()
    course.write("hw1.py", "print('no')")
    course.write("hw[1].py", "print('ok')")
    assert course.cli("run", "hw[1].py", "p").returncode == 0


def test_each_case_finds_its_folder_as_it_was_handed_in(course):
    course.problem({str(n): ("", "kept ['main.py', 'word.txt']") for n in range(3)})
    course.write("work/word.txt", "kept")
    source = """
        import os
        print(open("word.txt").read(), sorted(os.listdir()))
        open("word.txt", "w").write("lost")
        os.makedirs("made/deep")
    """
    assert course.judge(course.write("work/main.py", source).parent, jobs=1).verdict == "AC"


def test_checker_can_read_its_files_twice(course):
    course.problem({"1": ("in", "ans")})
    checker = """
        import sys
        texts = [open(path).read() for path in sys.argv[1:3] * 2]
        sys.exit(42 if texts == ["in", "ans"] * 2 and input() == "ok" else 43)
    """
    course.write("p/checker.py", checker)
    assert [course.case(f"print('{word}')").verdict for word in ("ok", "no")] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("for _ in range(200): print(2 * int(input()), flush=True)", "AC"),
        ("print(input(), flush=True); input(); input()", "WA"),
        ("input(); input()", "TLE"),
    ],
)
def test_interactive_problem(course, source, verdict):
    settings = "{validation: custom interactive, limits: {time_limit: 0.5}}"
    course.problem({"data/secret/1": ("200", "")}, settings)
    interactor = """
        import sys
        for n in range(1, int(open(sys.argv[1]).read()) + 1):
            print(n, flush=True)
            if sys.stdin.buffer.readline() != b"%d\\n" % (2 * n):
                sys.exit(43)
        sys.exit(42)
    """
    course.write("p/output_validators/talk/talk.py", interactor)
    assert course.case(source).verdict == verdict


@pytest.mark.parametrize("name", ["lightsout", "lightsout-grid"])
def test_generated_data_has_the_committed_bytes(course, name):
    for part in ("problems", "reference"):
        shutil.copytree(ROOT / part / name, course.root / part / name)
    data = course.root / "problems" / name / "data"
    shutil.rmtree(data / "secret")
    assert command(course, "generate", name).returncode == 0
    assert snapshot(data) == snapshot(ROOT / "problems" / name / "data")
    assert "0 cases written" in command(course, "generate", name).stdout


def test_setters_first_steps(course):
    for arguments in (["init"], ["new", "最大"], ["verify"], ["export", "students"]):
        done = command(course, *arguments)
        assert done.returncode == 0, done
    assert not any(b"\r" in content for content in snapshot(course.root).values())


def test_doctor_finds_every_limit_in_force(course):
    rows = [line for line in command(course, "doctor").stdout.splitlines() if " limit " in line]
    assert [row.split()[-1] for row in rows] == ["yes"] * 5


def test_lack_of_confinement_is_said_in_one_line_and_stops_grading(course):
    is_unconfined = not find_sandbox().is_full
    done = command(course, "run", FOO, "lightsout", "--sample", "--json")
    assert json.loads(done.stdout)["sandboxed"] != is_unconfined
    assert len(done.stderr.splitlines()) == is_unconfined
    course.problem()
    course.write("class/ann/p.py", "print('ok')")
    grading = ("grade", "class", "p", "--out", "out")
    assert ("--no-sandbox" in command(course, *grading).stderr) == is_unconfined
    assert command(course, *grading, "--no-sandbox").returncode == 0
    assert "ann,,100," in (course.root / "out/grades.csv").read_text("utf-8")


def test_process_that_a_run_started_ends_with_it(course):
    note = course.root / "pid"
    source = f"""
        import subprocess, sys, time
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(30)"])
        open({str(note)!r}, "w").write(str(child.pid))
        time.sleep(30)
    """
    assert course.case(source, no_sandbox=True, time_limit=0.5).verdict == "TLE"
    pid = int(note.read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or all_ended([psutil.Process(pid)]), 10)


def test_killed_judge_leaves_no_process_and_the_next_no_folder(course):
    course.problem()
    course.write("s.py", "import time; open('started', 'w').close(); time.sleep(40)")
    arguments = [*JUDGE, "run", "s.py", "p", "--time-limit", "30"]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        (started,) = wait_until(lambda: list(course.temp.glob("*/scratch/started")))
        children = psutil.Process(process.pid).children(recursive=True)
        find_sandbox().remove_leftovers()
        was_kept = started.exists()
        process.kill()
    assert was_kept and children
    wait_until(lambda: all_ended(children), 20)
    find_sandbox().remove_leftovers()
    wait_until(lambda: not os.listdir(course.temp), 5)


def test_case_with_arguments_files_and_a_pattern(course):
    keys = "args: ['a b'], files: {d/in: x}, output_files: {d/out: '^x a b$'}, exit_code: 2"
    course.write("p/problem.yaml", f"compare: regex\ngroups: {{g: {{cases: {{c: {{{keys}}}}}}}}}")
    source = "import sys; print(open('d/in').read(), sys.argv[1], file=open('d/out', 'w')); exit(2)"
    assert course.case(source).verdict == "AC"


def test_pytest_file_as_cases(course):
    tests = """
        from solution import half
        def test_right(): assert half(4) == 2
        def test_wrong(): assert half(3) == 1.5
        def test_fixtures(tmp_path, capsys):
            (tmp_path / "n").write_text("8")
            print(half(int((tmp_path / "n").read_text())))
            assert capsys.readouterr().out.startswith("4")
    """
    course.write("judge.yaml", "version: 1")
    course.write("problems/half/problem.yaml", "groups: {g: {scoring: cases, tests: [test_a.py]}}")
    course.write("problems/half/test_a.py", tests)
    course.write("reference/half/solve.py", "def half(n): return n / 2")
    cases = course.judge("def half(n):\n    return n // 2", "half", name="mine.py").cases
    assert [case.verdict for case in cases] == ["AC", "WA", "AC"], cases
    assert cases[1].message == "assert 1 == 1.5, after mine.py, line 2: return n // 2"
