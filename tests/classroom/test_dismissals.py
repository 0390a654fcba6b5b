"""A dismissal holds for the cause that the person saw, and for no other."""

import pytest
from msgspec.structs import replace

from judge.classroom.gradebook.entries import Dismissal
from judge.classroom.gradebook.flags import failure_facts
from judge.classroom.gradebook.old_flags import read_flag, read_note_on_class
from judge.classroom.gradebook.saved import load_gradebook
from judge.classroom.gradebook.scores import Scorer
from judge.classroom.output.concerns import concerns
from judge.model.diagnosis import Cause, Kind
from judge.model.result import CaseResult, Verdict
from tests.support import edit, needs_sandbox, tool

pytestmark = needs_sandbox

DRIVER = "import solution\nprint(abs(solution.add(1, 2)))\n"
ADD = "def add(a, b):\n    return a + b\n"


def scored(course, *dismissals):
    return Scorer(load_gradebook(course.root / "out")).score(dismissals)


def dismissal(course, *, by_release_02=False):
    (flag,) = scored(course).grades[0].parts["p"].flags
    if by_release_02:
        as_in_02 = "before the driver can call its functions"
        flag = read_flag(flag.sentence.replace("before its functions can be called", as_in_02))
    return Dismissal(student="ann", problem="p", flag=flag)


def total(course, seen):
    return scored(course, seen).grades[0].total


def notes_on_class(course, *seen):
    dismissals = (Dismissal(student="", problem=None, flag=flag) for flag in seen)
    return [one.flag for one in concerns(scored(course, *dismissals)) if not one.student]


@pytest.mark.parametrize("by_release_02", [False, True])
@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (ADD.replace("a + b", "'x'"), "abs(", "int("),
        (
            ADD + "import os\nn = int(os.environ['N'])",
            "import",
            "import os; os.environ['N'] = ''\nimport",
        ),
    ],
    ids=["crash in the driver", "crash on import"],
)
def test_another_error_after_a_change_of_the_driver_is_asked_again(
    course, grade, source, old, new, by_release_02
):
    course.problem({"1": ("", "3\n")})
    course.write("p/driver.py", DRIVER)
    grade({"ann.py": source})
    seen = dismissal(course, by_release_02=by_release_02)
    course.write("p/driver.py", f"# The error stays the same.\n{DRIVER}")
    grade()
    assert total(course, seen) == 0
    edit(course.root / "p/driver.py", old, new)
    grade()
    assert dismissal(course).flag.kind is seen.flag.kind
    assert total(course, seen) is None


@pytest.mark.slow
@pytest.mark.parametrize("by_release_02", [False, True])
def test_another_clash_of_symbols_is_asked_again(course, grade, by_release_02):
    tool("gcc")
    course.write(
        "p/problem.yaml", "problem_format_version: 2023-07-draft\nname: P\nlimits: {time_limit: 1}"
    )
    course.write("p/data/secret/1.in", "")
    course.write("p/data/secret/1.ans", "3\n")
    course.write("p/include/c/main.c", "int f(void) { return 0; }\nint main(void) { return 0; }\n")
    grade({"ann/p.c": "int f(void) { return 1; }\nint g(void) { return 2; }\n"})
    seen = dismissal(course, by_release_02=by_release_02)
    assert total(course, seen) == 0
    edit(course.root / "p/include/c/main.c", "f(", "g(")
    grade()
    assert dismissal(course).flag.kind is seen.flag.kind
    assert total(course, seen) is None


def test_another_missing_package_is_asked_again(course, grade):
    course.problem({"1": ("one\n", "3\n")})
    source = "if 'one' in input():\n    import first\n    first.go()\nimport second\nsecond.go()"
    grade({"ann.py": source})
    seen = dismissal(course)
    assert total(course, seen) == 0
    course.write("p/1.in", "two\n")
    grade()
    assert total(course, seen) is None


def test_seen_hides_one_wrong_answer_until_the_answer_is_replaced(course, grade):
    course.problem({"1": ("", "7\n")})
    grade({f"s{n}.py": f"print({n % 2})" for n in range(10)})
    first, second = notes_on_class(course)
    assert notes_on_class(course, first) == [second]
    assert second in notes_on_class(course, read_note_on_class(first.sentence))
    course.write("p/1.ans", "8\n")
    grade()
    assert len(notes_on_class(course, first, second)) == 2


def test_file_without_owner_is_shown_again_for_another_reason(course, grade):
    grade({"ann.py": "print('ok')", "notes.pdf": "%PDF"})
    (flag,) = notes_on_class(course)
    assert (
        notes_on_class(course, flag)
        == notes_on_class(course, read_note_on_class(flag.sentence))
        == []
    )
    book = replace(load_gradebook(course.root / "out"), layout="Canvas")
    assert concerns(Scorer(book).score([Dismissal(student="", problem=None, flag=flag)]))


def test_failure_is_the_same_in_other_words_and_at_another_address():
    def facts(message, report):
        cause = Cause(Kind.EXCEPTION, "KeyError", report)
        return failure_facts(CaseResult("1", Verdict.RE, message=message, cause=cause))

    assert facts("a", "KeyError: <A at 0x7f01>") == facts("b", "KeyError: <A at 0x7fe2>")
    assert facts("a", "KeyError: 'x'") != facts("a", "KeyError: 'y'")
