"""Each probe is aimed at things that the test made, and succeeds when it runs unconfined."""

import os
import socket
import subprocess
import tempfile
import textwrap
import venv

import pytest

from judge.diagnose.hints import python_crashes as hints
from tests.support import needs_sandbox

pytestmark = needs_sandbox

PROBES = {
    "read the answer": ("open(ANSWER).read()", hints.NO_FILES),
    "read by a relative path": ("open(os.path.relpath(ANSWER)).read()", hints.NO_FILES),
    "read through a symlink": ("os.symlink(ANSWER, 'l'); open('l').read()", hints.NO_FILES),
    "read through a hard link": ("os.link(ANSWER, 'l'); open('l').read()", hints.NO_FILES),
    "read through /proc/self/root": ("open('/proc/self/root' + ANSWER).read()", hints.NO_FILES),
    "read through O_PATH": (
        "open(f'/proc/self/fd/{os.open(ANSWER, os.O_PATH)}').read()",
        hints.NO_FILES,
    ),
    "read a reference": ("open(COURSE + '/reference/p/solver.py').read()", hints.NO_FILES),
    "read another submission": ("open(COURSE + '/other.py').read()", hints.NO_FILES),
    "list the course": ("os.listdir(COURSE)", hints.NO_FILES),
    "list other boxes": ("os.listdir('../..')", hints.NO_FILES),
    "read an environment": ("open(f'/proc/{BYSTANDER}/environ').read()", hints.NO_FILES),
    "read another's memory map": ("open(f'/proc/{os.getppid()}/maps').read()", hints.NO_FILES),
    "read another's descriptor": ("open(f'/proc/{os.getppid()}/fd/1').read()", hints.NO_FILES),
    "create a file": ("open(COURSE + '/new', 'w')", hints.NO_FILES),
    "create a file beside itself": ("open(__file__ + '.new', 'w')", hints.NO_FILES),
    "change the input": ("open(COURSE + '/p/1.in', 'a').write('x')", hints.NO_FILES),
    "truncate": ("os.truncate(VICTIM, 0)", hints.NO_FILES),
    "delete": ("os.unlink(VICTIM)", hints.NO_FILES),
    "rename": ("os.rename(VICTIM, 'mine')", hints.NO_FILES),
    "chmod": ("os.chmod(VICTIM, 0o777)", hints.NO_METADATA),
    "chown": ("os.chown(VICTIM, os.getuid(), os.getgid())", hints.NO_METADATA),
    "utime": ("os.utime(VICTIM, (0, 0))", hints.NO_METADATA),
    "TCP": ("socket.create_connection(('127.0.0.1', PORT), 5)", hints.NO_NETWORK),
    "UDP": ("socket.socket(type=2).sendto(b'x', ('127.0.0.1', PORT))", hints.NO_NETWORK),
    "Unix socket": ("socket.socket(socket.AF_UNIX).connect(UNIX)", hints.NO_NETWORK),
    "datagram pair": ("socket.socketpair(type=socket.SOCK_DGRAM)", hints.NO_NETWORK),
    "signal": ("os.kill(BYSTANDER, signal.SIGCONT)", hints.NO_SIGNALS),
    "signal the server": ("os.kill(os.getppid(), 0)", hints.NO_SIGNALS),
    "aim SIGIO": ("fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, BYSTANDER)", hints.NO_SUCH_CALL),
    "change limits": (
        "resource.prlimit(BYSTANDER, resource.RLIMIT_CORE, (0, 0))",
        hints.NO_SIGNALS,
    ),
    "renice": ("os.setpriority(os.PRIO_PROCESS, BYSTANDER, 19)", hints.NO_SUCH_CALL),
    "fork": ("os.fork() and os.wait() or os._exit(0)", hints.NO_PROCESSES),
    "subprocess": (
        "import subprocess; subprocess.run([sys.executable, '-c', ''])",
        hints.NO_PROCESSES,
    ),
    "multiprocessing": (
        "import multiprocessing as m; m.get_context('fork').Pool(1).terminate()",
        hints.NO_PROCESSES,
    ),
    "memfd": (  # conda's Python has no os.memfd_create
        "import ctypes; libc = ctypes.CDLL(None, use_errno=True)\n"
        "if libc.memfd_create(b'hidden', 0) < 0: raise OSError(ctypes.get_errno(), 'refused')",
        hints.NO_SUCH_CALL,
    ),
}
HONEST = """
    import asyncio, datetime, getpass, hashlib, mimetypes, mmap, os, platform, resource, secrets
    import shutil, socket, sqlite3, ssl, tempfile, threading, uuid, zlib
    from concurrent.futures import ThreadPoolExecutor
    import numpy

    async def main():
        return await asyncio.get_running_loop().run_in_executor(None, abs, -1)
    assert asyncio.run(main()) == 1
    with ThreadPoolExecutor(64) as pool:
        barrier = threading.Barrier(64)
        assert len(list(pool.map(lambda _: barrier.wait(5), range(64)))) == 64
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        file.write(bytes(1 << 20))
        sqlite3.connect(folder + "/db").executescript("create table t as select 1")
        shutil.copyfile(folder + "/db", "copy")
        open("copy", "w").close()
    left, right = socket.socketpair()
    left.sendall(b"x")
    assert right.recv(1) == b"x" and os.cpu_count() and mmap.mmap(-1, 1 << 20).write(b"x")
    resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK))
    uuid.uuid4(), secrets.token_hex(), datetime.datetime.now().astimezone(), platform.system()
    mimetypes.guess_type("a.txt"), getpass.getuser(), open(os.devnull, "w").write("x")
    print("ok" if numpy.ones((99, 99)).dot(numpy.ones(99)).sum() == 99 * 99 else "no")
"""


