from judge.kit.checker import checker


def lines_of(text):
    return iter([line.split() for line in text.rstrip().split("\n")])


def fault_in(board, presses):
    columns = len(board[0])
    for number, row in enumerate(presses, 1):
        if len(row) != columns or set(row) - {"0", "1"}:
            return f"row {number} must be {columns} numbers, each 0 or 1"
    masks = [0, *(int("".join(row), 2) for row in presses), 0]
    for number, row in enumerate(board, 1):
        up, here, down = masks[number - 1 : number + 2]
        left_on = (int("".join(row), 2) ^ up ^ here ^ here << 1 ^ here >> 1 ^ down) % (1 << columns)
        if left_on:
            return (
                f"the light at row {number}, column {columns + 1 - left_on.bit_length()} stays on"
            )
    return None


@checker
def check(given, answer, output):
    source, printed = lines_of(given), lines_of(output)
    impossible = ["IMPOSSIBLE" in block for block in answer.split("PUZZLE")]
    for number in range(1, int(next(source)[0]) + 1):
        name = f"PUZZLE #{number}"
        board = [next(source) for _ in range(int(next(source)[0]))]
        if next(printed, None) != name.split():
            return f'{name}: expected the line "{name}"'
        first = next(printed, [])
        if first == ["IMPOSSIBLE"]:
            if not impossible[number]:
                return f"{name}: got IMPOSSIBLE, but it has an answer"
        elif fault := fault_in(board, [first, *(next(printed, []) for _ in board[1:])]):
            return f"{name}: {fault}"
        elif impossible[number]:
            raise AssertionError(f"{name} is solved, but the answer file says IMPOSSIBLE")
    return None if next(printed, None) is None else "extra output after the last puzzle"
