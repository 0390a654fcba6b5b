"""A team's feedback reaches its members and nobody else, whichever numbers Moodle goes by."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.classroom.intake.hand_in import HandIn
from judge.classroom.sites.moodle.feedback import names_for_groups
from judge.classroom.sites.site import RosterRow
from tests.classroom.classes import ADD, HALF
from tests.support import needs_sandbox


def receivers(paths, known):
    """As `importziplib.php`: each file goes to the first number in its path that Moodle knows."""
    found = set()
    for path in paths:
        numbers = (folder.split("_")[1] for folder in path.split("/")[:-1])
        found.update(next((known[number] for number in numbers if number in known), ()))
    return found


NUMBERS = st.integers(1, 12).map(str)


@given(st.dictionaries(NUMBERS, NUMBERS, min_size=1, max_size=6), st.sets(NUMBERS, max_size=3))
def test_file_reaches_just_its_team_or_is_left_out(group_of, absent):
    entries = [RosterRow(key, "A_B", (), [], f"Team_{group}") for key, group in group_of.items()]
    groups = {g: [key for key in group_of if group_of[key] == g] for g in group_of.values()}
    teams = {HandIn(g, f"Team {g}"): keys for g, keys in groups.items() if g not in absent}
    names = names_for_groups(teams, entries)
    for hand_in, members in teams.items():
        assert names[hand_in] or hand_in.key in group_of
        for known in (groups, {key: [key] for key in group_of}):
            assert receivers(names[hand_in], known) == (set(members) if names[hand_in] else set())


@needs_sandbox
@pytest.mark.usefixtures("sums")
def test_team_whose_number_is_a_strangers_gets_its_own_page(course, grade):
    people = (("1", "Ann", "Red"), ("2", "Bo", "Red"), ("3", "Cy", "Blue"))
    rows = "".join(f"Participant {n},{name},{group},,100.00,-\n" for n, name, group in people)
    head = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n"
    course.write("sheet.csv", head + rows)
    files = {"Red_3_assignsubmission_file/add.py": ADD, "Blue_9_assignsubmission_file/add.py": HALF}
    grade(files, "--roster", "sheet.csv", problems=("add",))
    with zipfile.ZipFile(course.root / "out/feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    for known in ({"3": "12", "9": "3"}, {"1": "1", "2": "2", "3": "3"}):
        for total, members in ((100, {"1", "2"}), (50, {"3"})):
            paths = [path for path, page in pages.items() if f"Total: {total} of" in page]
            assert receivers(paths, known) == members


def test_team_has_no_name_without_the_worksheet(intake):
    files = {f"{top}_assignsubmission_file/a.py": ADD for top in ("Group A_3", "Labib Ash_4")}
    names = {student.key: student.feedback_name for student in intake(files).students}
    assert names == {"3": "", "4": "Labib Ash_4_assignsubmission_file_/feedback.html"}
