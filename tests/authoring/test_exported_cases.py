"""Every export holds the cases that `run` judges, with current answers, whole or not at all."""

import os
import zipfile

import pytest
from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.exported_cases import exported_cases, require_same_cases
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from tests.support import IS_WINDOWS, command, snapshot

CASES = {"data/sample/1": ("1\n", "1\n"), "data/secret/1": ("2\n", "2\n")}
EXPORTS = ("students", "icpc", "gradescope")


def edit_an_input_but_keep_its_time(course, folder):
    path = folder / "data/secret/small/1.in"
    path.write_bytes(b"1\n5\n")
    os.utime(path, (0, 0))


def edit_the_solver(course, folder):
    course.write("reference/largest/solve.py", "print(0)")


def delete_a_planned_case(course, folder):
    for ending in ("in", "ans"):
        (folder / f"data/secret/small/1.{ending}").unlink()


@pytest.mark.parametrize("kind", EXPORTS)
@pytest.mark.parametrize(
    "change", [edit_an_input_but_keep_its_time, edit_the_solver, delete_a_planned_case]
)
def test_outdated_data_is_refused(course, largest, kind, change):
    change(course, largest)
    done = command(course, "export", kind, "largest", "--out", "out")
    assert (done.returncode, "Run: judge generate largest" in done.stderr) == (2, True)
    assert not (course.root / "out").exists()


@pytest.mark.parametrize("kind", ["students", "gradescope"])
def test_two_problems_of_one_name_are_refused(course, kind):
    course.problem(CASES, name="a/p")
    course.problem(CASES, name="b/p")
    assert "have one name" in command(course, "export", kind, "a/p", "b/p").stderr


@pytest.mark.skipif(IS_WINDOWS, reason="a link needs a privilege there")
def test_autograder_holds_the_cases_of_a_linked_folder(course):
    folder = course.problem(CASES)
    course.write("large/1.in", "3\n")
    (folder / "data/secret/large").symlink_to(course.write("large/1.ans", "3\n").parent)
    assert command(course, "export", "gradescope", "p").returncode == 0
    with zipfile.ZipFile(course.root / "autograder.zip") as archive:
        assert archive.read("problems/p/data/secret/large/1.in") == b"3\n"


def test_copy_that_lacks_or_gains_a_case_is_refused(course):
    problem = load_problem(course.problem(CASES), Workspace.current())
    sample, secret = problem.groups
    cases, repeated = exported_cases(problem), replace(problem, groups=(sample, secret, secret))
    with pytest.raises(UsageError, match="lack the case secret/1"):
        require_same_cases(cases, replace(problem, groups=(sample,)))
    with pytest.raises(UsageError, match="gain the case secret/1"):
        require_same_cases(exported_cases(problem, only_samples=True), problem, may_repeat=True)
    with pytest.raises(UsageError, match="gain the case secret/1"):
        require_same_cases(cases, repeated)
    require_same_cases(cases, repeated, may_repeat=True)


@pytest.mark.parametrize("kind", ["icpc", "gradescope"])
def test_interrupted_export_leaves_nothing(course, kind, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    course.problem(CASES)
    before = snapshot(course.root)
    monkeypatch.setattr(zipfile.ZipFile, "open", interrupt)
    assert command(course, "export", kind, "p").returncode == 130
    assert snapshot(course.root) == before


def test_settings_that_do_not_hold_on_gradescope_are_named(course):
    course.problem(CASES)
    course.write("judge.yaml", "python: python3.9\ngrading: {late_penalty: 10}")
    message = command(course, "export", "gradescope", "p").stderr
    assert ("`python: python3.9` does not hold" in message, "`late_penalty`" in message) == (
        True,
        True,
    )
