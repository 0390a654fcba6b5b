"""A decision holds only for what the person saw."""

import shutil

import pytest

from tests.classroom.classes import ADD, BAD, HALF, MUL
from tests.classroom.conftest import Graded
from tests.support import command, edit, needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

ROSTER = "id,name,team\nann,Ann,\nbo,Bo,\ncy,Cy,red\ndi,Di,red\n"
KEEP, TAKE_BACK = "Keep what was decided", "Go by the tests now"


@pytest.fixture
def start(course, grade, review):
    def run(files, problems=("add",)):
        course.write("roster.csv", ROSTER)
        grade(files, "--roster", "roster.csv", problems=problems)
        return review()

    return run


def totals(server, *keys):
    rows = server.request("download/grades.csv")[1].decode().splitlines()
    found = {row.split(",")[0]: row.split(",")[2] for row in rows}
    return [found[key] for key in keys]


def test_score_is_asked_about_once_its_test_is_fixed(course, start, regrade):
    course.write("problems/add/secret/large/1.ans", "71")
    server = start({f"{who}/add.py": ADD for who in ("ann", "bo", "red")})
    server.press("student?id=ann", "Set", score="60")
    regrade("bo,add,60,,,pity")
    course.write("problems/add/secret/large/1.ans", "70")
    graded = regrade()
    assert graded.totals == {"ann": "", "bo": "", "cy": "100", "di": "100"}
    assert "50 then, 100 now" in graded.done.stdout and "give it a new reason" in graded.done.stdout
    server.press("", KEEP)
    server.press("", TAKE_BACK)
    assert totals(server, "ann", "bo") == ["60", "100"]
    assert "set aside: override: add = 60 (pity)" in regrade().notes["bo"]
    edit(course.root / "out/overrides.csv", "pity", "copied from Cy")
    assert regrade().totals["bo"] == "60"
    assert "Edit that file" in server.press("history", "Undo", action="5", status=422)


def test_new_row_rests_on_the_grading_before_it(course, grade, regrade):
    grade({"ann/add.py": BAD, "bo/add.py": BAD}, problems=("add",))
    course.write("class/ann/add.py", ADD)
    course.write("class/cy/add.py", BAD)
    graded = regrade("ann,add,20", "bo,add,20", "cy,add,20")
    assert graded.totals == {"ann": "", "bo": "20", "cy": "20"}
    edit(course.root / "out/overrides.csv", "ann,add,20\n", "")
    assert regrade().totals["ann"] == "100"


def test_score_beside_a_chosen_file_is_about_that_file(grade, regrade):
    grade({"ann/one.py": ADD, "ann/two.py": HALF, "bo/add.py": ADD}, problems=("add",))
    assert regrade("ann,add,55,,two.py").totals["ann"] == regrade().totals["ann"] == "55"


def test_only_files_that_could_be_for_the_problem_count_and_by_content(course, start, regrade):
    server = start({"ann/add.py": HALF, "ann/mul.py": BAD}, ("add", "mul"))
    server.press("student?id=ann", "Set", score="80")
    course.write("class/ann/mul.py", MUL)
    (course.root / "class/ann/add.py").rename("class/ann/Add (1).py")
    assert regrade().totals["ann"] == "180"
    course.write("class/ann/notes.pdf", "%PDF")
    assert regrade().totals["ann"] == ""


@pytest.mark.slow
def test_chosen_file_is_asked_about_when_another_changes(course, start, regrade):
    server = start({"red/one.py": HALF, "red/two.py": BAD})
    server.press("", "Grade this one")
    course.write("class/red/two.py", ADD)  # by one character
    assert regrade().totals["cy"] == ""
    queue = server.page().text
    then, now = queue.partition("When it was decided")[2].split(" Now ")
    assert "a - b" in then and "a - b" not in now and "two.py accepted earns 100" in now
    server.press("", KEEP)
    assert totals(server, "cy", "di") == ["50", "50"]
    server.press("history", "Undo", for_all="yes")
    server.press("", TAKE_BACK)
    server.press("", "Grade this one", 1)
    assert totals(server, "cy", "di") == ["100", "100"]


def test_row_whose_file_is_gone_holds_back_only_its_student(course, grade, regrade):
    grade({"ann/one.py": HALF, "ann/two.py": BAD, "bo/add.py": ADD}, problems=("add",))
    regrade("ann,add,,,one.py")
    (course.root / "class/ann/one.py").rename("class/ann/three.py")
    assert regrade().totals == {"ann": "", "bo": "100"}


@pytest.mark.parametrize("name", ["anne", "ann"])
@pytest.mark.slow
def test_owner_is_asked_about_when_they_upload_again(course, start, regrade, name):
    server = start({"anne/add.py": HALF, "bo/add.py": ADD})
    server.press("student?id=anne", "It is theirs", owner="ann")
    assert "Total 50" in server.page("student?id=anne").text
    course.write(f"class/{name}/add.py", ADD)
    assert regrade().totals["ann"] == ""
    server.press("student?id=ann", "It is still theirs")
    if name == "ann":
        server.press("student?id=ann", "Grade this one")
    assert totals(server, "ann") == ["100"]


