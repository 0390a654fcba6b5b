"""Whose a folder is, where no course site is recognised."""

import pytest

from tests.classroom.classes import ADD, BAD
from tests.support import needs_sandbox

pytestmark = pytest.mark.usefixtures("sums")

ROSTER = "id,name\n4001,Ann Lee\n4002,Bo Chen\n4004,Di Eng\n2026,Ed Fox\n4006,张三\n"
FIRST, SECOND = (
    f"512001-88120 - Ann Lee - Sep {t}" for t in ("24, 2026 926 PM", "25, 2026 1017 AM")
)
OTHER = "512044-88120 - Bo Chen - Sep 24, 2026 1159 PM"


def matched(intake, folders, roster=None):
    return intake({f"{folder}/add.py": ADD for folder in folders}, ("add",), roster)


def owners(found):
    return {one.key for one in found.students if one.handed_in and not one.is_unmatched}


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize(("first", "total"), [(BAD, ""), (ADD, "100")])
def test_dated_folders_are_one_students(course, grade, regrade, first, total):
    course.write("roster.csv", ROSTER)
    files = {f"{FIRST}/add.py": first, f"{SECOND}/sum.py": ADD, f"{OTHER}/add.py": ADD}
    assert grade(files, problems=("add",)).totals == {FIRST: total, OTHER: "100"}
    graded = grade(None, "--roster", "roster.csv", problems=("add",))
    assert graded.totals == {"4001": total, "4002": "100", "4004": "", "2026": "", "4006": ""}
    assert regrade("4001,,,,sum.py,the later one").totals["4001"] == "100"


@pytest.mark.parametrize("roster", [None, ROSTER, "id\nzed\n4002"])
@pytest.mark.parametrize(
    "folders",
    [
        (FIRST, SECOND.replace("512001", "512002")),
        ("Ann Lee 2026-09-24 21.26", "Ann Lee 2026-09-25 10.17"),
        ("Ann Lee - 24. Okt. 2026 21h26", "Ann Lee - 25. Okt. 2026 10h17"),
        ("Ann Lee", "Lee, Ann"),
        ("ann_lee_v1", "ann_lee_v2", "AnnLee attempt 3"),
        ("sol", "sol (2)"),
    ],
)
def test_folders_that_may_be_one_persons_are_never_two_grades(intake, folders, roster):
    found = matched(intake, (*folders, "4002"), roster)
    graded = {one.key for one in found.students if one.handed_in} - found.doubts.keys()
    assert len(graded - {"4002"}) <= 1
    assert sum(student.handed_in for student in found.students) == len(folders) + 1


@pytest.mark.parametrize(
    "folders",
    [
        ("s1", "s2", "student_1", "student_2", "project1", "project2"),
        ("Wei Li 4001", "Wei Li 4002"),
        ("ann", "ann_lee", "bo 2026-09-24", "cy 2026-09-24"),
        ("Team 1 Red Sep 24, 2026", "Team 2 Red Sep 25, 2026"),
        [f"intro_lab_{number}" for number in range(12)],
    ],
)
def test_other_folders_are_each_a_student(intake, folders):
    found = matched(intake, folders)
    assert (owners(found), found.doubts) == (set(folders), {})


@pytest.mark.parametrize(
    ("folder", "asked"),
    [
        ("Team 4004/Lee_Ann_alee_88001", {"4001"}),
        ("Team 4004/Quux_Zed_zq_88001", {"4004"}),
        ("4004/Lee_Ann_alee", {"4001", "4004"}),
        ("Lee_Ann_alee_4004", {"4001", "4004"}),
        ("4004-88120 - Zed Quux - Sep 24, 2026 926 PM", {"4004"}),
        ("77001-88120 - Ann Lee - Sep 24, 2026 926 PM", {"4001"}),
    ],
)
def test_number_that_a_name_contradicts_identifies_nobody(intake, folder, asked):
    found = matched(intake, (folder, "4002 Bo Chen"), ROSTER)
    assert owners(found) == {"4002"}
    assert {student.key for student in found.students if student.may_own} == asked


@pytest.mark.parametrize(
    ("folders", "keys"),
    [
        (("Team 4004/Eng_Di_de_88001", "4002/src"), {"4004", "4002"}),
        (("4004/Di Eng and Ann Lee", "4002_hw1_final"), {"4004", "4002"}),
        (("4006_Zhang_San", "4002_binary_search"), {"4006", "4002"}),
        (("4004_deng", "4002_Bo_Chen", "4001_lab2"), {"4004", "4002", "4001"}),
    ],
)
def test_number_that_nothing_contradicts_is_enough(intake, folders, keys):
    found = matched(intake, folders, ROSTER)
    assert (owners(found), found.doubts) == (keys, {})
