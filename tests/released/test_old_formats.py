"""Flags, decisions and problems that the earlier releases stored are read as today's records."""

import contextlib
import csv
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from judge.classroom.gradebook import flags
from judge.classroom.gradebook.chosen_files import unjudged_choices
from judge.classroom.gradebook.entries import RowValue, Setting
from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.journal import Journal
from judge.classroom.gradebook.old_flags import read_flag
from judge.classroom.gradebook.old_formats import read_entry
from judge.classroom.gradebook.phrases import Decided
from judge.classroom.gradebook.saved import load_gradebook, save_gradebook
from judge.classroom.gradebook.store import open_store
from tests.classroom.conftest import Graded
from tests.support import command, edit, needs_sandbox

RELEASED = Path(__file__).parent
EMPTY = Flag.of(FlagKind.EMPTY_FILE, file="a.py")
USE = Flag.of(FlagKind.FORBIDDEN_USE, file="a.py", line=3, name="eval")
SENTENCES = {
    "handed in no source file": Flag.of(FlagKind.NO_SOURCE_FILE),
    "Ann Lee: a.py is empty": Flag.of(FlagKind.OF_MEMBER, EMPTY, student="Ann Lee"),
    "a.py is empty, and is from a later attempt": Flag.of(FlagKind.FROM_LATER_ATTEMPT, EMPTY),
    "it depends on what is meant: a, b.py earns 50, c.py earns 62.5": Flag.of(
        FlagKind.CANDIDATES_DIFFER,
        Flag.of(FlagKind.SCORE_OF_FILE, file="a, b.py", score=50),
        Flag.of(FlagKind.SCORE_OF_FILE, file="c.py", score=62.5),
    ),
    "the team handed in several: a.py of Ann earns 0, b.py of Bo earns 100": Flag.of(
        FlagKind.TEAM_SCORES_DIFFER,
        Flag.of(FlagKind.SCORE_OF_MEMBER, file="a.py", student="Ann", score=0),
        Flag.of(FlagKind.SCORE_OF_MEMBER, file="b.py", student="Bo", score=100),
    ),
    "a.py, line 3, uses eval, which is forbidden (and 2 more); a.py would earn 5 of 10": Flag.of(
        FlagKind.FORBIDDEN,
        Flag.of(FlagKind.MORE_FORBIDDEN_USES, USE, count=2),
        Flag.of(FlagKind.WOULD_EARN, file="a.py", score=5, max_score=10),
    ),
    "the driver finds no add in a.py, which defines f, g. As it is, it earns 0": Flag.of(
        FlagKind.MISSING_FUNCTION,
        Flag.of(FlagKind.DEFINES_OTHER_NAMES, names=("f", "g")),
        name="add",
        file="a.py",
        score=0,
    ),
    "a.py fails before the driver can call its functions: EOFError: no input": Flag.of(
        FlagKind.FAILS_ON_IMPORT, file="a.py", error="EOFError", message="EOFError: no input"
    ),
    "a.c does not link with the package's files: a.c: multiple definition of `f'; here": Flag.of(
        FlagKind.DOES_NOT_LINK,
        file="a.c",
        report="multiple definition of 'f'",
        message="a.c: multiple definition of `f'; here",
    ),
    "hw.zip is an empty zip": Flag.of(
        FlagKind.UNREADABLE_FILE, file="hw.zip", message="is an empty zip"
    ),
    "could be 8 or 9 on the roster": Flag.of(FlagKind.POSSIBLE_STUDENTS, students=("8", "9")),
    "may be late ('2 jours'): download the worksheet in English or German": Flag.of(
        FlagKind.UNREAD_LATENESS, status="2 jours"
    ),
    "no release said this": Flag.of(FlagKind.TEXT, text="no release said this"),
}


def assignment_of(release, folder):
    return shutil.copytree(RELEASED / release / "hw1", folder / "hw1")


@pytest.mark.parametrize("sentence", SENTENCES)
def test_sentence_of_a_flag_gives_its_kind_and_facts(sentence):
    assert read_flag(sentence) == SENTENCES[sentence]
    assert read_flag(sentence).key == SENTENCES[sentence].key


