"""Changing the toolchain, the load or a hint's wording never makes a grade lower and final."""

import contextlib
import os
import shutil
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import judge
from judge.diagnose import run as diagnosing
from judge.languages import python
from judge.model.diagnosis import Hint
from tests.languages.test_toolchains import PREFIXES
from tests.sandbox.test_starvation import one_core
from tests.support import edit, needs_sandbox, python_of, tool

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums"), pytest.mark.slow]

ANSWERS = ("a + b", "(a + b) % 50", "a")
PYTHON = "{before}\na, b = map(int, input().split())\nprint({answer})\n{after}\n"
PYTHON_BEFORE = (
    "",
    "type Number = int",
    'f"{len("a")}"',
    "match 1:\n    case _: pass",
    "import tomllib; tomllib.loads('')",
    "from itertools import batched; batched",
    "import cgi; cgi.parse",
    "import numpy",
    "def f(x: Later): pass",
    "'a'.removeprefix('a')",
    "import time\nwhile time.process_time() < 0.1: pass",
)
PYTHON_AFTER = ("", "", "exit(1)", "input()")
C = '#include <stdio.h>\n{before}\nint main() {{ int a, b; scanf("%d %d", &a, &b);\n' + (
    'printf("%d\\n", {answer}); {after} }}\n'
)
C_BEFORE = (
    ("c", "", "abs(a);"),
    ("c", "f() { return 0; }", ""),
    ("c", "typedef int bool; bool true;", ""),
    ("c", "#include <conio.h>", "getch();"),
    ("c", "", "int *p = a; return 1;"),
    ("cpp", 'int f() { puts(""); }', "f();"),
    ("cpp", "#include <format>", 'std::format("{}", a);'),
    ("cpp", "#include <iostream>\nchar s[9];", "if (0) std::cin >> s + 1;"),
    ("cpp", "#include <string>", "uint8_t small = a;"),
)

answers = st.sampled_from(ANSWERS)
in_python = st.builds(
    lambda before, answer, after: ("py", PYTHON.format(before=before, answer=answer, after=after)),
    st.sampled_from(PYTHON_BEFORE),
    answers,
    st.sampled_from(PYTHON_AFTER),
)
in_c = st.builds(
    lambda quirk, answer: (quirk[0], C.format(before=quirk[1], answer=answer, after=quirk[2])),
    st.sampled_from(C_BEFORE),
    answers,
)


def with_python(version):
    """As judge's own interpreter, which the teacher has not stated."""
    path, find = str(python_of(version)), python.find_python
    return mock.patch.object(python, "find_python", lambda _, flags: find(path, flags))


def with_gcc(prefix):
    return mock.patch.dict(os.environ, PATH=f"{prefix}/bin{os.pathsep}{os.environ['PATH']}")


def with_other_hints():
    diagnose = diagnosing.diagnose_run

    def reworded(*arguments, **keywords):
        return replace(diagnose(*arguments, **keywords), hint=Hint("other", "Other words."))

    return mock.patch.object(diagnosing, "diagnose_run", reworded)


def assert_no_final_grade_is_lower(grade, course, programs, changes):
    shutil.rmtree(course.root / "class", ignore_errors=True)
    files = {f"s{n}/add.{ending}": text for n, (ending, text) in enumerate(programs)}
    totals = []
    for change in (contextlib.nullcontext, *changes):
        shutil.rmtree(course.root / "out", ignore_errors=True)
        with change():
            totals.append(grade(files, problems=["add"]).totals)
    for student, (_, text) in zip(totals[0], programs, strict=True):
        assert len({one[student] for one in totals} - {""}) <= 1, (text, totals)
    return totals


def examples(count):
    return settings(
        max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )


@examples(3)
@given(programs=st.lists(in_python, min_size=9, max_size=9, unique=True))
def test_in_python(grade, course, programs):
    changes = [lambda v=version: with_python(v) for version in ("3.8", "3.13", "3.14")]
    changes += [with_other_hints, lambda: one_core(rivals=3)]
    totals = assert_no_final_grade_is_lower(grade, course, programs, changes)
    assert totals[-1] == totals[-2] == totals[0]
    assert any(totals[0].values())


@examples(2)
@given(programs=st.lists(in_c, min_size=7, max_size=7, unique=True))
def test_in_c(grade, course, programs):
    tool("g++")
    others = [prefix for prefix in PREFIXES if (prefix / "bin/gcc").exists()]
    changes = [lambda p=prefix: with_gcc(p) for prefix in others]
    totals = assert_no_final_grade_is_lower(grade, course, programs, [*changes, with_other_hints])
    assert totals[-1] == totals[0]


def test_edit_of_judge_itself_judges_again_and_keeps_a_flag(grade, regrade, course):
    course.write("problems/add/driver.py", "import solution\nprint(solution.add(input()) + 0)")
    first = grade({"ann/add.py": "def add(line): return line"}, problems=["add"])
    assert first.rows["ann"]["status"] == "flagged"
    copy = shutil.copytree(Path(judge.__file__).parent, course.temp / "edited/judge")
    environment = {"PYTHONPATH": str(copy.parent)}
    assert regrade(env=environment).counts[0] == 0
    edit(copy / "diagnose/hints/python_driver.py", "The crash is in", "This crash is in")
    again = regrade(env=environment)
    assert (again.counts, again.rows["ann"]["status"]) == (first.counts, "flagged")
