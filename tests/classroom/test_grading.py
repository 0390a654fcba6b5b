import contextlib
import json
import os
import resource
import sqlite3
import subprocess
import sys
import zipfile
from unittest import mock

import openpyxl
import pytest

from tests.classroom.classes import RIGHT, WRONG
from tests.support import (
    FOO,
    JUDGE,
    ROOT,
    command,
    needs_sandbox,
    snapshot,
    stored_results,
    wait_until,
)

pytestmark = needs_sandbox

ECHO = "print(input())"
CASES = {"a/1": ("1", "1"), "a/2": ("2", "2"), "b/1": ("3", "3")}
COMMAND = ("grade", "class", "p", "--out", "out")


def test_regrade_runs_only_what_changed_and_says_whose_grade_moved(course, grade):
    course.problem({**CASES, "b/1": ("3", "typo")})
    files = {"ann.py": ECHO, "bo.py": "print(min(input(), '2'))"}
    first = grade(files)
    assert (first.totals, first.counts) == ({"ann": "50", "bo": "50"}, (6, 0))
    assert grade().counts == (0, 6)
    course.write("p/b/1.ans", "3")
    fixed = grade()
    assert (fixed.totals, fixed.counts) == ({"ann": "100", "bo": "50"}, (2, 4))
    assert (
        "ann: 50 -> 100: p: its tests, limits or points changed (b WA -> AC)" in fixed.done.stdout
    )
    assert "bo: 50" not in fixed.done.stdout
    late = grade({"cy.py": ECHO + "\n"})
    assert late.counts == (3, 6)
    assert "cy: no grade -> 100: a new submission" in late.done.stdout
    assert grade({}, "--rejudge").counts == (9, 0)
    course.write("p/problem.yaml", "limits: {memory: 99}")
    assert grade().counts == (9, 0)


def test_case_that_everyone_fails_alike_is_pointed_out(course, grade):
    course.problem({"1": ("1", "typo")})
    assert "is 1 right? None pass it" in grade({f"{n}.py": ECHO for n in range(5)}).done.stdout


def test_endless_loop_costs_one_time_out_per_group(course, grade):
    course.problem(CASES, "limits: {time_limit: 0.2}")
    graded = grade({"a.py": "for _ in range(10**9): pass", "b.py": "print 1"})
    assert (graded.totals, graded.counts) == ({"a": "0", "b": "0"}, (2, 0))


def test_judge_error_is_no_zero_and_is_never_reused(course, grade):
    course.problem(settings="compare: checker")
    course.write("p/checker.py", "1 / 0")
    for _ in range(2):
        graded = grade({"a.py": RIGHT, "b.py": "1 / 0"}, code=3)
        assert graded.totals == {"a": "", "b": "0"}
    assert graded.counts == (1, 1)
    assert "JE" in graded.rows["a"]["notes"]


def test_weights_and_lateness_are_rounded_once(course, grade):
    for name in "pq":
        course.problem({"a/1": ("1", "1"), "b/1": ("2", "x"), "c/1": ("3", "x")}, name=name)
    course.write("judge.yaml", "grading: {weights: {q: 2}, late_penalty: 50}")
    course.write("problems/q/keep", "")
    course.write("out/assignment.yaml", "days_late: 1")
    files = {f"{who}_{n}_{p}.py": ECHO for who in ("a_1", "b_LATE_2") for n, p in enumerate("pq")}
    assert grade(files, problems=("./p", "./q")).totals == {"1": "100", "2": "50"}


