"""The cold runner is plain `python file.py`, so it is the oracle for the warm one."""

import sys

import pytest

from judge.execution.verdict import run_failure
from judge.languages import make_program
from judge.languages.python import compile_python, find_python
from judge.model.program import Limits, Source
from judge.sandbox import AnonymousFile, Request, find_sandbox
from judge.sandbox.preloaded import PreloadedRunner
from tests.sandbox.idioms import IDIOMS, INPUT, NUMPY
from tests.support import python_of

LIMITS = Limits(cpu_seconds=10)


def behaviour(runner, language, idiom):
    files = idiom if isinstance(idiom, dict) else {"main.py": idiom}
    encoded = tuple((name, text.encode()) for name, text in files.items())
    program = make_program(Source("idiom", encoded, "main.py", len(files) > 1), language)
    with AnonymousFile.holding([INPUT.encode()]) as stdin, AnonymousFile() as stdout:
        outcome = runner.run(Request(compile_python(program, runner), LIMITS, stdin, stdout))
        verdict = run_failure(outcome, LIMITS, refused_memory=False)
        return stdout.read(), outcome.exit_code, verdict, outcome.stderr.splitlines()[-1:]


def both_ways(python, idioms, preloads=()):
    language = find_python(python)
    assert language.can_fork
    # The oracle runs unconfined, so this also shows that the sandbox does not hurt these programs.
    warm = find_sandbox().runner(language)
    runners = (
        PreloadedRunner(find_sandbox().runner(language, preloads=preloads), warm)
        if preloads
        else warm,
        find_sandbox(confined=False).runner(language, warm=False),
    )
    try:
        return [
            {name: behaviour(runner, language, idiom) for name, idiom in idioms.items()}
            for runner in runners
        ]
    finally:
        for runner in runners:
            runner.close()


@pytest.mark.parametrize(
    "version",
    ["own", *(pytest.param(v, marks=pytest.mark.slow) for v in ("3.8", "3.12", "3.13", "3.14"))],
)
@pytest.mark.slow
def test_warm_and_cold_agree_on_every_idiom(version):
    warm, cold = both_ways(sys.executable if version == "own" else python_of(version), IDIOMS)
    assert len(cold) >= 50
    assert cold["input"][:2] == ("3 1 2 3 熄灯\n".encode(), 0)
    assert {name: (warm[name], cold[name]) for name in cold if warm[name] != cold[name]} == {}


def test_warm_and_cold_agree_on_numpy():
    pytest.importorskip("numpy")
    warm, cold = both_ways(sys.executable, {"numpy": NUMPY})
    assert warm == cold
    assert warm["numpy"][0].startswith(b"0.66")


def test_unseeded_random_differs_between_cases(course):
    course.problem({"1": ("", "x"), "2": ("", "x")})
    result = course.judge("import random; print(random.getrandbits(64))", run_all=True, jobs=1)
    assert result.cases[0].message != result.cases[1].message
