"""`judge stress` finds a failing input, and shrinks it."""

import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.authoring import stress as stress_module
from judge.engine.opening import open_session
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.inputs.shrinkers import TextShrinker, drop_items, size_of
from judge.languages import read_source
from tests.support import FOO, ROOT, command, edit


@pytest.fixture
def shrunk(course, monkeypatch):
    monkeypatch.setattr(stress_module, "_TOTAL_SECONDS", 120)  # whatever this machine's speed

    def run(solution, name):
        workspace = Workspace.current()
        problem = load_problem(workspace.locate(name), workspace)
        with open_session(problem, workspace) as session:
            program = session.toolchains.program(read_source(solution))
            options = stress_module.StressOptions(300, 1, course.root)
            found = stress_module.stress(session, program, options, lambda *_: None)
        assert found.shrunk_fully
        return list(map(int, (course.root / "counterexample.in").read_text().split()))

    return run


@pytest.mark.parametrize(
    ("name", "puzzles", "lit"),
    [("no_spaces", 1, 0), ("misses_last_guess", 1, 2), ("stale_guess", 2, 1)],
)
@pytest.mark.slow
def test_lights_out_shrinks_to_the_fewest_puzzles_and_lights(shrunk, name, puzzles, lit):
    count, *lights = shrunk(ROOT / f"submissions/lightsout/wrong_answer/{name}.py", "lightsout")
    assert (count, sum(lights)) == (puzzles, lit)


def test_frog_shrinks_to_the_fewest_plants(shrunk):
    assert shrunk(ROOT / "submissions/frog/wrong_answer/stops_inside.py", "frog")[2] == 3


BELOW_MINUS_500 = (
    "n, *a = map(int, open(0).read().split())\nprint(max(a) + (n > 2 and min(a) < -500))"
)


def test_generator_that_uses_no_kit_shrinks_through_its_validator(course, largest, shrunk):
    plain = "import random, sys\nrandom.seed(sys.argv[1])\nprint(40)\n"
    course.write(largest / "generator.py", plain + "print(*random.sample(range(-999, 999), 40))")
    assert sorted(shrunk(course.write("s.py", BELOW_MINUS_500), "largest")) == [-501, 0, 0, 3]


def test_problem_without_a_validator_shrinks_through_its_generator(course, largest, shrunk):
    (largest / "validator.py").unlink()
    edit(largest / "problem.yaml", "groups:", "stress: [most=50]\ngroups:")
    source = "n, *a = map(int, open(0).read().split())\nprint(min(max(a), 900))"
    assert shrunk(course.write("s.py", source), "largest") == [1, 901]


@pytest.mark.slow
def test_shrinking_keeps_the_kind_of_failure(course, largest, shrunk):
    edit(largest / "problem.yaml", "groups:", "stress: [mode=largest most=9]\ngroups:")
    source = "n = int(input())\n1 / (n > 4)\nprint(5000)"
    assert shrunk(course.write("s.py", source), "largest") == [5, 0, 0, 0, 0, 0]


def test_stress_saves_the_case_and_gives_a_command_that_replays_it(course):
    wrong = ROOT / "submissions/lightsout/wrong_answer/no_spaces.py"
    done = command(course, "stress", wrong, "lightsout", "--out", "found")
    assert done.returncode == 1
    assert "your output" in done.stdout
    assert (course.root / "found/counterexample.ans").read_text().startswith("PUZZLE #1")
    assert command(course, *shlex.split(done.stdout.splitlines()[-1])[1:]).returncode == 1


def test_right_and_uncompilable_solutions(course):
    result = json.loads(command(course, "stress", FOO, "lightsout", "--count", 9, "--json").stdout)
    assert (result["verdict"], result["tried"], result["counterexample"]) == ("AC", 9, None)
    done = command(course, "stress", course.write("s.py", "print 1"), "lightsout")
    assert (done.returncode, done.stdout[:2]) == (1, "CE")


@given(st.integers(1, 40).flatmap(lambda n: st.tuples(st.just(n), st.sets(st.integers(0, n - 1)))))
def test_dropping_items_leaves_exactly_those_that_matter(example):
    count, needed = example
    kept = [list(range(count))]

    def still_fails(items):
        return needed <= set(items) and not kept.append(items)

    drop_items(kept[0], still_fails)
    assert set(kept[-1]) == needed


def test_text_shrinker_drops_rows_and_columns_of_a_grid():
    best = [b"3 4\n1 2 3 4\n5 6 77 8\n9 1 2 3\n"]

    def still_fails(text):
        head, *rows = [line.split() for line in text.splitlines()] or [[]]
        valid = len(head) == 2 and [len(row) for row in rows] == [int(head[1])] * int(head[0])
        return (
            valid and b"77" in text and size_of(text) < size_of(best[-1]) and not best.append(text)
        )

    TextShrinker(best[0], still_fails, lambda _: []).run()
    assert best[-1] == b"1 1\n77\n"
