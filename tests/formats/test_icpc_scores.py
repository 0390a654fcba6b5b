import pytest

from judge.errors import UsageError
from tests.support import command

ECHO = "print(input())"
CURRENT = "problem_format_version: 2025-09\ntype: scoring\n"
SCORED = "type: scoring\nvalidation: custom score\n"
# The input says what the validator does: its exit code, then any score and the file for it.
OBEDIENT = """
    import sys
    code, *score = open(sys.argv[1]).read().split()
    if score:
        open(sys.argv[3] + (*score, "score")[1] + ".txt", "w").write(score[0])
    sys.exit(int(code))
"""
WHOLE_RANGE = "range: 0 100\non_reject: continue\n"


@pytest.fixture
def scored(course, package):
    def judge(settings, cases, configs=None, **options):
        name = "test_group" if settings == CURRENT else "testdata"
        files = {f"data/{folder}/{name}.yaml": text for folder, text in (configs or {}).items()}
        package(settings, cases, files | {"output_validators/v.py": OBEDIENT})
        return course.judge(ECHO, **options)

    return judge


def two_groups(a, b):
    return {"sample/1": "42 0", "secret/a/1": a, "secret/a/2": a, "secret/b/1": b, "secret/b/2": b}


@pytest.mark.parametrize(
    ("configs", "a", "b", "score"),
    [
        ({".": WHOLE_RANGE}, "42 25", "42 25", (100, 100)),
        ({".": WHOLE_RANGE + "grader_flags: ignore_sample"}, "42 35", "42 15", (100, 100)),
        ({".": WHOLE_RANGE}, "42 25", "43 0", (50, 100)),
        ({".": WHOLE_RANGE + "accept_score: 10"}, "42 25", "42", (70, 100)),
        ({".": WHOLE_RANGE, "secret": "range: 0 inf"}, "42 25", "42 5", (60, 100)),
        ({".": WHOLE_RANGE, "secret": "grader_flags: avg"}, "42 100", "42 50", (75, 100)),
        ({".": WHOLE_RANGE, "secret": "grader_flags: min"}, "42 100", "42 50", (50, 100)),
        ({".": WHOLE_RANGE, "secret/a": "range: 0 30"}, "42 15", "42 35", (100, 100)),
        ({".": WHOLE_RANGE, "secret": "range: 0 60"}, "42 15", "42 15", (60, 100)),
        ({".": WHOLE_RANGE}, "42 30", "42 30", (None, 100)),
        ({".": WHOLE_RANGE, "secret/a": "range: 0 30"}, "42 20", "42 0", (None, 100)),
        ({".": WHOLE_RANGE}, "42 25", "43 5", (None, 100)),
    ],
)
def test_legacy_range_bounds_the_total_of_its_folder(scored, configs, a, b, score):
    result = scored(SCORED, two_groups(a, b), configs)
    assert (result.score, result.max_score) == score
    assert (result.verdict == "JE") == (score[0] is None)


def test_total_above_the_range_fails_verify_and_gives_no_grade(course, scored):
    scored(SCORED, two_groups("42 30", "42 30"), {".": WHOLE_RANGE})
    course.write("p/submissions/accepted/a.py", ECHO)
    assert "gets JE, not AC" in command(course, "verify", "./p").stdout
    course.write("class/ann.py", ECHO)
    command(course, "grade", "class", "p", "--out", "out", "--no-sandbox")
    assert "ann,,,100,,judge error" in (course.root / "out/grades.csv").read_text()


@pytest.mark.parametrize(
    ("config", "given", "score"),
    [
        ("", "42 50", 100),
        ("", "42 50.0001", 100),
        ("", "42 51", None),
        ("score_aggregation: min", "42 80", 80),
        ("score_aggregation: min", "42 101", None),
        ("score_aggregation: pass-fail", "42 1", None),
        ("score_aggregation: pass-fail", "42 1 score_multiplier", None),
        ("", "43 0", None),
        ("", "43", 0),
    ],
)
def test_score_that_the_format_forbids_is_the_judges_error(scored, config, given, score):
    cases = {"sample/1": "42 999", "secret/1": given, "secret/2": given}
    assert scored(CURRENT, cases, {"secret": config}).score == score


def test_legacy_validator_may_score_only_if_the_package_says_so(scored):
    result = scored("type: scoring\nvalidation: custom", {"secret/1": "42 7"})
    assert "custom score" in result.failure.message


FIRST_FAILS = {"secret/1": ("x", "y"), "secret/2": "2", "secret/3": "3", "secret/4": "4"}


@pytest.mark.parametrize(
    ("grading", "testdata", "score"),
    [
        ("accept_score: 25, on_reject: grade", "", (75, 100)),
        ("accept_score: 25, on_reject: grade", "accept_score: 2\non_reject: break", (75, 100)),
        ("on_reject: first_error", "on_reject: continue", (0, 4)),
        ("on_reject: worst_error", "on_reject: continue", (3, 4)),
    ],
)
def test_grading_keys_of_problem_yaml_win(course, package, grading, testdata, score):
    files = {"data/secret/testdata.yaml": testdata}
    package(f"type: scoring\ngrading: {{{grading}}}", FIRST_FAILS, files)
    result = course.judge(ECHO)
    assert (result.score, result.max_score) == score


def test_range_may_stand_in_problem_yaml_and_unknown_keys_get_a_warning(scored):
    result = scored(SCORED + "grading: {range: 0 40, bonus: 1}", {"secret/1": "42 7"})
    assert (result.score, result.max_score) == (7, 40)
    assert "grading.bonus" in result.problem.notices[0]


def test_empty_grader_flags_switch_off_the_inherited_ones(course, package):
    files = {
        "data/secret/testdata.yaml": "grader_flags: min\naccept_score: 10",
        "data/secret/g/testdata.yaml": 'grader_flags: ""',
    }
    package("type: scoring", {f"secret/g/{n}": n for n in "123"}, files)
    assert course.judge(ECHO).score == 30


@pytest.mark.parametrize(
    ("settings", "configs", "words"),
    [
        (SCORED, {}, "finite `range`"),
        (SCORED + "grading: {reject_score: 1}", {}, "reject_score"),
        (SCORED + "grading: {on_reject: never}", {}, "on_reject: never"),
        (SCORED, {".": "on_reject: grade"}, "on_reject: grade"),
        ("type: scoring", {".": "range: 0 100\naccept_score: 25"}, "full score of 125"),
        (CURRENT, {"secret/a": "max_score: 60", "secret/b": "max_score: 60"}, "worth 120"),
    ],
)
def test_scoring_that_cannot_be_followed_is_refused_by_name(scored, settings, configs, words):
    with pytest.raises(UsageError, match=words):
        scored(settings, two_groups("42", "42"), configs)
