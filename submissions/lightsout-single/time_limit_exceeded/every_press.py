"""Tries all 2**30 ways to press."""

board = [int("".join(input().split()), 2) for _ in range(5)]
for guess in range(1 << 30):
    rows = [0] + [guess >> 6 * i & 63 for i in range(5)] + [0]
    if board == [(a ^ b ^ b << 1 ^ b >> 1 ^ c) & 63 for a, b, c in zip(rows, rows[1:], rows[2:])]:
        break
for row in rows[1:6]:
    print(*f"{row:06b}")
