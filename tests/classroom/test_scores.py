"""Grades from a gradebook and decisions. Every expected value is worked out on paper."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from judge.classroom.gradebook.basis import with_basis
from judge.classroom.gradebook.book import Gradebook, Policy
from judge.classroom.gradebook.entries import (
    ClassLateness,
    Dismissal,
    Given,
    RowValue,
    Setting,
    Wording,
)
from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.lateness import read_deadline
from judge.classroom.gradebook.overrides_csv import OverrideRow
from judge.classroom.gradebook.recording import row_entries
from judge.classroom.gradebook.records import Student, Work
from judge.classroom.gradebook.scores import Scorer
from judge.classroom.output.breakdown import breakdown
from judge.model.problem import Case, Comparison, Group, Problem
from judge.model.program import Limits, Source
from judge.model.result import CaseResult, GroupResult, RunResult, Verdict

GROUP = Group("all", tuple(Case(str(n), Path(), Path()) for n in range(100)), 100, "cases")
PROBLEMS = tuple(Problem(n, n, Path(n), "own", Limits(), Comparison(), (GROUP,)) for n in "ab")
POLICY = Policy({"a": 1.0, "b": 2.0}, 10, read_deadline("2026-03-28 23:59", "Europe/Berlin"))
WHICH_FILE, WHO = Flag.of(FlagKind.EMPTY_FILE, file="x.py"), Flag.of(FlagKind.NOT_ON_ROSTER)
DOUBT, FAILED = Work(flags=(WHICH_FILE,)), Work(error="the checker crashed")


def work(score, at=None, **facts):
    cases = tuple(CaseResult(str(n), Verdict.AC if n < score else Verdict.WA) for n in range(100))
    result = RunResult(PROBLEMS[0], "x.py", (GroupResult(GROUP, cases),))
    moment = at and datetime.fromisoformat(f"2026-{at}")
    facts = {"uploads": ("first",), **facts}
    return Work(source=Source("x.py", (), "x.py"), result=result, submitted_at=moment, **facts)


def ann(a, b, **facts):
    return Student("ann", handed_in=True, work={"a": a, "b": b}, **facts)


def row(problem=None, score=None, days=None, who="ann", late=False, **more):
    cells = {"score": score, "keeps_lateness": late, "extension_days": days, "reason": "why"}
    return OverrideRow(place="here", student=who, problem=problem, **cells, **more)


def seen_with(student, entry):
    """The entry as it was decided while the student had that work."""
    return with_basis(
        entry, student, Gradebook(problems=PROBLEMS, policy=POLICY, students=(student,))
    )


def on_page(kind, problem, value, **more):
    return Setting(student="ann", problem=problem, kind=kind, value=value, **more)


def accepted(problem, flag=WHICH_FILE):
    return Dismissal(student="ann", problem=problem, flag=flag)


def comment(points, *places):
    uses = (Given(student="ann", problem=name, wording=1, line=line) for name, line in places)
    return [Wording(number=1, text="style", points=points), *uses]


FULL, HALF = work(100), work(50)
LATE = ann(work(100, "03-31 08:00"), work(50, "03-31 08:00"))  # the third day has begun
IN_UTC = datetime(2026, 3, 29, 22, 30, tzinfo=UTC).isoformat()[5:]  # 00:30 in Berlin's summer
MARKED = ann(FULL, work(50, is_late=True))
BEFORE, REPLACED = ann(FULL, HALF), work(50, uploads=("second",))
PITY = seen_with(BEFORE, on_page("score", "b", 70))
STYLE = [comment(-4)[0], seen_with(BEFORE, comment(-4, ("b", 1))[1])]
TABLE = {
    "weights": (ann(FULL, HALF), [], 200),
    "a problem left out earns 0": (ann(HALF, Work()), [], 50),
    "the due minute is on time": (ann(work(100, "03-28 23:59:59"), HALF), [], 200),
    "a minute begins a day": (ann(work(100, "03-29 00:00"), HALF), [], 190),
    "a short day is a whole one": (ann(work(100, IN_UTC), HALF), [], 180),
    "days begun": (LATE, [], 140),
    "a penalty stops at all": (ann(FULL, work(50, "05-01 00:00")), [], 100),
    "a late mark has no length": (MARKED, [], "flagged"),
    "which no extension makes up for": (MARKED, [row(days=2)], "flagged"),
    "until the class has one": (MARKED, [ClassLateness(days=2)], 180),
    "or the student": (MARKED, [ClassLateness(days=2), row(days_late=4, days=1)], 170),
    "a late 0 is 0 anyway": (ann(FULL, work(0, is_late=True)), [], 100),
    "a row must say whether it is late": (LATE, [row("b", 80, late=None)], "flagged"),
    "a row's total too": (LATE, [row(score=80, late=None)], "flagged"),
    "but not for work on time": (ann(FULL, HALF), [row("b", 80, late=None)], 260),
    "a row's score is late": (LATE, [row("b", 80, late=True)], 182),
    "a row's total is late": (LATE, [row(score=80, late=True)], 56),
    "a score holds for the same facts": (BEFORE, [PITY], 240),
    "whatever happens to another problem": (ann(work(20, uploads=("new",)), HALF), [PITY], 160),
    "but not for other files": (ann(FULL, REPLACED), [PITY], "flagged"),
    "nor for another score": (ann(FULL, FULL), [PITY], "flagged"),
    "nor once the files are gone": (Student("ann"), [PITY], "flagged"),
    "a total rests on every problem": (
        ann(HALF, HALF),
        [seen_with(BEFORE, on_page("score", None, 70))],
        "flagged",
    ),
    "a 0 for nothing ends with a hand-in": (
        BEFORE,
        [seen_with(Student("ann"), on_page("score", None, 0))],
        "flagged",
    ),
    "points outlast a fixed test": (ann(FULL, FULL), STYLE, 292),
    "unless they are added": (ann(FULL, FULL), [comment(25)[0], STYLE[1]], "flagged"),
    "nor do they outlast other files": (ann(FULL, REPLACED), STYLE, "flagged"),
    "words outlast both": (ann(FULL, REPLACED), [comment(0)[0], STYLE[1]], 200),
    "an extension rests on no upload": (
        LATE,
        [seen_with(Student("ann"), on_page("extension_days", None, 2))],
        180,
    ),
    "elapsed time over a clock change": (ann(FULL, HALF, late_by=timedelta(hours=23.5)), [], 160),
    "elapsed time from the site's extension": (
        ann(FULL, HALF, late_by=timedelta(hours=23.5), has_own_due=True),
        [],
        180,
    ),
    "extension": (LATE, [row(days=2)], 180),
    "part of a day's extension": (LATE, [row(days=0.5)], 160),
    "extension for one problem": (LATE, [row("b", days=3)], 170),
    "the longest extension counts": (LATE, [row(days=1), row("a", days=9)], 180),
    "a score is weighted, and may be exempt": (LATE, [row("b", 80)], 230),
    "a total is final": (LATE, [row("b", 80), row(score=123)], 123),
    "a total of 0": (LATE, [row(score=0)], 0),
    "a member's score beats the team's": (
        ann(FULL, HALF, team="red"),
        [row("b", 10), row("b", 90, who="red")],
        120,
    ),
    "doubt": (ann(FULL, DOUBT), [], "flagged"),
    "doubt settled by a score": (ann(FULL, DOUBT), [row("b", 30)], 160),
    "doubt on another problem": (ann(FULL, DOUBT), [row("a", 30)], "flagged"),
    "doubt settled by a total": (ann(FULL, DOUBT), [row(score=7)], 7),
    "doubt about the student": (ann(FULL, FULL, flags=(WHO,)), [row("a", 30)], "flagged"),
    "judge error": (ann(DOUBT, FAILED), [], "judge error"),
    "judge error settled by a score": (ann(FULL, FAILED), [row("b", 5)], 110),
    "missing": (Student("ann"), [], "missing"),
    "missing with an extension": (Student("ann"), [row(days=2)], "missing"),
    "missing with a score": (Student("ann"), [row("b", 70)], 140),
    "another hand-in may be theirs": (ann(FULL, HALF, may_own=("ann2",)), [], "flagged"),
    "which full marks outweigh": (ann(FULL, FULL, may_own=("ann2",)), [], 300),
    "which a missing student may own too": (Student("ann", may_own=("ann2",)), [], "flagged"),
    "points come off before lateness": (LATE, [row("a", adjust=-10)], 133),
    "points are weighted": (ann(FULL, HALF), [row("b", adjust=-5), row("b", adjust=2)], 194),
    "a problem stops at 0": (ann(FULL, HALF), [row("b", adjust=-80)], 100),
    "points for the whole are late too": (LATE, [row(adjust=10)], 147),
    "the whole stops at 0": (ann(HALF, Work()), [row(adjust=-60)], 0),
    "points are added to a score": (LATE, [row("b", 80), row("b", adjust=-5)], 220),
    "but not to a total": (LATE, [row(score=123), row("a", adjust=-5)], 123),
    "points settle no doubt": (ann(FULL, DOUBT), [row("b", adjust=5)], "flagged"),
    "points make no grade": (Student("ann"), [row(adjust=5)], "missing"),
    "a comment counts once": (ann(FULL, HALF), comment(-4, ("a", 1), ("a", 2)), 196),
    "for each problem": (ann(FULL, HALF), comment(-4, ("a", 1), ("b", 1)), 188),
    "the page's score is late": (LATE, [on_page("score", "b", 80, keeps_lateness=True)], 182),
    "unless that is waived": (LATE, [on_page("score", "b", 80)], 230),
    "the page's extension": (LATE, [on_page("extension_days", None, 2)], 180),
    "page and file agree": (ann(FULL, DOUBT), [row("b", 30), on_page("score", "b", 30)], 160),
    "they differ on a score": (LATE, [row("b", 30), on_page("score", "b", 40)], "flagged"),
    "on the total": (LATE, [row(score=30), on_page("score", None, 40)], "flagged"),
    "on an extension": (LATE, [row("a", days=1), on_page("extension_days", None, 2)], "flagged"),
    "the file is overruled": (
        LATE,
        [row("b", 30), on_page("score", "b", 40, overrules=(30,))],
        150,
    ),
    "until it changes": (
        LATE,
        [row("b", 35), on_page("score", "b", 40, overrules=(30,))],
        "flagged",
    ),
    "a shorter extension overrules": (
        LATE,
        [row(days=3), on_page("extension_days", None, 1, overrules=(3,))],
        160,
    ),
    "a total against a score": (LATE, [row(score=70), on_page("score", "b", 70)], "flagged"),
    "a score against a total": (LATE, [row("b", 70), on_page("score", None, 0)], "flagged"),
    "a total is overruled": (
        LATE,
        [row(score=70), on_page("score", "b", 40, overrules=(RowValue(70, is_total=True),))],
        150,
    ),
    "one number, with and without penalty": (
        LATE,
        [row("b", 80), on_page("score", "b", 80, keeps_lateness=True)],
        "flagged",
    ),
    "a doubt accepted": (ann(FULL, work(50, flags=(WHICH_FILE,))), [accepted("b")], 200),
    "but not another": (ann(FULL, DOUBT), [accepted("b", WHO)], "flagged"),
    "nor for other files": (ann(FULL, DOUBT), [seen_with(BEFORE, accepted("b"))], "flagged"),
    "nor a judge error": (
        ann(FULL, FAILED),
        [accepted("b", Flag.of(FlagKind.TEXT, text=FAILED.error))],
        "judge error",
    ),
    "a file that was not judged": (ann(FULL, HALF), [on_page("file", "b", "y.py")], "flagged"),
}


def grade_of(student, decisions, policy=POLICY):
    students = (student, Student("bo", team="red"))
    book = Gradebook(problems=PROBLEMS, policy=policy, students=students)
    rows = [one for one in decisions if isinstance(one, OverrideRow)]
    entries = [*row_entries(rows, book), *(one for one in decisions if one not in rows)]
    grade = Scorer(book).score(entries).grades[0]
    lines = breakdown(grade, book)
    assert sum(line.points for line in lines) == pytest.approx(grade.total or 0)
    assert "Rounding" not in [line.text for line in lines]
    return grade


@pytest.mark.parametrize(("student", "decisions", "right"), TABLE.values(), ids=TABLE)
def test_total_or_why_there_is_none(student, decisions, right):
    grade = grade_of(student, decisions)
    expected = (None, right) if isinstance(right, str) else (pytest.approx(right), "graded")
    assert (grade.total, grade.status) == expected


def test_notes_say_what_is_open_what_was_late_and_what_was_decided():
    grade = grade_of(ann(LATE.work["a"], DOUBT), [row("a", days=1)])
    assert grade.notes == (
        "b: x.py is empty",
        "a: 2 days late: -20%",
        "extension of 1 d for a (why)",
    )
    assert [part.score for part in grade.parts.values()] == [100, None]
    assert "b: 3 days late, but that score is not reduced" in grade_of(LATE, [row("b", 80)]).notes


def test_no_number_of_days_is_made_up_for_work_that_is_only_marked_late():
    no_penalty = replace(POLICY, late_penalty=0)
    assert grade_of(MARKED, [], no_penalty).notes == ("b: marked late",)
    assert grade_of(MARKED, [ClassLateness(days=2)], no_penalty).notes == ("b: 2 days late",)
    waived = grade_of(MARKED, [row("b", 80)])
    assert "b: marked late, but that score is not reduced" in waived.notes
    zero = grade_of(ann(FULL, work(0, is_late=True)), [])
    assert (zero.total, zero.notes, zero.late_percent) == (100, ("b: marked late",), 0)
