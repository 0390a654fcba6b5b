"""Groups with bounds and points: their validation, and what `judge verify` says of them."""

import json

import pytest

from tests.support import command, edit

KIT = """
    from judge.kit.validator import Input
    with Input(strict=True) as given:
        given.integers(N=(1, 1000))
"""
BY_HAND = """
    import sys
    most = int(dict(word.split("=") for word in sys.argv[1:]).get("N", "..1000").split("..")[1])
    sys.exit(42 if int(input()) <= most else 43)
"""
# It goes by the group's name, and writes the log as testlib.h does.
LIKE_TESTLIB = """
    import sys
    most = {"small": 10, "large": 1000}[sys.argv[sys.argv.index("--group") + 1]]
    if (n := int(input())) > most:
        print("FAIL too large", file=sys.stderr)
        sys.exit(3)
    print('"N":' + " max-value-hit" * (n == most) + f'\\nconstant-bounds "N": 1 {most}')
"""
ECHO = "print(input())"


@pytest.fixture
def folder(course):
    """The group with the narrowest bounds comes last."""
    course.write("judge.yaml", "version: 1")
    course.write("reference/p/solve.py", ECHO)
    course.write("problems/p/generator.py", "import sys; print((sys.argv[2:] or [500])[0])")
    course.write("problems/p/validator.py", KIT)
    settings = """
        groups:
          large: {points: 60, bounds: {N: 1000}, generate: {a: 976}}
          small: {points: 40, bounds: {N: 10}, generate: {a: 10}}
    """
    course.write("problems/p/problem.yaml", settings)
    for group, number in (("large", 976), ("small", 10)):
        for ending in ("in", "ans"):
            course.write(f"problems/p/data/secret/{group}/a.{ending}", f"{number}\n")
    return course.root / "problems/p"


@pytest.fixture
def by_hand(folder):
    edit(folder / "problem.yaml", ", generate: {a: 976}", "")
    edit(folder / "problem.yaml", ", generate: {a: 10}", "")
    return folder


def findings(course, *checks):
    (problem,) = json.loads(command(course, "verify", "p", "--json").stdout)["problems"]
    return [
        f"{'fault' if found['is_fault'] else 'note'}: {found['message']}"
        for found in problem["findings"]
        if found["check"] in checks
    ]


def test_narrowing_only_a_bound_stops_generate_and_verify(course, folder):
    for path in folder.glob("data/secret/*/*"):
        path.unlink()
    assert command(course, "generate", "p").returncode == 0
    edit(folder / "problem.yaml", "N: 1000", "N: 100")
    message = "N is 976, but must be at most 100 (the group's bound)"
    done = command(course, "generate", "p")
    assert (done.returncode != 0, message in done.stderr) == (True, True)
    assert findings(course, "inputs") == [f"fault: secret/large/a is not valid: line 1: {message}"]


@pytest.mark.parametrize(
    ("validator", "name", "expected"),
    [
        (KIT, "N", ["note: no case of large reaches N = 1000 (the nearest is 976)"]),
        (KIT, "n", ["fault: the validator does not check the bound on n in large, small. Did you"]),
        ("pass", "N", ["fault: the validator does not check the bound on N in large, small. It"]),
        (BY_HAND, "N", []),
        ("raise ValueError", "N", []),
        (None, "N", ["fault: problem.yaml states bounds, but no validator checks them"]),
    ],
    ids=["kit", "misspelt", "deaf", "by hand", "crashing", "none"],
)
def test_each_bound_must_be_checked_and_should_be_reached(
    course, by_hand, validator, name, expected
):
    (by_hand / "validator.py").unlink()
    if validator:
        course.write(by_hand / "validator.py", validator)
    edit(by_hand / "problem.yaml", "{N:", f"{{{name}:")
    found = findings(course, "bounds")
    assert len(found) == len(expected)
    assert all(map(str.startswith, found, expected))


def test_testlibs_log_shows_which_bounds_hold_and_are_reached(course, by_hand):
    course.write(by_hand / "validator.py", LIKE_TESTLIB)
    edit(
        by_hand / "problem.yaml",
        "groups:",
        "programs: {validator.py: {convention: testlib}}\ngroups:",
    )
    edit(by_hand / "problem.yaml", "{N: 10}", "{N: 9}")
    assert findings(course, "inputs", "bounds") == [
        "fault: secret/small/a is not valid: N is 10, but must be at most 9 (the group's bound)",
        "note: no case of large reaches N = 1000",
    ]
    course.write("s.py", ECHO)
    for number, code in ((500, 0), (1001, 2)):
        course.write("mine.in", f"{number}\n")
        assert command(course, "run", "s.py", "p", "--input", "mine.in").returncode == code
    course.write(by_hand / "data/sample/1.in", "1\n")
    course.write(by_hand / "data/sample/1.ans", "1\n")
    assert command(course, "export", "students").returncode == 0
    course.write("mine.in", "500\n")
    assert (
        command(course, "run", "s.py", "handout/problems/p", "--input", "mine.in").returncode == 0
    )


