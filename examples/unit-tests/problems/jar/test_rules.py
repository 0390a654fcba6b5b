import pytest


@pytest.mark.parametrize("count", [1, 5])
def test_deposit_fits(small_jar, count):
    small_jar.deposit(count)
    assert small_jar.size == count


def test_too_many(small_jar):
    small_jar.deposit(2)
    small_jar.deposit(2)
    with pytest.raises(ValueError):
        small_jar.deposit(2)
    assert small_jar.size == 4


def test_show(small_jar, capsys):
    small_jar.deposit(3)
    small_jar.show()
    assert capsys.readouterr().out == "ooo\n"
