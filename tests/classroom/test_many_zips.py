"""One student's zips have one allowance, and what it leaves unread is never a low grade."""

import io
import random
import zipfile
from contextlib import ExitStack

import pytest

from judge.classroom.intake import archive
from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.intake.uploads import open_uploads
from judge.classroom.judging.marking import OwnedHandIn, _batches
from tests.classroom.classes import zipped


def inflating(size):
    """A small zip that holds a zip of this size."""
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as file:
        file.writestr("data.bin", bytes(size))
    return zipped({"inner.zip": inner.getvalue()})


def item(name, content, attempt=0):
    return Item(name, name, len(content), lambda: content, attempt=attempt)


@pytest.mark.parametrize(
    ("limit", "value", "content"),
    [
        ("MAX_STUDENT_MB", 1, inflating(400_000)),
        ("MAX_STUDENT_MEMBERS", 50, zipped({f".git/{n}": "" for n in range(20)})),
    ],
    ids=["bytes", "members"],
)
def test_unread_zips_leave_only_a_low_grade_to_a_person(grade, monkeypatch, limit, value, content):
    monkeypatch.setattr(archive, limit, value)
    files = {f"{who}/{n}.zip": content for who in ("right", "wrong") for n in range(4)}
    files |= {"right/p.py": "print('ok')", "wrong/p.py": "print('no')", "other/0.zip": content}
    graded = grade(files | {"other/p.zip": zipped({"p.py": "print('ok')"})})
    assert graded.totals == {"right": "100", "wrong": "", "other": "100"}
    assert "3.zip is not read" in graded.notes["wrong"]


def test_latest_attempt_is_opened_first(monkeypatch):
    monkeypatch.setattr(archive, "MAX_STUDENT_MB", 1)
    content = zipped({"p.py": random.Random(0).randbytes(600_000)})
    hand_in = HandIn("ann", items=[item("old.zip", content, 1), item("new.zip", content, 2)])
    with ExitStack() as stack:
        uploads = open_uploads(hand_in, stack)
    assert [file.name for file in uploads.files] == ["new/p.py"]
    assert [file.name for file, _ in uploads.unreadable] == ["old.zip"]


def test_batch_is_sized_by_what_its_zips_unpack_to():
    content = zipped({"data.txt": bytes(12 << 20)})
    hand_ins = [
        OwnedHandIn(HandIn(key, items=[item("a.zip", content)]), key, {}) for key in "abcdef"
    ]
    assert [len(batch) for batch in _batches(hand_ins)] == [4, 2]
