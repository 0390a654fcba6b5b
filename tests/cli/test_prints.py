"""Debugging by printing."""

import json

import pytest

from tests.support import ROOT, command

LECTURE = (ROOT / "submissions/lightsout/accepted/lecture.py").read_text()
CRASHES_ON_THE_FOURTH = LECTURE.replace("range(64)", "range(63)")
PATTERNS = ("lightsout", "--case", "patterns")
TWO_PUZZLES = {"1": ("", "PUZZLE #1\na\nb\nPUZZLE #2\nc\nd\n")}


def report(course, source, *arguments):
    return command(course, "run", course.write("s.py", source), *arguments).stdout


def test_stderr_of_an_accepted_case_is_shown_once_it_is_chosen(course):
    course.problem({"1": ("", "ok"), "2": ("", "ok")})
    source = "import sys\nfor n in range(1000): print('step', n, file=sys.stderr)\nprint('ok')"
    every = report(course, source, "p")
    assert "step" not in every
    assert "2 cases wrote to stderr. To read it, add --case 1" in every
    chosen = report(course, source, "p", "--case", "1")
    assert "  step 99\n  ... 800 lines left out ...\n  step 900\n" in chosen


@pytest.mark.parametrize(
    "ending",
    ["[][0]", "import os; os.abort()", "import time\nwhile time.process_time() < 9: pass"],
    ids=["exception", "signal", "time"],
)
def test_what_was_printed_before_the_end_is_shown(course, ending):
    course.problem()
    output = report(
        course, f"print('got \\x1b', 'here')\n{ending}", "p", "--case", "1", "--time-limit", 0.5
    )
    assert "The program printed:\n  got \\x1b here\n" in output


@pytest.mark.parametrize("prints_at_its_end", [False, True])
def test_crash_names_its_puzzle_and_shows_its_input(course, prints_at_its_end):
    source = "print = lambda *_, **__: None\n" * prints_at_its_end + CRASHES_ON_THE_FOURTH
    output = report(course, source, *PATTERNS)
    assert "It crashes on PUZZLE #4 of 6." in output
    assert "Input of PUZZLE #4 (from line 17):\n  1 1 1 1 1 1\n  1 0 0 0 0 1\n" in output
    assert json.loads(report(course, source, *PATTERNS, "--json"))["cases"][0]["puzzle"] == 4


def test_crash_on_an_input_with_no_answer_names_its_puzzle(course, handout):
    handout("lightsout")
    own = ROOT / "problems/lightsout/data/secret/edge/patterns.in"
    assert "on PUZZLE #4 of 6." in report(
        course, CRASHES_ON_THE_FOURTH, "lightsout", "--input", own
    )


@pytest.mark.parametrize(
    ("source", "is_blamed"), [("import nump", False), ("1 / ('1 1' in open(0).read(20))", True)]
)
def test_first_puzzle_is_blamed_only_if_another_alone_does_no_harm(course, source, is_blamed):
    course.write("in.txt", "2\n" + "0 0 0 0 0 0\n" * 5 + "1 1 1 1 1 1\n" * 5)
    assert ("PUZZLE #1" in report(course, source, "lightsout", "--input", "in.txt")) == is_blamed


@pytest.mark.parametrize("crash", ["[0][int(input()) - 1]", "list(range(n := int(input())))[n]"])
def test_crash_that_any_puzzle_would_bring_blames_none(course, crash):
    assert "PUZZLE #" not in report(course, crash, *PATTERNS)


def test_file_that_stands_in_for_the_input_is_not_simply_asked_for(course):
    course.problem()
    course.write("in.txt", "")
    assert "read from standard input" in report(course, "open('in.txt')", "p")


def test_pause_is_named_where_it_prints(course):
    source = 'print("ok\\nPress any key to continue . . . ")  # as system("pause") does on Windows'
    assert course.case(source).hint.label == "pauses at its end"
    course.problem({"1": ("", "")})
    assert course.case("print('no')").hint is None


def test_crash_after_the_last_puzzle_blames_none(course):
    output = report(course, LECTURE + "input()", *PATTERNS)
    assert ("It had printed every puzzle." in output, "Input of" in output) == (True, False)


@pytest.mark.parametrize(
    ("printed", "words"),
    [
        ("", "It had not printed any puzzle yet."),
        ("n? Puzzle#1\na\nb\nPUZZLE #2", "Its output stops before the end of PUZZLE #2 of 2."),
        ("PUZZLE #1\na", "Its output stops before the end of PUZZLE #1 of 2."),
        ("PUZZLE #1\na\nb", "Its output stops before the end of PUZZLE #2 of 2."),
        ("PUZZLE #1\na\nb\nPUZZLE #2", "Its output stops before the end of PUZZLE #2 of 2."),
    ],
)
def test_without_a_validator_the_output_tells_how_far_it_came(course, printed, words):
    course.problem(TWO_PUZZLES)
    assert words in report(course, f"print({printed!r})\n1 / 0", "p")


def test_checkers_refusal_shows_both_outputs_of_its_puzzle(course):
    source = "print('PUZZLE #1\\n0 0 0\\n1 0 0\\nPUZZLE #2\\nIMPOSSIBLE')"
    output = report(course, source, "lightsout-grid", "--sample")
    assert "The program printed:\n  PUZZLE #1\n  0 0 0\n  1 0 0\n\n" in output
    assert "(others may be right too):\n  PUZZLE #1\n  1 0 0\n  0 0 0\n\n" in output
    assert "The program printed:\n  nonsense\n" in report(
        course, "print('nonsense')", "lightsout-grid"
    )


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        (
            "float_tolerance",
            "(off by 0.5, or 0.25 relative; the tolerance is 0.001 absolute or 0.001 relative)",
        ),
        ("float_absolute_tolerance", "(off by 0.5; the tolerance is 0.001 absolute)"),
    ],
)
def test_tolerance_and_the_size_of_the_error_are_shown(course, setting, words):
    course.problem({"1": ("", "2.0")}, f"{setting}: 0.001")
    assert f"expected 2.0, got 2.5 {words}" in report(course, "print(2.5)", "p")
    assert "off by" not in report(course, "print('nan')", "p")
    assert "off by" not in report(course, "print('9' * 400)", "p")
    assert "with a tolerance of 0.001 absolute" in command(course, "show", "p").stdout


def test_error_just_past_the_tolerance_does_not_look_allowed(course):
    course.problem({"1": ("", "2.0")}, "float_tolerance: 0.001")
    assert "off by 0.002, or 0.0010001 relative" in report(course, "print(2.0020002)", "p")


@pytest.mark.parametrize(
    ("source", "words"),
    [("breakpoint()\nprint(1)", "started the debugger"), ("import no_such", "--python PATH")],
)
def test_hints_for_a_students_own_machine(course, source, words):
    assert words in course.case(source).hint.text