def test_corrupt_zip_can_be_given_to_its_owner(start):
    server = start({"anne/work.zip": "no zip", "bo/add.py": ADD})
    server.press("student?id=anne", "It is theirs", owner="ann")
    assert "work.zip" in server.page("student?id=ann").text
    assert "anne" not in server.request("download/grades.csv")[1].decode().split("\n")[2][:4]
    server.press("student?id=ann", "Give 0")
    assert totals(server, "ann") == ["0"]


def test_zero_for_nothing_spares_who_was_decided_or_has_handed_in_since(course, start, regrade):
    server = start({"red/add.py": ADD})
    old_tab = server.page("return")
    assert "Ann; Bo" in old_tab.text
    server.press("student?id=ann", "Set", score="85")
    assert "Ann changed after" in server.press(old_tab, "Give them 0", status=409)
    server.press("return", "Give them 0")
    course.write("class/bo/add.py", ADD)
    assert [regrade().totals[key] for key in ("ann", "bo")] == ["85", ""]
    assert "1 student in the queue" in server.page("return").text


def test_comment_counts_once_however_it_is_given_or_changed(start):
    server = start({"ann/add.py": HALF, "bo/add.py": HALF + "# mine\n"})
    server.press("mistakes", "Comment", text="Big numbers.", points="-10")
    server.press("mistakes", "Comment", text="big  numbers.", points="-8")
    server.press("student?id=ann", "−8 big  numbers.", line="2")
    assert totals(server, "ann", "bo") == ["42", "42"]
    server.press("student?id=ann", "Change only here", points="-3")
    assert totals(server, "ann", "bo") == ["47", "42"]
    server.press("student?id=bo", "Comment", points="-.5")
    assert "-0.5" in server.page("comments").html
    assert "count twice" in server.press("comments", "Change", -1, text="Big numbers.", status=422)


def test_comment_that_another_tab_removed_cannot_be_edited(start):
    server = start({"ann/add.py": HALF})
    server.press("student?id=ann", "Comment", text="Why?", points="-1")
    old_tab = server.page("student?id=ann")
    server.press("student?id=ann", "Remove")
    assert "nobody has that comment" in server.press(old_tab, "Change", text="So?", status=409)


def test_removing_what_a_team_was_given_is_a_choice(start):
    server = start({"red/add.py": HALF})
    server.press("student?id=cy", "Set", score="80")
    server.press("student?id=cy", "Remove", answer="Only for Cy")
    assert totals(server, "cy", "di") == ["50", "80"]
    server.press("history", "Undo")
    server.press("student?id=cy", "Remove", answer="Remove it for them all")
    assert totals(server, "cy", "di") == ["50", "50"]


def test_more_than_full_marks_is_a_question(start, regrade):
    server = start({"ann/add.py": ADD, "bo/add.py": HALF})
    assert "Ann would have 105 of 100" in server.press(
        "student?id=ann", "Comment", points="5", status=428
    )
    server.press("student?id=bo", "Comment", points="5")
    assert totals(server, "ann", "bo") == ["100", "55"]
    server.press("student?id=ann", "Comment", points="5", answer="It is a bonus")
    server.press("student?id=ann", "Comment", text="Well done.")
    assert totals(server, "ann") == ["105"]
    assert "adds 5 to full marks" in regrade("ann,,,,,,5", "bo,,,,,,-5").done.stdout


def test_lateness_that_canvas_leaves_open_is_asked_once(course, grade, regrade, review):
    files = {"ann_LATE_1_11_add.py": ADD, "bo_LATE_2_21_add.py": ADD, "cy_3_31_add.py": ADD}
    graded = grade(files, problems=("add",))
    assert graded.totals == {"1": "", "2": "", "3": "100"}
    assert graded.done.stdout.count("does not say by how many days") == 1
    server = review()
    server.press("", "Set", days="4")
    server.press("", "Count that for the class", days="2")
    course.write("class/di_LATE_4_41_add.py", ADD)
    assert regrade().totals == {"1": "60", "2": "80", "3": "100", "4": "80"}
    server.press("", "Ask again")
    edit(course.root / "out/assignment.yaml", "version: 1", "version: 1\ndays_late: 1")
    assert regrade("4,,,,,,,,,3").totals == {"1": "60", "2": "90", "3": "100", "4": "70"}


def test_row_for_late_work_must_say_whether_the_penalty_applies(grade, regrade, review):
    files = {f"HW_{who}_attempt_2026-03-05-10-00-00_add.py": ADD for who in ("ann", "bo", "cy")}
    grade(files, "--due", "2026-03-04 23:59", problems=("add",))
    graded = regrade("ann,add,95", "bo,add,95,,,,,,Yes", "cy,add,95,,,,,,no")
    assert graded.totals == {"ann": "", "bo": "85.5", "cy": "95"}
    review().press("", "Reduce it for lateness")
    assert regrade().totals["ann"] == "85.5"


