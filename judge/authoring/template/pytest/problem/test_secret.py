import pytest
from solution import largest


@pytest.mark.parametrize(("numbers", "expected"), [([7], 7), ([5, 5, 1], 5), ([-8, -2, -5], -2)])
def test_result(numbers, expected):
    assert largest(numbers) == expected


def test_empty_list():
    with pytest.raises(ValueError):
        largest([])


def test_list_is_unchanged():
    numbers = [2, 3, 1]
    largest(numbers)
    assert numbers == [2, 3, 1]
