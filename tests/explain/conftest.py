import json

import pytest

from tests.support import command

LISTS = ("3 1 2", "5", "1 2 3 9", "7 7 1", "-4 -2 -8", "0 6", "8 3 3 3 2", "2 10 4")


@pytest.fixture
def totals(course):
    """The problem `p`: a line of numbers, and their sum."""
    cases = {n: (f"{text}\n", f"{sum(map(int, text.split()))}\n") for n, text in enumerate(LISTS)}
    return course.problem(cases)


@pytest.fixture
def explain(course):
    """The JSON. Each search ends by itself, long before its time is up."""

    def run(source, *flags, problem="p", name="s.py"):
        if source is not None:
            course.write(name, source)
        done = command(course, "explain", name, problem, "--json", "--seconds", 100, *flags)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    return run
