def test_starts_empty(small_jar):
    assert small_jar.size == 0


def test_two_deposits(small_jar):
    small_jar.deposit(2)
    small_jar.deposit(1)
    assert small_jar.size == 3
