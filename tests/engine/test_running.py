"""The verdict for each way in which a program can behave."""

import json
import os
import subprocess
import sys

import pytest

from judge.diagnose.hints import limits as limit_hints
from judge.diagnose.hints import python_crashes, python_exceptions, python_syntax
from judge.diagnose.hints.python_syntax import PYTHON_2
from tests.support import python_of

SPIN = "import time\nwhile time.process_time() < {}: pass\n"
DEEP = """
    import functools, sys
    sys.setrecursionlimit(10**6)
    @functools.lru_cache(None)
    def down(n):
        return n and down(n - 1)
    down(100_000)
    print("ok")
"""


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        ("a = []\nfor _ in range(10**8): a.append([0] * 99)", "MLE", "line 2"),
        ("a = [0] * 10**10", "MLE", "line 1"),
        ("try: a = [0] * 10**10\nexcept MemoryError: raise", "MLE", "asked for more"),
        ("a = b'x' * (90 << 20)\ndel a\nprint('ok')", "MLE", "limit 64 MiB"),
        ("import threading\nthreading.Thread(target=lambda: [0] * 10**10).start()", "MLE", "asked"),
        ("import sys\nsys.exit(137)", "RE", "exited with code 137"),
        ("raise MemoryError", "RE", "MemoryError"),
        ("if True: raise MemoryError('no')", "RE", "MemoryError"),
        ("import sys\nsys.exit('MemoryError')", "RE", "exited with code 1"),
        ("import os\nos.kill(os.getpid(), 9)", "RE", "SIGKILL"),
        ("import os, signal\nos.kill(os.getpid(), signal.SIGXCPU)", "RE", "SIGXCPU"),
        ("import ctypes\nctypes.string_at(0)", "RE", "SIGSEGV"),
        ("for _ in range(10**7): print('x' * 99)", "OLE", "stdout"),
        ("import sys\nfor _ in range(10**7): print('x' * 99, file=sys.stderr)", "OLE", "stderr"),
        ("for _ in range(999):\n  try: print('x' * 10**6)\n  except OSError: pass", "OLE", "8 MiB"),
        ("print('ok', flush=True)\n1 / 0", "RE", "ZeroDivisionError"),
        ("import sys\nsys.stdout.buffer.write(b'o\\xff\\n')", "WA", "got o\\xff"),
    ],
)
def test_misbehaviour_gets_its_verdict(course, cold, source, verdict, words):
    case = course.case(source, cold=cold, memory_limit=64)
    assert case.verdict == verdict
    assert words in case.message


@pytest.mark.parametrize(
    "source",
    [
        "import threading\nthreading.stack_size(1 << 28)\n"
        "threading.Thread(target=print, args=['ok']).start()",
        "def down(n):\n  return n and down(n - 1)\ndown(990)\nprint('ok')",
        "try: [0] * 10**10\nexcept MemoryError: print('ok')",
        "import sys\nprint('ok')\nprint('debug', file=sys.stderr)",
        b"\xef\xbb\xbfprint('ok')\r\n",
        "# coding: gbk\nprint('ok' if len('熄灯') == 2 else 'no')".encode("gbk"),
    ],
)
def test_honest_habits_are_accepted(course, cold, source):
    assert course.case(source, cold=cold).verdict == "AC"


@pytest.mark.parametrize("name", ["random.py", "熄灯 问题.py", "a'b $c {dir}.py", "threading.py"])
def test_any_file_name_will_do(course, cold, name):
    assert course.case("print('ok')", name=name, cold=cold).verdict == "AC"


@pytest.mark.parametrize(
    "wait", ["time.sleep(20)", "lock = threading.Lock(); lock.acquire(); lock.acquire(timeout=20)"]
)
@pytest.mark.slow
def test_waiting_forever_is_an_idle_tle(course, cold, wait):
    case = course.case(f"import threading, time\n{wait}", cold=cold, time_limit=0.2)
    assert (case.verdict, case.hint) == ("TLE", limit_hints.IDLE)
    assert "idle" in case.message
    assert "line 2" in case.message


