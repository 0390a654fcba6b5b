"""What an assignment remembers, lateness, and what a person decides."""

import contextlib
import shutil
import sqlite3
import venv
from datetime import datetime

import pytest

from judge.classroom.gradebook.lateness import read_deadline
from tests.classroom.classes import ADD, BAD, HALF, MUL
from tests.classroom.conftest import Graded
from tests.support import command, edit, needs_sandbox, snapshot

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

BOTH = ("add", "mul")
LATE = {
    f"HW_{who}_attempt_2026-03-0{day}-10-00-00_{name}.py": text
    for who, day in (("ann", 7), ("bo", 1))
    for name, text in (("add", ADD), ("mul", MUL))
}
DUE = ("--due", "2026-03-04 23:59")


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2026-03-04 23:59", "2026-03-04 23:59:59", 0),
        ("2026-03-04 23:59:00", "2026-03-04 23:59:30", 1),
        ("2026-03-04 23:59", "2026-03-05 00:00:00", 1),
        ("2026-03-04 23:59", "2026-03-05 23:59:30", 1),
        ("2026-03-04 23:59", "2026-03-05T04:59:30Z", 0),
        ("2026-03-05T04:59Z", "2026-03-05 00:00:00", 1),
        ("2026-10-31 20:00", "2026-11-01 19:30:00", 1),  # 24.5 hours
        ("2026-03-07 20:00", "2026-03-08 20:30:00", 2),  # 23.5 hours
        ("2026-11-01 01:30", "2026-11-01T01:10:00-05:00", 1),  # the second 1:10 of that night
        ("2026-11-01T01:10-05:00", "2026-11-01T01:30:00-04:00", 0),
    ],
)
def test_days_late_are_days_begun_on_the_local_clock(due, submitted, days):
    late = read_deadline(due, "America/New_York").days_late(datetime.fromisoformat(submitted))
    assert -(-late // 1) == days


def test_due_time_roster_and_zone_are_remembered(course, grade, regrade, tmp_path):
    course.write("r.csv", "id,name\nann,Ann\nbo,Bo\n")
    first = grade(LATE, *DUE, "--roster", "r.csv", problems=BOTH, env={"TZ": "Asia/Shanghai"})
    assert first.totals == {"ann": "140", "bo": "200"}
    assert "time_zone: Asia/Shanghai" in (course.root / "out/assignment.yaml").read_text()
    again = grade(problems=BOTH)
    assert "--due 2026-03-04 23:59" in again.done.stderr
    elsewhere = regrade(env={"TZ": "America/Lima"}, cwd=tmp_path)
    assert again.rows == elsewhere.rows == first.rows
    assert elsewhere.counts[0] == 0


def test_edits_to_the_assignment_count_and_survive_the_next_grade(course, grade, regrade):
    grade(LATE, *DUE, problems=BOTH)
    path = course.root / "out/assignment.yaml"
    edit(path, "problems: [add, mul]", "problems:\n  - add\n  - mul\n# agreed\nweights: {mul: 2}")
    path.write_bytes(
        (path.read_text() + "late_penalty: 5\n").replace("\n", "\r\n").encode("utf-16")
    )
    graded = regrade()
    assert graded.totals == {"ann": "255", "bo": "300"}
    assert graded.why["ann"] == "the weights changed; the late penalty went from 10% to 5%"
    graded = grade({}, "--due", "2026-03-06 23:59", problems=["mul"])
    assert graded.totals == {"ann": "190", "bo": "200"}
    assert "problems: [mul]\n# agreed\n" in path.read_text()
    assert regrade().rows == graded.rows


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version: 1", "version: 2", "a later judge"),
        ("version: 1", "late_penality: 3", "Did you mean 'late_penalty'?"),
        ("version: 1", "weights: {ad: 2}", "Did you mean 'add'?"),
        ("2026-03-04 23:59", "4 March", "not a date and time"),
        ("time_zone: ", "time_zone: Mars/", "no time zone"),
        ("source: class", "source: gone", "gone: no such folder"),
    ],
)
@pytest.mark.slow
def test_mistake_in_the_assignment_changes_nothing(course, grade, old, new, words):
    grade(LATE, *DUE, problems=BOTH)
    edit(course.root / "out/assignment.yaml", old, new)
    before, done = snapshot(course.root / "out"), command(course, "regrade", "out")
    assert (done.returncode, snapshot(course.root / "out")) == (2, before)
    assert words in done.stderr


