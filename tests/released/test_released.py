import contextlib
import csv
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from tests.reviewing import reviewing
from tests.support import JUDGE, command, edit, needs_sandbox, snapshot

RELEASES = [path.parent for path in Path(__file__).parent.glob("*/judge.yaml")]
GRADE = ("grade", "class", "maximum", "add", "--roster", "gradebook.csv", "--out", "hw1")


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(course, request):
    shutil.copytree(request.param, course.root, dirs_exist_ok=True)
    return request.param


def grades(folder):
    with (folder / "hw1/grades.csv").open(encoding="utf-8", newline="") as file:
        return [{**row, "notes": None} for row in csv.DictReader(file)]  # wording may change


def moved(folder):
    """A release that stored decisions from the review page had not regraded since."""
    moves = json.loads((folder / "hw1/results.json").read_text())["moved"]
    decided = ("1", "2", "5", "6", "8", "9") if (folder / "hw1/decisions.sqlite").exists() else ()
    return [move for move in moves if move["student"] not in decided]


def stored(folder):
    with contextlib.closing(sqlite3.connect(folder / "hw1/grading.sqlite")) as store:
        return {
            *store.execute("SELECT trial, case_key, result FROM results"),
            *store.execute("SELECT trial, error FROM compile_errors"),
        }


def test_problem_verifies_and_its_generated_data_is_fresh(course, release):
    assert command(course, "verify", "maximum").returncode == 0
    done = command(course, "generate", "maximum")
    assert "0 cases written, 10 unchanged, 0 removed" in done.stdout
    assert snapshot(course.root / "problems") == snapshot(release / "problems")


@needs_sandbox
def test_assignment_gives_the_same_grades_and_loses_nothing(course, release):
    before = stored(course.root)
    assert command(course, *GRADE).returncode == 0
    assert grades(course.root) == grades(release)
    for name in ("upload.csv", "overrides.csv"):
        assert (course.root / "hw1" / name).read_bytes() == (release / "hw1" / name).read_bytes()
    assert moved(course.root) == []
    assert len(before) > 40
    assert stored(course.root) >= before


@needs_sandbox
def test_grade_that_moves_is_compared_with_the_stored_one(course, release):
    shutil.copy("class/ashann_1_10_maximum.py", "class/cedarcy_3_14_maximum.py")
    rows = (course.root / "hw1/overrides.csv").read_text().splitlines(keepends=True)
    course.write("hw1/overrides.csv", "".join(row for row in rows if not row.startswith("3,")))
    command(course, *GRADE)
    (move,) = moved(course.root)
    before = float(grades(release)[2]["total"])
    assert (move["student"], move["before"], move["after"]) == ("3", before, 100)
    assert move["why"].endswith("maximum: a new submission (large WA -> AC)")


@pytest.fixture
def reviewed(course):
    """The first release whose assignments have decisions from the review page."""
    release = Path(__file__).with_name("6a13b98")
    shutil.copytree(release, course.root, dirs_exist_ok=True)
    return release


def test_review_page_opens_with_its_history_and_grades(course, reviewed):
    with reviewing(JUDGE, "hw1") as review:
        history = review.page("history").text
        assert "second.py chosen" in history
        assert "Undone: Cedar, Cy, maximum: score set to 90" in history
        assert "Name the numbers." in review.page("feedback?id=1").text
        assert (
            review.request("download/upload.csv")[1] == (reviewed / "hw1/upload.csv").read_bytes()
        )


@needs_sandbox
def test_regrade_follows_the_stored_assignment_and_decisions(course, reviewed):
    assert command(course, "regrade", "hw1").returncode == 0
    assert grades(course.root) == grades(reviewed)
    kept = (course.root / "hw1/assignment.yaml").read_text()
    assert kept.startswith((reviewed / "hw1/assignment.yaml").read_text())
    assert command(course, "regrade", "hw1").returncode == 0
    assert grades(course.root) == grades(reviewed)


@needs_sandbox
def test_old_decisions_rest_on_the_grading_in_which_they_are_first_opened(course, reviewed):
    """Four students have new work. Birch has a new row that says nothing of lateness."""
    for name in ("ivyida_9_23_add.py", "dogwooddi_LATE_4_16_add.py", "gumgus_LATE_7_30_add.py"):
        shutil.copy("class/ashann_1_11_q2.py", f"class/{name}")
    shutil.copy("class/ashann_1_11_q2.py", "class/cedarcy_LATE_3_31_add.py")
    with open("hw1/overrides.csv", "a") as file:
        file.write("2,add,80,0\n")
    assert command(course, "regrade", "hw1").returncode == 0
    ungraded = [row["student"] for row in grades(course.root) if not row["total"]]
    assert ungraded == ["2", "3", "4", "7", "9"]


@needs_sandbox
@pytest.mark.parametrize("place", ["assignment.yaml", "overrides.csv"])
def test_stated_lateness_replaces_the_day_that_was_assumed(course, reviewed, place):
    assert command(course, "regrade", "hw1").returncode == 0
    path = course.root / "hw1" / place
    if place == "overrides.csv":
        edit(path, "adjust,comment", "adjust,comment,days_late")
    with path.open("a") as file:
        file.write("4,,,,,,,,3\n" if place == "overrides.csv" else "days_late: 3\n")
    assert command(course, "regrade", "hw1").returncode == 0
    assert (grades(reviewed)[3]["total"], grades(course.root)[3]["total"]) == ("115", "95")


def test_old_assignment_that_has_lost_its_settings_is_not_regraded(course, reviewed):
    (course.root / "judge.yaml").unlink()
    edit(course.root / "hw1/assignment.yaml", "\nlate_penalty: 10", "")
    done = command(course, "regrade", "hw1")
    assert (done.returncode, "was graded with a late penalty" in done.stderr) == (2, True)
