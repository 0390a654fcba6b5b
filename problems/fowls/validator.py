from judge.kit.validator import Input

with Input() as given:
    given.integers(N=(1, 100_000), M=(1, 100_000))
