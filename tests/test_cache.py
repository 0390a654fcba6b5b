"""Whatever happens to the cache, it changes no result."""

import errno
import os
import shutil

import pytest

from judge import cache, cli
from judge.formats.zipped_problem import unpacked
from judge.languages import precompiled as precompiled
from judge.sandbox import MachineError
from tests.classroom.classes import zipped
from tests.support import command, snapshot, tool


def flip(path):
    """Change one bit, and neither the size nor the time of modification."""
    content, status = bytearray(path.read_bytes()), path.stat()
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def empty(path):
    path.write_bytes(b"")


damages = pytest.mark.parametrize("damage", [flip, cut, empty, os.unlink])


@damages
def test_damaged_entry_is_absent_until_it_is_remembered_again(course, damage):
    cache.remember("timings", "key", b"12.345678901234567")
    damage(*cache.cache_folder("timings").iterdir())
    assert cache.recall("timings", "key") is None
    cache.remember("timings", "key", b"12.5")
    assert cache.recall("timings", "key") == b"12.5"


def test_entry_under_anothers_name_is_absent(course):
    for key in "ab":
        cache.remember("builds", key, key.encode())
    shutil.copyfile(*sorted(cache.cache_folder("builds").iterdir()))
    assert (cache.recall("builds", "a"), cache.recall("builds", "b")) == (b"a", None)


@damages
def test_damaged_precompiled_file_is_never_offered_and_is_made_again(course, damage):
    folder = precompiled.folder_with("key", "file", lambda: b"header", is_needed=True)
    damage(folder / "file")
    assert precompiled.folder_if_made("key", "file") is None
    assert precompiled.folder_with("key", "file", lambda: None, is_needed=True) is None
    assert precompiled.folder_with("key", "file", lambda: b"header", is_needed=True) == folder
    assert (folder / "file").read_bytes() == b"header"


@pytest.mark.parametrize("error", [MachineError("too busy"), OSError(errno.ENOSPC, "no room")])
def test_only_a_program_that_needs_the_precompiled_file_hears_of_the_machine(course, error):
    def fail():
        raise error

    assert not any(precompiled.folder_with("key", "file", fail) for _ in range(3))
    with pytest.raises(type(error)):
        precompiled.folder_with("key", "file", fail, is_needed=True)


def add_case(path):
    path.with_name("2.in").write_text("stray")


@pytest.mark.parametrize("damage", [flip, cut, os.unlink, add_case])
def test_damaged_package_is_unpacked_again(course, damage):
    files = {"problem.yaml": b"name: P", "data/secret/1.in": b"1 2", "data/secret/1.ans": b"33"}
    package = course.write("p.zip", zipped(files))
    damage(unpacked(package) / "data/secret/1.ans")
    assert snapshot(unpacked(package)) == files


def test_class_gets_its_grades_with_every_cached_file_damaged(course):
    tool("gcc")
    files = {"problem.yaml": "name: P", "data/secret/1.in": "", "data/secret/1.ans": "ok"}
    course.write("p.zip", zipped(files | {".timelimit": "2"}))
    course.write("class/ann/p.c", '#include <stdio.h>\nint main() { puts("ok"); }')
    assert command(course, "grade", "class", "p.zip", "--out", "out").returncode == 0
    for path in cache.cache_folder("").rglob("*"):
        if path.is_file():
            cut(path)
    done = command(course, "regrade", "out", "--rejudge")
    assert (done.returncode, done.stderr) == (0, "")
    assert "ann,,100,100" in (course.root / "out/grades.csv").read_text()


@pytest.mark.parametrize(("error", "code"), [(EOFError, 3), (KeyboardInterrupt, 130)])
def test_only_ctrl_c_counts_as_an_interruption(monkeypatch, error, code):
    def fail(**_):
        raise error

    monkeypatch.delenv("JUDGE_DEBUG", raising=False)
    monkeypatch.setattr("sys.argv", ["judge", "list"])
    monkeypatch.setattr("judge.cli.list_command.command.callback", fail)
    assert cli._exit_code() == code
