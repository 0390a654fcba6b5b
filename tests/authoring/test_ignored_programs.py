"""A checker or other program that judge would pass over is named, or stops the command."""

import os

import pytest

from judge.errors import UsageError
from tests.support import command, snapshot

RIGHT = "submissions/largest/accepted/loop.py"
OK = "print('ok')"


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("checker", "checker would be ignored: it is no source"),
        ("checker.exe", "checker.exe would be ignored"),
        ("checker.cpp CHECKER.Java", "checker.cpp would be ignored: there is another checker"),
        ("interactor.py", "Add `type: interactive`"),
        ("checker.rs", "no language is set up for .rs"),
    ],
)
def test_nothing_is_judged_while_a_checker_or_interactor_would_be_ignored(course, names, message):
    course.problem()
    for name in names.split():
        course.write(f"p/{name}", "#!/bin/sh\n")
    with pytest.raises(UsageError, match=message):
        course.judge(OK)


@pytest.mark.parametrize(
    "name", ["checker.md", "checker.h", "generator.txt", "validator", "checker/notes.md"]
)
def test_notes_and_headers_are_not_programs(course, name):
    course.problem({"generator": ("", "ok")})
    course.write(f"p/{name}", "words")
    result = course.judge(OK)
    assert (result.verdict, result.problem.notices) == ("AC", ())


def test_what_a_compiler_left_beside_a_source_is_no_second_program(course):
    course.problem()
    course.write("p/Checker.PY", "exit(43)")
    for name in ("checker", "checker.exe", "Checker.class", "checker.dSYM/DWARF/checker"):
        course.write(f"p/{name}", b"\x7fELF")
    result = course.judge(OK)
    assert (result.verdict, result.problem.notices) == ("WA", ())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("problem.yaml", "compare: tokens", "checker.cpp is not used"),
        ("checker.py", "exit(42)", "checker.cpp would be ignored"),
    ],
)
def test_unused_checker_is_a_warning_where_the_problem_says_how_to_judge(
    course, name, content, message
):
    course.problem()
    course.write("p/checker.cpp", "")
    course.write(f"p/{name}", content)
    result = course.judge(OK)
    assert result.verdict == "AC"
    assert message in result.problem.notices[0]


def test_ignored_checker_stops_what_judges_but_not_what_reads(course, largest):
    course.write(largest / "checker.exe", "")
    course.write("class/ann.py", OK)
    for words, code in (
        ("verify largest", 1),
        ("grade class largest --out out --no-sandbox", 2),
        ("export students largest", 2),
    ):
        done = command(course, *words.split())
        assert done.returncode == code
        assert "checker.exe would be ignored" in done.stdout + done.stderr
    assert command(course, "show", "largest").returncode == 0


def test_other_ignored_programs_fail_verify_and_generate_but_not_run(course, largest):
    strays = ["problems/largest/generator.cpp", "problems/largest/Validator.c"]
    strays += ["reference/largest/fast.exe"]
    for name in (*strays, "reference/largest/notes.md", "reference/largest/__pycache__/a.pyc"):
        course.write(name, "")
    before = snapshot(largest)
    for words, code in (("verify", 1), ("generate", 2), (f"run {RIGHT}", 0)):
        done = command(course, *words.split(), "largest")
        assert done.returncode == code
        assert (done.stdout + done.stderr).count("would be ignored") == len(strays)
    assert snapshot(largest) == before


@pytest.mark.parametrize("role", ["validator", "generator"])
def test_program_in_no_known_language_stops_only_what_needs_it(course, largest, role):
    (largest / f"{role}.py").rename(largest / f"{role}.rs")
    done = command(course, "stress", RIGHT, "largest")
    assert (done.returncode, f"{role}.rs: no language" in done.stderr) == (2, True)
    assert course.judge("print(1 // 0)", largest).verdict == "RE"


def test_verify_names_what_has_no_effect(course, largest):
    for name in ("verifier.cpp", "data/secret/small/hand.in.txt", "data/secret/smal/1.ans"):
        course.write(largest / name, "7\n")
    course.write(largest / "data/secret/smal/1.in", "1\n7\n")
    for name in ("loose.py", "accepted/loop.py~", "accepted/a.out"):
        course.write(f"submissions/largest/{name}", "")
    done = command(course, "verify", "largest")
    assert done.returncode == 0
    for message in (
        "runs verifier.cpp",
        "has hand.in.txt",
        "unlike loose.py",
        "group smal earns no",
    ):
        assert message in done.stdout


def test_misnamed_checker_or_settings_are_not_passed_over(course):
    course.problem()
    course.write("p/check.cpp", "")
    with pytest.raises(UsageError, match=r"Call it checker\.cpp"):
        course.judge(OK)
    course.write("p/problem.yml", "compare: tokens")
    with pytest.raises(UsageError, match=r"problem\.yml would be ignored"):
        course.judge(OK)
    (course.root / "p/problem.yml").rename(course.root / "p/problem.yaml")
    assert not course.judge(OK).problem.notices


def test_score_file_of_our_checker_gives_no_full_marks(course):
    course.problem()
    course.write("p/checker.py", "open('score_multiplier.txt', 'w').write(input()); exit(42)")
    assert [course.judge(f"print({share})").verdict for share in (0.5, 1.0)] == ["JE", "AC"]


def test_answer_to_an_input_that_was_since_edited_grades_nobody(course, largest):
    sample = course.write(largest / "data/sample/1.in", "1\n8\n")
    os.utime(sample.with_suffix(".ans"), (0, 0))
    course.write("class/ann.py", OK)
    for words, code in ((f"run {RIGHT}", 1), ("grade --out out class", 2), ("export students", 2)):
        done = command(course, *words.split(), "largest")
        assert (done.returncode, "1.in changed after its answer" in done.stderr) == (code, True)
    course.write(sample.with_suffix(".ans"), "8\n")
    os.utime(sample.with_suffix(".ans"), (0, 0))
    assert command(course, "run", RIGHT, "largest").stderr.count("stale") == 0


def test_polygon_package_is_sent_to_import(course):
    course.write("p/problem.xml", "<problem/>")
    with pytest.raises(UsageError, match="judge import"):
        course.judge(OK)
