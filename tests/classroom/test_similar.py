"""`judge similar`, on downloads and on graded classes."""

import json

import pytest

from judge.classroom.similarity import starter as starter_module
from tests.classroom.classes import RIGHT, zipped
from tests.classroom.untidy import download
from tests.copies import disguised, original, unrelated
from tests.support import command, needs_sandbox, snapshot

ORIGINAL, COPY, OTHER = original("py"), disguised("py"), unrelated("py", 1)
CLASS = {"ann.py": ORIGINAL, "bob.py": COPY, "cy.py": OTHER}


@pytest.fixture
def similar(course):
    """Run `judge similar`, after writing these files into class/."""

    def run(files, *flags, source="class", code=0):
        for name, content in files.items():
            course.write(f"class/{name}", content)
        done = command(course, "similar", source, *flags)
        assert done.returncode == code, done.stderr
        return done

    return run


def pairs(done):
    return [(pair["a"], pair["b"]) for pair in json.loads(done.stdout)["pairs"]]


def test_json_has_each_pairs_score_and_regions(similar):
    span = {"lines": [1, 27]}
    region = {"a": {"file": "ann.py", **span}, "b": {"file": "bob.py", **span}}
    assert json.loads(similar({"ann.py": OTHER, "bob.py": OTHER}, "--json").stdout) == {
        "schema": 1,
        "remarks": [],
        "groups": [{"students": ["ann", "bob"], "score": 1.0, "problems": []}],
        "pairs": [{"a": "ann", "b": "bob", "score": 1.0, "regions": [region]}],
    }


def test_text_names_the_lines_and_is_no_verdict(similar):
    text = similar(CLASS).stdout
    assert "1 group worth a look among 3 students:\n  100%  ann and bob\n" in text
    assert "ann.py:3-11," in text
    assert "not a verdict" in text


def test_five_copies_are_one_group_with_its_problem(similar):
    files = {f"s{n}/tree.py": disguised("py", n) for n in range(5)}
    files |= {f"t{n}/tree.py": unrelated("py", n) for n in range(5)}
    flags = "--problem", "tree", "--problem", "sort"
    text = similar(files, *flags).stdout
    assert (
        "1 group worth a look among 10 students:\n  100%  s0, s1, s2, s3 and s4, on tree\n" in text
    )
    assert text.count("matches") == 4
    found = json.loads(similar({}, "--json", *flags).stdout)
    students = [f"s{n}" for n in range(5)]
    assert found["groups"] == [{"students": students, "score": 1.0, "problems": ["tree"]}]
    assert len(found["pairs"]) == 10


@needs_sandbox
@pytest.mark.parametrize("names", [("p.py", "p_old.py"), ("one.py", "two.py")])
def test_every_candidate_of_a_graded_class_is_compared(similar, grade, names):
    own = dict(zip(names, (RIGHT, COPY), strict=True))
    grade({"ann/p.py": ORIGINAL} | {f"bob/{name}": text for name, text in own.items()})
    text = similar({}, source="out").stdout
    assert "ann and bob, on p\n" in text
    assert f"matches  {names[1]}:" in text


@needs_sandbox
@pytest.mark.slow
def test_page_has_a_row_for_each_group_and_shows_a_file_that_was_not_graded(grade, review, page):
    files = {f"s{n}/p.py": ORIGINAL for n in range(4)} | {"zed/p.py": RIGHT, "zed/old.py": COPY}
    grade(files | {f"t{n}/p.py": unrelated("py", n) for n in range(5)})
    page.goto(review().address + "similar")
    page.locator("#pairs summary").click()
    assert page.locator("#pairs td.problems").all_inner_texts() == ["p"]
    assert page.inner_text("#pairs summary") == "5 students: s0; s1; s2; s3; zed"
    page.get_by_role("link", name="s0 and zed").click()
    assert "old.py" in page.inner_text(".facing")
    assert page.locator(".match", has_text="v0_").count() > 20


def test_all_lists_every_pair_the_most_similar_first(similar):
    found = pairs(similar(CLASS | {"al.c": original("c")}, "--all", "--json"))
    assert found[0] == ("ann", "bob")
    assert len(set(found)) == len(found) == 6


@pytest.mark.parametrize("layout", ["folders", "Canvas", "Moodle", "Blackboard", "Gradescope"])
def test_each_sites_download_is_read(course, similar, layout):
    students = {
        4001: [{"a.py": ORIGINAL}, {"a.py": ORIGINAL + "\n"}],
        4002: [{"hw.zip": zipped({"hw/b.py.txt": COPY, "__MACOSX/hw/._b.py": "\0"})}],
        4003: [{"a.py": OTHER}],
    }
    course.write("all.zip", zipped(download(layout, students)))
    assert pairs(similar({}, "--json", source="all.zip")) == [("4001", "4002")]


