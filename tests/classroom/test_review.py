"""`judge review`, used through its forms. The tests in a browser are in test_review_page.py."""

import csv
import io
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

from judge.classroom.out_folder import locked
from tests.classroom.classes import ADD, BAD, HALF, MUL
from tests.classroom.conftest import Graded
from tests.reviewing import InProcessReview
from tests.support import command, needs_sandbox, wait_until

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
ROSTER = "Student,ID,Section,add (7)\nPoints Possible,,,10\n" + "".join(
    f"{name},{number},S,\n" for number, name in enumerate(NAMES, 1)
)
FILES = {
    "ann_1_11_add.py": ADD,
    "bo_LATE_2_21_add.py": HALF,
    "cy_3_31_add.py": HALF + "# mine\n",
    "di_4_41_one.py": ADD,
    "di_4_42_two.py": HALF,
    "ed_5_51_report.pdf": "%PDF-1.4 mine",
}


@pytest.fixture
def open_page(course):
    """Open the review page within this process, for tests that are not about the server."""
    return lambda: InProcessReview(course.root / "out")


@pytest.fixture
def start(course, grade, open_page):
    """Grade the class of FILES, and open its page. Pass `review` to start a real server."""

    def run(opener=open_page, **more):
        course.write("book.csv", ROSTER)
        course.write("out/assignment.yaml", "days_late: 1")
        grade(FILES | more, "--roster", "book.csv", problems=("add",))
        return opener()

    return run


def totals():
    """Return the totals as they would be uploaded, out of 10."""
    with open("out/upload.csv", encoding="utf-8-sig") as file:
        return {row[0]: float(row[-1]) for row in csv.reader(file) if row[0] in NAMES}


def feedback(course, key):
    return (course.root / f"out/feedback/{key}.html").read_text()


@pytest.mark.slow
def test_queue_is_emptied_by_one_action_each_and_the_files_follow(course, start, review):
    server = start(review, **{"florence_77_71_add.py": HALF})
    assert totals() == {"Ann": 10, "Bo": 4.5, "Cy": 5}
    text = server.page().text
    assert "What needs a person (2)" in text
    assert "one.py accepted earns 100" in text and "two.py wrong answer earns 50" in text
    assert server.request("original?id=5&path=ed_5_51_report.pdf") == (200, b"%PDF-1.4 mine")
    assert "Di: no grade → 50" in server.press("", "Grade this one", 1)
    server.press("", "Set", score="12,5")
    server.press("", "It is theirs", owner="6")
    assert totals() == {"Ann": 10, "Bo": 4.5, "Cy": 5, "Di": 5, "Ed": 1.25, "Flo": 5}
    assert "What needs a person (0)" in server.page().text
    returned = zipfile.ZipFile(io.BytesIO(server.request("download/feedback.zip")[1]))
    assert len(returned.namelist()) == 5  # Canvas would send Flo's to user 77
    assert b"Total: 12.5 of 100" in returned.read("ed_5_51_feedback.txt")
    assert not (course.root / "out/feedback/77.html").exists()
    server.press("history", "Undo", -1)
    assert "Di" not in totals()
    server.press("history", "Undo")
    assert server.end() == (0, "")
    assert Graded(course.root / "out").totals["4"] == "50"
    assert "two.py" in (course.root / "out/report.html").read_text()
    piecemeal = Graded(course.root / "out").results
    assert command(course, "regrade", "out").returncode == 0
    whole = Graded(course.root / "out").results
    assert (piecemeal["students"], piecemeal["files"]) == (whole["students"], whole["files"])


def test_comment_is_reused_changed_for_all_and_undone(course, start):
    review = start()
    review.press("student?id=1", "Comment", text="Name it.", points="−5", line="2")
    review.press("mistakes", "−5 Name it.")
    assert totals() == {"Ann": 9.5, "Bo": 4.05, "Cy": 4.5}
    stale = review.page("student?id=4")
    typed = {"text": "Name it well.", "points": "-10"}
    assert "Ann; Bo; Cy" in review.press("comments", "Change for all 3", status=428, **typed)
    review.press("comments", "Change for all 3", answer="Change it for them all", **typed)
    assert "decided otherwise" in review.press(stale, "−5 Name it.", status=409)
    assert totals() == {"Ann": 9, "Bo": 3.6, "Cy": 4}
    assert all("Name it well." in feedback(course, key) for key in "123")
    review.press("student?id=3", "Change only here", points="+2")
    assert "First undo this later" in review.press("history", "Undo", 2, status=409)
    review.press("history", "Undo", -1)
    review.press("student?id=2", "Give", days="1", reason="in hospital")
    assert totals() == {"Ann": 10, "Bo": 4, "Cy": 5.2}
    assert "hospital" not in feedback(course, 2)
    for button, typed, said in (
        ("Comment", {"text": " "}, "Write a comment"),
        ("Comment", {"points": "five"}, "not a number"),
        ("Comment", {"points": "-500"}, "more than twice"),
        ("Comment", {"text": "x", "line": "3"}, "has lines 1 to 2"),
        ("Comment", {"text": "x" * 5001}, "Keep to 5,000"),
        ("Set", {"score": "-5"}, "0 or more"),
        ("Set", {"score": "nan"}, "not a number"),
        ("Give", {"days": "1e9"}, "from 0 to 366"),
    ):
        assert said in review.press("student?id=1", button, status=422, **typed)
    review.press("return", "Give them 0")
    assert totals() == {"Ann": 10, "Bo": 4, "Cy": 5.2, "Flo": 0}