def test_new_inputs_are_not_held_to_the_last_groups_bounds(course, folder):
    course.write("s.py", "print(min(int(input()), 20))")
    assert command(course, "generate", "p", "--count", "1", "--out", "fresh").returncode == 0
    assert (course.root / "fresh/001.in").read_text() == "500\n"
    assert command(course, "run", "s.py", "p", "--input", "fresh/001.in").returncode == 1
    assert command(course, "stress", "s.py", "p", "--count", "2", "--out", "c").returncode == 1
    assert (course.root / "c/counterexample.in").read_text() == "21\n"


def test_validator_that_cannot_run_is_a_fault(course, by_hand):
    (by_hand / "validator.py").rename(by_hand / "validator.hs")
    (message,) = findings(course, "inputs", "bounds")
    assert message.startswith("fault: ")
    assert "no language is set up for .hs" in message


def test_sample_submissions_earn_what_is_stated(course, by_hand):
    for name in ("partially_accepted/right", "partially_accepted/boasts", "rejected/a", "odd/a"):
        course.write(f"submissions/p/{name}.py", "print(min(int(input()), 20))")
    rules = """
        partially_accepted/right.py:
          score: 40
          small: {score: 40, permitted: [AC]}
          secret/large: {score: [0, 10], required: [WA]}
        "*/boasts.py": {score: 60, large: {score: 60}, small: {required: [TLE]}}
        odd: {permitted: [AC, TLE]}
        gone.py: {score: 0}
    """
    course.write("submissions/p/submissions.yaml", rules)
    expected = [
        "line 8: 'gone.py' matches no submission",
        "odd/a.py gets WA on secret/large/a, but submissions.yaml permits only AC or TLE",
        "boasts.py earns 40, not 60 as submissions.yaml states (large: 0, small: 40)",
        "boasts.py earns 0 in large, not 60 as submissions.yaml states. secret/large/a: ",
        "boasts.py gets TLE on no case of small",
    ]
    for words, message in zip(expected, findings(course, "submissions"), strict=True):
        assert message.startswith("fault")
        assert words in message


def test_right_solutions_must_get_a_checkers_full_points(course, by_hand):
    course.write("submissions/p/accepted/a.py", ECHO)
    course.write(by_hand / "checker.py", "import sys; print('points 2', file=sys.stderr); exit(7)")
    edit(
        by_hand / "problem.yaml",
        "groups:",
        "programs: {checker.py: {convention: testlib}}\ngroups:",
    )
    _, *faults = findings(course, "references", "submissions")
    assert len(faults) == 2
    assert all("only 4 of 100 points: 2 of 60 on secret/large/a" in message for message in faults)
    edit(by_hand / "problem.yaml", "groups:", "checker_points: 2\ngroups:")
    assert findings(course, "references", "submissions")[1:] == []


def test_checker_that_fails_on_every_output_is_one_fault(course, by_hand):
    course.write("submissions/p/accepted/a.py", ECHO)
    course.write(by_hand / "checker.py", "exit(1)")
    (message,) = findings(course, "answers", "checker", "references", "submissions")
    assert "It must exit with 42 to accept" in message


@pytest.mark.parametrize("program", ["checker.py", "validator.py", "../../reference/p/solve.py"])
def test_program_that_does_not_compile_is_one_fault(course, by_hand, program):
    course.write("submissions/p/accepted/a.py", ECHO)
    course.write(by_hand / program, "def (")
    checks = ["inputs", "bounds", "answers", "data", "checker", "references", "submissions"]
    (message,) = (message for message in findings(course, *checks) if message.startswith("fault"))
    assert f"{program.rpartition('/')[2]} does not compile" in message


def test_feedback_says_why_a_group_that_passed_earns_nothing(course, by_hand):
    edit(by_hand / "problem.yaml", "points: 60", "points: 60, requires: small")
    course.write("class/ann/p.py", "print(976)")
    command(course, "grade", "class", "p", "--out", "out")
    pages = [path.read_text() for path in (course.root / "out/feedback").glob("ann.*")]
    assert pages
    assert all("large earns nothing, because it requires small to pass." in page for page in pages)


def test_handouts_validator_gets_the_groups_arguments(course, by_hand):
    course.write(by_hand / "validator.py", "import sys; exit(42 + (input() != sys.argv[1]))")
    edit(by_hand / "problem.yaml", "bounds: {N: 1000}", "validator_arguments: 976")
    for ending in ("in", "ans"):
        course.write(by_hand / f"data/sample/1.{ending}", "1\n")
    assert command(course, "export", "students").returncode == 0
    course.write("s.py", ECHO)
    given = by_hand / "data/secret/large/a.in"
    assert command(course, "run", "s.py", "handout/problems/p", "--input", given).returncode == 0
