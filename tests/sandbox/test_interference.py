"""Trouble of the machine's is never the student's verdict."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.errors import JudgeError
from tests.support import JUDGE, needs_linux, tool, wait_until

pytestmark = needs_linux


@pytest.fixture
def on_small_disk(course):
    """Judge with TMPDIR on a tmpfs that exists only in a namespace of that one command."""

    def judge(path, options):
        mount = f'mount -t tmpfs -o {options} tmpfs "$TMPDIR" && exec "$@"'
        private = (tool("unshare"), "--map-root-user", "--mount", "sh", "-c", mount, "sh")
        if subprocess.run([*private, "true"], check=False).returncode:
            pytest.skip("user namespaces are switched off")
        course.problem()
        command = (*private, *JUDGE, "run", path, "p", "--json")
        result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
        assert (result["verdict"] == "JE") == ("no room is left" in (result["message"] or ""))
        return result["verdict"]

    return judge


WRITE = "f.write(bytes(8 << 20))"


@pytest.mark.parametrize(
    ("options", "source", "verdict"),
    [
        ("size=4m", f"f = open('f', 'wb'); {WRITE}", "JE"),
        ("size=4m", f"import tempfile\nwith tempfile.TemporaryFile() as f: {WRITE}", "JE"),
        ("size=4m", f"try: f = open('f', 'wb'); {WRITE}\nexcept OSError: print('no')", "JE"),
        (
            "size=4m",
            f"import os\ntry: f = open('f', 'wb'); {WRITE}\n"
            "except OSError: os.remove('f'); exit(1)",
            "JE",
        ),
        ("nr_inodes=50", "for n in range(99): open(str(n), 'w')", "JE"),
        ("size=4m", "open('f', 'w').write('fits'); print('ok')", "AC"),
        ("size=4m", "1 / 0", "RE"),
        ("size=40m", f"for n in range(9): f = open(str(n), 'wb'); {WRITE}", "RE"),
    ],
)
def test_full_disk_is_je_where_it_can_have_mattered(
    course, on_small_disk, options, source, verdict
):
    assert on_small_disk(course.write("s.py", source), options) == verdict


def test_full_disk_in_staging_is_je(course, on_small_disk):
    course.write("s/data", bytes(8 << 20))
    assert on_small_disk(course.write("s/main.py", "print('ok')").parent, "size=4m") == "JE"


def test_compiler_on_a_full_disk_is_je(course, on_small_disk):
    tool("gcc")
    source = "char table[8 << 20] = {1}; int main(void) { return table[9]; }"
    assert on_small_disk(course.write("a.c", source), "size=4m") == "JE"


def test_claiming_a_full_disk_is_re(course):
    assert course.case("import os; raise OSError(28, os.strerror(28))").verdict == "RE"


@pytest.fixture
def count_oom_kill(course, monkeypatch):
    """A file in place of the kernel's count, as no test may run the machine out of memory."""
    counts = iter(range(99))

    def count():
        return course.write("vmstat", f"pgfault 7\noom_kill {next(counts)}\n")

    monkeypatch.setattr("judge.sandbox.linux.runner._VMSTAT", str(count()))
    return count


VICTIM = """
    import os, time
    open(f"pid{os.getpid()}", "w")
    for _ in range(3000):
        if os.path.exists("go"): break
        time.sleep(0.01)
"""


def run_and_meddle(course, bench, source, *deeds):
    """Each deed is done to one try: `deed(pid, scratch)`."""
    seen = set()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(bench.run, bench.program(source), cpu_seconds=20)
        for deed in deeds:
            (mark,) = wait_until(lambda: set(course.temp.glob("*/scratch/pid*")) - seen)
            seen.add(mark)
            deed(int(mark.name.removeprefix("pid")), mark.parent)
        return running.result()[0]


def kill(pid, _):
    os.kill(pid, signal.SIGKILL)


def let_go(_, scratch):
    (scratch / "go").touch()


def test_run_that_the_oom_killer_ends_twice_is_the_judges_error(course, count_oom_kill, bench):
    def oom_kill(*target):
        count_oom_kill()
        kill(*target)

    with pytest.raises(JudgeError, match="ran out of memory"):
        run_and_meddle(course, bench, VICTIM, oom_kill, oom_kill)


def test_compiler_that_fails_amid_oom_kills_is_the_judges_error(course, count_oom_kill, make_bench):
    def lose_child(*target):
        count_oom_kill()
        let_go(*target)

    compiler = make_bench(allow_processes=True)
    with pytest.raises(JudgeError, match="ran out of memory"):
        run_and_meddle(course, compiler, VICTIM + "    exit(1)", lose_child, lose_child)


def test_run_that_is_killed_from_outside_is_repeated(course, bench):
    assert run_and_meddle(course, bench, VICTIM, kill, let_go).exit_code == 0


def test_program_that_kills_itself_is_to_blame_despite_an_earlier_oom_kill(count_oom_kill, bench):
    count_oom_kill()
    outcome, _ = bench.run(bench.program("import os; os.kill(os.getpid(), 9)"))
    assert outcome.exit_code == -signal.SIGKILL
