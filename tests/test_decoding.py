import io
import os
import sys
import zipfile
from contextlib import ExitStack

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.classroom.intake.archive import list_source, unpack
from judge.classroom.tables import read_table
from judge.decoding import IN_FILES, as_text, as_utf8, codec_named, encoding_of
from judge.errors import UsageError

ENGLISH = ["Ann Lee", "Bob Smith", "Carol White", "Dan Brown"]
CHINESE = ["张伟", "王芳", "李娜", "刘洋", "陈静"]
TAIWANESE = ["陳怡君", "林志豪", "許雅婷", "黃建宏"]
JAPANESE = ["佐藤 太郎", "鈴木 花子", "髙橋 ソラ", "田中 翔"]
RUSSIAN = ["Иван Петров", "Ольга Смирнова", "Пётр Кузнецов"]
KOREAN = ["김민준", "이서연", "박지훈"]
POLISH = ["Łukasz Wiśniewski", "Małgorzata Dąbrowska"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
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


@pytest.mark.parametrize("others", [0, 1, 400])  # 400 fill more than the 16 kB that chardet scores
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


@pytest.mark.parametrize("text", ["", "print(1)\n", "# 加法, déjà vu\n"])
@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig"])
def test_utf_8_is_read_without_chardet(monkeypatch, text, saved_as):
    monkeypatch.setitem(sys.modules, "chardet", None)
    assert as_text(text.encode(saved_as)) == text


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


COMMON_CHINESE = [*CHINESE, "杨杰", "赵磊", "黄敏", "吴丽", "朱琳", "林峰", "杨帆", "韩梅梅"]
WESTERN = [
    f"{given} {family}"
    for given in ("José", "André", "René", "Zoë", "Óscar", "Chloé", "Inês", "Anaïs", "Noël")
    for family in ("Smith", "García", "Núñez", "Müller", "Pérez")
]


@pytest.mark.parametrize("row", ["99,{}", "{},90 after an appeal to the head of the course"])
@pytest.mark.parametrize(("encoding", "names"), [("gbk", COMMON_CHINESE), ("cp1252", WESTERN)])
def test_any_one_name_that_judge_0_1_read(tmp_path, row, encoding, names):
    for name in names:
        table = table_of(tmp_path, f"{roster(ENGLISH * 8)}{row.format(name)}\r\n".encode(encoding))
        assert name in table.rows[-1][1]


@pytest.mark.parametrize(("encoding", "names"), [("gbk", COMMON_CHINESE), ("cp850", WESTERN)])
def test_any_one_name_in_a_zip(tmp_path, encoding, names):
    for name in names:
        items = zip_items(tmp_path, [f"{name}/main.py".encode(encoding), b"Ann Lee/main.py"])
        assert f"{name}/main.py" in [item.name for item in items]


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


@pytest.mark.parametrize(
    ("saved_as", "shown", "names"),
    [
        ("cp950", "Big5", TAIWANESE),
        ("cp932", "Shift_JIS", JAPANESE),
        ("cp1251", "Windows-1251", RUSSIAN),
        ("gbk", "GBK", CHINESE),
        ("cp1252", "Windows-1252", ["Jörg Größer", "Conceição Magalhães"]),
    ],
)
def test_guess_is_named_and_the_name_can_be_stated(tmp_path, saved_as, shown, names):
    content = roster(names).encode(saved_as)
    guessed, stated = table_of(tmp_path, content), table_of(tmp_path, content, encoding=shown)
    assert (names_in(guessed), guessed.guessed_encoding) == (names, shown)
    assert (names_in(stated), stated.guessed_encoding) == (names, None)


@pytest.mark.parametrize(("encoding", "names"), [("EUC-KR", KOREAN), ("windows-1250", POLISH)])
def test_other_encodings_are_flagged_as_a_guess_until_stated(tmp_path, encoding, names):
    content = roster(names).encode(encoding)
    assert table_of(tmp_path, content).guessed_encoding
    assert names_in(table_of(tmp_path, content, encoding=encoding)) == names


@pytest.mark.parametrize("name", ["data_矩阵.txt", "add - 旧.py", "作业一_ln_attempt_2026.txt"])
def test_chinese_word_in_an_english_name(tmp_path, name):
    assert [item.name for item in zip_items(tmp_path, [name.encode("gbk")])] == [name]


def test_zip_put_together_from_a_western_and_a_chinese_machine(tmp_path):
    stored = {"Jörg Müller/a.py": "cp850", "张伟/a.py": "gbk", "李娜/a.py": "gbk"}
    items = zip_items(tmp_path, [name.encode(encoding) for name, encoding in stored.items()])
    assert {item.name for item in items} == stored.keys()


def test_byte_appended_to_utf_16_is_no_character():
    assert as_text(SOURCE.encode("utf-16") + b"\n") == SOURCE


def test_stated_utf_16_that_does_not_fit_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"table\.csv"):
        table_of(tmp_path, roster(["José"]).encode("cp1252"), encoding="utf-16")