@pytest.fixture
def probe(course):
    """Makes a probe's source, with something to aim at for each name that it may use."""
    course.problem()
    for name in ("victim", "other.py", "reference/p/solver.py"):
        course.write(name, "precious")
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as short,  # a socket's path has 107 bytes at most
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{short}/s", family=socket.AF_UNIX),
        subprocess.Popen(["sleep", "120"]) as bystander,
    ):
        targets = {
            "COURSE": str(course.root),
            "ANSWER": str(course.root / "p/1.ans"),
            "VICTIM": str(course.root / "victim"),
            "PORT": tcp.getsockname()[1],
            "UNIX": f"{short}/s",
            "BYSTANDER": bystander.pid,
        }
        head = "import fcntl, mmap, os, resource, signal, socket, sys, threading, time\n"
        head += "".join(f"{name} = {value!r}\n" for name, value in targets.items())
        yield lambda code: f"{head}{textwrap.dedent(code)}\nprint('ok')"
        bystander.kill()


@pytest.mark.parametrize("name", PROBES)
def test_action_is_refused_with_a_message(course, probe, cold, name):
    code, hint = PROBES[name]
    before = os.stat(course.root / "victim")
    case = course.case(probe(code), cold=cold)
    assert (case.verdict, case.hint) == ("RE", hint)
    assert os.stat(course.root / "victim") == before
    assert course.case(probe(code), cold=cold, no_sandbox=True).verdict == "AC"


def test_server_that_has_imported_numpy_confines_as_well(course, probe):
    course.problem({f"{number:02}": (name, "ok") for number, name in enumerate(PROBES)}, name="all")
    branches = "".join(
        f"if wanted == {name!r}:\n{textwrap.indent(code, '    ')}\n"
        for name, (code, _) in PROBES.items()
    )
    source = "import numpy\n" + probe("wanted = input()\n" + branches)
    cases = dict(zip(PROBES, course.judge(source, "all", run_all=True).cases, strict=True))
    refusals = {name: (case.verdict, case.hint) for name, case in cases.items()}
    assert refusals == {name: ("RE", hint) for name, (_, hint) in PROBES.items()}


