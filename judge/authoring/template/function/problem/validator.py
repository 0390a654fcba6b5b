from judge.kit.validator import Input

with Input(strict=True) as given:
    (count,) = given.integers(N=(1, 1000))
    given.row(count, number=(-1000, 1000))