def test_flag_is_known_by_its_facts_and_not_by_its_message():
    flag = Flag.of(FlagKind.DOES_NOT_LINK, file="a.c", message="one wording")
    assert flag.key == Flag.of(FlagKind.DOES_NOT_LINK, file="a.c", message="another").key
    assert flag.key != Flag.of(FlagKind.DOES_NOT_LINK, file="b.c", message="one wording").key


def test_overruled_rows_that_were_stored_in_words_become_values():
    stored = {"type": "setting", "student": "1", "problem": None, "value": 1}
    overruled = [7.0, "5 for add", "a total of 80", "9 with no late penalty"]
    assert read_entry({**stored, "kind": "score", "overrules": overruled}).overrules == (
        7,
        RowValue(5, problem="add"),
        RowValue(80, is_total=True),
        RowValue(9, keeps_lateness=False),
    )
    file = read_entry({**stored, "kind": "file", "overrules": ["1 for all.py"]})
    assert file.overrules == ("1 for all.py",)


def test_authoring_fields_of_a_stored_problem_are_lifted(tmp_path):
    book = load_gradebook(assignment_of("6a13b98", tmp_path))
    authoring = book.problems[0].authoring
    assert (authoring.validator.name, authoring.generator.name) == ("validator.py", "generator.py")
    assert [path.name for path in authoring.references] == ["solve.py", "by_sorting.py"]
    assert authoring.constraints[0].group == "small"
    assert authoring.plan[0].name == "secret/small/1"
    assert book.students[0].work["maximum"].result.problem.authoring == authoring
    save_gradebook(tmp_path, book)
    assert load_gradebook(tmp_path) == book


def test_stored_dismissal_fits_the_stored_flag(tmp_path):
    out = assignment_of("6a13b98", tmp_path)
    (fay,) = (student for student in load_gradebook(out).students if student.key == "6")
    (dismissal,) = (e for e in Journal(out).entries.values() if getattr(e, "student", "") == "6")
    assert fay.work["add"].flags == (dismissal.flag,)
    assert dismissal.flag.kind is FlagKind.FORBIDDEN


@needs_sandbox
def test_stored_dismissal_holds_after_every_flag_is_reworded(course, monkeypatch):
    shutil.copytree(RELEASED / "6a13b98", course.root, dirs_exist_ok=True)
    with open("hw1/grades.csv", encoding="utf-8", newline="") as file:
        before = {row["student"]: row["total"] for row in csv.DictReader(file)}
    monkeypatch.setattr(flags, "_SENTENCES", dict.fromkeys(FlagKind, "other words"))
    assert command(course, "regrade", "hw1").returncode == 0
    after = Graded(course.root / "hw1")
    assert (after.totals, after.totals["6"] != "") == (before, True)
    assert any("other words" in file["reason"] for file in after.results["files"])


def test_stored_reason_for_a_refused_choice_is_shown(tmp_path):
    out = assignment_of("6a13b98", tmp_path)
    refusals = {'["file", "1", "add"]': "no file 'gone.py'"}
    edit(out / "gradebook.jsonl", '"unmade":{}', f'"unmade":{json.dumps(refusals)}')
    choice = Setting(student="1", problem="add", kind="file", value="gone.py")
    entries = [*Journal(out).entries.values(), choice]
    assert unjudged_choices(load_gradebook(out), entries) == refusals


def test_store_gets_todays_version_with_todays_grades(tmp_path):
    out = assignment_of("6a13b98", tmp_path)
    with open_store(out) as store:
        store.replace_grades(store.last_grades())
    with contextlib.closing(sqlite3.connect(out / "grading.sqlite")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (3,)


def test_last_grades_get_their_weights_lateness_and_decisions(tmp_path):
    with open_store(assignment_of("114c5d9", tmp_path)) as store:
        grades = store.last_grades()
    assert (grades["2"].weights, grades["2"].late_percent) == ({"add": 0.5, "maximum": 1}, 10)
    assert grades["4"].decisions == [
        Decided("score", 50, "add", "Python 2"),
        Decided("extension_days", 2, reason="ill"),
    ]
