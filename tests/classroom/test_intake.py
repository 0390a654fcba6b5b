import struct
import zipfile
import zlib

import pytest

from judge.classroom.intake import archive
from judge.discovery.file_names import ProblemNames
from judge.errors import UsageError
from tests.classroom.classes import RIGHT, WRONG, messy_canvas_class, zipped
from tests.support import snapshot

RECEIPT = "Name: Zoë Okafor (z_ok)\nAssignment: Lab_1\n"
GRADESCOPE = """---
submission_1:
  :submitters:
  - {':name': Zoë, ':sid': '00481', ':email': zo@example.edu}
  :created_at: 2026-03-04 21:07:55.120000000 Z
...
submission_2:
  :submitters:
  - {':name': Zoë, ':sid': '00481'}
  - {':name': Omar, ':sid': '', ':email': om@example.edu}
  :created_at: 2026-03-05 01:00:00.000000000 -08:00
"""


def sources(found, problem="lightsout"):
    works = {student.key: student.work.get(problem) for student in found.students}
    return {
        key: work.source.main_text.decode() if work and work.source else None
        for key, work in works.items()
    }


@pytest.mark.parametrize("wrapping", ["", "Downloads/hw 3/"])
@pytest.mark.parametrize(
    ("layout", "files", "keys"),
    [
        (
            "Canvas",
            {"okaforzoë_LATE_4821_99_lab-1.py": RIGHT, "李伟_77_100_a_1_2_b.py": RIGHT},
            "77 4821",
        ),
        (
            "Canvas",
            {"LATE_anon_x7Kq_99_a.py": RIGHT, "anon_b2_98_a.py": RIGHT},
            "anon_b2 anon_x7Kq",
        ),
        ("Moodle", {"Zoë Okafor_5512_assignsubmission_file/lab.py": RIGHT}, "5512"),
        ("Moodle", {"Zoë Okafor_5512_assignsubmission_file_/src/lab.py": RIGHT}, "5512"),
        ("Moodle", {"Zoë Okafor_5512_assignsubmission_file_my_lab.py": RIGHT}, "5512"),
        (
            "Blackboard",
            {
                "Lab_1_z_ok_attempt_2026-03-04-21-07-55.txt": RECEIPT,
                "Lab_1_z_ok_attempt_2026-03-04-21-07-55_lab.py": WRONG,
                "Lab_1_z_ok_attempt_2026-03-05-08-00-00_lab.py": RIGHT,
                "Lab_1_z_ok_attempt_2026-03-06-08-00-00.txt": RECEIPT,
                "Lab_1_omar_attempt_2026-03-04-10-00-00_x.py": RIGHT,
            },
            "omar z_ok",
        ),
        (
            "Gradescope",
            {
                "submission_metadata.yml": GRADESCOPE,
                "submission_1/a.py": WRONG,
                "submission_2/a.py": RIGHT,
            },
            "00481 om@example.edu",
        ),
        (
            "per student",
            {"ann/x.py": RIGHT, "bo/deep/er/y.py": RIGHT, "bo/notes.pdf": ""},
            "ann bo",
        ),
        ("per student", {"ann/lightsout.py": RIGHT}, "ann"),
        ("per student", {"ann/src/a.py": RIGHT, "ann/tests/test_a.py": "import a"}, "ann"),
        ("per student", {"ann/hw3/solution.py": RIGHT, "ann/hw3/pond.py": "X = 1"}, "ann"),
        ("per student", {"ann (1).py": RIGHT, "bo_lightsout_v2.py": RIGHT}, "ann bo"),
        ("per student", {"lightsout/ann.py": RIGHT, "lightsout/bo/a.py": RIGHT}, "ann bo"),
        (
            "Canvas",
            {"team_1_4001_9001_a.py": RIGHT, "bo_4002_9002_2026_1_a.py": RIGHT},
            "4001 4002",
        ),
        ("per student", {"ann.py": RIGHT, "bo_lightsout.py.txt": RIGHT, ".DS_Store": ""}, "ann bo"),
        (
            "per student",
            {"ann.zip": zipped({"in.zip": zipped({"a.py": RIGHT})}), "bo.PY": RIGHT},
            "ann bo",
        ),
        (
            "per student",
            {"ann_2026_01_a.py": RIGHT, "bo_2026_01_a.py": RIGHT},
            "ann_2026_01_a bo_2026_01_a",
        ),
    ],
)
def test_layout_is_recognised(intake, wrapping, layout, files, keys):
    found = intake({wrapping + name: content for name, content in files.items()})
    assert found.layout.endswith(layout)
    assert sources(found) == dict.fromkeys(keys.split(), RIGHT)


def test_every_file_has_a_stated_fate(intake):
    content, roster = messy_canvas_class(40)
    found = intake(content, roster=roster)
    with zipfile.ZipFile("source.zip") as source:
        for name in source.namelist():
            assert any(note.path.startswith(name) and note.reason for note in found.files)
    assert [student.key for student in found.students if not student.handed_in] == ["4029"]
    assert list(found.flags) == ["4011", "4014", "4026"]


def test_files_are_matched_to_problems_by_name_or_pattern(course, intake):
    course.write("judge.yaml", "grading: {files: {frog: 'q2*'}}")
    files = {"a/Lights_Out (1).py": "1", "a/lightsout-grid.py": "2", "a/Q2_final.py": "3"}
    files |= {"b/frog/main.py": "4", "b/mystery.py": "5", "c/frog.py": "6"}
    found = intake(files, ("lightsout", "lightsout-grid", "frog"))
    assert sources(found) == {"a": "1", "b": "5", "c": None}
    assert sources(found, "lightsout-grid")["a"] == "2"
    assert sources(found, "frog") == {"a": "3", "b": "4", "c": "6"}


