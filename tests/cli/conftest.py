import pytest

from tests.support import command


@pytest.fixture
def handout(course):
    """Gives a function that makes the working folder a handout of bundled problems."""

    def export(*names):
        assert command(course, "export", "students", *names, "--out", ".").returncode == 0

    return export
