"""Whose a hand-in is: teams, worksheets, and numbers that disagree with names."""

import pytest

from tests.classroom.classes import ADD, BAD, HALF
from tests.support import command, edit, needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

ENGLISH = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),"
    "Last modified (grade)\n"
)
GERMAN = (
    "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),"
    "Zuletzt geändert (Bewertung)\n"
)
FRENCH = (
    "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale,Dernière modification (travail),"
    "Dernière modification (note)\n"
)
PEOPLE = (("10", "Ann Ash", "Team_A"), ("11", "Bob Birch", "Team_A"), ("12", "Cy Cedar", "Team B"))
TEAM_FILES = {
    "Team A_12_assignsubmission_file/a.py": ADD,
    "Team B_10_assignsubmission_file/a.py": HALF,
}
CANVAS = "Student,ID,Section,add (7)\nPoints Possible,,,10\n" + "".join(
    f'"{name}",400{n},S,\n' for n, name in enumerate(("Ash, Ann", "Birch, Bob", "Cedar, Cy"), 1)
)
GROUPS = "name,canvas_user_id,user_id,group_name\nAnn,4001,,Team_1\nBob,4002,,Team_1\nCy,4003,,T 2"


def worksheet(header, prefix="Participant ", maximum="50.00", statuses=("Submitted",) * 3):
    return header + "".join(
        f'{prefix}{number},{name},{status},{group},,"{maximum}",-,-\n'
        for (number, name, group), status in zip(PEOPLE, statuses, strict=True)
    )


def upload(course):
    return (course.root / "out/upload.csv").read_text().splitlines()


@pytest.fixture
def graded(course, grade):
    def run(files, roster, *flags):
        course.write("roster.csv", roster)
        return grade(files, "--roster", "roster.csv", *flags, problems=["add"])

    return run


def test_moodle_teams_number_is_no_participants(course, graded):
    result = graded(TEAM_FILES, worksheet(ENGLISH))
    assert [row.split(",")[2] for row in upload(course)[1:]] == ["50.00", "50.00", "25.00"]
    assert "a.py: accepted" in (course.root / "out/feedback/11.html").read_text()
    assert "Allow updating records" in result.done.stdout
    assert "Needs a person" not in result.done.stdout


def test_moodle_team_without_a_group_column_is_nobodys(course, graded):
    result = graded(TEAM_FILES, worksheet(ENGLISH.replace("Group", "Other")))
    assert set(result.totals.values()) == {""}
    assert len(upload(course)) == 1


def test_old_moodle_gives_each_member_a_copy(graded):
    files = {f"Team A-{name}_{n}_assignsubmission_file_/a.py": ADD for n, name, _ in PEOPLE[:1]}
    assert graded(files, worksheet(ENGLISH)).totals == {"10": "100", "11": "100", "12": ""}


def test_german_worksheet_reads_as_the_english_one(course, graded):
    statuses = ("Entwurf (nicht abgegeben)", "Abgegeben", "Abgegeben - 2 Tage 1 Stunde zu spät")
    result = graded(TEAM_FILES, worksheet(GERMAN, "Teilnehmer/in", "50,00", statuses))
    assert result.totals == {"10": "100", "11": "100", "12": "35"}
    assert "a draft" in result.notes["10"]
    assert upload(course)[::3] == [
        "ID,Vollständiger Name,Bewertung,Zuletzt geändert (Bewertung)",
        'Teilnehmer/in12,Cy Cedar,"17,50",-',
    ]


def test_worksheet_in_another_language_is_read_by_position_and_lateness_is_asked(course, graded):
    statuses = ("Remis", "Remis", "Remis - 2 jours en retard")
    result = graded(TEAM_FILES, worksheet(FRENCH, "Participant", "50,00", statuses))
    assert result.totals == {"10": "100", "11": "100", "12": ""}
    assert upload(course)[1] == 'Participant10,Ann Ash,"50,00",-'


def test_blind_marking_makes_no_namesakes(graded):
    files = {f"Participant_{n}_assignsubmission_file/a.py": ADD for n in (10, 11)}
    rows = "".join(f"Participant {n},,100.00,-\n" for n in (10, 11))
    result = graded(files, "Identifier,Grade,Maximum Grade,Last modified (grade)\n" + rows)
    assert (result.totals, set(result.notes.values())) == ({"10": "100", "11": "100"}, {""})


