from judge.kit.generator import generator

CELLS = [(row, column) for row in range(5) for column in range(6)]


def lit_by(presses):
    """The board that exactly these presses solve."""
    return {(r, c) for r, c in CELLS if sum(abs(r - y) + abs(c - x) <= 1 for y, x in presses) % 2}


def boards(rng, mode, puzzles):
    """Each board is the set of its lit cells."""
    if mode == "random":
        count = puzzles or rng.integer(1, 5)
        return [{cell for cell in CELLS if rng.integer(0, 1)} for _ in range(count)]
    if mode == "last-first-row":  # enumeration from all-zero upwards finds these last
        return [
            lit_by([cell for cell in CELLS if cell[0] == 0 or rng.integer(0, 1)])
            for _ in range(puzzles)
        ]
    if mode == "sparse":
        return [set(rng.sample(CELLS, rng.integer(0, 4))) for _ in range(puzzles)]
    if mode == "two-lights":
        return [{one, other} for one in CELLS for other in CELLS if one < other]
    return {
        "dark": [set()],
        "lit": [set(CELLS)],
        "one-light": [{cell} for cell in CELLS],
        "one-press": [lit_by([cell]) for cell in CELLS],
        "patterns": [
            {(r, c) for r, c in CELLS if (r + c) % 2},
            {(r, c) for r, c in CELLS if r % 2},
            {(r, c) for r, c in CELLS if c % 2},
            {(r, c) for r, c in CELLS if r in (0, 4) or c in (0, 5)},
            set(),
            lit_by(CELLS),
        ],
    }[mode]


@generator
def generate(rng, mode="random", puzzles=None):
    chosen = boards(rng, mode, puzzles)
    print(len(chosen))
    for board in chosen:
        for row in range(5):
            print(*(int((row, column) in board) for column in range(6)))