def test_overrides_extensions_and_chosen_files_survive_regrades(course, grade):
    course.write("judge.yaml", "grading: {late_penalty: 10}")
    course.write("out/assignment.yaml", "days_late: 1")
    files = {
        "a_1_1_x.py": WRONG,
        "b_LATE_2_2_x.py": RIGHT,
        "c_3_3_x.py": WRONG,
        "c_3_4_y.py": RIGHT,
    }
    assert grade(files).totals == {"1": "0", "2": "90", "3": ""}
    table = "Student;Score;Extension days;File;Reason\r\n"
    table += "1;72,5;;;appeal\r\n2;;2;;ill\r\n3;;;y.py;asked\r\n"
    path = course.write("out/overrides.csv", table.encode("utf-8-sig"))
    for flags in ([], ["--rejudge"]):
        assert grade({}, *flags).totals == {"1": "72.5", "2": "100", "3": "100"}
    assert path.read_bytes() == table.encode("utf-8-sig")
    assert "override: total = 72.5 (appeal)" in (course.root / "out/report.html").read_text()


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("anm,,5,,,why", "Did you mean 'ann'?"),
        ("ann,,-5,,,style", "To take off points, use the column adjust"),
        ("ann,,,,,,a bit", "adjust must be a number"),
        ("ann,p,,,,,-500", "-500 is more than twice the 100 points"),
        ("ann,q,5,,,why", "'q' is not graded here"),
        ("ann,,5,,,why,,,maybe", "Write yes or no beside a score"),
        ("ann,,,2,,why,,,no", "To excuse lateness, use extension_days"),
        ("ann,,five,,,why", "score must be a number"),
        ('ann,,5,,,"why\nbo,,6,,,why', "line 2: a quote is left open"),
        ('ann,,5,,,"why\nbo,,6,,,why"', "line 2: a quote is left open"),
        ("ann,p,850,,,why", "line 2: 850 is more than twice the 100 points"),
        ("ann,p,,,Ann.py,why", "line 2: ann has no file 'Ann.py'. Did you mean 'ann.py'?"),
        ("ann,,5,,,why\nann,,6,,,why", "line 3: an earlier row"),
    ],
)
@pytest.mark.slow
def test_mistake_in_the_overrides_stops_before_anything_changes(course, grade, row, words):
    grade({"ann.py": RIGHT, "bo.py": RIGHT})
    with (course.root / "out/overrides.csv").open("a") as file:
        file.write(row)
    before = snapshot(course.root / "out")
    done = course.cli(*COMMAND)
    assert done.returncode == 2
    assert words in done.stderr
    assert snapshot(course.root / "out") == before


@pytest.mark.slow
def test_killed_run_resumes_and_a_second_grader_is_turned_away(course, grade):
    course.problem({str(n): (str(n), str(n)) for n in range(10)})
    for n in range(12):
        course.write(
            f"class/{n}.py", f"import time; time.sleep(.06); print(min({n}, int(input())))"
        )
    with subprocess.Popen([*JUDGE, *COMMAND, "-j", "1"]) as process:
        wait_until(stored_results)
        process.send_signal(19)  # SIGSTOP, so that it cannot finish meanwhile
        assert "another judge" in course.cli(*COMMAND).stderr
        process.kill()
    graded = grade()
    assert graded.totals == {str(n): "100" if n >= 9 else "0" for n in range(12)}
    assert min(graded.counts) > 0


