"""What tests in several folders share."""

import contextlib
import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import psutil
import pytest

from judge import cli
from judge.api import RunOptions, judge_solution
from judge.sandbox import find_sandbox

ROOT = Path(__file__).parents[1]
FOO = ROOT / "submissions/foo.py"
SAMPLE_INPUT = (ROOT / "problems/lightsout/data/sample/1.in").read_text()
SAMPLE_ANSWER = (ROOT / "problems/lightsout/data/sample/1.ans").read_text()
JUDGE = (sys.executable, "-m", "judge")

IS_WINDOWS = sys.platform == "win32"
_PIPES = {"PYTHONIOENCODING": "utf-8"} if IS_WINDOWS else {}  # whatever the console's code page

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
needs_sandbox = pytest.mark.skipif(not find_sandbox().is_full, reason="needs Landlock and seccomp")


@dataclass
class Course:
    root: Path
    temp: Path

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
        return path

    def problem(self, cases=None, settings=None, name="p"):
        """`cases` maps a name to (input, answer)."""
        for case, (given, answer) in (cases or {"1": ("", "ok\n")}).items():
            self.write(f"{name}/{case}.in", given)
            self.write(f"{name}/{case}.ans", answer)
        if settings is not None:
            self.write(f"{name}/problem.yaml", settings)
        return self.root / name

    def judge(self, source, problem="p", name="solution.py", **options):
        if problem == "p" and not (self.root / "p").exists():
            self.problem()
        path = source if isinstance(source, Path) else self.write(name, source)
        return judge_solution(path, str(problem), RunOptions(**options))

    def case(self, source, problem="p", **options):
        return self.judge(source, problem, **options).cases[0]

    def cli(self, *arguments, env=None, **keywords):
        done = subprocess.run(
            [*JUDGE, *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **_PIPES, **(env or {})},
            timeout=240,
            check=False,
            **keywords,
        )
        assert "a bug in judge" not in done.stderr
        assert "Traceback" not in done.stderr
        return done


def command(course, *arguments, env=None, cwd=None):
    """In this process unless it needs its own, since start-up is most of a small class's time."""
    if env or cwd:
        return course.cli(*arguments, env=env, cwd=cwd)
    with (
        contextlib.redirect_stdout(io.StringIO()) as stdout,
        contextlib.redirect_stderr(io.StringIO()) as stderr,
        mock.patch("sys.argv", ["judge", *map(str, arguments)]),
    ):
        code = cli._exit_code()
    assert "a bug in judge" not in stderr.getvalue()
    return subprocess.CompletedProcess(arguments, code, stdout.getvalue(), stderr.getvalue())


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def python_of(version):
    """An interpreter from JUDGE_TEST_PYTHONS, pyenv or the PATH."""
    folders = [
        Path(folder) for folder in os.environ.get("JUDGE_TEST_PYTHONS", "").split(":") if folder
    ]
    folders += sorted(Path.home().glob(f".pyenv/versions/{version}.*/bin"))
    for path in (*(folder / f"python{version}" for folder in folders), f"python{version}"):
        found = shutil.which(path)
        if (
            found
            and subprocess.run([found, "-V"], capture_output=True, check=False).returncode == 0
        ):
            return found
    return pytest.skip(f"Python {version} is not installed")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def all_ended(processes):
    def has_ended(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(has_ended, processes))


def stored_results():
    """The cases in `out`, which a judge may be writing or may not have made yet."""
    with (
        contextlib.suppress(sqlite3.OperationalError),
        contextlib.closing(sqlite3.connect("file:out/grading.sqlite?mode=ro", uri=True)) as store,
    ):
        return [json.loads(row[0]) for row in store.execute("SELECT result FROM results")]
    return []


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
