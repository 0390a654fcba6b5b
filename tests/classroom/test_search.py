"""The search of the review page and of report.html."""

import pytest

from judge.classroom.gradebook.records import Student
from judge.classroom.output.search import StudentSearch, searchable_names
from tests.classroom.classes import RIGHT
from tests.support import needs_sandbox

ROSTER = """\
Last Name,First Name,Username,Student ID,Lab [Total Pts: 8] |41
Oliver,Ann,a1,100,
张,伟,b2,20260107,
Okafor,Zoë,c3,300,
O\u2019Brien,Sadhbh,d4,400,
Li,Søren,e5,500,
कुमार,अनिल,f6,600,
"""
FOUND = {
    "张伟": ["b2"],
    "张 伟": ["b2"],
    "20260107": ["b2"],
    "Okafor, Zoë": ["c3"],
    "okafor,zoe": ["c3"],
    "obrien": ["d4", "a1"],
    "O'Brien": ["d4", "a1"],
    "li": ["e5", "a1"],
    "soren": ["e5"],
    "कुमार": ["f6"],
    "graded obrien": ["a1"],
    "???": [],
}


def test_roster_gives_names_as_they_are_written_and_all_ids(intake):
    students = intake({"a1.py": RIGHT}, roster=ROSTER).students
    assert [student.name for student in students[:3]] == ["Ann Oliver", "张伟", "Zoë Okafor"]
    assert set(students[1].ids) == {"b2", "20260107"}
    (student,) = intake({"伟张.py": RIGHT}, roster='id,name\n1,"张, 伟"').students
    assert (student.name, student.handed_in) == ("张伟", True)


@pytest.mark.parametrize("name", ["伟 张", "张, 伟", "张　伟"])
def test_name_that_a_site_has_split_is_found(name):
    assert StudentSearch("张伟").finds(searchable_names(Student("1", name)), ())


@needs_sandbox
@pytest.mark.slow
def test_both_pages_find_the_same_students_with_names_first(course, grade, review, page):
    course.write("book.csv", ROSTER)
    course.write("out/overrides.csv", "student,comment\na1,Ask O'Brien\n")
    grade({"a1.py": RIGHT}, "--roster", "book.csv")
    ids = page.locator("#grid tbody tr:visible td:first-child")
    page.goto((course.root / "out/report.html").as_uri())
    for query, keys in FOUND.items():
        page.fill("#filter", query)
        assert ids.all_inner_texts() == keys, query
    page.goto(review().address)
    for query, keys in FOUND.items():
        page.goto(
            page.evaluate(
                "q => new URL('students?q=' + encodeURIComponent(q), location).href", query
            )
        )
        assert ids.all_inner_texts() == keys, query
