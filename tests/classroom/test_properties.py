import csv
import html
import re
import shutil
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from judge.classroom.assignment import Assignment, updated
from judge.classroom.grading import grade
from judge.classroom.judging.whole_class import GradeOptions
from judge.classroom.preparation.prepare import prepare
from tests.classroom import untidy
from tests.classroom.classes import ADD, BAD, HALF, MUL, zipped
from tests.classroom.conftest import Graded
from tests.support import needs_sandbox, tool

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

layouts, randoms = st.sampled_from(untidy.LAYOUTS), st.randoms(use_true_random=True)


def examples(count):
    # Shrinking would run hundreds of classes. Each example starts from an empty --out.
    return settings(
        max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )


def graded(course, files, problems=("add",), overrides="", **options):
    out = course.root / "out"
    shutil.rmtree(out, ignore_errors=True)
    course.write("out/overrides.csv", overrides)
    course.write("source.zip", zipped(files))
    assignment = updated(None, Assignment(source="source.zip", problems=problems, **options), out)
    with prepare(assignment, out, lambda _: None) as intake:
        grade(intake, GradeOptions(), lambda *_: None, print)
    return Graded(out)


@pytest.mark.parametrize(
    ("languages", "compiler", "classes", "size"),
    [
        (["py"], "sh", 15, 12),
        pytest.param(["c", "cpp"], "g++", 6, 4, marks=pytest.mark.slow),
        pytest.param(["java"], "javac", 3, 2, marks=pytest.mark.slow),
    ],
    ids=["Python", "C and C++", "Java"],
)
@pytest.mark.slow
def test_harmless_changes_never_make_a_low_grade_final(course, languages, compiler, classes, size):
    tool(compiler)
    totals = []

    @examples(classes)
    @given(layouts, randoms)
    def check(layout, rng):
        students = {4000 + n: untidy.hand_in(rng, languages) for n in range(size)}
        result = graded(course, untidy.download(layout, students))
        assert result.totals.keys() == set(map(str, students))
        for row in result.rows.values():
            assert (row["total"], row["status"]) in (("100", "graded"), ("", "flagged")), row
        totals.extend(result.totals.values())

    check()
    assert totals.count("100") >= 0.8 * len(totals)


@examples(8)
@given(layout=layouts, rng=randoms)
@pytest.mark.slow
def test_other_students_never_change_a_grade(course, layout, rng):
    students = {4000 + n: untidy.hand_in(rng, ["py"]) for n in range(3)}
    students |= {
        4003: [{"add.py": HALF, "calc.py": "plus = max"}],
        4004: [{"a.py": BAD, "b.py": ADD}],
    }
    students[4005] = [{"add.py": "from calc import plus\n" + ADD}]
    whole = graded(course, untidy.download(layout, students)).totals
    assert [whole[key] for key in ("4003", "4004", "4005")] == ["50", "", ""]
    for size in (1, rng.randint(2, 6)):
        some = dict(rng.sample(sorted(students.items()), size))
        totals = graded(course, untidy.download(layout, some)).totals
        assert totals == {str(key): whole[str(key)] for key in some}


def figures(table):
    cells = re.findall(r'class="number">(-?[\d.]+)', table)
    return [Decimal(cell) for cell in cells]


amounts = st.integers(0, 30000).map(lambda n: n / 300)


@examples(15)
@given(
    weights=st.tuples(*[st.sampled_from([1, 2, 0.5, 1 / 3, 0.15])] * 2),
    penalty=st.sampled_from([0, 7.5, 10, 33.3, 60]),
    students=st.lists(
        st.tuples(
            st.sampled_from([ADD, HALF, BAD]),
            st.integers(1, 9),
            st.integers(1, 9),
            st.sampled_from([None, "add", ""]),
            amounts,
        ),
        min_size=3,
        max_size=6,
    ),
)
@pytest.mark.slow
def test_feedback_adds_up_to_the_total_that_is_uploaded(course, weights, penalty, students):
    course.problem({"secret/third/1": ("0 0", "0")}, name="problems/add")  # thirds of 100
    maximum, files, overrides = 100 * sum(weights), {}, "student,problem,score,late_penalty\n"
    roster = f"Username,HW [Total Pts: {maximum!r} Score] |1\n"
    for key, (source, add_day, mul_day, by_hand, score) in enumerate(students, 10):
        files[f"HW_{key}_attempt_2026-03-0{add_day}-10-00-00_add.py"] = source
        files[f"HW_{key}_attempt_2026-03-0{mul_day}-11-00-00_mul.py"] = MUL
        overrides += (
            "" if by_hand is None else f"{key},{by_hand},{score * min(sum(weights), 1)},no\n"
        )
        roster += f"{key},\n"
    course.write("roster.csv", roster)
    options = {"weights": dict(zip(("add", "mul"), weights, strict=True)), "late_penalty": penalty}
    result = graded(
        course,
        files,
        ("add", "mul"),
        overrides,
        roster="roster.csv",
        due="2026-03-04 23:59",
        **options,
    )
    with open("out/upload.csv") as file:
        uploaded = dict(list(csv.reader(file))[1:])
    assert uploaded.keys() == result.totals.keys()
    for key, total in result.totals.items():
        page = html.unescape((course.root / f"out/feedback/{key}.html").read_text())
        *lines, shown = figures(re.search(r'(?s)<table [^>]*id="sum">.*?</table>', page)[0])
        assert sum(lines) == shown == Decimal(total) == Decimal(uploaded[key])
        assert f"Total: {total} of" in page
        sections = re.findall(r"(?s)<h2>\w+: ([\d.]+) of(.*?)</table>", page)
        assert [sum(figures(table)) for _, table in sections] == [Decimal(s) for s, _ in sections]
        assert len(sections) == 2
        assert not ("% off" in page and "Set by your teacher" in page)
