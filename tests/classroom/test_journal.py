"""decisions.sqlite."""

import contextlib
import sqlite3

import pytest

from judge.classroom.gradebook.entries import (
    Given,
    Setting,
    Settled,
    Wording,
    hand_in_version,
    source_version,
)
from judge.classroom.gradebook.journal import Journal
from judge.classroom.gradebook.saved import load_gradebook
from tests.classroom.classes import RIGHT
from tests.support import command, needs_sandbox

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
        hand_in="h",
        overrules=(70,),
    ),
    Wording(number=1, text="t", points=-2),
    Given(student="ann", problem="p", wording=1, file="\udce9.py", line=3, code="c", source="s"),
    Settled(student=None, problem=None, text="x"),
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
    Journal(new).record("all kinds", entries, seen=0)
    assert Journal(new).entries == entries


@needs_sandbox
@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: write(path, 3), "from a later judge"),
        (lambda path: write(path, 1, '{"x": {"type": "?"}}'), "is damaged"),
        (lambda path: path.write_text("not a database " * 99), "is damaged"),
    ],
    ids=["later", "unknown entry", "no database"],
)
def test_unreadable_decisions_stop_grading_and_are_left_alone(course, grade, spoil, said):
    grade({"ann.py": RIGHT})
    spoil(path := course.root / "out/decisions.sqlite")
    before = path.read_bytes()
    for words in (("regrade", "out"), ("review", "out", "--no-browser")):
        done = command(course, *words)
        assert (done.returncode, said in done.stderr) == (2, True)
    assert path.read_bytes() == before


def test_a_backup_put_in_its_place_is_read_from_its_start(tmp_path):
    journal, path = Journal(tmp_path), tmp_path / "decisions.sqlite"
    for entry in ENTRIES[:2]:
        journal.record("mine", {entry.subject: entry}, seen=0)
    path.unlink()
    assert journal.record("anew", {}, seen=0).number == 1
    path.unlink()
    write(path, 1)
    journal.refresh()
    assert [action.summary for action in journal.actions] == ["all kinds"]


@needs_sandbox
def test_versions_of_a_hand_in_that_decisions_hold_stay_as_they_are(course, grade):
    """Or an upgrade would reopen every settled doubt, and call every comment outdated."""
    grade({"ann/p.py": RIGHT, "bo/p.zip": "no zip"})
    ann, bo = load_gradebook(course.root / "out").students
    found = (
        hand_in_version(ann, "p"),
        hand_in_version(bo, None),
        source_version(ann, "p", "p.py"),
        bo.uploads_digest,
    )
    assert [version[:8] for version in found] == ["95742323", "fd6897b5", "cbcd7ca4", "c0398acc"]
