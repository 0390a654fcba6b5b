"""The guards that every reader of an untrusted zip shares."""

import io
import stat
import zipfile

import pytest

from judge.zips import TooLarge, TooManyFiles, extract, list_members, path_inside, within_limits
from tests.classroom.classes import zipped


def members_of(content):
    return list_members(zipfile.ZipFile(io.BytesIO(content)), "a.zip")


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = stat.S_IFLNK << 16
    return info


@pytest.mark.parametrize("path", ["../a", "a/../../b", "..\\a", "/a", "C:/a", "C:a", "\\\\host\\a"])
def test_path_that_leaves_its_folder_on_any_system_is_refused(path):
    assert path_inside(path) is None


def test_path_that_stays_inside_is_shortened():
    assert path_inside("./a\\b/../c") == "a/c"


def test_limits_admit_exactly_what_they_state():
    members = members_of(zipped({"a": bytes(1 << 20), "b": "", "c": "x"}))
    assert len(list(within_limits(members[:2], max_files=2, max_mb=1))) == 2
    with pytest.raises(TooManyFiles):
        list(within_limits(members, max_files=2))
    with pytest.raises(TooLarge):
        list(within_limits(members, max_mb=1))


def test_compression_without_a_bound_on_memory_is_never_read(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a", "text")
    members = members_of(buffer.getvalue())
    with pytest.raises(ValueError, match="only stored and deflated"):
        members[0].read()
    with pytest.raises(ValueError, match="not packed by deflate"):
        extract(members, tmp_path / "root")


def test_nothing_is_written_through_a_link(tmp_path):
    members = members_of(zipped({link("up"): "..", "up/escaped": "text"}))
    with pytest.raises(FileExistsError):
        extract(members, tmp_path / "root")
    assert not (tmp_path / "escaped").exists()


def test_utf_8_name_without_its_flag_is_extracted_as_written(tmp_path):
    content = zipped({"XXXX.py": "text"}).replace(b"XXXX", "Zoë".encode())
    extract(members_of(content), tmp_path / "root")
    assert (tmp_path / "root/Zoë.py").read_text() == "text"


def test_encrypted_zip_is_refused_in_plain_words(tmp_path):
    members = members_of(zipped({"a": "text"}))
    members[0].info.flag_bits |= 1
    with pytest.raises(ValueError, match=r"^it is encrypted$"):
        extract(members, tmp_path / "root")
