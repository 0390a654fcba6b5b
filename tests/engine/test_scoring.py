import pytest

ECHO = "import time\ndelay, word = input().split()\ntime.sleep(float(delay))\nprint(word)"
RIGHT, WRONG = ("0 ok", "ok"), ("0 no", "ok")


def verdicts(result):
    return [case.verdict for case in result.cases]


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_first_failure_in_case_order_is_reported_whatever_the_jobs(course, jobs):
    course.problem(
        {"a/1": RIGHT, "a/2": ("0.3 no", "ok"), "a/3": WRONG, "a/4": RIGHT, "b/1": RIGHT}
    )
    result = course.judge(ECHO, jobs=jobs)
    assert verdicts(result) == ["AC", "WA", "SKIPPED", "SKIPPED", "AC"]
    assert (result.failure.name, result.score, result.max_score) == ("a/2", 50, 100)


def test_all_runs_every_case_but_a_group_still_earns_all_or_nothing(course):
    course.problem({"1": WRONG, "2": RIGHT})
    result = course.judge(ECHO, run_all=True)
    assert (verdicts(result), result.score) == (["WA", "AC"], 0)


def test_points_per_case(course):
    course.problem({"1": WRONG, "2": RIGHT, "3": RIGHT, "4": RIGHT}, "scoring: cases")
    assert course.judge(ECHO).score == 75


def test_cases_run_in_parallel(course):
    course.problem({"1": ("1 2", "ok"), "2": ("2 1", "ok")})
    meet = f"""
        import os, time
        me, other = ({str(course.root)!r} + "/" + name for name in input().split())
        open(me, "w").close()
        while not os.path.exists(other): time.sleep(0.01)
        print("ok")
    """
    assert course.judge(meet, jobs=2, no_sandbox=True).verdict == "AC"


def test_exact_comparison_tells_spacing_from_content(course):
    course.problem({"1": ("", "a b\n")}, "compare: exact")
    assert [course.case(f"print({text!r})").verdict for text in ("a b", "a  b", "a c")] == [
        "AC",
        "PE",
        "WA",
    ]


def test_checker_decides_and_explains(course):
    course.problem({"1": ("5", "2 3")}, "compare: checker")
    checker = """
        from judge.kit.checker import checker
        @checker
        def check(given, answer, output):
            if sum(map(int, output.split())) != int(given):
                return f"the sum is not that of {answer}"
    """
    course.write("p/checker.py", checker)
    assert course.case("print(1, 4)").verdict == "AC"
    case = course.case("print(1, 5)")
    assert (case.verdict, case.message) == ("WA", "the sum is not that of 2 3")


@pytest.mark.parametrize(
    "checker",
    [
        "1 / 0",
        "pass",
        pytest.param("import time; time.sleep(60)", marks=pytest.mark.slow),
        "print 1",
    ],
)
def test_broken_checker_is_je(course, checker):
    course.problem(settings="compare: checker")
    course.write("p/checker.py", checker)
    result = course.judge("print('ok')")
    assert (result.verdict, result.score) == ("JE", None)
    assert "checker.py" in result.failure.message
