"""A program is as late as the first upload from which on its files had this content."""

import pytest

from tests.classroom.classes import ADD, BAD, zipped
from tests.classroom.untidy import download
from tests.support import needs_sandbox

pytestmark = pytest.mark.usefixtures("sums")

MAIN, UTIL = "import util\n" + ADD, "X = 1\n"


def work(intake, files):
    (student,) = intake(files, ("add",)).students
    return student.work["add"]


@pytest.mark.parametrize("site", ["Blackboard", "Gradescope"])
@pytest.mark.parametrize(
    ("attempts", "day"),
    [
        ([{"add.py": ADD}] * 3, 1),
        ([{"add.py": BAD}, {"add.py": ADD}, {"add.py": ADD}], 2),
        ([{"add.py": ADD}, {"add.py": BAD}, {"add.py": ADD}], 3),
        ([{"add.py": ADD}, {"notes.pdf": "%PDF"}, {"add.py": ADD}], 1),
        ([{"add.py": ADD}, {"add (1).py": ADD}], 1),
        ([{"mine.py": ADD}, {"add.py": ADD}], 1),
        ([{"add.py": BAD, "add_old.py": ADD}, {"add.py": ADD}], 2),
        ([{"a.zip": zipped({"add.py": ADD})}, {"b.zip": zipped({"x/add.py": ADD, "y": ""})}], 1),
        ([{"add.py": MAIN, "util.py": UTIL}, {"util.py": "X = 2"}, {"add.py": MAIN}], 2),
        ([{"add.zip": "corrupt"}] * 2, 1),
    ],
)
def test_time_is_that_of_the_present_content(intake, site, attempts, day):
    assert work(intake, download(site, {4001: attempts})).submitted_at.day == day


@pytest.mark.parametrize(("again", "is_late"), [(ADD, False), (ADD + "\n", True)])
@pytest.mark.parametrize("extension", ["py", "zip"])
def test_canvas_file_is_late_only_if_it_has_changed(intake, extension, again, is_late):
    files = {"bo_4001_91_add": ADD, "bo_LATE_4001_92_add-1": again}
    if extension == "zip":
        files = {name: zipped({"add.py": text}) for name, text in files.items()}
    files = {f"{name}.{extension}": content for name, content in files.items()}
    assert work(intake, files).is_late == is_late


@needs_sandbox
def test_same_file_again_costs_nothing(grade):
    files = download(
        "Blackboard", {1: [{"add.py": ADD}] * 2, 2: [{"add.py": BAD}, {"add.py": ADD}]}
    )
    graded = grade(files, "--due", "2026-03-01 12:00", problems=("add",))
    assert graded.totals == {"1": "100", "2": "90"}
