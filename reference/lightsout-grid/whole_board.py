"""Gaussian elimination with one unknown for every light."""

import functools


def reduce(basis, lights, presses):
    while lights.bit_length() in basis:
        other_lights, other_presses = basis[lights.bit_length()]
        lights, presses = lights ^ other_lights, presses ^ other_presses
    return lights, presses


@functools.lru_cache(None)
def basis_for(rows, columns):
    basis = {}
    for cell in range(rows * columns):
        row, column = divmod(cell, columns)
        near = [(row + y, column + x) for y, x in ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0))]
        flips = sum(1 << y * columns + x for y, x in near if 0 <= y < rows and 0 <= x < columns)
        lights, presses = reduce(basis, flips, 1 << cell)
        if lights:
            basis[lights.bit_length()] = lights, presses
    return basis


for number in range(1, int(input()) + 1):
    rows, columns = map(int, input().split())
    cells = "".join("".join(input().split()) for _ in range(rows))
    left, presses = reduce(basis_for(rows, columns), int(cells[::-1], 2), 0)
    print(f"PUZZLE #{number}")
    if left:
        print("IMPOSSIBLE")
    for row in range(0 if left else rows):
        print(*(presses >> row * columns + column & 1 for column in range(columns)))
