"""Feedback in the forms that course sites take."""

import csv
import zipfile

import pytest

from tests.classroom.classes import ADD, HALF
from tests.support import needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

HEAD = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade),"
    "Feedback comments\n"
)
OVERRIDES = "student,problem,score,adjust,comment,reason\n"


def returned(course):
    with zipfile.ZipFile(course.root / "out/feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def worksheet(*rows):
    return HEAD + "".join(
        f"Participant {number},{name},Submitted for grading,{group},,100.00,-,{comment}\n"
        for number, name, group, comment in rows
    )


def test_moodle_gets_a_page_each_and_comments_beside_those_it_has(course, grade):
    people = (
        (1, "Zoë Ash", "", "- Good talk."),
        (2, "Bo_B", "", ""),
        (3, "Cy", "", ""),
        (4, "Di", "", ""),
    )
    course.write("sheet.csv", worksheet(*people))
    course.write("out/overrides.csv", OVERRIDES + "1,add,,-5,Use a < b,private\n3,,20,,,private\n")
    files = {
        "Zoë Ash_1_assignsubmission_file/add.py": ADD,
        "Bo B_2_assignsubmission_file/add.py": HALF,
        "Di_4_assignsubmission_file/add.py": "",
    }
    said = grade(files, "--roster", "sheet.csv", problems=("add",)).done.stdout
    assert said.index("1. Upload out/upload.csv") < said.index("2. Upload out/feedback.zip")
    pages = returned(course)
    folders = ("Zoë Ash_1", "Bo B_2", "Cy_3")
    assert list(pages) == [f"{one}_assignsubmission_file_/feedback.html" for one in folders]
    for page, total in zip(pages.values(), (95, 50, 20), strict=True):
        assert f"Total: {total} of 100" in page and "private" not in page
    ours = "Comments on your work:<br>add: Use a &lt; b (-5)<br>(End of these comments.)"
    assert uploaded_comments() == [f"&#45; Good talk.<br>{ours}", "", ""]
    edited = f"{uploaded_comments()[0]}<br>See me."
    course.write("sheet.csv", worksheet((*people[0][:3], edited), *people[1:]))
    course.write("out/overrides.csv", OVERRIDES + "1,add,,-4,Use a < b,\n")
    grade(None, problems=("add",))
    assert uploaded_comments() == [edited.replace("-5", "-4"), ""]


def uploaded_comments():
    with open("out/upload.csv", encoding="utf-8-sig") as file:
        return [row["Feedback comments"] for row in csv.DictReader(file)]


def test_teams_file_has_nothing_that_was_decided_for_one_member(course, grade):
    course.write("sheet.csv", worksheet((1, "Ann", "Red", ""), (2, "Bo", "Red", "")))
    course.write("out/overrides.csv", OVERRIDES + "Red,add,,,For both,\n1,add,,-37,For Ann,\n")
    grade({"Red_9_assignsubmission_file/add.py": ADD}, "--roster", "sheet.csv", problems=("add",))
    (name, page), (_, copy) = returned(course).items()
    assert name == "Ann_1_assignsubmission_file_/Red_9_assignsubmission_file_/feedback.html"
    assert page == copy
    body = page.partition("<body>")[2]
    assert "For both" in body
    assert not any(secret in body for secret in ("For Ann", "37", "63", "100 of 100"))
    course.write("out/overrides.csv", OVERRIDES + "Red,add,40,,,\n1,add,,,For Ann,\n")
    assert "lacks comments for one member: Ann." in grade(None, problems=("add",)).done.stdout
    assert "Total: 40 of 100" in returned(course)[name] and "For Ann" not in returned(course)[name]


def test_canvas_gets_text_under_the_numbers_of_a_students_own_file(course, grade):
    course.write("problems/add/problem.yaml", "groups: {large: {hint: Mind big numbers.}}")
    course.write("out/assignment.yaml", "days_late: 1")
    files = {"ann_LATE_4001_9001_add.py": HALF, "ann_LATE_4001_9002_notes.pdf": "%PDF"}
    grade(files | {"team_1_4002_9003_add.py": ADD}, problems=("add",))
    texts = returned(course)
    assert list(texts) == ["ann_4001_9001_feedback.txt", "team_4002_9003_feedback.txt"]
    own = texts["ann_4001_9001_feedback.txt"]
    assert "Total: 45 of 100" in own and "<" not in own and "30 40" not in own
    assert own.count("Mind big numbers.") == 1
    assert (course.root / "out/feedback/4001.html").read_text().count("Mind big numbers.") == 1
    assert "Mind big" not in texts["team_4002_9003_feedback.txt"]
