from solution import largest


def test_three_numbers():
    assert largest([3, 9, 4]) == 9
