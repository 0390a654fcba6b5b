"""A student's own testing, with nothing but a handout."""

import json
import re
import shlex
import shutil

import pytest

from tests.support import FOO, ROOT, command, edit, snapshot

BRUTE = """
    n = int(input())
    print(max(k for k in range(2, n) if all(k % d for d in range(2, k))))
"""
# It takes the square of a prime for a prime.
WRONG = """
    n = int(input()) - 1
    while any(n % d == 0 for d in range(2, n) if d * d < n):
        n -= 1
    print(n)
"""
RIGHT = WRONG.replace("d * d < n", "d * d <= n")
GENERATOR = "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(3, 60))"
STRESS = ("stress", "mine.py", "largest-prime", "--seed", 1)
OWN = ("--against", "brute.py", "--generator", "gen.py")


@pytest.fixture
def primes(course, handout):
    handout("largest-prime")
    for name, text in (("mine.py", WRONG), ("brute.py", BRUTE), ("gen.py", GENERATOR)):
        course.write(name, text)
    course.write("in.txt", "50\n")


def test_accepted_says_what_remains_and_show_keeps_the_groups(course, handout):
    def table(text):
        return [line.replace("(hidden)", "").split() for line in text.splitlines()[-4:]]

    whole = command(course, "show", "lightsout").stdout
    assert "not your grade" not in command(course, "run", FOO, "lightsout", "--sample").stdout
    handout("lightsout")
    assert table(command(course, "show", "lightsout").stdout) == table(whole)
    assert "17 hidden cases, worth 100 points" in command(course, "run", FOO, "lightsout").stdout
    for ending in ("in", "ans"):
        sample = course.root / f"problems/lightsout/data/sample/1.{ending}"
        course.write(f"problems/lightsout/data/mine/1.{ending}", sample.read_bytes())
    result = json.loads(command(course, "run", FOO, "lightsout", "--json").stdout)
    assert (len(result["cases"]), result["hidden_cases"], result["max_score"]) == (2, 17, 0)


def test_handout_that_names_no_hidden_groups_still_warns(course):
    course.problem({"sample/1": ("", "ok")})
    done = command(course, "run", course.write("s.py", "print('ok')"), "p")
    assert (done.returncode, "hidden cases may follow" in done.stdout) == (0, True)


def test_own_input_without_an_answer_is_shown_and_never_called_accepted(course, primes):
    done = command(course, "run", "mine.py", "largest-prime", "--input", "in.txt")
    assert (done.returncode, "AC" in done.stdout) == (0, False)
    assert "The program printed:\n  49\n" in done.stdout
    done = course.cli("run", "mine.py", "largest-prime", "--input", "-", "--json", input="50")
    result = json.loads(done.stdout)
    assert (result["verdict"], result["cases"][0]["stdout"]) == ("RAN", "49")
    course.write("mine.py", "1 / 0")
    done = command(course, "run", "mine.py", "largest-prime", "--input", "in.txt")
    assert (done.returncode, "ZeroDivisionError" in done.stdout) == (1, True)


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_expected_output_judges_as_the_shell_saved_it(course, primes, encoding):
    course.write("in.txt", "50 \r\n".encode(encoding))
    course.write("my answer.txt", "47 \r\n\r\n".encode(encoding))
    done = command(
        course,
        "run",
        "mine.py",
        "largest-prime",
        "--input",
        "in.txt",
        "--expected",
        "my answer.txt",
    )
    assert (done.returncode, "expected 47, got 49" in done.stdout) == (1, True)
    course.write("mine.py", RIGHT)
    assert command(course, *shlex.split(done.stdout.splitlines()[-1])[1:]).returncode == 0


