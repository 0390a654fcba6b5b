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
        ("7002_Al_Ash_20260924", "7002_Al_Ash_20260925"),
        ("Al_Ash_20260924_101500", "Al_Ash_20260925_093000"),
        ("7002_20260924", "7002_20260925"),
        ("Bob Stone", "Bob Stone resubmit", "nochmal Bob Stone"),
        ("Ann Lee", "Ann Lee encore"),
        ("张伟", "张伟补交"),
        ("张三", "补交张三"),
    ],
)
def test_folders_that_may_be_one_persons_are_never_two_grades(intake, folders, roster):
    found = matched(intake, (*folders, "4002"), roster)
    graded = {one.key for one in found.students if one.handed_in} - found.flags.keys()
    assert len(graded - {"4002"}) <= 1
    assert sum(student.handed_in for student in found.students) == len(folders) + 1


@pytest.mark.parametrize(
    "folders",
    [
        ("s1", "s2", "student_1", "student_2", "project1", "project2"),
        ("Wei Li 4001", "Wei Li 4002"),
        ("s1", "s10", "s11", "Li Li", "Li Wei", "Ann Lee", "Ann Leeson"),
        ("20260107", "20260108", "20260109_Zhang_San", "20260110_Li_Si"),
        ("stu20260107", "stu20260108", "stu20260109"),
        ("01 张伟", "02 张伟明", "2026_Ann_Lee", "2026_Bo_Lee"),
        ("张伟", "张伟明", "ann_lee", "ann_lee_smith"),
        ("ann", "ann_lee", "bo 2026-09-24", "cy 2026-09-24"),
        ("Team 1 Red Sep 24, 2026", "Team 2 Red Sep 25, 2026"),
        [f"intro_lab_{number}" for number in range(12)],
    ],
)
def test_other_folders_are_each_a_student(intake, folders):
    found = matched(intake, folders)
    assert (owners(found), found.flags) == (set(folders), {})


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
    assert (owners(found), found.flags) == (keys, {})


def test_one_number_and_name_with_different_additions_is_one_grade(intake):
    found = matched(intake, ("7002_Al_Ash_early", "7002_Al_Ash_redo", "7003_Bo_Ng", "7004_Cy_Ng"))
    assert "7002_Al_Ash_early" in found.flags
    assert owners(found) == {"7002_Al_Ash_redo", "7003_Bo_Ng", "7004_Cy_Ng"}


def test_roster_tells_a_name_from_a_longer_one(intake):
    roster = "id,name\n1,张伟\n2,张伟明\n3,Ann Lee\n4,Mary Ann Lee\n"
    found = matched(intake, ("张伟", "张伟明", "Ann Lee", "Mary Ann Lee"), roster)
    assert (owners(found), found.flags) == ({"1", "2", "3", "4"}, {})


def test_dated_folders_with_a_short_number_are_one_students(intake):
    folders = [f"513-88 - Ann Lee - Sep {day}, 2026 926 PM" for day in (24, 25)]
    found = matched(intake, (*folders, "514-88 - Bo Chen - Sep 24, 2026 926 PM"), ROSTER)
    assert (owners(found), found.flags) == ({"4001", "4002"}, {})


SECTIONS = [
    "Section A/Ann Lee/add.py|Section A/Bo Chen/add.py|Section B/Di Eng/add.py|Section B/张三/a.py",
    "hw/1班/4001/add.py|hw/1班/4002/main.py|hw/2班/4004/x.py|hw/2班/4006/y.py",
    "Mon/class/4001_Ann_Lee/add.py|Mon/class/4002_Bo/add.py|Mon/class/4004/a.py|Tue/张三/add.py",
    "Room A/Ann Lee.py|Room A/Bo Chen.py|Room B/Di Eng.py|Room B/张三.py",
    "Ann Lee/add.py|Bo Chen/add.py|overdue/Di Eng/add.py|overdue/张三/add.py",
]


@pytest.mark.parametrize("paths", SECTIONS)
def test_students_in_sections_are_found_by_the_roster(intake, paths):
    keys = ("4001", "4002", "4004", "4006")
    files = {path: f"# {key}\n{ADD}" for path, key in zip(paths.split("|"), keys, strict=True)}
    found = intake(files, ("add",), ROSTER)
    assert (owners(found), found.flags) == (set(keys), {})
    for student in (student for student in found.students if student.handed_in):
        assert student.work["add"].source.main_text.decode() == f"# {student.key}\n{ADD}"


@pytest.mark.parametrize("roster", [None, "id\nzed\n"])
@pytest.mark.parametrize(
    ("paths", "asked"),
    list(
        zip(
            SECTIONS,
            ("Section A|Section B", "1班|2班", "Mon", "Room A|Room B", "overdue"),
            strict=True,
        )
    ),
)
def test_folder_that_may_hold_several_students_has_no_grade(intake, paths, asked, roster):
    found = intake(dict.fromkeys(paths.split("|"), ADD), ("add",), roster)
    assert found.flags.keys() == set(asked.split("|"))
    assert all("several students" in flags[0] for flags in found.flags.values())


def test_name_in_two_sections_goes_to_a_person(intake):
    found = matched(intake, ("A/Ann Lee", "A/Bo Chen", "B/Ann Lee", "B/Di Eng"), ROSTER)
    assert owners(found) == {"4002", "4004"}
    assert found.flags.keys() == {"4001", "Ann Lee (A)", "Ann Lee (B)"}


@pytest.mark.parametrize(
    "paths",
    [
        "ann/add/main.py ann/mul/main.py bo/add/main.py bo/mul/main.py",
        "ann/sums/add.py ann/times/mul.py bo/plus/add.py bo/product/mul.py",
        "ann/loops/main.py ann/sums/add.py bo/loops/main.py bo/sums/add.py",
        "ann/week1/a.py ann/week2/add.py bo/set1/b.py bo/set2/add.py",
        "ann/v1/add.py ann/v2/add.py bo/old/add.py bo/final/add.py",
        "ann/fast/add.py ann/simple/add.py bo/add.py cy/add.py",
        "s1/add.py s1/pond.py s1/frog.py s2/add.py s2/grid.py s2/cell.py",
    ],
)
def test_students_own_folders_are_no_students(intake, paths):
    found = intake(dict.fromkeys(paths.split(), ADD), ("add", "mul"))
    assert owners(found) == {path.partition("/")[0] for path in paths.split()}
    assert not any(student.flags for student in found.students)