@pytest.mark.slow
def test_decisions_outlast_a_kill_a_rejudge_and_a_new_upload(course, start, review):
    first = start(review)
    first.press("student?id=3", "Comment", text="Why 50?", points="-1", line="2")
    first.press("student?id=2", "Set", score="80")
    first.press("", "Grade this one")
    first.press("", "Give 0")
    first.process.kill()
    first.process.wait()
    right = {"Ann": 10, "Bo": 7.2, "Cy": 4.9, "Di": 10, "Ed": 0}
    assert totals() == right
    (course.root / "out/grading.sqlite").unlink()
    assert command(course, "regrade", "out", "--rejudge").returncode == 0
    assert totals() == right
    second = review()
    old_page = second.page("student?id=3")
    course.write("class/cy_3_31_add.py", ADD)
    course.write("class/di_4_43_three.py", BAD)
    course.write("class/ed_5_51_report.pdf", "%PDF-1.4 a longer one")
    assert command(course, "regrade", "out").returncode == 0
    assert "Cy changed after" in second.press(old_page, "Comment", text="Late", status=409)
    assert "since replaced" in feedback(course, 3) and "min(a + b, 50)" in feedback(course, 3)
    assert totals() == {"Ann": 10, "Bo": 7.2}
    assert "What needs a person (3)" in second.page().text


@pytest.mark.slow
def test_two_tabs_two_servers_and_a_regrade_lose_nothing(course, start, review):
    one, other = start(review), review()
    stale = other.page("student?id=1")
    one.press("student?id=1", "Set", score="90")
    assert "Ann changed after" in other.press(stale, "Set", score="70", status=409)

    def comment(number):
        server, status = (one, other)[number % 2], 409
        while status == 409:  # as a person would, once they have looked again
            page = server.page("student?id=1")
            action, fields = page.filled("Comment", text=f"c{number}", points="-1")
            status, _ = server.request(action, urlencode(fields).encode())
        assert status == 200

    with ThreadPoolExecutor(5) as pool:
        regrade = pool.submit(course.cli, "regrade", "out", "--rejudge")
        list(pool.map(comment, range(12)))
        assert regrade.result().returncode == 0
    with locked(course.root / "out"):
        assert "another judge is grading" in one.press("", "Grade this one", status=422)
        comment(12)
    assert (one.end(), other.end()) == ((0, ""), (0, ""))
    assert totals() == {"Ann": 7.7, "Bo": 4.5, "Cy": 5}
    assert len(Graded(course.root / "out").results["students"][0]["comments"]) == 13


def test_overrides_show_at_once_and_a_disagreement_needs_a_person(course, start):
    review = start()
    review.press("student?id=1", "Set", score="90")
    review.press("student?id=3", "Set", score="60")
    rows = "Student;Problem;Score;Adjust;Comment\r\n1;add;80;;\r\n3;add;70;;\r\n2;;;-2,5;Née\r\n"
    path = course.write("out/overrides.csv", content := rows.encode("utf-16"))
    assert "disagree on the score: 80 or 90" in review.page().text
    review.request("download/upload.csv")
    assert totals() == {"Bo": 4.28}
    assert "Née" in feedback(course, 2)
    review.press("", "Keep this page's 90")
    review.press("", "Use 70 from overrides.csv")
    assert totals() == {"Ann": 9, "Bo": 4.28, "Cy": 7}
    assert path.read_bytes() == content
    path.write_text("student,score\n1,lots\n")
    assert "line 2: score must be a number" in review.page(status=422).text
    assert review.request("download/upload.csv")[0] == 500
    path.write_text("student,file\n4,two.py\n")
    review.press("", "Regrade")
    assert totals()["Di"] == 5
    path.write_text("student\n")
    review.press(review.page(status=422), "Regrade")
    assert "Di" not in totals()


def test_trouble_with_files_loses_no_decision_and_is_told(course, start, review):
    server = start(review)
    (course.root / "class").rename("moved")
    assert "class" in server.press("", "Grade this one", status=422)
    assert "Undone, as it could not be judged" in server.page("history").text
    assert "one.py earns 100" in server.page().text
    (blocked := course.root / "out/grades.xlsx").unlink()
    blocked.mkdir()
    server.press("student?id=1", "Comment", points="-5")
    wait_until(lambda: "out of date" in server.page().text and "grades.xlsx" in server.page().text)
    assert totals()["Ann"] == 9.5
    code, said = server.end()
    assert (code, "the decisions are stored" in said) == (3, True)