def test_ignoring_signals_does_not_escape_the_time_limit(course, cold):
    ignore = "import signal\nfor s in 6, 15, 24: signal.signal(s, signal.SIG_IGN)\n"
    case = course.case(ignore + SPIN.format(20), cold=cold, time_limit=0.2)
    assert case.verdict == "TLE"
    assert case.message.startswith("stopped after")


def test_tle_names_the_line_of_the_thread_that_works(course, cold):
    source = """\
        import threading, time
        def work():
            while time.process_time() < 20: pass
        worker = threading.Thread(target=work)
        worker.start()
        worker.join()
    """
    case = course.case(source, name="熄灯.py", cold=cold, time_limit=0.2)
    assert "while running 熄灯.py, line 3: while time" in case.message
    assert case.stderr == ""


def test_finishing_between_the_limit_and_the_stop_is_tle(course):
    assert course.case(SPIN.format(0.6) + "print('ok')", time_limit=0.5).verdict == "TLE"


def test_near_miss_is_run_once_more(course):
    runs = course.root / "runs"
    runs.mkdir()
    count = f"import os, tempfile\nruns = {str(runs)!r}\ntempfile.mkdtemp(dir=runs)\n"
    source = count + SPIN.format("(0.6 if len(os.listdir(runs)) == 1 else 0)") + "print('ok')"
    assert course.case(source, time_limit=0.5, no_sandbox=True).verdict == "AC"
    assert len(list(runs.iterdir())) == 2
    assert course.case(count + SPIN.format(20), time_limit=0.2, no_sandbox=True).verdict == "TLE"
    assert len(list(runs.iterdir())) == 2 + 1


def test_peak_memory_is_the_programs_own(course, cold):
    course.problem()
    course.write("s.py", "print('ok')")
    code = f"""
held = b'x' * (500 << 20)
from pathlib import Path
from judge.api import RunOptions, judge_solution
print(judge_solution(Path('s.py'), 'p', RunOptions(cold={cold})).cases[0].memory_mb)"""
    assert 2 < float(subprocess.check_output([sys.executable, "-c", code])) < 30


@pytest.mark.parametrize("version", ["3.11", "3.14"])
def test_deep_recursion_has_the_whole_memory_limit_for_its_stack(course, cold, version):
    course.problem({"1": ("", "ok"), "2": ("", "ok")})
    assert course.judge(DEEP, python=python_of(version), cold=cold, jobs=1).verdict == "AC"


@pytest.mark.parametrize("version", ["3.12", "3.13"])
def test_cap_on_recursion_through_c_is_named(course, version):
    case = course.case(DEEP, python=python_of(version))
    assert (case.verdict, case.hint) == ("RE", python_crashes.C_RECURSION)


def test_dict_called_cache_is_not_taken_for_the_decorator(course):
    source = "import sys; sys.setrecursionlimit(2000); cache = {}\ndef f(): f()\nf()"
    assert course.case(source, python=python_of("3.12")).hint == python_crashes.RECURSION


def test_crash_in_a_thread_is_wa_with_its_traceback(course, cold):
    case = course.case(
        "import threading\nthreading.Thread(target=lambda: 1 / 0).start()", cold=cold
    )
    assert (case.verdict, case.hint) == ("WA", python_crashes.THREAD_CRASH)
    assert "ZeroDivisionError" in case.stderr


def test_unread_large_input_is_no_failure(course, cold):
    course.problem({"1": (b"1 " * (10 << 20), "ok")})
    assert course.case("print('ok')", cold=cold).verdict == "AC"


def test_chinese_output_works_under_the_c_locale(course):
    course.problem({"1": ("灯\n", "熄灯\n")})
    course.write("s.py", "print('熄' + input())")
    assert course.cli("run", "s.py", "p", env={"LANG": "C", "LC_ALL": "C"}).returncode == 0


