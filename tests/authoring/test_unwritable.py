"""A command that cannot write names the file, and says what to do."""

import os
import resource
import subprocess

import pytest

from tests.support import JUDGE, edit, needs_linux, snapshot, tool

WRONG = "submissions/largest/wrong_answer/starts_at_zero.py"


def as_a_user(*arguments, stdout=subprocess.PIPE):
    """Root obeys permissions once it lacks the capability to override them."""
    dropped = ["--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    prefix = [tool("setpriv"), *dropped] if os.geteuid() == 0 else []
    return subprocess.run(
        [*prefix, *JUDGE, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True, check=False
    )


@pytest.fixture
def protect(course):
    def make_read_only(*folders):
        for folder in folders:
            folder.chmod(0o555)

    yield make_read_only
    for folder in (course.root, *course.root.rglob("*/")):
        folder.chmod(0o755)


def test_read_only_course_gives_the_file_the_cause_and_what_to_do(course, largest, protect):
    protect(course.root, *course.root.rglob("*/"))
    for command, code, file, advice in (
        ("init inner", 2, "inner", "Get permission"),
        ("new other", 3, "problems/other", "Get permission"),
        ("generate largest", 3, "problems/largest/data", "Get permission"),
        ("generate largest --out fresh", 3, "fresh", "Get permission"),
        (f"stress {WRONG} largest --seed 1", 2, "counterexamples/largest", "Choose another"),
        ("export students", 3, "handout", "Get permission"),
        ("export gradescope largest", 2, "autograder.zip", "Choose another"),
    ):
        done = as_a_user(*command.split())
        assert f"{file}: Permission denied. {advice}" in done.stderr, command
        assert done.returncode == code, command


def test_read_only_group_is_named_and_the_data_stays_whole(course, largest, protect):
    edit(largest / "generator.py", "most=20", "most=21")
    before = snapshot(largest)
    protect(largest / "data/secret/small")
    assert "data/secret/small: Permission denied" in as_a_user("generate", "largest").stderr
    assert snapshot(largest) == before


def test_new_problem_that_fails_halfway_leaves_its_name_free(course, largest, protect):
    protect(course.root / "submissions")
    assert as_a_user("new", "other").returncode == 3
    assert not list(course.root.glob("*/other"))


@needs_linux
def test_full_disk_says_to_make_room(course):
    with open("/dev/full", "w") as full:
        done = as_a_user("show", "lightsout", stdout=full)
    assert "error: No space left on device. Make room" in done.stderr


def test_write_that_fails_partway_names_the_folder(course, largest):
    def allow_no_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    done = course.cli(
        "export", "students", preexec_fn=allow_no_bytes, env={"PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert (done.returncode, "handout: File too large" in done.stderr) == (3, True)