@pytest.mark.parametrize("flags", [["--groups", "groups.csv"], []], ids=["named", "beside"])
def test_canvas_group_gets_its_members_from_a_file(course, graded, flags):
    course.write("groups.csv", GROUPS)
    course.write("out/assignment.yaml", "days_late: 1")
    files = {"team_1_4001_9001_a.py": ADD, "t2_LATE_4003_9002_a.py": ADD}
    assert graded(files, CANVAS, *flags).totals == {"4001": "100", "4002": "100", "4003": "90"}


def test_groups_file_of_another_assignment_is_not_used_unasked(course, graded):
    course.write("groups.csv", GROUPS)
    result = graded({"ashann_4001_9001_a.py": ADD}, CANVAS)
    assert result.totals == {"4001": "100", "4002": "", "4003": ""}
    assert "groups.csv is not used" in result.done.stderr


def test_canvas_group_of_unknown_members_is_pointed_out(graded):
    result = graded({"team_1_4001_9001_a.py": ADD}, CANVAS)
    assert result.totals == {"4001": "100", "4002": "", "4003": ""}
    assert "--groups" in result.done.stdout


def test_canvas_group_whose_uploader_is_in_another_needs_a_person(course, graded):
    course.write("groups.csv", GROUPS)
    assert set(graded({"team_1_4003_9001_a.py": ADD}, CANVAS).totals.values()) == {""}


def test_roster_group_shares_one_members_work_and_decisions(course, graded, regrade):
    roster = "id,group\nann,1\nbo,1\ncy,2\ndi,2\ned,Red\nfay,Red\n"
    files = {"ann.py": ADD, "cy.py": ADD, "di.py": HALF, "Red/a.py": ADD, "Red/b.py": BAD}
    assert list(graded(files, roster).totals.values()) == ["100", "100", "", "", "", ""]
    result = regrade("cy,,,,di.py,asked", "Red,,80,,,talked")
    assert list(result.totals.values()) == ["100", "100", "50", "50", "80", "80"]
    course.write("out/overrides.csv", "student\n")
    edit(course.root / "out/assignment.yaml", "version: 1", "version: 1\nteams: false")
    assert [regrade().totals[who] for who in ("bo", "cy", "di")] == ["", "100", "50"]


def test_groups_of_a_column_with_a_large_one_are_sections(course, graded, regrade):
    roster = "id,group\n" + "".join(f"s{n},{'AB'[n > 10]}\n" for n in range(13))
    result = graded({"s0.py": ADD, "s12.py": ADD}, roster)
    assert [total for total in result.totals.values() if total] == ["100"] * 2
    assert "look like sections" in result.done.stderr
    edit(course.root / "out/assignment.yaml", "version: 1", "version: 1\nteams: true")
    assert list(regrade().totals.values()) == ["100"] * 13


def test_gradescope_submitters_share_the_file_that_is_chosen(grade, regrade):
    index = "submission_1:\n  :submitters: [{':sid': a}, {':sid': b}]\n"
    files = {"submission_metadata.yml": index, "submission_1/x.py": ADD, "submission_1/y.py": BAD}
    assert grade(files, problems=["add"]).totals == {"a": "", "b": ""}
    assert regrade("a,,,,x.py,asked").totals == {"a": "100", "b": "100"}


def test_one_students_number_with_anothers_name_needs_a_person_for_both(graded, regrade):
    files = {"20260001_李四.py": ADD, "20260001_张三.py": HALF, "20260003_王　明.py": ADD}
    result = graded(files, "学号,姓名\n20260001,张三\n20260002,李四\n20260003,王　明\n")
    assert [row["status"] for row in result.rows.values()] == ["flagged"] * 3 + ["graded"]
    result = regrade("20260002,,,,20260001_李四.py,mistyped")
    assert result.totals == {"20260001": "50", "20260002": "100", "20260003": "100"}


def test_name_with_a_full_width_space_is_shown_as_written(course, graded):
    result = graded({"1.py": ""}, "id,name\n1,王　明\n")
    pages = [
        (course.root / "out" / name).read_text() for name in ("report.html", "feedback/1.html")
    ]
    for text in (result.done.stdout, result.rows["1"]["name"], *pages):
        assert "王　明" in text
        assert "u3000" not in text