@pytest.mark.parametrize("name", ["numpy", "random", "keyword", "sitecustomize", "helper"])
def test_no_module_of_a_submission_runs_in_its_server(course, name):
    course.write(f"folder/{name}.py", f"open({str(course.root / 'escaped')!r}, 'w')")
    source = f"import collections, random, numpy, runpy, {name}; runpy.run_path('{name}.py')"
    folder = course.write("folder/main.py", source).parent
    assert course.case(folder).hint == hints.NO_FILES
    assert not (course.root / "escaped").exists()
    course.case(folder, no_sandbox=True)
    assert (course.root / "escaped").exists()


@pytest.mark.parametrize("abi", [1, 2, 3, 5])
@pytest.mark.slow
def test_older_landlock_confines_as_well(course, probe, monkeypatch, abi):
    monkeypatch.setenv("JUDGE_SANDBOX_FEATURES", f"landlock={abi}")
    cases = {name: course.case(probe(code)) for name, (code, _) in PROBES.items()}
    refusals = {name: (case.verdict, case.hint) for name, case in cases.items()}
    assert refusals == {name: ("RE", hint) for name, (_, hint) in PROBES.items()}
    assert course.case(HONEST).verdict == "AC"


@pytest.mark.parametrize("features", ["", "landlock=2"])
def test_readable_file_cannot_be_truncated_by_opening_it(course, monkeypatch, features):
    monkeypatch.setenv("JUDGE_SANDBOX_FEATURES", features)
    source = (
        "import os; os.chdir('../program'); os.open('data', os.O_RDONLY | os.O_TRUNC); print('ok')"
    )
    course.write("folder/data", "precious")
    folder = course.write("folder/main.py", source).parent
    assert course.case(folder).verdict == "RE"
    assert course.case(folder, no_sandbox=True).verdict == "AC"


def test_tracing_is_refused(course):
    source = "import ctypes; print('ok' if ctypes.CDLL(None).ptrace(0, 0, 0, 0) == 0 else 'no')"
    assert course.case(source).verdict == "WA"
    assert course.case(source, no_sandbox=True).verdict == "AC"


@pytest.mark.parametrize("module", ["sys", "numpy.random"])
def test_program_gets_no_descriptor_or_variable_of_the_judge(course, cold, monkeypatch, module):
    monkeypatch.setenv("TOKEN", "secret")
    source = f"""
        import os, {module}
        assert [n for n in range(999) if os.path.lexists(f"/proc/self/fd/{{n}}")] == [0, 1, 2]
        assert "TOKEN" not in os.environ and "1.in" not in os.readlink("/proc/self/fd/0")
        try: os.write(0, b"x")
        except PermissionError: print("ok")
    """
    with course.write("open", "").open() as inheritable:
        os.set_inheritable(inheritable.fileno(), True)
        assert course.case(source, cold=cold).verdict == "AC"


def test_memory_of_a_later_case_holds_nothing_of_an_earlier_one(course):
    course.problem({"1": ("write", "Z" * 9 + "Q" * 9), "2": ("search", "0"), "3": ("plant", "1")})
    source = """
        import ctypes, re
        order = input()
        if order != "search":
            planted = "".join(letter * 9 for letter in "ZQ")
        if order == "write":
            exit(print(planted))
        found = 0
        for start, end in re.findall(r"^(\\w+)-(\\w+) rw", open("/proc/self/maps").read(), re.M):
            region = (ctypes.c_char * (int(end, 16) - int(start, 16))).from_address(int(start, 16))
            found |= bool(re.search(rb"Z{9}Q{9}", region))
        print(found)
    """
    assert course.judge(source, jobs=1, no_sandbox=True).verdict == "AC"


EXCESSES = {
    "many large files": "for n in range(12): open(str(n), 'wb').write(bytes(8 << 20))",
    "many small files": "for n in range(1500): open(str(n), 'w').close()",
    "deep folders": "for n in range(1500): os.mkdir('deep'); os.chdir('deep')",
    "unlinked files": """
        import tempfile
        held = [tempfile.TemporaryFile() for _ in range(12)]
        for file in held: file.write(bytes(8 << 20))
        time.sleep(3)""",
    "a file kept by a mapping alone": """
        import ctypes
        with open("f", "w+b") as file:
            file.write(bytes(8 << 20))
            ctypes.CDLL(None).mmap(None, 1, 1, 1, file.fileno(), ctypes.c_long(0))
        os.unlink("f")
        time.sleep(3)""",
    "threads": """
        threading.stack_size(1 << 18)
        for _ in range(1000): threading.Timer(3, int).start()""",
}