def test_stress_against_a_brute_force_finds_shrinks_and_replays(course, primes):
    done = command(course, *STRESS, *OWN)
    assert (done.returncode, "the output of brute.py" in done.stdout) == (1, True)
    found = int((course.root / "counterexamples/largest-prime/counterexample.in").read_text())
    assert found in (
        5,
        10,
        11,
        26,
        27,
        28,
        29,
        50,
        51,
        52,
        53,
    )  # past a square, up to the next prime
    replay = shlex.split(done.stdout.splitlines()[-1])[1:]
    assert command(course, *replay).returncode == 1
    course.write("mine.py", RIGHT)
    assert command(course, *replay).returncode == 0
    result = json.loads(command(course, *STRESS, *OWN, "--count", 6, "--json").stdout)
    assert (result["verdict"], result["tried"], result["different"] > 1) == ("AC", 6, True)


@pytest.mark.parametrize(
    ("flags", "files", "words"),
    [
        ((), {}, "nothing to make new inputs from"),
        (OWN[:2], {}, "add --generator FILE"),
        (OWN[2:], {}, "add --against FILE"),
        (OWN, {"brute.py": RIGHT}, "the same program"),
        (OWN, {"brute.py": "print(1)"}, "it gets WA on sample/1"),
        (OWN, {"brute.py": "print 1"}, "brute.py does not compile"),
        (
            OWN,
            {"brute.py": BRUTE + "    1 / (n > 60 or n < 3)", "gen.py": "print(31)"},
            "unanswered.in",
        ),
        (OWN, {"gen.py": "print(30)"}, "the same input every time"),
        (OWN, {"gen.py": "open('in.txt', 'w').write('30')"}, "gen.py printed nothing"),
        (OWN, {"gen.py": "print(-1)"}, "refuses the input of gen.py"),
        (OWN, {"gen.py": "print(input())"}, "gen.py failed: EOFError"),
    ],
)
def test_stress_that_could_show_nothing_reports_no_success(course, primes, flags, files, words):
    for name, text in {"mine.py": RIGHT, **files}.items():
        course.write(name, text)
    done = command(course, *STRESS, *flags, "--count", 4)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_search_stops_and_says_so_where_the_brute_force_gets_too_slow(course, largest, monkeypatch):
    monkeypatch.setattr("judge.authoring.stress._LEAST_AGAINST_SECONDS", 0)
    course.write(
        largest / "problem.yaml",
        "limits: {time_limit: 0.5}\nstress: [most=2, mode=largest most=90]",
    )
    right = "n, *a = map(int, open(0).read().split())\nprint(max(a))\n"
    course.write("mine.py", right)
    course.write("brute.py", right + "import time\nwhile n > 50 and time.process_time() < 9: pass")
    done = command(course, "stress", "mine.py", "largest", "--against", "brute.py", "--count", 4)
    assert (done.returncode, "No failure in 2 cases" in done.stdout) == (0, True)
    assert "Stopped early, as the other solution brute.py failed: stopped after" in done.stdout


@pytest.fixture
def setter(course):
    shutil.copytree(ROOT / "problems/lightsout", course.root / "problems/lightsout")
    return course.root / "problems/lightsout/problem.yaml"


def test_setter_can_hand_out_the_generator_but_not_the_seeds(course, largest, monkeypatch):
    edit(largest / "problem.yaml", "groups:", "handout: [generator.py]\nstress: [most=9]\ngroups:")
    guessable = snapshot(largest / "data/secret")
    assert "Add `seed: " in command(course, "export", "students").stderr
    edit(largest / "problem.yaml", "groups:", "seed: 0123 hush\ngroups:")
    assert "Run: judge generate largest" in command(course, "export", "students").stderr
    assert command(course, "generate", "largest").returncode == 0
    assert snapshot(largest / "data/secret")["small/1.in"] != guessable["small/1.in"]
    assert "also hands out generator.py" in command(course, "export", "students").stdout
    settings = (course.root / "handout/problems/largest/problem.yaml").read_text()
    assert ("most=9" in settings, "hush" in settings, "generate" in settings) == (
        True,
        False,
        False,
    )
    monkeypatch.chdir("handout")
    wrong = course.root / "submissions/largest/wrong_answer/starts_at_zero.py"
    right = course.root / "reference/largest/solve.py"
    assert (
        command(course, "stress", wrong, "largest", "--against", right, "--seed", 1).returncode == 1
    )


