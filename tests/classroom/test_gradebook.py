"""The gradebook that a run leaves in --out is enough to grade from."""

import json
import math
import shutil

import pytest
from msgspec.structs import replace

from judge.classroom.gradebook.journal import Journal
from judge.classroom.gradebook.overrides_csv import read_overrides
from judge.classroom.gradebook.recording import record_rows, row_entries
from judge.classroom.gradebook.records import FileNote
from judge.classroom.gradebook.saved import load_gradebook, save_gradebook
from judge.classroom.gradebook.scores import Scorer
from judge.classroom.output.clusters import duplicate_sources
from judge.classroom.output.files import write_outputs
from judge.errors import UsageError
from judge.model.problem import Authoring
from tests.classroom.classes import ADD, BAD, HALF, MUL
from tests.classroom.conftest import Graded
from tests.support import edit, needs_sandbox, snapshot

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

ROSTER = 'Last Name,Username,Team,"add [Total Pts: 8] |41"\n' + "".join(
    f"{name.title()},{name},{team},\n"
    for name, team in (("ann", "Red"), ("bo", "Red"), ("cy", ""), ("di", ""), ("ed", ""))
)
FILES = {
    f"HW_{who}_attempt_2026-03-{time}-00_{name}": content
    for who, time, name, content in (
        ("ann", "08-23-30", "add.py", HALF),
        ("ann", "08-23-30", "mul.py", MUL),
        ("cy", "09-00-30", "add.py", ADD),  # a day and 31 minutes late, on the clock
        ("cy", "09-00-30", "mul.py", "print 1"),
        ("dy", "01-10-00", "add.py", ADD),
        ("dy", "01-10-00", "mul.py", BAD),
    )
}
CLAIM = "di,add,,,HW_dy_attempt_2026-03-01-10-00-00_add.py,mistyped"


@pytest.fixture
def out(course, grade, regrade):
    course.write("book.csv", ROSTER)
    due = "2026-03-07 23:59 America/New_York"
    grade(FILES, "--roster", "book.csv", "--due", due, "--show-secret", problems=("add", "mul"))
    regrade("dy,,1,,,named before it is claimed", CLAIM)
    return course.root / "out"


def grades_from(out):
    book = load_gradebook(out)
    rows = row_entries(list(read_overrides(out, book.maxima, print)), book)
    return Scorer(book).score(record_rows(out, Journal(out), rows, book).values())


def outputs(out):
    """Without the databases, the time in the workbook, and the count of cases run."""
    files = snapshot(out)
    files["results.json"] = json.loads(files["results.json"]) | {"executed": 0, "reused": 0}
    files |= dict.fromkeys(("decisions.sqlite", "backup/decisions.sqlite"))
    return files | dict.fromkeys(("grading.sqlite", "gradebook.jsonl", "grades.xlsx", ".written"))


def test_changed_overrides_need_no_source_roster_or_problem(course, out, regrade):
    alone = shutil.copytree(out, course.root / "elsewhere/out")
    regrade("Red,add,70,,,appeal,,,no", "ann,,,1,,ill", "ed,,12,,,on paper")
    for name in ("class", "problems"):
        shutil.rmtree(name)
    for name in ("book.csv", "judge.yaml"):
        (course.root / name).unlink()
    shutil.copy(out / "overrides.csv", alone)
    changes = write_outputs(alone, grades_from(alone), "")
    assert Graded(alone).totals == {"ann": "170", "bo": "160", "cy": "80", "di": "100", "ed": "12"}
    assert [change.student for change in changes] == ["ann", "bo", "ed"]
    assert '"Cy","cy","3.20"' in (alone / "upload.csv").read_text()
    assert outputs(alone) == outputs(out)


def test_another_choice_of_files_asks_for_a_regrade(out):
    edit(out / "overrides.csv", CLAIM, f"{CLAIM}\ncy,add,,,mul.py,swapped")
    cy = grades_from(out).grades[2]
    assert cy.total is None and "'mul.py' is not judged yet" in cy.flags[0].sentence
    edit(out / "overrides.csv", CLAIM, "")
    with pytest.raises(UsageError, match="for di, and is no longer chosen"):
        grades_from(out)


def test_odd_names_bounds_and_limits_survive_and_a_problem_is_saved_once(out):
    book, name = load_gradebook(out), "caf\udce9"
    add = replace(book.problems[0], folder=out / name, authoring=Authoring(slow_margin=math.inf))
    ann = book.students[0]
    slower = replace(add, limits=replace(add.limits, cpu_seconds=9.0))
    work = ann.work["add"]
    source = replace(work.source, name=name, files=((name, b"\xff\0"),), entry=name)
    work = replace(work, source=source, result=replace(work.result, problem=slower))
    students = tuple(replace(ann, key=f"{name}{n}", work={"add": work}) for n in range(3))
    book = replace(book, problems=(add,), students=students, files=(FileNote(name, "graded", ""),))
    save_gradebook(out, book)
    assert load_gradebook(out) == book
    assert (out / "gradebook.jsonl").read_text().count("secret/small/1.in") == 1


def test_rerun_finds_identical_sources_without_lexing_them_again(out, regrade, monkeypatch):
    monkeypatch.delattr("judge.classroom.judging.whole_class.token_digest")
    regrade()
    (twins,) = duplicate_sources(load_gradebook(out))
    assert (twins.problem, [student.key for student in twins.students]) == ("add", ["cy", "di"])


def test_gradebook_is_written_out_by_a_judge_with_other_lexers(out, monkeypatch):
    monkeypatch.setattr("pygments.__version__", "later")
    assert len(duplicate_sources(load_gradebook(out))) == 1


@pytest.mark.slow
def test_damaged_or_later_gradebook_is_refused_and_stops_no_regrade(out, regrade):
    path, totals = out / "gradebook.jsonl", Graded(out).totals
    whole = path.read_bytes()
    for content, words in (
        (b"", "is damaged"),
        (b"[]", "is damaged"),
        (whole[:-20], "is damaged"),
        (b"".join(whole.splitlines(keepends=True)[:-1]), "it has 4 of 5 students"),
        (whole.replace(b'"verdict":"AC"', b'"verdict":7'), "is damaged"),
        (whole.replace(b'"version":3', b'"version":4'), "is from a later judge"),
    ):
        path.write_bytes(content)
        with pytest.raises(UsageError, match=words):
            load_gradebook(out)
        assert regrade().totals == totals
    path.unlink()
    with pytest.raises(UsageError, match="cannot read it"):
        load_gradebook(out)
