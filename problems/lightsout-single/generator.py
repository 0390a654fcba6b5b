from judge.kit.generator import generator

CELLS = [(row, column) for row in range(5) for column in range(6)]


@generator
def generate(rng, mode="random", lit=None):
    if lit is not None:
        board = rng.sample(CELLS, lit)
    elif mode == "last-first-row":  # enumeration from all-zero upwards finds this one last
        presses = [(y, x) for y, x in CELLS if y == 0 or rng.integer(0, 1)]
        board = [
            (r, c) for r, c in CELLS if sum(abs(r - y) + abs(c - x) < 2 for y, x in presses) % 2
        ]
    else:
        board = [cell for cell in CELLS if rng.integer(0, 1)]
    for row in range(5):
        print(*(int((row, column) in board) for column in range(6)))
