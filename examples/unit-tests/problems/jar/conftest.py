import pytest
from jar import Jar


@pytest.fixture
def small_jar():
    return Jar(5)
