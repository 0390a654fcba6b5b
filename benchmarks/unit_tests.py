"""A class of 100 with 20 unit tests, against a loop that runs `pytest` once for each student."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Row

_STUDENTS, _TESTS = 100, 20
_WRONG_SHARE = 5
"""One student in this many has a mistake, which fails a quarter of the tests."""
_SOLUTION = """\
class Jar:
    def __init__(self, capacity={capacity}):
        self.capacity, self.size = capacity, 0

    def deposit(self, count):
        if self.size + count {too_many} self.capacity:
            raise ValueError("too many cookies")
        self.size += count
"""
_TEST = """

def test_deposit_{number}():
    jar = Jar({capacity})
    jar.deposit({number})
    assert jar.size == {number}
    with pytest.raises(ValueError):
        jar.deposit(5)
"""
_BARE_LOOP = """\
for student in class/*; do
cp "$student/jar.py" bare/
(cd bare && {pytest} -q -p no:cacheprovider > /dev/null) || true
done"""


def write_class(folder: Path) -> None:
    """Write the course and its hand-ins. No two are alike, so no result can be shared."""
    tests = "import pytest\nfrom jar import Jar\n"
    tests += "".join(_TEST.format(number=n, capacity=n + n % 4) for n in range(_TESTS))
    files = {
        "judge.yaml": "version: 1\n",
        "problems/jar/problem.yaml": (
            "module: jar\ngroups:\n  all: {scoring: cases, tests: [test_jar.py]}\n"
        ),
        "problems/jar/test_jar.py": tests,
        "bare/test_jar.py": tests,
        "reference/jar/jar.py": _SOLUTION.format(capacity=12, too_many=">"),
    }
    for student in range(_STUDENTS):
        too_many = ">" if student % _WRONG_SHARE else ">="
        files[f"class/s{student:03}/jar.py"] = _SOLUTION.format(capacity=student, too_many=too_many)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def measure(bench: Bench) -> Iterator[Row]:
    folder, stated = bench.work / "unit-tests", bench.work / "unit-tests-stated"
    write_class(folder)
    write_class(stated)
    (stated / "judge.yaml").write_text(f"version: 1\npython: {json.dumps(str(bench.python))}\n")
    grade = f"rm -rf out\n{bench.judge} grade class jar --out out --jobs 2"
    commands = {
        "judge": f"cd {folder}\n{grade}",
        "stated": f"cd {stated}\n{grade}",
        "bare": f"cd {folder}\n" + _BARE_LOOP.format(pytest=bench.judge.with_name("pytest")),
    }
    seconds = bench.medians(commands, min(bench.rounds, 3))
    students = json.loads((folder / "out/results.json").read_text())["students"]
    right = sum(student["total"] == 100 for student in students)
    expected = _STUDENTS - _STUDENTS // _WRONG_SHARE
    yield Row("students with full marks", right, at_least=expected, at_most=expected)
    yield Row("judge grade", seconds["judge"], "s")
    yield Row("a bare loop of pytest", seconds["bare"], "s")
    yield Row("judge, as a share of the bare loop", seconds["judge"] / seconds["bare"], at_most=0.5)
    yield Row("the same, with `python` stated", seconds["stated"] / seconds["bare"])