def test_only_the_printed_address_is_let_in(course, start, review):
    server = start(review)
    address = urlsplit(server.address)
    listening = [c.laddr for c in psutil.Process(server.process.pid).net_connections()]
    assert listening == [("127.0.0.1", address.port)]
    action, fields = server.page("student?id=1").filled("Comment", points="-5")
    body, root = urlencode(fields).encode(), f"http://{address.netloc}/"
    for path, headers in (
        (root, {}),
        (root + action, {}),
        (f"{root}{'x' * 32}/{action}", {}),
        (f"{root}%ff/{action}", {}),
        (action, {"Origin": "http://other.invalid"}),
        (action, {"Origin": "null"}),
        (action, {"Origin": f"http://127.0.0.1:{address.port + 1}"}),
        (action, {"Host": f"other.invalid:{address.port}"}),
    ):
        assert [server.request(path, data, headers)[0] for data in (None, body)] == [403, 403]
    assert server.request(action, body, {"Content-Length": "400001"})[0] == 413
    for path in ("download/decisions.sqlite", "download/..%2fbook.csv", "student?id=9"):
        assert server.request(path)[0] == 404
    assert server.request("original?id=5&path=../book.csv")[0] == 422
    assert totals()["Ann"] == 10
    assert server.request(action, body, {"Origin": root[:-1]})[0] == 200
    assert totals()["Ann"] == 9.5


def test_wrong_folder_and_taken_port_are_explained(course, grade):
    assert "Name the --out folder" in command(course, "review", "nowhere").stderr
    grade({"ann.py": ADD}, problems=("add",))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = command(course, "review", "out", "--port", taken.getsockname()[1], "--no-browser")
    assert (done.returncode, "Leave out --port" in done.stderr) == (2, True)


def test_team_is_decided_once_and_a_member_alone_on_request(course, grade, open_page):
    course.write("roster.csv", "id,name,team\nann,Ann,red\nbo,Bo,red\ncy,Cy,blue\n")
    files = {"red/one.py": ADD, "red/two.py": HALF, "blue/add.py": ADD}
    grade(files, "--roster", "roster.csv", problems=("add",))
    server = open_page()
    assert server.page().html.count("<article") == 1
    server.press("", "Grade this one")
    server.press("student?id=ann", "Comment", text="All", points="-1")
    server.press("student?id=ann", "Comment", text="Alone", points="-10", team=None)
    server.request("download/grades.csv")
    assert Graded(course.root / "out").totals == {"ann": "89", "bo": "99", "cy": "100"}
    assert "Alone" not in feedback(course, "bo")
    server.press("student?id=bo", "Remove")
    server.end()
    assert Graded(course.root / "out").totals == {"ann": "", "bo": "", "cy": "100"}


def test_score_by_hand_is_not_as_late_as_just_any_file(start):
    review = start(**{"flo_6_61_homework.py": ADD, "flo_LATE_6_62_attempt.py": BAD})
    assert "1 day late" in review.page("student?id=6").text
    assert "not all equally late" in review.press("student?id=6", "Set", score="100", status=422)
    review.press("student?id=6", "Set", score="100", waive="on")
    assert totals()["Flo"] == 10


def test_following_the_file_on_one_problem_keeps_the_extension_for_the_other(
    course, grade, open_page
):
    files = {"ann_LATE_4001_9001_add.py": ADD, "ann_LATE_4001_9002_mul.py": MUL}
    course.write("out/assignment.yaml", "days_late: 1")
    grade(files, problems=("add", "mul"))
    server = open_page()
    assert "180 → 200" in server.press("student?id=4001", "Give", days="3")
    course.write("out/overrides.csv", "student,problem,extension_days\n4001,add,0\n")
    assert "no grade → 190" in server.press("", "Use 0 for add from overrides.csv")
    server.press("student?id=4001", "Give", days="0")
    server.press("student?id=4001", "Comment", text="Names", points="-10")
    assert "171 → 170.1" in server.press("student?id=4001", "−10 Names", 1, points="-1")


def test_choice_after_the_tests_have_changed_judges_everyone_by_the_new_ones(course, start):
    review = start()
    course.write("problems/add/secret/large/1.ans", "50")
    assert "4 totals moved" in review.press("", "Grade this one")
    assert totals() == {"Ann": 5, "Bo": 9, "Cy": 10, "Di": 5}


def test_return_page_says_how_to_get_a_missing_upload_file(course, grade, open_page):
    course.write("book.csv", "Student,ID,Section,A (7),B (8)\nPoints Possible,,,10,10\nAnn,1,S,,\n")
    grade({"ann_1_11_add.py": ADD}, "--roster", "book.csv", problems=("add",))
    assert "name this one with --column" in open_page().page("return").text