def test_order_of_a_set_is_the_same_on_every_run(course, cold):
    source = "print(*{'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'})"
    order = subprocess.check_output([sys.executable, "-c", source], env={"PYTHONHASHSEED": "0"})
    course.problem({"1": ("", order)})
    assert course.case(source, cold=cold).verdict == "AC"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("# 熄灯问题\nprint('ok')".encode("gbk"), "GBK"),
        ("# déjà\nprint('ok')".encode("latin-1"), "older encoding"),
        ("print('ok')".encode("utf-16"), "UTF-16"),
        ("print('ok')".encode("utf-16-le"), "UTF-16"),
        (b"\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00", "not a text file"),
        ("print 'ok'", "Python 2"),
        ("print（'ok'）", "full-width"),
        (b"if 1:\n\ta = 1\n        b = 2\n", "Tabs"),
    ],
)
def test_source_that_does_not_compile_is_ce_with_its_cause(course, cold, source, words):
    result = course.judge(source, cold=cold)
    assert result.verdict == "CE"
    assert words in result.compile_error.hint.text
    assert {case.verdict for case in result.cases} == {"SKIPPED"}


def test_plain_syntax_error_is_not_taken_for_python_2(course):
    error = course.judge("x = 1\nprint('print x' +)").compile_error
    assert error.hint == python_syntax.OTHER
    assert error.message.startswith("solution.py, line 2: SyntaxError")


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        ("for _ in range(9): input()", python_crashes.PAST_THE_END),
        ("input()\nint(input())", python_crashes.BLANK_INPUT),
        ("input()\na, b = input().split()", python_crashes.BLANK_INPUT),
        ("int(input())", python_crashes.WHOLE_LINE),
        ("def f(): f()\nf()", python_crashes.RECURSION),
        ("import no_such_module", python_crashes.MISSING_MODULE),
        ("raw_input()", PYTHON_2),
        ("open('input.txt')", python_crashes.OPENS_FILE),
        ("print(f'{open(chr(97)).read()}')", python_crashes.OPENS_FILE),
        ("import solution\nsolution.go()", python_crashes.SHADOWED_MODULE),
        ("import sys\nsys.setrecursionlimit(1e6)", python_exceptions.INDEX_TYPE),
        ("range(input())", python_crashes.STILL_TEXT),
        ("1 - input()", python_crashes.STILL_TEXT),
        ("def solve(): pass\nfor row in solve(): pass", python_crashes.NO_RESULT),
        ("1 + ' puzzles'", python_exceptions.OPERANDS),
        ("int('x')", python_exceptions.NOT_A_NUMBER),
        ("[][0]", python_exceptions.INDEX),
        ("[*map(int, input())]", python_crashes.EACH_CHARACTER),
    ],
)
def test_crash_shows_only_the_students_frames_and_the_right_hint(course, cold, source, hint):
    course.problem({"1": ("1 2\n\n3\n", "ok")})
    case = course.case(source, cold=cold)
    assert (case.verdict, case.hint) == ("RE", hint)
    assert case.stderr.startswith('Traceback (most recent call last):\n  File "solution.py"')
    assert "forkserver" not in case.stderr
    assert "judge-box" not in case.stderr


@pytest.mark.parametrize("no_sandbox", [False, True])
def test_no_state_passes_between_cases(course, no_sandbox):
    course.problem({str(n): ("", "0 0 0") for n in range(4)})
    source = """
        import builtins, os
        print(getattr(builtins, "seen", 0), len(os.listdir(".")), os.environ.get("SEEN", 0))
        builtins.seen = os.environ["SEEN"] = "1"
        os.makedirs("a/b")
        open("a/b/left", "w").close()
    """
    assert course.judge(source, jobs=1, no_sandbox=no_sandbox).verdict == "AC"


def test_case_is_run_again_when_its_server_dies(course):
    marker = str(course.root / "died")
    source = f"""
        import os, time
        if not os.path.exists({marker!r}):
            open({marker!r}, "w").close()
            print("half an answer", flush=True)
            os.kill(os.getppid(), 9)
            time.sleep(5)
        print("ok")
    """
    assert course.case(source, no_sandbox=True).verdict == "AC"
    assert os.path.exists(marker)


def test_server_that_always_dies_is_je_with_no_score(course):
    course.problem()
    course.write("s.py", "import os, time\nos.kill(os.getppid(), 9)\ntime.sleep(5)")
    done = course.cli("run", "s.py", "p", "--no-sandbox", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["verdict"], result["score"]) == (3, "JE", None)