def test_penalties_are_not_lifted_when_their_due_time_is_on_no_record(course, grade):
    assert "no due time" in grade(LATE, problems=BOTH).done.stderr
    grade({}, *DUE, problems=BOTH)
    (course.root / "out/assignment.yaml").unlink()
    (course.root / "out/backup/assignment.yaml").unlink()
    assert "Run judge grade" in command(course, "regrade", "out").stderr
    assert "Give --due once more" in grade(problems=BOTH, code=2).done.stderr


def test_extension_for_one_problem_leaves_the_other_late(grade, regrade):
    grade(LATE, *DUE, problems=BOTH)
    graded = regrade("ann,add,,3,,ill")
    assert (graded.totals["ann"], graded.why) == ("170", {"ann": "extension of 3 d for add (ill)"})


def test_scores_by_hand_settle_doubts_and_absence(course, grade, regrade):
    course.write("r.csv", "id\nann\nbo\ncy\n")
    files = {"ann/add.py": "", "ann/mul.py": MUL, "cy/add.py": BAD}
    assert grade(files, "--roster", "r.csv", problems=BOTH).totals == {
        "ann": "",
        "bo": "",
        "cy": "0",
    }
    graded = regrade("ann,add,30,,,seen", "bo,add,70,,,on paper", "cy,add,110,,,elegant")
    assert graded.totals == {"ann": "130", "bo": "70", "cy": "110"}
    assert "Needs a person" not in graded.done.stdout
    assert "line 4: 110 is a bonus" in graded.done.stderr


def test_full_marks_with_a_failed_sample_stand_and_point_at_the_tests(grade):
    graded = grade(
        {"ann.py": ADD.replace("a + b", "(a + b) * (a > 1)"), "bo.py": HALF}, problems=["add"]
    )
    assert graded.totals["ann"] == "100"
    assert "the secret tests miss something" in graded.done.stdout


def test_result_is_run_again_when_the_interpreter_or_its_packages_change(course, grade, regrade):
    for name in ("one", "two"):
        venv.create(course.root / name, symlinks=True)
    course.write("judge.yaml", "python: one/bin/python")
    files = {"ann.py": "from extra import X\nassert X\n" + ADD, "bo.py": "assert 0\n" + ADD}
    assert grade(files, problems=["add"]).totals == {"ann": "", "bo": "0"}
    site = next(course.root.glob("one/lib/python*/site-packages"))
    module = course.write(site / "extra/__init__.py", "X = 1")
    assert "their packages changed" in regrade().why["ann"]
    assert regrade().counts[0] == 0
    module.write_text("X = None")
    assert regrade().totals["ann"] == "0"
    module.write_text("X = 1")
    course.write("judge.yaml", "python: two/bin/python")
    assert regrade().totals == {"ann": "", "bo": "0"}
    course.write("judge.yaml", "python: one/bin/python\nlanguages: {python: {run: python3 -O}}")
    assert regrade().totals == {"ann": "100", "bo": "100"}


def test_result_is_run_again_when_a_file_beside_the_program_changes(grade):
    files = {
        "ann/a.py": "assert open('d.txt').read() == '1'\n" + ADD,
        "ann/d.txt": "",
        "bo/a.py": ADD,
    }
    assert grade(files, problems=["add"]).totals["ann"] == "0"
    assert grade({"ann/d.txt": "1"}, problems=["add"]).totals["ann"] == "100"


@pytest.mark.slow
def test_locked_store_says_who_holds_it(course, grade):
    grade({"ann.py": ADD, "bo.py": ADD}, problems=["add"])
    with contextlib.closing(sqlite3.connect("out/grading.sqlite")) as viewer:
        viewer.execute("BEGIN EXCLUSIVE")
        assert "close the other program" in grade(problems=["add"], code=3).done.stderr


@pytest.mark.slow
def test_course_is_found_again_from_elsewhere_and_after_a_move(course, grade, tmp_path):
    for name, text in LATE.items():
        course.write(f"class/{name}", text)
    words = ("grade", course.root / "class", course.root / "problems/add", "--out")
    course.cli(*words, "out", *DUE)
    assert course.cli(*words, course.root / "out", cwd=tmp_path).returncode == 0
    assert Graded(course.root / "out").totals["ann"] == "70"
    copy = shutil.copytree(course.root, tmp_path / "copy")
    (copy / "class/HW_bo_attempt_2026-03-01-10-00-00_add.py").write_text(HALF)
    course.cli("regrade", copy / "out")
    assert Graded(copy / "out").totals == {"ann": "70", "bo": "50"}
