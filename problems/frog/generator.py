from judge.kit.generator import generator


def crossing(rng, rows, columns):
    """The landings of one frog."""
    down, right = rng.integer(0, max(rows // 40, 2)), rng.integer(0, max(columns // 40, 2))
    right = (right or int(not down)) * rng.choice([1, -1])
    row, column = rng.integer(1, rows), rng.integer(1, columns)
    hops = range(-max(rows, columns), max(rows, columns))
    landings = [(row + hop * down, column + hop * right) for hop in hops]
    return [(r, c) for r, c in landings if 1 <= r <= rows and 1 <= c <= columns]


def drawn(picture):
    """The size and the plants of a field such as `x.x/.x.`: rows end at /, and x is flattened."""
    lines = picture.split("/")
    flat = [(r, c) for r, line in enumerate(lines, 1) for c, x in enumerate(line, 1) if x == "x"]
    return len(lines), len(lines[0]), flat


@generator
def generate(
    rng, mode="random", side=10, rows=None, columns=None, plants=15, picture=None, at=None
):
    listed = [plant.split(",") for plant in at.split("/")] if at else None  # such as 1,1/2,3/3,5
    if picture:
        rows, columns, listed = drawn(picture)
    rows = rows or rng.integer(1, side)
    columns = columns or rng.integer(3 if rows < 3 else 1, side)
    if listed:
        flat = listed
    elif mode == "full":
        flat = [(r, c) for r in range(1, rows + 1) for c in range(1, columns + 1)]
    elif mode == "starts-inside":
        flat = [(2, c) for c in range(3, columns + 1)]
    elif mode == "stops-inside":
        flat = [(r, 2) for r in range(1, rows - 1)]
    else:
        plants = min(plants, rows * columns)
        flat = []
        for _ in range(rng.integer(0, 2) + plants // 500 if mode == "random" else 0):
            flat += crossing(rng, rows, columns)
        cells = rng.sample(range(rows * columns), plants)
        flat += [(cell // columns + 1, cell % columns + 1) for cell in cells]
        flat = list(dict.fromkeys(flat))[:plants]
    print(rows, columns)
    print(len(flat))
    for plant in rng.shuffled(flat):
        print(*plant)
