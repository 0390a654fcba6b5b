import io
import os
import zipfile
from contextlib import ExitStack

import pytest

from judge.classroom.intake.archive import list_source
from judge.classroom.tables import read_table
from judge.text import as_text

ENGLISH = ["Ann Lee", "Bob Smith", "Carol White", "Dan Brown"]
CHINESE = ["张伟", "王芳", "李娜", "刘洋", "陈静"]
SOURCE = "import sys\n\n# {}\na, b = map(int, input().split())\nprint(a + b)\n"


def roster(names):
    return "id,name\r\n" + "".join(f"{4000 + n},{name}\r\n" for n, name in enumerate(names))


def table_of(folder, content, **options):
    (path := folder / "table.csv").write_bytes(content)
    return read_table(path, lambda cells, _: cells[0] in ("id", "student"), "id", **options)


def names_in(table):
    return [cells[1] for _, cells in table.rows]


def zip_of(files):
    """With the names as these very bytes, which zipfile would not write."""
    marks = {name: bytes([ord("A") + n]) * len(name) for n, name in enumerate(files)}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(marks[name].decode(), content)
    content = buffer.getvalue()
    for name, mark in marks.items():
        content = content.replace(mark, name)
    return content


def zip_items(folder, names, **options):
    (path := folder / "class.zip").write_bytes(zip_of(dict.fromkeys(names, "")))
    with ExitStack() as stack:
        return list_source(path, stack, **options)


def folder_items(folder, names, **options):
    for name in names:
        path = folder / os.fsdecode(name)
        try:
            path.parent.mkdir(exist_ok=True)
            path.touch()
        except OSError:
            pytest.skip("this file system takes only Unicode names")
    with ExitStack() as stack:
        return list_source(folder, stack, **options)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_roster_in_unicode(tmp_path, encoding):
    names = [*ENGLISH, "Zoë", "张伟"]
    assert names_in(table_of(tmp_path, roster(names).encode(encoding))) == names


@pytest.mark.parametrize("others", [0, 1, 2000])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José Garcia", "utf-8"),
        ("José Garcia", "cp1252"),
        ("Zoë Okafor", "cp1252"),
        ("Jan Müller", "cp1252"),
        ("Søren Holm", "cp1252"),
        ("Inés Muñoz", "cp1252"),
        ("Pat O’Brien", "cp1252"),
        ("张伟", "gbk"),
        ("王小明", "gbk"),
    ],
)
def test_roster_whose_last_name_alone_is_not_ascii(tmp_path, name, encoding, others):
    names = [*ENGLISH * others, name]
    assert names_in(table_of(tmp_path, roster(names).encode(encoding))) == names


def test_one_accent_after_megabytes_of_utf_8():
    text = "1 2 3\n" * 500_000 + "é\n"
    assert as_text(text.encode()) == text


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", CHINESE),
        ("cp1252", ["Müller", "Çelik", "João"]),
        ("cp1252", ["Hélène Lefèvre", "Søren Kjær", "Begoña Ibáñez", "Åsa Öberg", "Jörg Weiß"]),
    ],
)
def test_roster_in_an_old_encoding(tmp_path, encoding, names):
    assert names_in(table_of(tmp_path, roster(names).encode(encoding))) == names


@pytest.mark.parametrize("row", ["张伟,,90,regraded", "李娜,,90,", "4001,,90,病假"])
def test_override_with_two_characters_of_gbk(tmp_path, row):
    table = table_of(tmp_path, f"student,problem,score,reason\r\n{row}\r\n".encode("gbk"))
    assert table.rows == [(2, row.split(","))]


@pytest.mark.parametrize(
    ("encoding", "students"),
    [
        ("utf-8", ["Zoë", "张伟"]),
        ("gbk", ["张伟"]),
        ("gbk", ["张伟", *ENGLISH]),
        ("gbk", ["张三", "谢伟"]),
        ("gbk", CHINESE),
        ("cp437", ["José"]),
        ("cp437", ["Müller", *ENGLISH]),
        ("cp850", ["François", "Jörg Weiß", "Muñoz"]),
    ],
)
def test_names_in_a_zip(tmp_path, encoding, students):
    names = sorted(f"{student}/main.py" for student in students)
    assert [item.name for item in zip_items(tmp_path, [n.encode(encoding) for n in names])] == names


def test_names_of_one_letter_in_a_zip_are_not_utf_16(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "class.zip", "w") as archive:
        for name in "abcdefgh":
            archive.writestr(name, "")
    with ExitStack() as stack:
        assert [item.name for item in list_source(path, stack)] == list("abcdefgh")


@pytest.mark.parametrize(("student", "encoding"), [("张伟", "gbk"), ("José", "cp1252")])
def test_folder_with_old_names_beside_utf_8_ones(tmp_path, student, encoding):
    items = folder_items(tmp_path, [f"{student}/a.py".encode(encoding), "Zoë/a.py".encode()])
    assert {item.name for item in items} == {f"{student}/a.py", "Zoë/a.py"}


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("déjà vu", "cp1252"),
        ("René", "cp1252"),
        ("it’s “done” – at last", "cp1252"),
        ("加法", "gbk"),
        ("熄灯问题", "gbk"),
        ("读入两个整数，输出它们的和", "gbk"),
        ("加法", "utf-16"),
    ],
)
def test_source_with_one_comment(comment, encoding):
    source = SOURCE.format(comment)
    assert as_text(source.replace("\n", "\r\n").encode(encoding)) == source
