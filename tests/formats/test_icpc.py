import json
import shutil
import stat
import zipfile

import pytest

from judge.diagnose.hints import limits as limit_hints
from judge.errors import UsageError
from tests.support import command, tool

ECHO = "print(input())"
CURRENT = "problem_format_version: 2025-09\n"
SUM_VALIDATOR = """
    #include <fstream>
    #include <iostream>
    #include "codes.h"
    int main(int argc, char** argv) {
        int wanted, a = 0, b = 0;
        std::ifstream(argv[1]) >> wanted;
        std::cin >> a >> b;
        std::ofstream(std::string(argv[3]) + "judgemessage.txt") << "off, " << argv[argc - 1];
        return a + b == wanted ? RIGHT : WRONG;
    }
"""
GUESSING = """
    import sys
    secret = int(open(sys.argv[1]).read())
    for _, line in zip(range(8), sys.stdin):
        guess = int(line) if line.strip().isdigit() else sys.exit(43)
        print("yes" if guess == secret else "less" if secret < guess else "more", flush=True)
        if guess == secret:
            sys.exit(42)
    sys.exit(43)
"""
SEARCH = """
low, high = 0, 99
while (print(mid := (low + high) // 2, flush=True) or (said := input())) != "yes":
    low, high = (low, mid - 1) if said == "less" else (mid + 1, high)
"""


@pytest.mark.parametrize(
    ("flags", "answer", "output", "verdict"),
    [
        ("", "Yes 1\n2\n", "  yES\n1 2", "AC"),
        ("", "1.0", "1", "WA"),
        ("", "É", "é", "WA"),
        ("", "1", "1 2", "WA"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "A b\n", "a B\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("space_change_sensitive", "a b\r\n", "a b\n", "WA"),
        ("space_change_sensitive float_tolerance 0.1", "1 2\n", "1.05 2\n", "AC"),
        ("float_tolerance 1e-3", "0.0314 x", "3.14e-2 X", "AC"),
        ("float_absolute_tolerance 0.1", "100", "101", "WA"),
        ("float_relative_tolerance 0.1", "100", "101", "AC"),
        ("float_relative_tolerance 0.1", "0", "0.01", "WA"),
        ("float_tolerance 1", "1", "nan", "WA"),
    ],
)
def test_default_validator(course, package, flags, answer, output, verdict):
    package(f"validator_flags: {flags}", {"secret/1": ("", answer)})
    assert course.judge(f"print({output!r}, end='')").verdict == verdict


def test_nested_groups_inherit_flags_and_run_in_lexicographic_order(course, package):
    cases = {"secret/a/b/9": ("1.04", "1"), "secret/a/b/10": ("2", "2"), "sample/1": "x"}
    package(
        "", cases, {"data/secret/a/testdata.yaml": "output_validator_flags: float_tolerance 0.1"}
    )
    for extension in ("in", "ans"):
        (course.root / f"p/data/secret/link.{extension}").symlink_to(f"a/b/9.{extension}")
    result = course.judge(ECHO)
    assert [(case.name, case.verdict) for case in result.cases] == [
        ("sample/1", "AC"),
        ("secret/a/b/10", "AC"),
        ("secret/a/b/9", "AC"),
        ("secret/link", "WA"),
    ]
    assert (result.score, result.max_score, result.problem.format) == (0, 100, "icpc")


def test_case_has_arguments_of_its_own(course, package):
    package(CURRENT + "constants: {word: ok}", files={"data/secret/1.yaml": "args: ['{{word}}']"})
    assert course.judge("import sys; print(sys.argv[1])").verdict == "AC"


BAD = ("x", "y")
TWO_GROUPS = {
    "sample/1": "s",
    "secret/a/1": "1",
    "secret/a/2": BAD,
    "secret/a/3": "3",
    "secret/b/1": "4",
}
GO_ON = "on_reject: continue\ngrader_flags: ignore_sample"


@pytest.mark.parametrize(
    ("settings", "file", "configs", "score"),
    [
        ("", "testdata", {}, (2, 5)),
        ("", "testdata", {".": GO_ON}, (3, 4)),
        ("", "testdata", {".": GO_ON, "secret/a": "grader_flags: min\naccept_score: 30"}, (1, 31)),
        ("", "testdata", {".": GO_ON, "secret/a": "grader_flags: avg\naccept_score: 30"}, (21, 31)),
        ("", "testdata", {".": GO_ON, "secret": "grader_flags: min\naccept_score: 9"}, (0, 9)),
        (CURRENT, "test_group", {}, (75, 100)),
        (
            CURRENT,
            "test_group",
            {"secret/a": "max_score: 60", "secret/b": "max_score: 40"},
            (40, 100),
        ),
        (
            CURRENT,
            "test_group",
            {
                "secret/a": "max_score: 60\nscore_aggregation: sum",
                "secret/b": "max_score: 40\nrequire_pass: secret/a",
            },
            (40, 100),
        ),
    ],
)
def test_scoring(course, package, settings, file, configs, score):
    files = {f"data/{folder}/{file}.yaml": text for folder, text in configs.items()}
    package(settings + "type: scoring", TWO_GROUPS, files)
    result = course.judge(ECHO)
    assert (result.score, result.max_score) == score


@pytest.mark.parametrize(
    ("file", "value", "score"), [("score", 20, 40), ("score_multiplier", 0.5, 50)]
)
def test_validator_gives_scores(course, package, file, value, score):
    validator = f"import sys; open(sys.argv[3] + '{file}.txt', 'w').write('{value}'); sys.exit(42)"
    package(
        CURRENT + "type: scoring",
        {"secret/1": "1", "secret/2": "2"},
        {"output_validator/v.py": validator},
    )
    assert course.judge(ECHO).score == score


def test_cpp_validator_in_a_folder_gets_flags_and_gives_feedback(course, package):
    tool("g++")
    files = {
        "output_validators/sum/check.cpp": SUM_VALIDATOR,
        "output_validators/sum/codes.h": "enum { RIGHT = 42, WRONG };",
        "output_validators/README.md": "",
    }
    package("validation: custom\nvalidator_flags: strictly", {"secret/1": ("5", "2 3")}, files)
    assert course.case("print(4, 1)").verdict == "AC"
    assert course.case("print(4, 2)").message == "off, strictly"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (SEARCH, "AC"),
        (SEARCH + "1 / 0", "RE"),
        ("1 / 0", "RE"),
        ("import os, time\nos.close(1)\ntime.sleep(0.3)\n1 / 0", "RE"),
        ("pass", "WA"),
        ("print('what', flush=True)\ninput()", "WA"),
        ("import time\nprint('what', flush=True)\ntime.sleep(30)", "WA"),
        ("for _ in range(10**7): print(0)", "WA"),
        ("for _ in range(10**9): pass", "TLE"),
    ],
)
def test_interactive_verdict_whichever_side_ends_first(course, package, cold, source, verdict):
    package(
        "validation: custom interactive", {"secret/1": "73"}, {"output_validators/g.py": GUESSING}
    )
    assert course.case(source, cold=cold, time_limit=0.5).verdict == verdict


