import textwrap

import pytest

from judge.languages.python import find_python
from judge.model.program import Limits, Runnable
from judge.sandbox import AnonymousFile, Request, find_sandbox


class Bench:
    """One runner, driven without the engine."""

    def __init__(self, sandbox, **options):
        self.language = find_python()
        self.runner = sandbox.runner(self.language, **options)

    def program(self, source, files=None, workdir=""):
        listed = (("main.py", textwrap.dedent(source).encode()), *(files or {}).items())
        return Runnable(
            str(hash(listed)), listed, "main.py", self.language, files is not None, workdir=workdir
        )

    def run(self, runnable, **limits):
        """(outcome, what it printed)"""
        with AnonymousFile() as stdin, AnonymousFile() as stdout:
            outcome = self.runner.run(Request(runnable, Limits(**limits), stdin, stdout))
            return outcome, stdout.read().decode().strip()

    def output(self, runnable):
        outcome, printed = self.run(runnable)
        assert (outcome.exit_code, outcome.stopped, outcome.stderr) == (0, None, b"")
        return printed


@pytest.fixture
def make_bench(course):
    benches = []

    def make(*, confined=True, **options):
        benches.append(Bench(find_sandbox(confined=confined), **options))
        return benches[-1]

    yield make
    for bench in benches:
        bench.runner.close()


@pytest.fixture
def bench(make_bench):
    return make_bench()
