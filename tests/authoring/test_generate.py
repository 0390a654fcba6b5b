"""`judge generate`, `judge new` and `judge export students`."""

import json
import shutil
import signal
import subprocess

import pytest

from tests.support import FOO, JUDGE, ROOT, command, edit, python_of, snapshot, wait_until


def test_adding_a_case_changes_no_other_and_removing_it_undoes_that(course, largest):
    before = snapshot(largest / "data")
    edit(largest / "problem.yaml", '"{1..5}"', '"{0..5}"')
    assert (
        "1 case written, 10 unchanged, 0 removed" in command(course, "generate", "largest").stdout
    )
    after = snapshot(largest / "data")
    changed = {name for name in after if after[name] != before.get(name)}
    assert changed == {"secret/small/0.in", "secret/small/0.ans", "manifest.json"}
    edit(largest / "problem.yaml", '"{0..5}"', '"{1..5}"')
    assert "1 removed" in command(course, "generate", "largest").stdout
    assert snapshot(largest / "data") == before


@pytest.mark.parametrize(
    "name",
    [
        "problems/largest/generator.py",
        "problems/largest/validator.py",
        "reference/largest/solve.py",
    ],
)
def test_changed_program_makes_run_warn_until_generate(course, largest, name):
    run = ("run", "reference/largest/solve.py", "largest")
    course.write(name, (course.root / name).read_text() + "# changed\n")
    assert "stale" in command(course, *run).stderr
    command(course, "generate", "largest")
    assert command(course, *run).stderr == ""


def test_crlf_checkout_is_not_stale(course, largest):
    for path in filter(lambda path: path.is_file(), largest.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert command(course, "verify").returncode == 0
    assert "0 cases written" in command(course, "generate", "largest").stdout


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("problems/largest/generator.py", "1 / 0", "ZeroDivisionError"),
        ("problems/largest/generator.py", "print(1, 5000, sep='\\n')", "line 2: number is 5000"),
        ("problems/largest/generator.py", "a = [0] * 10**10", "MemoryError"),
        ("reference/largest/solve.py", "assert input() != '1000'", "AssertionError"),
        ("reference/largest/solve.py", "print 1", "does not compile"),
    ],
)
def test_failing_program_leaves_the_old_data_whole(course, largest, name, source, words):
    course.write(name, source)
    before = snapshot(largest)
    done = command(course, "generate", "largest")
    assert done.returncode == 3
    assert words in done.stderr
    assert snapshot(largest) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_hang_leaves_the_old_data_whole(course, largest, number):
    before = snapshot(largest / "data")
    hang = "import time\nif input() == '1000': open('hung', 'w'); time.sleep(30)"
    solver = course.root / "reference/largest/solve.py"
    original = solver.read_text()
    solver.write_text(hang)
    with subprocess.Popen([*JUDGE, "generate", "largest"], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: list(course.temp.glob("*/scratch/hung")))
        assert "another judge" in command(course, "generate", "largest").stderr
        process.send_signal(number)
    assert snapshot(largest / "data") == before
    solver.write_text(original)
    assert command(course, "generate", "largest").returncode == 0
    assert not list(largest.glob(".*"))


def test_cases_that_a_person_wrote_are_kept(course, largest):
    small = largest / "data/secret/small"
    mine = {
        "mine.in": b"1\n7\n",
        "both.in": b"1\n8\n",
        "both.ans": b"my answer\n",
        "5.in": b"1\n9\n",
    }
    for name, content in mine.items():
        (small / name).write_bytes(content)
    done = command(course, "generate", "largest")
    assert done.returncode == 2
    assert "5.in was written or edited by hand" in done.stderr
    edit(largest / "problem.yaml", "{1..5}", "{1..4}")
    assert command(course, "generate", "largest").returncode == 0
    assert snapshot(small).items() >= {**mine, "mine.ans": b"7\n", "5.ans": b"9\n"}.items()


def test_fresh_cases_are_a_problem_with_the_originals_limits_and_checker(course):
    message = command(course, "generate", "lightsout-grid", "--count", 12, "--out", "fresh").stdout
    solution = ROOT / "submissions/lightsout-grid/accepted/other_answers.py"
    result = json.loads(command(course, "run", solution, "fresh", "--json").stdout)
    assert (result["verdict"], len(result["cases"])) == ("AC", 12)
    assert (course.root / "fresh/checker.py").exists()
    seed = message.split()[1].rstrip(":")
    command(course, "generate", "lightsout-grid", "--count", 12, "--seed", seed, "--out", "again")
    assert snapshot(course.root / "again") == snapshot(course.root / "fresh")
    command(course, "generate", "lightsout", "--count", 3, "--out", "fresh")
    assert course.judge(FOO, "fresh").problem.limits.cpu_seconds == 4
    assert len(list(course.root.glob("fresh/*.in"))) == 3


def test_fresh_cases_do_not_go_among_other_files(course):
    course.write("notes/001.in", "mine")
    assert command(course, "generate", "fowls", "--out", "notes").returncode == 2
    assert snapshot(course.root / "notes") == {"001.in": b"mine"}


@pytest.mark.parametrize("version", ["3.12", "3.13"])
@pytest.mark.slow
def test_other_pythons_make_the_committed_bytes(course, version):
    course.write("judge.yaml", f"python: {python_of(version)}")
    for name in ("lightsout", "lightsout-grid", "frog"):
        for part in ("problems", "reference"):
            shutil.copytree(ROOT / part / name, course.root / part / name)
        shutil.rmtree(course.root / "problems" / name / "data/secret")
        assert command(course, "generate", name).returncode == 0
        assert snapshot(course.root / "problems" / name) == snapshot(ROOT / "problems" / name)


def test_handout_has_samples_that_can_be_judged_and_no_secret(course, largest):
    assert command(course, "export", "students", "largest", "lightsout-grid").returncode == 0
    names = " ".join(snapshot(course.root / "handout"))
    assert "statement.zh.md" in names
    assert not any(word in names for word in ("secret", "reference", "generator", "manifest"))
    done = command(
        course, "run", course.root / "reference/largest/solve.py", "largest", cwd="handout"
    )
    assert "1 of 1 case passed" in done.stdout
    assert command(course, "export", "students").returncode == 2


@pytest.mark.parametrize("name", ["largest", "../up", "a b"])
def test_new_refuses_a_taken_or_unsafe_name(course, largest, name):
    before = snapshot(course.root)
    assert command(course, "new", name).returncode == 2
    assert command(course, "init").returncode == 0
    assert snapshot(course.root) == before
