import pytest

from judge.errors import UsageError
from judge.formats.globs import matching
from judge.formats.problem import load_problem
from judge.formats.registry import format_of
from judge.formats.workspace import Workspace
from judge.model.problem import Bound
from tests.support import command

CASES = {f"data/secret/{name}/1": (f"{name}\n", f"{name}\n") for name in "abc"}


def load(course, settings):
    return load_problem(course.problem(CASES, settings), Workspace(course.root))


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("20", "", "20"),
        ("[1, 10]", "1", "10"),
        ("1..10", "1", "10"),
        ("1 .. 1e9", "1", "1000000000"),
        ("5..", "5", ""),
        ("[2, ~]", "2", ""),
        ("200_000", "", "200000"),
        ("200 000", "", "200000"),
        ("2.5E5", "", "250000"),
        ("2*10^5", "", "200000"),
        ("2 \u00d7 10**5", "", "200000"),
        ("[-10^9, 10^9+7]", "-1000000000", "1000000007"),
        ("[-2^63, 2^63 - 1]", "-9223372036854775808", "9223372036854775807"),
        ("10^30+1", "", "1" + "0" * 29 + "1"),
        ("[1e-6, 0.50]", "0.000001", "0.5"),
        ("[0, 0]", "0", "0"),
    ],
)
def test_bounds_are_read_as_people_write_them(course, text, low, high):
    problem = load(course, f"groups:\n a:\n  bounds:\n   N: {text}".encode())
    assert problem.authoring.constraints[0].bounds == (Bound("N", low, high),)


@pytest.mark.parametrize(
    ("group", "words"),
    [
        ("bounds: {N: 1,000}", "'000' cannot be a name"),
        ("bounds: {N <= 10}", "cannot be a name"),
        ("bounds: {N: [1,000]}", "'000' is no number"),
        ("bounds: {N: [1, 2, 3]}", "one or two ends"),
        ("bounds: {N: }", "one or two ends"),
        ("bounds: {N: 1-10}", "'1-10' is no number"),
        ("bounds: {N: 1...10}", "is no number"),
        ("bounds: {N: 10^999999999}", "is no number"),
        ("bounds: {N: [10, 1]}", "Put the lowest first"),
        ("bounds: {N: {max: 3}}", r"or \[LOWEST, HIGHEST\]"),
        ("requires: [bb]", "Did you mean 'b'"),
        ("requires: 'b, c'", r"as \[a, b\]"),
        ("requires: a", "circle: a requires a"),
        ("requires: b}, b: {requires: c}, c: {requires: a", "a requires b requires c requires a"),
    ],
)
def test_a_groups_faulty_key_is_explained(course, group, words):
    with pytest.raises(UsageError, match=words):
        load(course, f"groups: {{a: {{{group}}}}}")


def test_group_needs_what_it_requires_wherever_that_stands(course):
    load(course, "groups: {a: {requires: b, points: 50}, b: {requires: [c], points: 30}}")
    course.write("s.py", "print(input().replace('c', 'x'))")
    message = command(course, "run", "s.py", "p").stdout
    assert "score 0/100\nb earns nothing, because it requires c to pass.\n" in message
    assert "a earns nothing, because it requires c to pass." in message
    message = command(course, "run", "s.py", "p", "--case", "a").stdout
    assert "a earns its points only with b, which did not run." in message


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("*", "a"),
        ("a/", "a"),
        ("*/*.py", "a/x.py a/[y].py"),
        ("a/x.{py, c{,pp}}", "a/x.py a/x.cpp"),
        ("a/[y].py", "a/[y].py"),
        ("a/?.py", ""),
        ("x.py", ""),
    ],
)
def test_patterns_have_stars_and_braces_only(pattern, found):
    assert matching(pattern, ["a", "a/x.py", "a/x.cpp", "a/[y].py"]) == found.split()


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("rejected/y.py: {score: 1}", "line 1: 'rejected/y.py' matches no submission"),
        ("x.py: {score: 1}", "Did you mean 'rejected/x.py'"),
        ("rejected: {bb: {score: 1}}", "'bb' matches no group or case. Did you mean 'b'"),
        ("rejected: {permited: [AC]}", "Did you mean 'permitted'"),
        ("rejected: {a: {scor: 1}}", "Did you mean 'score'"),
        ("rejected: {a: 40}", "such as {score: 40}"),
        ("rejected: {score: [9, 1]}", "score must be"),
        ("rejected: {score: nan}", "score must be"),
        ("rejected: {required: [OK]}", "not 'OK'"),
        ("rejected: {permitted: []}", "takes a list"),
        ("rejected: {permitted: AC, required: WA}", "no required verdict is permitted"),
        ("rejected: {use_for_time_limit: no}", "true, false, lower or upper"),
        ("rejected: &a {a: *a}", "unknown key 'a'"),
        ("'" + "{a,b}" * 40 + "': {}", "alternatives"),
        ("*/x.py: {score: 1}", "quotes"),
    ],
)
def test_faulty_rule_for_submissions_is_explained(course, rules, words):
    course.write("judge.yaml", "version: 1")
    course.write("submissions/p/rejected/x.py", "")
    course.write("submissions/p/submissions.yaml", rules)
    workspace = Workspace(course.root)
    problem = load_problem(course.problem(CASES, name="problems/p"), workspace)
    with pytest.raises(UsageError, match=words):
        format_of(problem).sample_submissions(problem, workspace)
