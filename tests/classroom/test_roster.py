import io

import openpyxl
import pytest

from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.students.roster import read_roster
from judge.errors import UsageError
from tests.classroom.classes import RIGHT, WRONG

PLAIN = "ID,Name\n007,Zoë Okafor\n012,张伟\n"
CANVAS = """\
Student,ID,SIS Login ID,Section,Notes,Lab 1 (7310),Lab 2 (7311),Final Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,(read only)
"Okafor, Zoë",1,zo,A,shy,4.00,,80
"Haddad, Omar",2,om,A,,3.00,17.00,60
"Li, Wei",3,lw,A,,3.00,EX,60
"Park, Min",4,pm,A,,3.00,1.00,60
"Student, Test",9,x,A,,,,
"""
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 1,Zoë,Submitted for grading - 1 day 3 hours late,,50.00,-,
Participant 2,Omar,No submission,7.00,50.00,"Monday, 2 March 2026, 9:00 AM",Keep this
"""
BLACKBOARD = 'Last Name\tUsername\t"Lab [Total Pts: 8 Score] |41"\nOkafor\tzo\t\nHaddad\tom\t3\n'


def workbook():
    book = openpyxl.Workbook()
    for row in (["Class list"], [], ["ID", "Name"], [7, "Zoë Okafor"], ["012", "张伟"]):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.active["B1048576"].number_format = "0"
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n").replace(",", "\t").encode("utf-16"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Name\n\n" + PLAIN.replace("\n", "\n,\n").replace("ID,Name", " student_id , NAME"),
        PLAIN.replace("007", '="007"'),
        PLAIN.replace("007", "007.0"),
        workbook(),
    ],
    ids=[
        "BOM",
        "UTF-16",
        "semicolons",
        "title and blank rows",
        "formula text",
        "as a float",
        "xlsx",
    ],
)
def test_roster_reads_the_same_however_it_was_saved(course, content):
    entries = read_roster(course.write("roster", content)).entries
    assert [(entry.key, entry.name) for entry in entries] == [
        ("007", "Zoë Okafor"),
        ("012", "张伟"),
    ]


def test_chinese_roster_in_gbk(course):
    (entry,) = read_roster(course.write("r.csv", "学号,姓名\n01,张伟\n".encode("gbk"))).entries
    assert (entry.key, entry.name) == ("01", "张伟")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a,b\n1,2\n", "no header row"),
        ("id,name\n1,A\n1,B\n", "line 3: '1' stands for two students"),
        ("id,name\n2.02E+11,A\n", "rounded the ID"),
        ("id,name\n1,Okafor, Zoë\n", "line 2: more cells"),
        ('id,name\n1,"Ann\n2,Bo\n3,Cy\n', "line 2: a quote is left open"),
        ('id,name\n1,Ann\n2,"Bo\n3,"Cy"\n', "line 3: a quote is left open"),
        ('id,name\n1,"Ann\n2,Bo"\n', "line 2: a quote is left open"),
        ("id,name\n", "lists no students"),
    ],
)
def test_ambiguous_roster_is_refused(course, content, words):
    with pytest.raises(UsageError, match=words):
        read_roster(course.write("roster.csv", content))


def test_hand_ins_join_by_id_or_name_and_namesakes_are_never_merged(intake):
    roster = (
        "id,name,email\n007,Zoë Okafor,zo@x.edu\n8,Wei Li,a@x.edu\n9,Wei Li,b@x.edu\n5,O H,om@x.edu"
    )
    files = {"Okafor Zoë/a.py": RIGHT, "Wei Li/a.py": RIGHT, "om/a.py": RIGHT, "guest/a.py": RIGHT}
    students = {student.key: student for student in intake(files, roster=roster).students}
    assert {key for key, student in students.items() if student.handed_in} == {
        "007",
        "5",
        "Wei Li",
        "guest",
    }
    assert students["Wei Li"].checks == (Flag.of(FlagKind.POSSIBLE_STUDENTS, students=("8", "9")),)
    assert students["guest"].checks == (Flag.of(FlagKind.NOT_ON_ROSTER),)


def test_moodle_number_is_not_taken_for_a_student_id(intake):
    found = intake({"Zoë Okafor_12_assignsubmission_file/a.py": RIGHT}, roster=PLAIN)
    assert [student.key for student in found.students if student.handed_in] == ["007"]
    found = intake({"A Guest_012_assignsubmission_file/a.py": RIGHT}, roster=PLAIN)
    assert [student.key for student in found.students if student.handed_in] == ["012 (unmatched)"]


def test_canvas_upload_holds_only_our_column_and_our_grades(course, grade):
    course.write("book.csv", CANVAS)
    files = {"okaforzoë_1_5_a.py": RIGHT, "liwei_3_6_a.py": RIGHT, "parkmin_4_7_a.py": WRONG}
    graded = grade(files, "--roster", "book.csv")
    assert "--column" in graded.done.stderr
    assert graded.totals == {"1": "100", "2": "", "3": "100", "4": "0"}
    assert not (course.root / "out/upload.csv").exists()
    grade({}, "--roster", "book.csv", "--column", "lab 2")
    assert (course.root / "out/upload.csv").read_text() == (
        "Student,ID,SIS Login ID,Section,Lab 2 (7311)\nPoints Possible,,,,20.00\n"
        '"Okafor, Zoë",1,zo,A,20.00\n"Park, Min",4,pm,A,0.00\n'
    )


def test_moodle_upload_leaves_comments_alone_and_lateness_counts(course, grade):
    course.write("book.csv", MOODLE)
    course.write("judge.yaml", "grading: {late_penalty: 10}")
    grade({"Zoë_1_assignsubmission_file/a.py": RIGHT}, "--roster", "book.csv")
    assert (course.root / "out/upload.csv").read_text() == (
        "Identifier,Full name,Grade,Last modified (grade)\nParticipant 1,Zoë,40.00,-\n"
    )


def test_blackboard_upload_and_due_date(course, grade):
    course.write("book.xls", BLACKBOARD.encode("utf-16"))
    course.write("judge.yaml", "grading: {late_penalty: 25}")
    files = {"Lab_zo_attempt_2026-03-05-00-00-01_a.py": RIGHT}
    grade(files, "--roster", "book.xls", "--due", "2026-03-04 23:59")
    assert (course.root / "out/upload.csv").read_text() == (
        '"Last Name","Username","Lab [Total Pts: 8 Score] |41"\n"Okafor","zo","6.00"\n'
    )
