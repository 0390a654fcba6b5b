"""--encoding, and the warning where an encoding is guessed."""

import os

import pytest

from tests.classroom.classes import RIGHT, WRONG, zipped
from tests.classroom.conftest import Graded
from tests.support import command, edit, needs_linux, needs_sandbox, tool

pytestmark = needs_sandbox

CANVAS = "Student,ID,Section,p (7)\nPoints Possible,,,10\n{},1,S,\n{},2,S,\n"
FILES = {"a_1_5_p.py": RIGHT, "b_2_6_p.py": WRONG}
KOREAN = ("김민준", "이서연")  # EUC-KR is never guessed


def upload(course):
    return (course.root / "out/upload.csv").read_text(encoding="utf-8").splitlines()[2:]


def test_each_guessed_table_is_named_once(course, grade):
    course.write("book.csv", CANVAS.format("Иванов Пётр", "Смирнова Анна").encode("cp1251"))
    course.write("g.csv", "id,group\n1,Красные\n2,Зелёные\n".encode("cp1251"))
    course.write("out/overrides.csv", "student,score,reason\n2,50,Апелляция\n".encode("cp1251"))
    warnings = grade(FILES, "--roster", "book.csv", "--groups", "g.csv").done.stderr.splitlines()
    for line, name in zip(warnings, ("book.csv", "g.csv", "out/overrides.csv"), strict=True):
        assert f"{name} is not Unicode, and was read as Windows-1251" in line
        assert "--encoding" in line
    assert upload(course) == ["Иванов Пётр,1,S,10.00", "Смирнова Анна,2,S,5.00"]


def test_stated_encoding_serves_every_table_and_is_remembered(course, grade, regrade):
    course.write("book.csv", CANVAS.format(*KOREAN).encode("euc-kr"))
    course.write("g.csv", "id,group\n1,하나\n2,둘\n".encode("euc-kr"))
    course.write("out/overrides.csv", "student,score,reason\n이서연,50,이의\n".encode("euc-kr"))
    first = grade(FILES, "--roster", "book.csv", "--groups", "g.csv", "--encoding", "EUC-KR")
    again = grade()
    assert "--encoding EUC-KR" in again.done.stderr
    for graded in (first, again, regrade()):
        assert "not Unicode" not in graded.done.stderr
        assert "team: 둘" in graded.notes["2"]
    assert upload(course) == ["김민준,1,S,10.00", "이서연,2,S,5.00"]
    course.write("out/overrides.csv", "student,score,reason\n이서연,70,in UTF-8\n")
    assert regrade().totals == {"1": "100", "2": "70"}


@pytest.mark.parametrize(
    "source", ["class.zip", "wrapped", pytest.param("class", marks=needs_linux)]
)
def test_names_in_the_source_are_guessed_aloud_or_read_as_stated(course, source):
    course.problem()
    content = zipped({"AAAAAA/p.py": RIGHT, "BBBBBB/p.py": WRONG})
    for blank, name in zip((b"AAAAAA", b"BBBBBB"), KOREAN, strict=True):
        content = content.replace(blank, name.encode("euc-kr"))
        if source == "class":
            course.write(f"class/{os.fsdecode(name.encode('euc-kr'))}/p.py", RIGHT)
    course.write("class.zip", content)
    course.write("wrapped/submissions.zip", content)
    arguments = ("grade", source, "p", "--out", "out")
    assert command(course, *arguments).stderr.count(f"a name in {source} is not Unicode") == 1
    assert "not Unicode" not in command(course, *arguments, "--encoding", "euc-kr").stderr
    assert Graded(course.root / "out").totals.keys() == set(KOREAN)


def test_unknown_or_unfitting_encoding_is_refused(course, grade):
    arguments = ("grade", "class", "p", "--out", "out")
    grade(FILES, "--encoding", "Big5")
    course.write("book.csv", "id,name\n1,René\n".encode("cp1252"))
    for flags, words in (
        (("--encoding", "klingon"), "unknown encoding 'klingon'"),
        (("--roster", "book.csv"), "book.csv is not in Big5 (see line 2)"),
    ):
        done = command(course, *arguments, *flags)
        assert (done.returncode, words in done.stderr) == (2, True)
    assert "read as Windows-1252" in grade(None, "--roster", "book.csv", "--encoding=").done.stderr
    assert "encoding" not in (course.root / "out/assignment.yaml").read_text()
    grade(None, "--encoding", "latin-1")
    edit(course.root / "out/assignment.yaml", "encoding: latin-1", "encoding: base64")
    assert "assignment.yaml: unknown encoding 'base64'" in command(course, "regrade", "out").stderr


def test_failure_that_a_misreading_may_explain_goes_to_a_person(course, grade):
    tool("gcc")

    def with_file(source, name):
        blank = b"A" * len(stored := name.encode("gbk"))
        return zipped({"p.py": source, f"{blank.decode()}.txt": "ok"}).replace(blank, stored)

    files = {
        "ann/p.c": '#include <stdio.h>\nint main() { // a 能\nputs("ok");\n}\n'.encode("cp932"),
        "bo.zip": with_file("print(open('图图.txt').read())", "图图"),  # valid UTF-8 too
        "cy.zip": with_file("print(open('矩阵.txt').read())", "矩阵"),
        "di.zip": with_file(f"{WRONG}  # 错", "说明"),
    }
    graded = grade(files)
    assert graded.totals == {"ann": "", "bo": "", "cy": "100", "di": "0"}
    assert "misread as Windows-1252" in graded.notes["ann"]
    assert "if that name was misread" in graded.notes["bo"]
