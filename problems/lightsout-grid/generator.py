from judge.kit.generator import generator

# Sizes at which a board has several answers or none.
SINGULAR = [(1, 2), (2, 3), (3, 2), (4, 4), (5, 5), (9, 9), (19, 19), (30, 30)]


def size(rng, mode, most):
    if mode == "largest":
        return most, most
    if mode == "singular":
        return rng.choice([pair for pair in SINGULAR if max(pair) <= most])
    if mode == "lines":
        return rng.shuffled([1, rng.integer(1, most)])
    return rng.integer(1, most), rng.integer(1, most)


@generator
def generate(rng, mode="random", most=6, puzzles=None):
    puzzles = puzzles or rng.integer(1, 4)
    print(puzzles)
    for _ in range(puzzles):
        rows, columns = size(rng, mode, most)
        full = (1 << columns) - 1
        board = [rng.integer(0, full) for _ in range(rows)]
        if rng.chance(0.7):  # take those for presses instead, so that there is an answer
            around = zip([0, *board], board, [*board[1:], 0])
            board = [(up ^ row ^ row << 1 ^ row >> 1 ^ down) & full for up, row, down in around]
        print(rows, columns)
        for row in board:
            print(*f"{row:0{columns}b}")
