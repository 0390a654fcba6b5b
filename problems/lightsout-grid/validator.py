from judge.kit.validator import Input

with Input() as given:
    (puzzles,) = given.integers(puzzles=(1, 100))
    for _ in range(puzzles):
        given.puzzle()
        rows, columns = given.integers(R=(1, 30), C=(1, 30))
        for _ in range(rows):
            given.row(columns, light=(0, 1))