def test_assignment_that_is_moved_keeps_its_settings_or_stops(course):
    (course.root / "judge.yaml").unlink()
    course.write("course/judge.yaml", "grading: {weights: {add: 2}}")
    source, add = course.write("class/ann.py", ADD).parent, course.root / "problems/add"
    command(course, "grade", source, add, "--out", "hw", cwd=course.root / "course")
    (course.root / "other").mkdir()
    shutil.move("course/hw", "other")
    assert "judge finds none" in command(course, "regrade", "other/hw").stderr
    course.write("other/judge.yaml", "version: 1")
    assert "which differs" in command(course, "regrade", "other/hw").stderr
    shutil.copy("other/hw/backup/judge.yaml", "other")
    assert command(course, "regrade", "other/hw").returncode == 0
    assert Graded(course.root / "other/hw").totals == {"ann": "200"}


def test_starter_code_is_remembered(course, grade, review):
    grade({"ann.py": ADD, "bo.py": HALF}, problems=("add",))
    review("--starter", course.write("given/start.py", BAD)).end()
    grade({}, problems=("add",))
    assert "starter: given/start.py" in (course.root / "out/assignment.yaml").read_text()
    (course.root / "given/start.py").unlink()
    assert "start.py" in command(course, "similar", "out").stderr


@pytest.mark.slow
def test_row_is_watched_whatever_became_of_a_chosen_file(course, start, regrade):
    server = start({"ann/a.py": BAD, "ann/b.py": HALF, "bo/a.py": BAD, "bo/b.py": HALF})
    regrade("ann,add,,,a.py")
    for who in ("ann", "bo"):
        course.write(f"class/{who}/a.py", HALF + "# again\n")
    regrade("bo,add,40,,a.py")
    assert "add = 40 in overrides.csv" in server.page("student?id=bo").text
    server.press("student?id=ann", TAKE_BACK)
    assert regrade("ann,add,40").totals["ann"] == "40"
    course.write("class/ann/a.py", ADD)
    assert regrade().totals["ann"] == ""


def test_score_beside_a_claim_is_about_the_claimed_hand_in(start, regrade):
    start({"anne/add.py": HALF, "bo/add.py": ADD})
    assert regrade("ann,add,60,,anne/add.py").totals["ann"] == "60"


@pytest.mark.slow
def test_score_is_asked_about_when_a_second_run_or_the_maximum_changes(course, start, regrade):
    course.write("problems/add/secret/large/1.ans", "71")
    start({"ann/add.py": ADD + "exit(1)\n", "bo/add.py": BAD, "red/add.py": BAD})
    regrade("ann,add,40", "bo,,80", "red,,0")
    course.write("problems/add/secret/large/1.ans", "70")
    edit(course.root / "out/assignment.yaml", "version: 1", "version: 1\nweights: {add: 0.5}")
    graded = regrade()
    assert graded.totals == {"ann": "", "bo": "", "cy": "0", "di": "0"}
    assert "or 100 for another file or a second run" in graded.notes["ann"]
    assert "the points to earn have changed" in graded.notes["bo"]


@pytest.mark.slow
def test_comment_on_a_hand_in_that_is_anothers_reaches_nobody(course, start, regrade):
    server = start({"anon/add.py": HALF, "red/add.py": ADD})
    server.press("student?id=anon", "It is theirs", owner="ann")
    server.press("student?id=ann", "Comment", text="Why 50?", line="2")
    server.press("student?id=ann", "Remove")
    server.press("student?id=anon", "It is theirs", owner="bo")
    course.write("class/ann/add.py", ADD)
    assert "no longer theirs, so it is not sent" in regrade().done.stdout
    feedback = (course.root / "out/feedback/ann.html").read_text()
    assert "Why 50?" not in feedback and "min(a + b, 50)" not in feedback


def test_emptied_course_settings_stop_grading_and_keep_their_backup(course, grade):
    grade({"ann.py": ADD, "bo.py": BAD}, problems=("add",))
    course.write("judge.yaml", "")
    assert "judge.yaml is empty" in command(course, "regrade", "out").stderr
    assert "late_penalty" in (course.root / "out/backup/judge.yaml").read_text()


@pytest.mark.slow
def test_touching_up_a_row_answers_no_question(course, start, regrade):
    server = start({"ann/add.py": HALF, "bo/add.py": HALF})
    regrade("ann,add,,,,,-3,Indent.", "bo,add,40,,,,,,")
    for who in ("ann", "bo"):
        course.write(f"class/{who}/add.py", ADD)
    regrade()
    server.press("student?id=ann", TAKE_BACK)
    edit(course.root / "out/overrides.csv", "Indent.", "Indentation.")
    edit(course.root / "out/overrides.csv", "40,,,,,,", "40,,,,,,no")
    assert [regrade().totals[who] for who in ("ann", "bo")] == ["", ""]