def test_interactive_program_that_forgets_to_flush_gets_a_hint(course, package):
    package(CURRENT + "type: interactive", {"secret/1": "73"}, {"output_validator/g.py": GUESSING})
    case = course.case("import sys\nprint(50)\nsys.stdin.readline()", time_limit=0.1)
    assert (case.verdict, case.hint) == ("TLE", limit_hints.FLUSH)


def test_both_sides_may_write_megabytes_before_reading(course, package):
    flood = "import sys\nprint('x' * (3 << 20), flush=True)\nassert len(input()) == 3 << 20\n"
    package(
        "validation: custom interactive", files={"output_validators/v.py": flood + "sys.exit(42)"}
    )
    assert course.case(flood).verdict == "AC"
    course.write("p/output_validators/v.py", "import sys\nsys.stdin.read()\nsys.exit(43)")
    assert course.case("print('x' * (9 << 20))").verdict == "OLE"


def test_crashing_interactor_is_je(course, package):
    package("validation: custom interactive", files={"output_validators/v.py": "1 / 0"})
    assert course.case("input()").verdict == "JE"


@pytest.mark.parametrize(
    ("files", "seconds"),
    [
        ({"problem.yaml": CURRENT + "limits: {time_limit: 7}"}, 7),
        ({"domjudge-problem.ini": "name = x\ntimelimit='2.5'\n"}, 2.5),
        ({"problem.yaml": "limits: {time_multiplier: 10}"}, 4),
    ],
)
def test_time_limit_is_stated_or_else_derived_and_said(course, package, files, seconds):
    slow = "import time\nwhile time.process_time() < 0.31: pass\nprint('ok')"
    package(
        files={"submissions/accepted/a.py": slow, "statement/problem.en.md": "Say ok.", **files}
    )
    (course.root / "p/.timelimit").unlink()
    problem = course.judge(ECHO).problem
    assert problem.limits.cpu_seconds == seconds
    assert any("derived" in warning for warning in problem.notices) == (seconds == 4)
    assert "Say ok." in command(course, "show", "p").stdout


@pytest.mark.parametrize(
    ("settings", "files", "words"),
    [
        ("validation: custom", {}, "there is none"),
        (CURRENT + "type: [multi-pass]", {}, "multi-pass"),
        (CURRENT + "type: submit-answer", {}, "submit-answer"),
        ("problem_format_version: 2031-01", {}, "2031-01"),
        ("validator_flags: sloppy", {}, "no flag 'sloppy'"),
        ("", {"include/driver.cpp": "x"}, "Move it to include/default/"),
        ("", {"data/secret/2.in": ""}, "2.ans is missing"),
        ("type: scoring", {"data/testdata.yaml": "grading: custom"}, "custom graders"),
        ("type: scoring\nscoring: {objective: min}", {}, "minimised"),
        (
            CURRENT + "type: scoring",
            {"data/secret/test_group.yaml": "max_score: unbounded"},
            "unbounded",
        ),
        ("validation: custom", {"output_validators/v/build": "x"}, "`build`"),
    ],
)
def test_what_is_not_supported_is_named(course, package, settings, files, words):
    package(settings, files=files)
    with pytest.raises(UsageError, match=words):
        course.judge(ECHO)


