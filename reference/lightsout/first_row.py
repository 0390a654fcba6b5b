"""Try the 64 first rows: each forces every row below it."""

import sys

ROWS, COLUMNS = 5, 6
FULL = (1 << COLUMNS) - 1


def solve(board):
    for first in range(FULL + 1):
        presses = [0, first]
        for lights in board:
            above, here = presses[-2:]
            presses.append((lights ^ above ^ here ^ here << 1 ^ here >> 1) & FULL)
        if presses[-1] == 0:
            return presses[1:-1]
    raise ValueError("every 5x6 board has an answer")


def main():
    count, *lights = sys.stdin.read().split()
    rows = [int("".join(lights[i : i + COLUMNS]), 2) for i in range(0, len(lights), COLUMNS)]
    for number in range(int(count)):
        print(f"PUZZLE #{number + 1}")
        for row in solve(rows[number * ROWS : (number + 1) * ROWS]):
            print(*f"{row:0{COLUMNS}b}")


main()
