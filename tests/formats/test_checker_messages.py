import pytest

from judge.classroom.output.feedback import explanation
from tests.support import command

WRITES = {
    "JUDGES": "open(sys.argv[3] + 'judgemessage.txt', 'w').write('JUDGES')",
    "TEAM": "open(sys.argv[3] + 'teammessage.txt', 'w').write('TEAM')",
    "DEBUG": "sys.stderr.write('DEBUG')",
}
SAMPLE = {"sample/1": ("INPUT", "x"), "secret/1": ("y", "y")}


def refusing(writes):
    return "\n".join(["import sys", *(WRITES[word] for word in writes.split()), "sys.exit(43)"])


def words_in(text):
    return " ".join(word for word in (*WRITES, "INPUT") if word in text)


@pytest.mark.parametrize(
    ("writes", "student", "teacher"),
    [
        ("JUDGES TEAM DEBUG", "TEAM INPUT", "JUDGES TEAM INPUT"),
        ("JUDGES", "INPUT", "JUDGES INPUT"),
        ("DEBUG", "INPUT", "DEBUG INPUT"),
    ],
)
def test_student_sees_only_a_packages_team_message(course, package, writes, student, teacher):
    package("validation: custom", SAMPLE, {"output_validators/v.py": refusing(writes)})
    result = course.judge("pass")
    assert words_in(explanation(result, show_secret=False)) == student
    assert words_in(explanation(result, show_secret=True)) == teacher


@pytest.mark.parametrize(
    ("writes", "student"),
    [("JUDGES", "JUDGES INPUT"), ("JUDGES TEAM", "TEAM INPUT"), ("DEBUG", "INPUT")],
)
def test_our_own_checkers_message_reaches_the_student_on_a_sample(course, writes, student):
    course.problem(SAMPLE)
    course.write("p/checker.py", refusing(writes))
    assert words_in(explanation(course.judge("pass"), show_secret=False)) == student


def test_interactive_input_is_hidden_whatever_the_verdict(course, package):
    interactor = "import sys; sys.stdin.read(); sys.exit(42)"
    package("validation: custom interactive", SAMPLE, {"output_validators/v.py": interactor})
    feedback = explanation(course.judge("1 / 0"), show_secret=False)
    assert ("ZeroDivisionError" in feedback, words_in(feedback)) == (True, "")


def test_pages_keep_the_messages_apart_when_made_from_stored_results(course, package):
    files = {"output_validators/v.py": refusing("JUDGES TEAM")}
    package("validation: custom interactive", SAMPLE, files)
    course.write("class/ann.py", "print(1)")
    for _ in range(2):
        command(course, "grade", "class", "p", "--out", "out", "--no-sandbox")
        assert words_in((course.root / "out/feedback/ann.html").read_text()) == "TEAM"
        assert words_in((course.root / "out/report.html").read_text()) == "JUDGES TEAM INPUT"