def test_replaced_upload_is_compared_too(course, similar):
    students = {4001: [{"a.py": ORIGINAL}, {"a.py": OTHER}], 4002: [{"a.py": COPY}]}
    course.write("all.zip", zipped(download("Blackboard", students)))
    assert pairs(similar({}, "--json", "--problem", "a", source="all.zip")) == [("4001", "4002")]


def test_each_language_is_compared_within_itself(similar):
    files = {f"ann/a.{kind}": original(kind) for kind in ("py", "java")}
    files |= {"bob/b.py": COPY, "cy/C.java": disguised("java"), "di/d.c": original("c")}
    assert pairs(similar(files, "--json")) == [("ann", "bob"), ("ann", "cy")]


def test_whatever_is_left_out_is_named(similar):
    files = {"ann/a.py": ORIGINAL, "bob/b.py": bytes(range(256)), "cy/c.py": "x=1\n" * 70_000}
    done = similar(files | {"di/hw.zip": "no zip", "ed/report.pdf": "%PDF"}, "--json")
    remarks = json.loads(done.stdout)["remarks"]
    assert sorted(remark.partition(" is left out")[0] for remark in remarks) == [
        "b.py of bob",
        "c.py of cy",
        "ed",
        "hw.zip of di",
    ]
    assert all(remark in done.stderr for remark in remarks)


@pytest.mark.parametrize("starter", ["given/a.py", "given", "given.zip"])
def test_starter_is_a_file_a_folder_or_a_zip(course, similar, starter):
    course.write("given/a.py", ORIGINAL)
    course.write("given.zip", zipped({"hw/a.py": ORIGINAL, "hw/task.pdf": "%PDF"}))
    assert "No pair stands out among 3 students" in similar(CLASS, "--starter", starter).stdout


@pytest.mark.parametrize(
    ("starter", "cause"),
    [
        ("gone.py", "no such file"),
        ("gone.zip", "no such file"),
        ("bad.zip", "is not a zip"),
        ("task.pdf", "holds no Python, C, C++ or Java source"),
    ],
)
def test_unusable_starter_is_wrong_usage(course, similar, starter, cause):
    course.write("bad.zip", "no zip")
    course.write("task.pdf", "%PDF")
    assert cause in similar(CLASS, "--starter", starter, code=2).stderr


def test_empty_source_is_wrong_usage(course, similar):
    (course.root / "class").mkdir()
    assert "holds no submissions" in similar({}, code=2).stderr


@needs_sandbox
def test_graded_class_gives_its_downloads_pairs_and_a_team_is_none(course, similar, grade):
    course.write("roster.csv", "id,name\nann,Ann\nbob,Bob\ncy,Cy\ndi,Di\n")
    course.write("groups.csv", "id,group\nann,red\ndi,red\n")
    tables = "--roster", "roster.csv", "--groups", "groups.csv"
    grade(CLASS, *tables)
    before = snapshot(course.root / "out")
    graded = similar({}, "--json", source="out")
    assert pairs(graded) == [("ann", "bob"), ("bob", "di")]
    assert graded.stdout == similar({}, "--json", "--problem", "p", *tables).stdout
    assert snapshot(course.root / "out") == before
    assert "is graded" in similar({}, *tables, source="out", code=2).stderr


def test_large_class_is_read_by_several_workers_to_the_same_pairs(course):
    files = {f"s{number}/a.py": f"print({number})" for number in range(60)}
    files |= {"ann/a.py": ORIGINAL, "zoe/a.py": ORIGINAL + "# mine", "zed/a.py": "\0"}
    for name, content in files.items():
        course.write(f"big/{name}", content)
    done = course.cli("similar", "big", "--json")
    assert [(pair["a"], pair["b"]) for pair in json.loads(done.stdout)["pairs"]] == [("ann", "zoe")]
    assert "a.py of zed is left out" in done.stderr


@needs_sandbox
def test_starter_of_a_graded_class_is_read_once(course, similar, grade, monkeypatch):
    grade({"ann/p.py": ORIGINAL, "bob/p.py": COPY})
    course.write("given.py", ORIGINAL)
    read, paths = starter_module.read_source, []
    monkeypatch.setattr(
        starter_module, "read_source", lambda path: paths.append(path) or read(path)
    )
    assert "No pair stands out" in similar({}, "--starter", "given.py", source="out").stdout
    assert [path.name for path in paths] == ["given.py"]