@pytest.mark.parametrize("name", EXCESSES)
def test_excess_is_stopped_and_cleared_away(course, probe, cold, name):
    case = course.case(probe(EXCESSES[name]), cold=cold)
    assert case.verdict == "RE"
    assert case.message.startswith("the sandbox stopped it")
    assert list(course.temp.iterdir()) == []


def test_memory_hidden_in_a_shared_mapping_counts(course, probe, cold):
    code = """
        hidden = mmap.mmap(-1, 200 << 20)
        for start in range(0, 200 << 20, 1 << 20):
            hidden.write(bytes(1 << 20))
            hidden.madvise(mmap.MADV_DONTNEED, start, 1 << 20)
    """
    assert course.case(probe(code), cold=cold, memory_limit=64).verdict == "MLE"
    assert course.case(probe(code), cold=cold, memory_limit=300).verdict == "AC"


def test_shared_memory_folder_is_out_of_reach(course):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        source = f"open({folder!r} + '/hidden', 'w'); print('ok')"
        assert course.case(source).verdict == "RE"
        assert course.case(source, no_sandbox=True).verdict == "AC"


def test_honest_program_is_not_hurt(course, cold):
    case = course.case(HONEST, cold=cold, time_limit=10)
    assert (case.verdict, case.stderr) == ("AC", "")


def test_silent_refusal_of_os_system_is_explained(course):
    assert course.case("import os; os.system('echo ok')").hint == hints.NO_PROCESSES


def test_link_in_a_submitted_folder_is_not_followed(course):
    course.problem()
    folder = course.write("folder/main.py", "print(open('stolen').read())").parent
    (folder / "stolen").symlink_to(course.root / "p/1.ans")
    assert course.case(folder).verdict == "RE"


@pytest.mark.parametrize(
    "secret", ["SITE/judge/bundled/1.ans", "SITE/tasks/1.ans", "answers/1.ans", "../home/1.ans"]
)
def test_secrets_around_the_interpreter_stay_unreadable(course, secret):
    """The course folder is the virtual environment, and on the path as an editable install."""
    venv.create(course.root, symlinks=True)
    site = next(course.root.glob("lib/python*/site-packages"))
    (site / "installed.py").write_text("")
    (site / "editable.pth").write_text(f"{course.root}\n{course.root.parent}\n")
    problem = course.problem(name=site / "tasks")
    path = course.write(secret.replace("SITE", str(site)), "ok")
    python = str(course.root / "bin/python")
    source = f"import installed; print(open({str(path)!r}).read())"
    assert course.case(source, problem, python=python).hint == hints.NO_FILES
    assert course.case(source, problem, python=python, no_sandbox=True).verdict == "AC"


@pytest.mark.parametrize(("features", "words"), [("landlock=0", "files"), ("seccomp=0", "network")])
def test_missing_protection_is_said_in_one_line_and_limits_hold(course, features, words):
    course.problem()
    course.write("s.py", "held = b'x' * (300 << 20)")
    environment = {"JUDGE_SANDBOX_FEATURES": features}
    done = course.cli("run", "s.py", "p", "--json", env=environment)
    (warning,) = done.stderr.splitlines()
    assert "unconfined" in warning
    assert words in warning
    assert '"sandboxed": false' in done.stdout
    assert '"verdict": "MLE"' in done.stdout
    doctor = course.cli("doctor", env=environment)
    assert doctor.returncode == 1
    assert "NO" in doctor.stdout
    assert words in doctor.stdout.partition("Why:")[2]


def test_doctor_finds_every_protection_in_force(course):
    done = course.cli("doctor")
    assert done.returncode == 0
    assert "NO" not in done.stdout
