"""Reading a Polygon package, which may be untidy or hostile."""

import os
import stat
import zipfile

import pytest

from judge.errors import UsageError
from judge.formats.polygon import files as package_files
from judge.formats.polygon.files import open_package
from judge.formats.polygon.reading import read_package
from tests.polygon import as_folder, as_zip, contents, program, solution
from tests.support import IS_WINDOWS

XML = contents()["problem.xml"].decode()
ENTITIES = '<!DOCTYPE problem [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><problem>&b;</problem>'


def read(path):
    with open_package(path) as files:
        return read_package(files)


def refusal(path):
    with pytest.raises(UsageError) as caught:
        read(path)
    return str(caught.value)


@pytest.mark.parametrize(
    "respell",
    [str, lambda n: f"a/b/{n}", lambda n: f"a\\{n}".replace("/", "\\"), str.upper, "./{}".format],
)
def test_a_zip_may_be_wrapped_or_made_on_windows(course, respell):
    entries = {respell(name): content for name, content in contents().items()}
    testset = read(as_zip(course, entries | {"__MACOSX/problem.xml": b""})).testset
    assert (testset.seconds, testset.memory_mb) == (1.5, 128)
    assert [test.input.lower() for test in testset.tests] == ["tests/01", "tests/02"]


@pytest.mark.parametrize(
    ("codec", "declared"), [("utf-8-sig", "utf-8"), ("utf-16", "utf-8"), ("cp1251", "windows-1251")]
)
def test_the_descriptor_may_be_in_another_encoding(course, codec, declared):
    text = XML.replace("Double", "Удвой").replace("utf-8", declared).replace("\n", "\r\n")
    package = read(as_folder(course, {"problem.xml": text.encode(codec)}))
    assert package.titles == {"english": "Удвой"}


@pytest.mark.parametrize(
    ("line", "pipeline"),
    [
        ("gen  5 'a b'", (("gen", "5", "'a", "b'"),)),
        (r"gen &quot;a b&quot; c\d #1 $(x) &gt; $", (("gen", "a b", r"c\d", "#1", "$(x)"),)),
        ("gen 5 | shuffle", (("gen", "5"), ("shuffle",))),
    ],
)
def test_a_command_is_split_without_a_shell(course, line, pipeline):
    package = read(as_folder(course, tests=f'<test method="generated" cmd="{line}"/>'))
    assert package.testset.tests[0].pipeline == pipeline


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (
            {"judging": 'input-file="in.txt"', "assets": program("interactor", "i.py")},
            "through in.txt",
        ),
        ({"judging": 'run-count="2"'}, "more than once"),
        ({"assets": program("scorer", "files/s.py")}, "<scorer>"),
        ({"pattern": "tests/%99999999d"}, "path pattern"),
        ({"pattern": "tests/%s%d"}, "path pattern"),
        ({"pattern": "../%d"}, "leads outside"),
        ({"solutions": solution("main", "../../secret.py")}, "leads outside"),
        ({"resources": '<file path="/etc/hostname"/>'}, "leads outside"),
        ({"resources": r'<file path="C:\x.h"/>'}, "leads outside"),
        ({"resources": '<file path="x.h"/>' * 501}, "more than 500"),
        ({"tests": "<test/>" * 3}, "test 3 is not at tests/03"),
        ({"tests": "<test/>" * 10_001}, "from 1 to 10,000"),
        ({"tests": '<test points="nan"/>'}, "points of test 1"),
        ({"tests": '<test points="-1"/>'}, "points of test 1"),
        ({"groups": '<group name="a" points-policy="best"/>'}, "policy 'best'"),
        ({"groups": '<group name="a"/>' * 2}, "two groups"),
        (
            {"groups": '<group><dependencies><dependency group="b"/></dependencies></group>'},
            "'b', which is no group",
        ),
        ({"names": "<a>" * 40 + "</a>" * 40}, "32 levels"),
        ({"names": " " * (5 << 20)}, "larger than 4 MiB"),
        ({"names": "<"}, "not valid XML"),
        ({"files": {"problem.xml": ENTITIES}}, "DOCTYPE"),
        ({"files": {"problem.xml": ""}}, "not valid XML"),
        ({"files": {"problem.xml": "<problem/>"}}, "no <judging>"),
        ({"files": {"problem.xml": XML.replace("1500", "")}}, "time-limit must be a number"),
        (
            {"files": {"problem.xml": XML.replace("<tests>", "<test-count>9</test-count><tests>")}},
            "counts 9 tests, but lists 2",
        ),
        ({"files": {"../escaped\x1b[2J": ""}}, r"../escaped\x1b[2J leads outside"),
        ({"files": {"tests/02": None, "Tests/02": "", "TESTS/02": ""}}, "could be"),
        ({"files": {"tests/./02": ""}}, "tests/02 twice"),
        ({"files": {"problem.xml": None}}, "no problem.xml"),
        ({"files": {"problem.xml": None, "problem.yaml": ""}}, "needs no import"),
        (
            {"files": {"problem.xml": None, "p/b/problem.xml": XML, "p/a/problem.xml": XML}},
            "2 problems. Unpack it, and import each folder: p/a/, p/b/",
        ),
    ],
)
def test_what_cannot_be_trusted_or_judged_is_refused(course, parts, message):
    assert message in refusal(as_zip(course, contents(**parts)))


def test_counts_and_sizes_are_limited(course, monkeypatch):
    path = as_zip(course, contents({"padding": bytes(2 << 20)}))
    monkeypatch.setattr(package_files, "MAX_TOTAL_MB", 1)
    assert "more than 1 MiB" in refusal(path)
    monkeypatch.setattr(package_files, "MAX_FILES", 3)
    assert "more than 3 files" in refusal(path)


def test_a_damaged_or_missing_zip_is_named(course):
    path = as_zip(course, contents())
    whole = path.read_bytes()
    path.write_bytes(whole[:60] + bytes(20) + whole[80:])
    assert "cannot read problem.xml" in refusal(path)
    path.write_bytes(whole[:-30])
    assert "no whole zip" in refusal(path)
    assert "cannot read it" in refusal(course.root / "absent.zip")


def test_a_link_in_a_zip_is_refused(course):
    link = zipfile.ZipInfo("tests/02")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    path = as_zip(course, contents({"tests/02": None}) | {link: b"../../secret"})
    assert "tests/02 is a link" in refusal(path)


@pytest.mark.skipif(IS_WINDOWS, reason="needs links and named pipes")
def test_a_folder_may_link_only_to_its_own_files(course):
    folder = as_folder(course, {"tests/02": None})
    (link := folder / "tests/02").symlink_to("01")
    assert read(folder).testset.tests[1].input == "tests/02"
    link.unlink()
    link.symlink_to(course.write("private", "x"))
    assert "tests/02 is a link" in refusal(folder)
    link.unlink()
    os.mkfifo(link)
    assert "or a device" in refusal(folder)
