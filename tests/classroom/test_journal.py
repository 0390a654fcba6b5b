"""decisions.sqlite."""

import contextlib
import shutil
import sqlite3

import pytest

from judge.classroom.gradebook.basis import source_version, with_basis
from judge.classroom.gradebook.entries import Dismissal, Given, Setting, Wording
from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.journal import Journal
from judge.classroom.gradebook.migration import Migration
from judge.classroom.gradebook.old_formats import read_entry
from judge.classroom.gradebook.saved import last_gradebook, load_gradebook
from judge.errors import UsageError
from tests.classroom.classes import RIGHT, WRONG
from tests.support import command, edit, needs_sandbox, snapshot

VERSION_1 = r"""{
"[\"score\", \"ann\", \"p\"]": {"type": "setting", "student": "ann", "problem": "p",
  "kind": "score", "value": 80.0, "reason": "r", "keeps_lateness": true, "hand_in": "h",
  "overrules": [70.0]},
"[\"wording\", 1]": {"type": "wording", "number": 1, "text": "t", "points": -2.0},
"[\"given\", \"ann\", \"p\", 1, \"\\udce9.py\", 3]": {"type": "given", "student": "ann",
  "problem": "p", "wording": 1, "file": "\udce9.py", "line": 3, "code": "c", "source": "s"},
"[\"settled\", null, null, \"x\"]": {"type": "settled", "student": null, "problem": null,
  "text": "x", "hand_in": ""},
"[\"file\", \"bo\", \"p\"]": null}"""
ENTRIES = (
    Setting(
        student="ann",
        problem="p",
        kind="score",
        value=80,
        reason="r",
        keeps_lateness=True,
        overrules=(70,),
    ),
    Wording(number=1, text="t", points=-2),
    Given(student="ann", problem="p", wording=1, file="\udce9.py", line=3, code="c", source="s"),
    Dismissal(student="", problem=None, flag=Flag.of(FlagKind.TEXT, text="x")),
)


def write(path, version, changes=VERSION_1):
    with contextlib.closing(sqlite3.connect(path)) as store, store:
        store.execute("CREATE TABLE actions (number, time, summary, changes, undoes)")
        row = (1, "2026-03-05T20:00:00+00:00", "all kinds", changes, None)
        store.execute("INSERT INTO actions VALUES (?, ?, ?, ?, ?)", row)
        store.execute(f"PRAGMA user_version = {version}")


def test_version_1_is_read_and_what_is_written_is_read_back(tmp_path):
    write(tmp_path / "decisions.sqlite", 1)
    entries = {entry.subject: entry for entry in ENTRIES}
    assert Journal(tmp_path).entries == entries
    (new := tmp_path / "new").mkdir()
    Journal(new).upgrade(read_entry)
    Journal(new).record("all kinds", entries)
    assert Journal(new).entries == entries


@needs_sandbox
@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: write(path, 4), "from a later judge"),
        (lambda path: write(path, 1, '{"x": {"type": "?"}}'), "is damaged"),
        (lambda path: path.write_text("not a database " * 99), "is damaged"),
    ],
    ids=["later", "unknown entry", "no database"],
)
def test_unreadable_decisions_stop_grading_and_are_left_alone(course, grade, spoil, said):
    grade({"ann.py": RIGHT})
    (path := course.root / "out/decisions.sqlite").unlink()
    spoil(path)
    before = path.read_bytes()
    for words in (("regrade", "out"), ("review", "out", "--no-browser")):
        done = command(course, *words)
        assert (done.returncode, said in done.stderr) == (2, True)
    assert path.read_bytes() == before


@needs_sandbox
@pytest.mark.parametrize("has_journal", [True, False])
def test_version_2_is_refused_by_name_and_nothing_changes(course, grade, has_journal):
    grade({"ann.py": RIGHT})
    out = course.root / "out"
    edit(out / "gradebook.jsonl", '"version":3', '"version":2')
    (out / "decisions.sqlite").unlink()
    if has_journal:
        write(out / "decisions.sqlite", 2)
    before = snapshot(out)
    grading = ("grade", "class", "p", "--out", "out")
    for words in (grading, ("regrade", "out"), ("review", "out", "--no-browser")):
        done = command(course, *words)
        assert (done.returncode, "has format version 2" in done.stderr) == (2, True)
    with pytest.raises(UsageError, match="grade into a new --out"):
        last_gradebook(out)
    assert snapshot(out) == before


def test_a_backup_put_in_its_place_is_read_from_its_start(tmp_path):
    journal, path = Journal(tmp_path), tmp_path / "decisions.sqlite"
    journal.upgrade(read_entry)
    journal.record("mine", {ENTRIES[0].subject: ENTRIES[0]})
    path.unlink()
    write(path, 1)
    journal.refresh()
    assert [action.summary for action in journal.actions] == ["all kinds"]


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize("name", ["decisions.sqlite", "overrides.csv", "assignment.yaml"])
@pytest.mark.parametrize("loss", ["emptied", "missing"])
def test_a_lost_file_stops_grading_until_its_backup_is_put_back(course, grade, regrade, name, loss):
    grade({"ann.py": WRONG})
    regrade("ann,p,80")
    path, grades = course.root / "out" / name, (course.root / "out/grades.csv").read_bytes()
    path.unlink()
    if loss == "emptied":
        path.touch()
    for words in (("regrade", "out"), ("grade", "class", "p", "--out", "out")):
        done = command(course, *words)
        assert (done.returncode, f"backup/{name} in its place" in done.stderr) == (2, True)
    assert (course.root / "out/grades.csv").read_bytes() == grades
    shutil.copy(course.root / "out/backup" / name, path)
    assert regrade().totals == {"ann": "80"}


@needs_sandbox
def test_an_older_journal_and_a_loss_with_the_backup_are_noticed(course, grade, regrade):
    grade({"ann.py": WRONG})
    older = (path := course.root / "out/decisions.sqlite").read_bytes()
    regrade("ann,p,80")
    path.write_bytes(older)
    assert "lacks the latest decisions" in command(course, "regrade", "out").stderr
    path.unlink()
    shutil.rmtree(course.root / "out/backup")
    assert "and so is its backup" in command(course, "regrade", "out").stderr


@needs_sandbox
def test_digests_that_decisions_rest_on_stay_as_they_are(course, grade):
    """Or an upgrade would put every decision in question, and call every comment outdated."""
    grade({"ann/p.py": RIGHT, "bo/p.zip": "no zip"})
    book = load_gradebook(course.root / "out")
    ann, bo = book.students
    given = with_basis(Given(student="ann", problem="p", wording=1, file="p.py"), ann, book)
    found = (*given.basis["p"].uploads, *bo.work["p"].uploads, source_version(ann, given))
    assert [version[:8] for version in found] == ["1087e422", "2da3a64d", "cbcd7ca4"]
    assert bo.uploads_digest.startswith("c0398acc")


@needs_sandbox
def test_a_doubt_whose_dismissal_had_lapsed_stays_open_after_the_migration(course, grade):
    grade({"ann/p.py": ""})
    migration = Migration(course.root / "out", load_gradebook(course.root / "out"))
    stored = {"type": "settled", "student": "ann", "problem": "p", "text": "x", "hand_in": "other"}
    assert migration.entry(stored).is_set_aside
