from judge.kit.validator import Input

with Input() as given:
    for _ in range(5):
        given.row(6, light=(0, 1))
