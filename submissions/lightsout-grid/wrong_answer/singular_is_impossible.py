"""Gives up on every size that has several answers."""


def chase(board, first, full):
    """The presses that `first` forces, followed by the lights left on in the last row."""
    presses = [0, first]
    for lights in board:
        above, here = presses[-2:]
        presses.append((lights ^ above ^ here ^ here << 1 ^ here >> 1) & full)
    return presses[1:]


def reduce(basis, left, first):
    while left.bit_length() in basis:
        other_left, other_first = basis[left.bit_length()]
        left, first = left ^ other_left, first ^ other_first
    return left, first


def solve(board, columns):
    full, basis = (1 << columns) - 1, {}
    for column in range(columns):
        left, first = reduce(basis, chase([0] * len(board), 1 << column, full)[-1], 1 << column)
        if left:
            basis[left.bit_length()] = left, first
    left, first = reduce(basis, chase(board, 0, full)[-1], 0)
    return None if left or len(basis) < columns else chase(board, first, full)[:-1]


for number in range(1, int(input()) + 1):
    rows, columns = map(int, input().split())
    presses = solve([int("".join(input().split()), 2) for _ in range(rows)], columns)
    print(f"PUZZLE #{number}")
    if presses is None:
        print("IMPOSSIBLE")
    for row in presses or []:
        print(" ".join(f"{row:0{columns}b}"))
