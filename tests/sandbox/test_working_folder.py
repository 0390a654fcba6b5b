"""A folder's program among its own files."""

import os
import tempfile

import pytest

from judge.errors import JudgeError
from judge.model.program import MIB
from judge.model.result import Stop
from tests.support import needs_linux, snapshot

FILES = {"out.txt": b"old", "data/a.txt": b"aaa", "data/deep/b.txt": b"bbb"}
SHOW = """\
import mmap, os, shutil
paths = sorted(os.path.join(root, n) for root, a, b in os.walk(".") for n in a + b)
print([(p, os.path.isdir(p) or open(p).read()) for p in paths if p != "./main.py"])
"""
AS_HANDED_IN = str(
    [
        ("./data", True),
        ("./data/a.txt", "aaa"),
        ("./data/deep", True),
        ("./data/deep/b.txt", "bbb"),
        ("./out.txt", "old"),
    ]
)
CHANGES = {
    "overwrite": "open('out.txt', 'w').write('new')",
    "append": "open('data/a.txt', 'a').write('more')",
    "write in place": "open('data/deep/b.txt', 'r+').write('x')",
    "write through a mapping": "f = open('out.txt', 'r+b'); mmap.mmap(f.fileno(), 0)[0] += 1",
    "delete": "os.remove('data/deep/b.txt')",
    "add": "open('data/deep/new', 'w')",
    "swap": "os.rename('data/a.txt', 'data/x'); os.rename('out.txt', 'data/a.txt')",
    "file to folder": "os.remove('out.txt'); os.makedirs('out.txt/x')",
    "folder to file": "shutil.rmtree('data'); open('data', 'w')",
    "folder to read-only folder": "shutil.rmtree('data'); os.mkdir('data', 0o500)",
    "folder to link": "os.rename('data', 'moved'); os.symlink('moved', 'data')",
}


@pytest.mark.parametrize("confined", [True, False])
@pytest.mark.parametrize("change", CHANGES)
def test_change_to_own_files_succeeds_and_never_reaches_the_next_case(make_bench, change, confined):
    bench = make_bench(confined=confined)
    program = bench.program(SHOW + CHANGES[change], FILES)
    assert [bench.output(program) for _ in range(3)] == [AS_HANDED_IN] * 3


@needs_linux
def test_write_that_leaves_no_time_on_tmpfs_is_undone(make_bench, monkeypatch):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        monkeypatch.setenv("TMPDIR", folder)
        bench = make_bench()
        program = bench.program(SHOW + CHANGES["write through a mapping"], FILES)
        assert [bench.output(program) for _ in range(2)] == [AS_HANDED_IN] * 2
        bench.runner.close()


def test_putting_files_back_follows_no_link(course, bench):
    outside = course.write("outside/a.txt", "precious").parent
    source = SHOW + f"shutil.rmtree('data'); os.symlink({str(outside)!r}, 'data')"
    program = bench.program(source, FILES)
    assert [bench.output(program) for _ in range(2)] == [AS_HANDED_IN] * 2
    assert snapshot(outside) == {"a.txt": b"precious"}


def test_next_program_finds_nothing_of_the_last_one(bench):
    bench.output(bench.program("", {"out.txt": b"own", "data": b"", "other/c.txt": b""}))
    assert bench.output(bench.program(SHOW, FILES)) == AS_HANDED_IN
    assert bench.output(bench.program(SHOW)) == "[]"


@pytest.mark.parametrize(
    ("workdir", "listing"),
    [("", "data main.py out.txt"), ("data", "a.txt deep"), ("data/deep", "b.txt"), ("no/such", "")],
)
def test_run_starts_in_its_workdir(make_bench, cold, workdir, listing):
    bench, source = make_bench(warm=not cold), "import os; print(*sorted(os.listdir()))"
    bench.output(bench.program(source, FILES))
    assert bench.output(bench.program(source, FILES, workdir)) == listing


@pytest.mark.parametrize("workdir", ["..", "/data", "data/../.."])
def test_workdir_outside_the_folder_is_the_judges_error(bench, workdir):
    with pytest.raises(JudgeError, match="not a path inside"):
        bench.run(bench.program("", FILES, workdir))


def test_only_what_the_run_wrote_is_read_back(bench):
    source = "for name in '../program', 'new': open(name, 'w').write('made')"
    bench.output(bench.program(source, {**FILES, "program": b"mine"}, "data"))
    assert bench.runner.scratch_files() == (("data/new", b"made"), ("program", b"made"))
    assert [bench.runner.read_scratch(name, 9) for name in ("new", "a.txt")] == [b"made", b""]


def test_compile_command_may_be_one_of_the_sources(course):
    course.write(
        "judge.yaml",
        "languages: {sh: {extensions: [.sh], compile: '{dir}/main.sh', run: 'sh {dir}/program'}}",
    )
    course.write("s/program", "echo stale")
    script = course.write("s/main.sh", "#!/bin/sh\necho echo ok > program\n")
    assert course.case(script.parent).verdict == "AC"


@pytest.mark.parametrize(
    ("source", "stopped"),
    [
        ("open('big', 'ab').write(bytes(32 << 20))", None),
        ("open('big', 'ab').write(bytes(32 << 20)); open('more', 'w').write('x')", Stop.SCRATCH),
        ("for n in range(1000): open(f'new{n}', 'w')", None),
        ("for n in range(1001): open(f'new{n}', 'w')", Stop.SCRATCH),
    ],
)
def test_allowance_comes_on_top_of_own_files(bench, source, stopped):
    files = {"big": bytes(15 * MIB), **{f"{n}/file": b"x" for n in range(498)}}
    outcome, _ = bench.run(bench.program(source, files), cpu_seconds=10)
    assert (outcome.stopped, outcome.stderr) == (stopped, b"")


@pytest.mark.parametrize("source", ["open('data/a.txt').read()", "open('out.txt', 'w')"])
def test_untouched_files_are_not_staged_again(course, bench, source):
    program = bench.program(source, FILES)
    bench.output(program)
    (box,) = course.temp.iterdir()
    with (box / "scratch/data/a.txt").open() as copy, (box / "program/main.py").open() as code:
        bench.output(program)
        assert [os.fstat(file.fileno()).st_nlink for file in (copy, code)] == [1, 1]
