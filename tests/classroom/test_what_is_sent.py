"""Nobody is sent what was meant for another, or what judge could not surely read."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from tests.classroom.classes import ADD, HALF
from tests.classroom.test_returning import returned
from tests.support import JUDGE, ROOT, command, needs_sandbox, wait_until

pytestmark = needs_sandbox

BOX = "Assign grades to each student individually"


def canvas(course, **marks):
    rows = [f"{name},{4001 + n},S,{mark}\n" for n, (name, mark) in enumerate(marks.items())]
    course.write("canvas.csv", "Student,ID,Section,add (7)\nPoints Possible,,,10\n" + "".join(rows))
    return "--roster", "canvas.csv"


def test_canvas_group_gets_one_file_with_nothing_personal(course, sums, grade):
    files = {"ann_4001_9001_add.py": ADD, "bo_4002_9001_add.py": ADD, "cy_4003_9002_add.py": HALF}
    flags = canvas(course, Ann="", Bo="", Cy="")
    assert BOX not in grade(files, *flags, problems=["add"]).done.stdout
    course.write("out/overrides.csv", "student,adjust,comment\n4002,-37,For Bo\n4003,,For Cy\n")
    said = " ".join(grade(problems=["add"]).done.stdout.split())
    assert said.index(BOX) < said.index("Go to Grades")
    texts = returned(course)
    assert list(texts) == ["ann_4001_9001_feedback.txt", "cy_4003_9002_feedback.txt"]
    assert not any(
        word in texts["ann_4001_9001_feedback.txt"] for word in ("Bo", "37", "63", "Ann")
    )
    assert "For Cy" in texts["cy_4003_9002_feedback.txt"]


def test_excused_student_is_in_neither_file_and_is_never_zeroed(course, sums, grade, review):
    files = {"ann_4001_9001_add.py": ADD, "bo_4002_9002_add.py": HALF}
    grade(files, *canvas(course, Ann="", Bo="EX", Cy="EX", Di=""), problems=["add"])
    assert list(returned(course)) == ["ann_4001_9001_feedback.txt"]
    assert review().press("return", "Give them 0") == "Di: total set to 0. Di: no grade → 0."


def test_comment_in_a_guessed_encoding_is_not_sent(course, sums, grade):
    comment = "변수 이름을 잘 지으세요"
    course.write("out/overrides.csv", f"student,comment\nann,{comment}\n".encode("euc-kr"))
    course.write("class/ann.py", ADD)
    done = command(course, "grade", "class", "add", "--out", "out")
    assert (done.returncode, "overrides.csv, line 2" in done.stderr) == (2, True)
    grade(None, "--encoding", "EUC-KR", problems=["add"])
    assert comment in (course.root / "out/feedback/ann.html").read_text(encoding="utf-8")


def test_notes_that_the_first_release_ignored_are_not_sent(course):
    shutil.copytree(ROOT / "tests/released/114c5d9", course.root, dirs_exist_ok=True)
    words = ("grade", "class", "maximum", "add", "--roster", "gradebook.csv", "--out", "hw1")
    table = "student,problem,score,extension_days,file,reason,{}\n4,add,50,,,,See the dean\n"
    page = course.root / "hw1/feedback/4.html"
    course.write("hw1/overrides.csv", table.format("comment"))
    assert [command(course, *words).returncode for _ in range(2)] == [2, 2]
    assert not page.exists()
    for column, is_sent in (("private", False), ("comment", True)):
        course.write("hw1/overrides.csv", table.format(column))
        assert command(course, *words).returncode == 0
        assert ("dean" in page.read_text()) == is_sent


def test_autograder_has_no_outdated_answer(course, largest):
    changed = course.write(largest / "data/secret/small/1.in", "1\n5\n")
    os.utime(changed, (changed.stat().st_mtime + 9,) * 2)
    assert command(course, "export", "gradescope", "largest").returncode == 2
    assert not list(course.root.glob("*autograder*"))


def test_interrupted_export_leaves_no_zip(course, sums, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(zipfile.ZipFile, "write", interrupt)
    assert command(course, "export", "gradescope", "add").returncode == 130
    assert not list(course.root.glob("*autograder*"))


def test_browser_gets_no_token_and_still_reaches_the_page(course, sums, grade, page):
    grade({"ann.py": ADD}, problems=["add"])
    noted = course.root / "arguments"
    browser = course.write("browser", f'#!/bin/sh\necho "$@" > {noted}\n')
    browser.chmod(0o755)
    environment = {**os.environ, "BROWSER": str(browser)}
    with subprocess.Popen(
        [*JUDGE, "review", "out"], env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            given = wait_until(lambda: noted.exists() and noted.read_text().strip())
            assert address.split("/")[-2] not in given
            path = Path(url2pathname(urlparse(given).path))
            assert path.stat().st_mode & 0o077 == 0
            page.goto(given)
            page.wait_for_url(address)
            assert "What needs a person" in page.inner_text("body")
        finally:
            server.terminate()
    assert not path.exists()