def test_programs_in_the_students_guide_accept_a_right_solution(course, primes):
    guide = (ROOT / "docs/students.md").read_text("utf-8")
    _faulty_example, *programs = re.findall(r"(?s)```python\n(.*?)```", guide)
    for name, text in zip(("brute.py", "gen.py"), programs, strict=True):
        course.write(name, text)
    course.write("mine.py", min(ROOT.glob("submissions/largest-prime/accepted/*.py")).read_bytes())
    assert command(course, *STRESS, *OWN, "--count", 20).returncode == 0


def test_generator_that_repeats_itself_gets_advice(course, primes):
    course.write("mine.py", RIGHT)
    course.write("gen.py", "import sys\nprint(30 + int(sys.argv[1]) % 2)")
    assert "not from the clock" in command(course, *STRESS, *OWN, "--count", 21).stdout


def test_expected_file_that_the_checker_cannot_take_is_named(course):
    course.problem()
    course.write("p/checker.py", "import sys\nint(open(sys.argv[2]).read())\nsys.exit(42)")
    own = ("--input", "p/1.in", "--expected", course.write("mine.txt", "x").name)
    done = command(course, "run", course.write("s.py", "print(1)"), "p", *own)
    assert "took mine.txt for a right answer" in done.stdout


def test_own_case_in_a_handout_gives_stress_nothing_new_either(course, primes):
    course.problem({"data/mine/1": ("3", "2")}, name="problems/largest-prime")
    done = command(course, *STRESS)
    assert (done.returncode, "nothing to make new inputs from" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "name", ["problem.yaml", "data", "data/secret/edge/lit.in", "../x", "Generator"]
)
def test_handout_takes_no_secret_and_no_misspelt_name(course, setter, name):
    edit(setter, "groups:", f"handout: [{name}]\ngroups:")
    done = command(course, "export", "students")
    assert (done.returncode, f"`handout` lists '{name}'" in done.stderr) == (2, True)
    assert not (course.root / "handout").exists()


def test_problem_that_cannot_be_handed_out_is_left_out_by_name(course, largest):
    course.problem({"data/sample/1": ("", "")}, "validation: default", "problems/theirs")
    named = command(course, "export", "students", "largest", "theirs")
    assert (named.returncode, (course.root / "handout").exists()) == (2, False)
    done = command(course, "export", "students")
    assert (done.returncode, "1 problem," in done.stdout) == (0, True)
    assert "largest also hands out validator.py." in done.stdout
    assert "theirs is left out, as it is an ICPC package" in done.stderr
    assert [path.name for path in (course.root / "handout/problems").iterdir()] == ["largest"]
    course.problem({"data/sample/1": ("", "")}, "limits: [", "problems/broken")
    assert command(course, "export", "students", "--out", "other").returncode == 2


def test_handout_has_linked_pictures_and_no_note_even_if_the_statement_is_listed(course, largest):
    course.write(largest / "map.png", b"\x89PNG\r\n")
    text = "[the map](map.png) and [more](generator.py)\n\n[//]: # (use\na greedy)\n\nThe end.\n"
    course.write(largest / "statement.md", text)
    course.write(largest / "statement.old.md", "Use a greedy.")
    edit(largest / "problem.yaml", "groups:", "handout: [statement.md]\ngroups:")
    assert command(course, "export", "students").returncode == 0
    files = snapshot(course.root / "handout/problems/largest")
    assert "map.png" in files and "generator.py" not in files
    assert b"greedy" not in b"".join(files.values()) and b"The end" in files["statement.md"]