@pytest.mark.slow
def test_full_disk_loses_nothing_that_was_stored(course, grade):
    course.problem({str(n): (str(n), str(n)) for n in range(150)})
    grade({"a.py": ECHO, "b.py": "exit(1)"})
    before, grades = stored_results(), (course.root / "out/grades.csv").read_bytes()
    room = (course.root / "out/grading.sqlite").stat().st_size
    course.write("class/c.py", ECHO + "\n")
    done = course.cli(
        *COMMAND, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert done.returncode == 3
    assert "What was stored is safe" in done.stderr
    assert (course.root / "out/grades.csv").read_bytes() == grades
    assert len(stored_results()) >= len(before)
    assert grade().counts[1] >= 150 + 1  # all of a's cases, and the one that b failed


def test_store_of_a_later_format_is_left_alone(course, grade):
    grade({"a.py": RIGHT, "b.py": RIGHT})
    with contextlib.closing(sqlite3.connect("out/grading.sqlite")) as store:
        assert store.execute("PRAGMA user_version").fetchone() == (3,)
        store.execute("PRAGMA user_version = 4")
    assert "later judge" in command(course, *COMMAND).stderr


def test_last_grades_keep_the_names_that_they_are_stored_under(course, grade):
    grade({"a.py": RIGHT, "b.py": WRONG})
    with contextlib.closing(sqlite3.connect("out/grading.sqlite")) as store:
        (row,) = store.execute("SELECT grade FROM last_grades WHERE student = 'a'").fetchone()
    past = json.loads(row)
    assert list(past) == [
        *("total", "sources", "setups", "verdicts", "weights", "late_percent", "decisions"),
        *("page", "causes"),
    ]
    assert (past["weights"], past["late_percent"], past["decisions"]) == ({"p": 1}, 0, [])
    assert past["causes"] == {
        "scores": {"p": 100},
        "hand_ins": {"p": mock.ANY},
        "toolchains": mock.ANY,
        "weights": {"p": 1},
        "late_penalty": 0,
        "due": None,
        "days_late": {"p": 0},
        "doubts": [],
        "team": "",
        "accepted": {},
    }


def test_grade_refuses_to_run_unconfined_unless_told(course, grade, monkeypatch):
    monkeypatch.setenv("JUDGE_SANDBOX_FEATURES", "landlock=0")
    assert grade({"a.py": RIGHT, "b.py": RIGHT}, "--no-sandbox").results["sandboxed"] is False
    done = course.cli(*COMMAND)
    assert done.returncode == 3
    assert "--no-sandbox" in done.stderr


def test_feedback_gives_away_no_secret_case_unless_told(course, grade):
    course.problem({"sample/1": ("open", "open"), "secret/big/codename": ("hush", "mum")})
    leak = "import sys\nword = input()\nprint(word)\nprint(word, file=sys.stderr)\n"
    files = {"a.py": leak, "b.py": leak + "word == 'open' or __import__(word)", "c.py": WRONG}
    grade(files)
    pages = {name: page.decode() for name, page in snapshot(course.root / "out/feedback").items()}
    assert not any(word in "".join(pages.values()) for word in ("hush", "mum", "codename"))
    assert "needs a package that is not installed" in pages["b.html"]
    assert "expected open, got no" in pages["c.html"]
    grade({}, "--show-secret")
    assert "expected mum, got hush" in (course.root / "out/feedback/a.html").read_text()


def test_names_stay_text_in_spreadsheets_and_the_terminal(course, grade):
    graded = grade(
        {"=1+1.py": RIGHT, "007.py": RIGHT, "\x1b[2J.py": "", "A.py": RIGHT, "a.py": RIGHT}
    )
    assert graded.totals.keys() == {"'=1+1", "007", "\\x1b[2J", "A", "a"}
    assert "\x1b" not in graded.done.stdout
    cells = list(openpyxl.load_workbook("out/grades.xlsx").active["A"])
    assert {cell.data_type for cell in cells} == {"s"}
    assert {"=1+1", "007"} <= {cell.value for cell in cells}
    assert len({name.lower() for name in os.listdir("out/feedback")}) == 5


@pytest.mark.slow
def test_example_class_grades_as_its_guide_says(course):
    example = ROOT / "examples/class"
    arguments = (
        example / "submissions",
        "lightsout",
        "frog",
        "--roster",
        example / "gradebook.csv",
    )
    done = course.cli("grade", *arguments, "--out", "hw3")
    assert "6 graded, 1 flagged, 1 missing" in done.stdout
    assert "2 students, lightsout: rows printed without spaces" in done.stdout
    assert "6 grades for 'HW3 (72)'" in done.stdout


@pytest.mark.slow
def test_gradescope_autograder_runs_in_a_stand_in_tree(course):
    assert course.cli("export", "gradescope", "lightsout", "fowls", "frog").returncode == 0
    root = course.root / "autograder"
    with zipfile.ZipFile("autograder.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert "judge" not in archive.read("requirements.txt").decode()
    (root / "source/run_autograder").rename(root / "run_autograder")
    if os.environ.get("CI"):
        subprocess.run(["bash", root / "source/setup.sh"], check=True)
    else:  # set-up needs the network, which the tests do not
        (root / "source/venv").symlink_to(sys.prefix)
    course.write(
        root / "submission/lightsout.py", FOO.read_text().replace("range(64)", "range(63)")
    )
    course.write(root / "submission/fowls.py", (ROOT / "reference/fowls/one_loop.py").read_text())
    course.write(root / "submission/frog.c", "// déjà vu\nint main() {}".encode("cp1252"))
    subprocess.run(["bash", root / "run_autograder"], check=True)
    results = json.loads((root / "results/results.json").read_text())
    tests = {test["name"]: test for test in results["tests"]}
    assert (results["score"], tests["lightsout: edge"]["status"]) == (100, "failed")
    assert {test["visibility"] for test in tests.values()} == {"visible", "after_published"}
    assert {name for name, test in tests.items() if test["visibility"] == "visible"} == {
        "lightsout: sample",
        "fowls: sample",
        "frog: sample",
    }
    assert "PUZZLE" not in json.dumps(results)
    (root / "results/results.json").unlink()
    course.write(root / "submission/lightsout_final.py", FOO.read_text())
    done = subprocess.run(["bash", root / "run_autograder"], capture_output=True, check=False)
    assert b"a person must grade this" in done.stderr
    assert not (root / "results/results.json").exists()


def test_what_a_submission_prints_on_the_way_is_not_stored(course):
    course.problem()
    course.write("class/ann/p.py", "print('OUT' + 'PUT'); 1 / 0")
    course.write("class/bob/p.py", "import sys; print('ok'); print('ERR' + 'ORS', file=sys.stderr)")
    assert course.cli("grade", "class", "p", "--out", "out", "--no-sandbox").returncode == 0
    stored = stored_results()
    assert {result["verdict"] for result in stored} == {"AC", "RE"}
    assert not any(word in str(stored) for word in ("OUTPUT", "ERRORS"))