def test_german_comment_is_not_taken_for_chinese():
    source = SOURCE.format("Größe prüfen")
    assert as_text(source.encode("cp1252")) == source


@pytest.mark.parametrize("stated", [None, "big5"])
@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_no_guess_and_needs_no_encoding(saved_as, stated):
    encoding = encoding_of(content := "张伟\r\n".encode(saved_as), IN_FILES, stated)
    assert (encoding.read(content), encoding.guess) == ("张伟\n", None)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("row", ["BM01,José\n", "MZ01,José\n", "1,José", "1,André\r2,Ann\r"])
def test_row_like_a_file_signature_or_without_a_line_feed(tmp_path, row, encoding):
    table = table_of(tmp_path, f"id,name\n{row}".encode(encoding))
    assert [",".join(cells) for _, cells in table.rows] == row.split()


@settings(deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"])), st.sampled_from(UNICODE))
def test_any_unicode_table_is_read_exactly(text, saved_as):
    content = f"id,name\n{text}\n".encode(saved_as)
    assert encoding_of(content, IN_FILES).read(content) == f"id,name\n{text}\n"


def test_stated_encoding_leaves_a_workbook_alone(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "name"])
    book.active.append([1, "Zoë"])
    book.save(buffer := io.BytesIO())
    table = table_of(tmp_path, buffer.getvalue(), encoding="big5")
    assert (names_in(table), table.guessed_encoding) == (["Zoë"], None)


def test_utf_16_without_a_mark_or_ascii_can_be_stated():
    content = "学号\r\n张伟".encode("utf-16-le")
    assert encoding_of(content, IN_FILES, "utf-16-le").read(content) == "学号\n张伟"


def test_stated_encoding_that_does_not_fit_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"table.csv is not in big5 \(see line 3\). Give judge"):
        table_of(tmp_path, roster(["Ann", "José"]).encode("cp1252"), encoding="big5")
    with pytest.raises(UsageError, match=r"main.py in .*class\.zip is not in utf-8"):
        zip_items(tmp_path, ["张伟/main.py".encode("gbk")], encoding="utf-8")


@pytest.mark.parametrize("name", ["klingon", "base64", "idna", "a\0"])
def test_unknown_encoding_is_refused(name):
    with pytest.raises(UsageError, match=r"unknown encoding .* such as Windows-1252"):
        codec_named(name)


def test_header_that_is_not_found_may_be_due_to_the_guess(tmp_path):
    with pytest.raises(UsageError, match="read as GBK: if that is wrong, give --encoding"):
        table_of(tmp_path, "学号,姓名\n1,张伟\n".encode("gbk"))


@pytest.mark.parametrize(
    ("saved_as", "shown", "students"),
    [
        ("cp950", "Big5", TAIWANESE),
        ("cp932", "Shift_JIS", JAPANESE),
        ("cp850", "cp850", ["João Conceição", "Søren"]),
    ],
)
def test_guessed_names_in_a_zip_say_so(tmp_path, saved_as, shown, students):
    expected = {f"{student}/main.py": shown for student in students} | {"ann/main.py": None}
    items = zip_items(tmp_path, [name.encode(saved_as) for name in expected])
    assert {item.name: item.guessed_encoding for item in items} == expected


@pytest.mark.parametrize(
    ("saved_as", "stated", "student"),
    [
        ("cp949", "euc-kr", KOREAN[0]),
        ("cp852", "cp852", POLISH[0]),
        ("cp866", "Windows-1251", RUSSIAN[0]),
    ],
)
def test_stated_encoding_of_a_zip(tmp_path, saved_as, stated, student):
    (item,) = zip_items(tmp_path, [f"{student}.py".encode(saved_as)], encoding=stated)
    assert (item.name, item.guessed_encoding) == (f"{student}.py", None)


def test_zip_inside_a_zip_has_its_own_encoding(tmp_path):
    inner = zip_of({"熄灯问题.py".encode("gbk"): ""})
    (path := tmp_path / "class.zip").write_bytes(zip_of({"김민준.zip".encode("cp949"): inner}))
    with ExitStack() as stack:
        (item,) = unpack(*list_source(path, stack, "euc-kr"), stack)
    assert (item.name, item.guessed_encoding) == ("김민준/熄灯问题.py", "GBK")


@pytest.mark.parametrize(("stated", "guessed"), [(None, "Windows-1251"), ("cp1251", None)])
def test_files_share_the_guess_about_their_folder(tmp_path, stated, guessed):
    (item,) = folder_items(tmp_path, ["Иван Петров/a.py".encode("cp1251")], encoding=stated)
    assert (item.name, item.guessed_encoding) == ("Иван Петров/a.py", guessed)


@settings(deadline=None)
@given(st.binary())
def test_any_bytes_become_text_with_plain_line_ends(content):
    assert "\r" not in as_utf8(content).decode()
