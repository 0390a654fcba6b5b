import zipfile

import pytest

from judge.classroom.intake import archive
from judge.classroom.intake.matching import Matcher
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
    return {
        student.key: student.sources[problem].main_text.decode()
        if problem in student.sources
        else None
        for student in found.students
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
    assert [student.key for student in found.students if student.undecided] == [
        "4011",
        "4014",
        "4020",
        "4026",
    ]


def test_files_are_matched_to_problems_by_name_or_pattern(course, intake):
    course.write("judge.yaml", "grading: {files: {frog: 'q2*'}}")
    files = {"a/Lights_Out (1).py": "1", "a/lightsout-grid.py": "2", "a/Q2_final.py": "3"}
    files |= {"b/frog/main.py": "4", "b/mystery.py": "5", "c/frog.py": "6"}
    found = intake(files, ("lightsout", "lightsout-grid", "frog"))
    assert sources(found) == {"a": "1", "b": None, "c": None}
    assert sources(found, "lightsout-grid")["a"] == "2"
    assert sources(found, "frog") == {"a": "3", "b": "4", "c": "6"}
    assert [bool(student.undecided) for student in found.students] == [False, True, False]


def test_short_problem_names_match_whole_words_only():
    matcher = Matcher(["a", "p", "hw1", "hw10"], {}, [".py"])
    names = ["a.py", "task_p.py", "main.py", "HW1.py", "hw-10.py", "hw11.py"]
    assert list(map(matcher.problem_of, names)) == ["a", "p", None, "hw1", "hw10", None]


def test_helper_module_goes_with_the_file_that_imports_it(intake):
    found = intake({"ann_1_10_sol.py": "import helper", "ann_1_11_helper-1.py": "X = 1"})
    assert dict(found.students[0].sources["lightsout"].files).keys() == {"sol.py", "helper.py"}


def test_compiled_sources_go_together_but_not_with_another_program(intake):
    files = {
        "a/frog.c": '#include "u.h"\nint main() {}',
        "a/fowls.c": "int main() {}",
        "a/u.h": "//",
    }
    files |= {
        "b/Frog.java": "class Frog { Pond p; void main() {} }",
        "b/Pond.java": "class Pond {}",
    }
    students = intake(files, ("frog", "fowls")).students
    assert [set(dict(student.sources["frog"].files)) for student in students] == [
        {"frog.c", "u.h"},
        {"Frog.java", "Pond.java"},
    ]
    assert [student.flags for student in students] == [[], []]


def test_two_candidates_are_never_chosen_between_in_silence(intake):
    found = intake({"a/x.py": RIGHT, "a/y.py": WRONG, "b/x.py": RIGHT, "b/copy.py": RIGHT})
    assert sources(found) == {"a": None, "b": RIGHT}
    assert "x.py, y.py could be the solution" in found.students[0].flags[0]
    found = intake({"ann_1_10_sol.py": WRONG, "ann_1_11_sol-1.py": RIGHT})
    assert sources(found) == {"1": RIGHT}
    assert "the last upload was graded" in found.students[0].flags[0]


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
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_file_flags_its_student_and_no_other(intake, name, content, words):
    bad, good = intake({f"a/{name}": content, "b/b.py": RIGHT}).students
    assert words in bad.flags[0]
    assert (bad.undecided, good.undecided) == ({"lightsout"}, set())


def test_gbk_file_names_are_read(intake):
    content = zipped({"XXXX/a.py": RIGHT, "b/a.py": RIGHT}).replace(b"XXXX", "张伟".encode("gbk"))
    assert sources(intake(content)).keys() == {"张伟", "b"}


def test_source_over_the_limits_or_not_a_zip_is_refused(intake, monkeypatch):
    with pytest.raises(UsageError, match="not a zip"):
        intake(b"plain text")
    monkeypatch.setattr(archive, "MOST_MB", 1)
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
