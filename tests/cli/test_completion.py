import pytest


def complete(course, line):
    words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    done = course.cli(env={"_JUDGE_COMPLETE": "bash_complete", **words})
    assert done.stderr == ""
    return done.stdout.split()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("judge run s.py f", ["plain,fowls", "plain,frog", "plain,fish"]),
        ("judge verify frog fi", ["plain,fish"]),
        ("judge run s", ["file,s"]),
        ("judge show ./", ["file,./"]),
        ("judge st", ["plain,stress"]),
        ("judge nonsense x", []),
    ],
)
def test_problems_and_paths_are_completed(course, line, offered):
    course.problem(name="problems/fish")
    course.problem(name="problems/f;echo")
    assert complete(course, line) == offered


def test_broken_settings_do_not_break_the_prompt(course):
    course.write("judge.yaml", "limits: [")
    assert complete(course, "judge show f") == ["file,f"]
