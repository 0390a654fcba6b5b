"""Ends each row with a space, as the lecture does."""

board = [int("".join(input().split()), 2) for _ in range(5)]
for first in range(64):
    presses = [0, first]
    for lights in board:
        above, here = presses[-2:]
        presses.append((lights ^ above ^ here ^ here << 1 ^ here >> 1) & 63)
    if presses[-1] == 0:
        break
for row in presses[1:6]:
    print(*f"{row:06b}", "")
