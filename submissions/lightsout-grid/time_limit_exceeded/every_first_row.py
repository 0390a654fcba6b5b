"""Tries all 2**C first rows, which earns the two smaller groups."""

for number in range(1, int(input()) + 1):
    rows, columns = map(int, input().split())
    board = [int("".join(input().split()), 2) for _ in range(rows)]
    print(f"PUZZLE #{number}")
    for first in range(1 << columns):
        presses = [0, first]
        for lights in board:
            above, here = presses[-2:]
            presses.append((lights ^ above ^ here ^ here << 1 ^ here >> 1) % (1 << columns))
        if presses[-1] == 0:
            for row in presses[1:-1]:
                print(*f"{row:0{columns}b}")
            break
    else:
        print("IMPOSSIBLE")
