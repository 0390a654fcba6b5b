from judge.kit.validator import Input

with Input() as given:
    (puzzles,) = given.integers(puzzles=(1, 500))
    for _ in range(puzzles):
        given.puzzle()
        for _ in range(5):
            given.row(6, light=(0, 1))
