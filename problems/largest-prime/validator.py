from judge.kit.validator import Input

with Input() as given:
    given.integers(N=(3, 10**12))