def test_short_problem_names_match_whole_words_only():
    matcher = ProblemNames(["a", "p", "hw1", "hw10"])
    names = ["a.py", "task_p.py", "main.py", "HW1.py", "hw-10.py", "hw11.py"]
    assert list(map(matcher.problem_of, names)) == ["a", "p", None, "hw1", "hw10", None]


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"a.py": RIGHT})


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.py", b"", "is empty"),
        ("a.py", b"\x7fELF\2\1\1\0\0\0\0", "is binary"),
        ("a.py", b"#" * (17 << 20), "too large"),
        ("a.zip", b"PK\3\4 broken", "corrupt"),
        ("a.zip", zipped({"a.py": bytes(65 << 20)}), "too large"),
        ("a.zip", zipped({str(n): "" for n in range(2001)}), "more than 2,000 files"),
        ("a.zip", nested(4), "nests zips"),
        ("a.rar", b"Rar!", "not a zip"),
        ("a.zip", zipped({}), "an empty zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_file_flags_its_student_and_no_other(intake, name, content, words):
    flags = intake({f"a/{name}": content, "b/b.py": RIGHT}).flags
    assert list(flags) == ["a"]
    assert words in flags["a"][0]


def test_gbk_file_names_are_read(intake):
    content = zipped({"XXXX/a.py": RIGHT, "b/a.py": RIGHT}).replace(b"XXXX", "张伟".encode("gbk"))
    assert sources(intake(content)).keys() == {"张伟", "b"}


def test_gbk_name_that_is_valid_utf_8_too_is_read_like_the_others(intake):
    content = zipped({"XXXX.py": RIGHT, "YYYY.py": RIGHT})
    for mark, name in ((b"XXXX", "张三"), (b"YYYY", "谢伟")):
        content = content.replace(mark, name.encode("gbk"))
    assert sources(intake(content)).keys() == {"张三", "谢伟"}


def test_names_in_a_unicode_path_field_keep_students_apart(intake):
    files = {}
    for name, legacy in (("张三/a.py", b"??/a.py"), ("李四/a.py", b"__/a.py")):
        body = struct.pack("<BL", 1, zlib.crc32(legacy)) + name.encode()
        info = zipfile.ZipInfo(legacy.decode())
        info.extra = struct.pack("<HH", 0x7075, len(body)) + body
        files[info] = name
    assert sources(intake(files)) == {"张三": "张三/a.py", "李四": "李四/a.py"}


def test_virtual_environment_is_one_line_and_counts_towards_no_limit(intake):
    project = {f"env/Lib/site-packages/m{n}.py": "input()" for n in range(2500)}
    project |= {"env/pyvenv.cfg": "", "env/Scripts/activate_this.py": "input()", "env/a.py": RIGHT}
    found = intake({"ann.zip": zipped(project), "bo.py": RIGHT})
    assert sources(found) == {"ann": RIGHT, "bo": RIGHT}
    assert [note.path for note in found.files if note.reason == "system clutter"] == [
        "ann.zip/env/Lib",
        "ann.zip/env/Scripts",
    ]


def test_source_over_the_limits_or_not_a_zip_is_refused(intake, monkeypatch):
    with pytest.raises(UsageError, match="not a zip"):
        intake(b"plain text")
    monkeypatch.setattr(archive, "MAX_MB", 1)
    with pytest.raises(UsageError, match="unpacks to more than"):
        intake({"a.py": bytes(2 << 20)})


def test_dry_run_shows_the_matching_and_writes_nothing_anywhere(course):
    escapes = {"../evil.py": RIGHT, f"{course.root}/evil.py": RIGHT, "a/../../evil.py": RIGHT}
    course.write("source.zip", zipped({"ann/x.py": RIGHT, "bo/x.py": RIGHT, **escapes}))
    before = snapshot(course.root.parent)
    done = course.cli("grade", "source.zip", "lightsout", "--out", "out", "--dry-run")
    assert done.stdout.count("an unsafe path") == 3
    assert "2 to grade, 3 ignored" in done.stdout
    assert "public" in done.stderr
    assert snapshot(course.root.parent) == before


def test_link_in_a_class_folder_is_not_followed(course, grade):
    course.write("model.py", RIGHT)
    course.write("class/a/notes.txt", "").with_name("a.py").symlink_to(course.root / "model.py")
    assert grade({"b/b.py": RIGHT}).totals == {"a": "", "b": "100"}


def test_tangle_of_imports_and_types_is_given_up_on_not_followed(intake):
    """Followed in full, either would take many minutes."""
    files = {f"a/m{n}.py": f"import hub\nprint({n})" for n in range(200)}
    files["a/hub.py"] = "".join(f"import m{n % 200}.x{n}\n" for n in range(12000))
    words = " ".join(f"T{n} p{n};" for n in range(200)) + " ".join(
        f"int w{n};" for n in range(9000)
    )
    files |= {
        f"b/T{n}.java": f"package p{n}; class T{n} {{ void main() {{}} }}" for n in range(200)
    }
    files["b/Hub.java"] = f"class Hub {{ {words} }}"
    found = intake(files)
    assert sources(found)["a"] in files.values()
    assert "200 files could be the solution" in found.flags["b"][0]