def test_untidy_package_gets_warnings_at_most(course, package):
    strays = {
        "data/secret/old.ans": "",
        "data/secret/1.desc": "",
        "data/invalid_input/x.in": "",
        "x.pdf": "",
    }
    package("colour: red\nname: {fr: Écho}", files={**strays, "output_validators/.gitkeep": ""})
    result = course.judge(ECHO)
    assert (result.verdict, result.problem.title, len(result.problem.notices)) == ("AC", "Écho", 2)


def test_zip_is_read_with_its_links_but_none_that_lead_out(course, package):
    package()
    shutil.make_archive("pack", "zip", ".", "p")

    def link(name, target):
        with zipfile.ZipFile("pack.zip", "a") as archive:
            entry = zipfile.ZipInfo(f"p/data/secret/{name}")
            entry.external_attr = stat.S_IFLNK << 16
            archive.writestr(entry, target)

    link("2.in", "1.in")
    link("2.ans", "1.ans")
    assert [case.verdict for case in course.judge(ECHO, "pack.zip").cases] == ["AC", "AC"]
    link("3.in", str(course.root / "solution.py"))
    with pytest.raises(UsageError, match="leads outside"):
        course.judge(ECHO, "pack.zip")


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_zip_that_would_be_inflated_without_bound_is_refused(course, method):
    with zipfile.ZipFile("pack.zip", "w", method) as archive:
        archive.writestr("problem.yaml", "name: p")
    with pytest.raises(UsageError, match=r"not packed by deflate\. Unpack it"):
        course.judge(ECHO, "pack.zip")


def test_renamed_zip_takes_its_new_name(course, package):
    package()
    shutil.make_archive("old", "zip", "p")
    assert course.judge(ECHO, "old.zip").problem.name == "old"
    shutil.move("old.zip", "new.zip")
    assert course.judge(ECHO, "new.zip").problem.name == "new"


def test_zip_of_one_folder_is_that_folder_whatever_hidden_files_lie_beside_it(course, package):
    package()
    shutil.make_archive("download", "zip", ".", "p")
    with zipfile.ZipFile("download.zip", "a") as archive:
        archive.writestr(".DS_Store", "")
    problem = course.judge(ECHO, "download.zip").problem
    assert (problem.name, problem.format) == ("p", "icpc")


def test_verify_stress_and_grade_take_a_package(course, package):
    largest = "input(); print(max(map(int, input().split())))"
    files = {
        "input_validators/v.py": "n = int(input()); assert n == len(input().split()) > 0; exit(42)",
        "submissions/accepted/a.py": largest,
        "submissions/accepted/b.hs": "main = undefined",
        "submissions/wrong_answer/text.py": "input(); print(max(input().split()))",
        "submissions/run_time_error/late.py": "print(1 // (input() == '1'))",
        "submissions/time_limit_exceeded/fast.py": largest,
    }
    package("", {"secret/1": ("1\n5\n", "5"), "secret/2": ("4\n3 70 9 8\n", "70")}, files)
    (verified,) = json.loads(command(course, "verify", "./p", "--json").stdout)["problems"]
    assert [(found["is_fault"], found["message"][:42]) for found in verified["findings"]] == [
        (False, "accepted/b.hs is in no language set up her"),
        (True, "time_limit_exceeded/fast.py gets AC, not T"),
    ]
    assert (
        command(
            course, "stress", "p/submissions/wrong_answer/text.py", "p", "--out", "c"
        ).returncode
        == 1
    )
    assert (course.root / "c/counterexample.in").read_text().split()[0] == "2"
    course.write("class/a.py", largest)
    course.write("class/b.py", "print(5)")
    command(course, "grade", "class", "p", "--out", "out", "--no-sandbox")
    assert "a,,100,100,100,graded,\nb,,0," in (course.root / "out/grades.csv").read_text()


def test_illustration_stands_apart_from_the_text(course, package):
    statement = "\\problemname{P}\n\\illustration{0.4}{fruit}{Fruit}%\nTrapped at home.\n"
    package(files={"problem_statement/problem.en.tex": statement})
    assert "]\n\nTrapped at home." in command(course, "show", "p").stdout


def test_case_gets_the_files_of_its_folder_unchanged(course, package):
    files = {"data/secret/1.files/d/a.txt": b"x\r\n", "data/secret/1.files/b.in": ""}
    package("uuid: x", {"secret/1": "3", "secret/2": "0"}, files)
    result = course.judge(
        "import glob; print(sum(len(open(n, 'rb').read()) for n in glob.glob('d/*')))"
    )
    assert (result.verdict, len(result.cases), result.problem.notices) == ("AC", 2, ())
