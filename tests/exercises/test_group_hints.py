"""`groups.<name>.hint`"""

import json
from types import SimpleNamespace

from judge.classroom.judging.keys import ProblemKeys
from judge.engine.session import Session
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.languages import Toolchains
from tests.support import command

CASES = {
    f"data/{name}/1": (n, n)
    for n, name in zip("123", ("sample", "secret/a", "secret/b"), strict=True)
}
SETTINGS = """
groups:
  sample: {hint: Read the sample.}
  a: {hint: Never shown.}
  b:
    hint: |
      Think of
      three.
"""


def test_hint_is_for_those_who_fail_its_group(course):
    course.problem(CASES, SETTINGS)
    course.write("s.py", "print(min(int(input()), 2))")
    report = command(course, "run", "s.py", "p").stdout
    assert "Hint for b: Think of three." in report
    assert "Never shown" not in report
    groups = json.loads(command(course, "run", "s.py", "p", "--json").stdout)["groups"]
    assert [group["hint"] for group in groups] == [None, None, "Think of three."]
    assert not any(group.hint for group in course.judge("print(").groups)


def test_handout_has_only_the_hint_of_the_samples(course):
    course.problem(CASES, SETTINGS)
    assert command(course, "export", "students", "p", "--out", "out").returncode == 0
    assert "three" not in (course.root / "out/problems/p/problem.yaml").read_text()
    assert course.judge("print(0)", "out/problems/p").groups[0].hint == "Read the sample."


def test_hint_is_no_part_of_the_fingerprint(course):
    def fingerprint(settings):
        problem = load_problem(course.problem(CASES, settings), Workspace.current())
        executor = SimpleNamespace(sandbox=SimpleNamespace(is_full=True))
        return ProblemKeys(Session(problem, Toolchains(), executor), "judge").fingerprint

    assert fingerprint(SETTINGS) == fingerprint("") == "046cb4e5737c2f638a6aef0b7fb129e5"