def owners(found):
    return {student.key for student in found.students if student.handed_in}


@pytest.mark.parametrize(
    ("files", "roster", "keys"),
    [
        (["ashann_4009_9001_a.py"], CANVAS, {"4009"}),
        (["ashann_4009_9001_a.py", "ashann_4001_9002_a.py"], CANVAS, {"4001", "4009"}),
        (["Ann Ash_77_assignsubmission_file/a.py"], worksheet(ENGLISH), {"77"}),
        (["bobby_4002_9001_LATE_4001_101_a.py", "cy_4003_9_a.py"], CANVAS, {"4002", "4003"}),
        (["bo_42_9002_2026_101_a.py"], None, {"42"}),
        (["Lina/a.py", "x/a.py"], "id,name\n1,Li Na\n2,Lina Berg\nx,X", {"Lina", "x"}),
        (
            ["HW_bo_attempt_2026-03-01-10-00-00_x_ann_attempt_2026-03-02-10-00-00_a.py"],
            "id\nann\nbo",
            {"bo"},
        ),
        (["hw1/ann.py", "hw1/bo.py", "hw1/cy.py", "hw1/add.py"], None, {"ann", "bo", "cy", "add"}),
    ],
    ids=[
        "dropped namesake",
        "namesake beside the student",
        "another assignment's worksheet",
        "Canvas name in a file's name",
        "numbers in a file's name",
        "a first name",
        "Blackboard name in a file's name",
        "teacher's file among the class",
    ],
)
def test_hand_in_goes_to_nobody_else(intake, files, roster, keys):
    assert owners(intake(dict.fromkeys(files, ADD), ("add",), roster)) == keys


@pytest.mark.parametrize("email", ["bo@x.edu", ""])
def test_gradescope_student_who_types_anothers_number_is_kept_apart(graded, email):
    people = ("':name': Ann Ash, ':sid': '1'", f"':name': Bobby, ':sid': '1', ':email': '{email}'")
    index = "".join(f"s{n}:\n  :submitters: [{{{who}}}]\n" for n, who in enumerate(people))
    files = {"submission_metadata.yml": index, "s0/add.py": ADD, "s1/add.py": BAD}
    totals = graded(files, "id,name,email\n1,Ann Ash,ann@x.edu\n2,Robert Birch,bo@x.edu").totals
    assert (totals["1"], totals["2"]) == ("100", "")


def test_second_copy_under_a_longer_name_keeps_a_low_score_open(graded, regrade):
    result = graded({"bob.py": BAD, "bob_v2.py": ADD, "bob_marley.py": ADD}, "id\nbob\n")
    assert result.notes["bob"] == "the hand-in bob_v2 may be theirs"
    assert regrade("bob,,,,bob_v2.py,asked").totals == {"bob": "100", "bob_marley": "100"}


def test_team_is_as_late_as_its_earliest_copy(graded):
    files = {f"HW_{who}_attempt_2026-03-0{day}-10-00-00_a.py": ADD for who, day in ("a7", "b1")}
    result = graded(files, "id,team\na,1\nb,1\nc,1", "--due", "2026-03-04 23:59")
    assert set(result.totals.values()) == {"100"}


def test_override_says_whether_it_means_a_team_or_a_student(course, graded, regrade):
    graded({"1.py": ADD, "3.py": ADD}, "id,team\n1,1\n2,1\n3,2\n4,2")
    rows = ("student 3,add,60,,,own", "team 2,add,77,,,all")
    assert regrade(*rows).totals == {"1": "100", "2": "100", "3": "60", "4": "77"}
    edit(course.root / "out/overrides.csv", "team 2", "2")
    assert "'2' is a student and a team" in command(course, "regrade", "out").stderr


def test_moodle_clock_change_counts_from_the_due_time_unless_extended(graded):
    late = "Submitted for grading - 23 hours 30 mins late"
    statuses = (late, f"{late} - Extension granted until: 10 March 2026", "No submission")
    due = ("--due", "2026-03-07 23:59 America/New_York")
    result = graded(TEAM_FILES, worksheet(ENGLISH, statuses=statuses), *due)
    assert result.totals == {"10": "80", "11": "90", "12": "50"}
    assert "against the worksheet" in result.notes["12"]
