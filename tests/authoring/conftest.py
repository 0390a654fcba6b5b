import pytest


@pytest.fixture
def largest(course):
    """The folder of a problem fresh from `judge new`."""
    assert course.cli("init").returncode == 0
    assert course.cli("new", "largest").returncode == 0
    return course.root / "problems/largest"
