"""Walks the whole path for every ordered pair of plants."""

rows, columns = map(int, input().split())
flat = {tuple(map(int, input().split())) for _ in range(int(input()))}


def inside(r, c):
    return 1 <= r <= rows and 1 <= c <= columns


best = 0
for row, column in flat:
    for r, c in flat - {(row, column)}:
        down, right, count = r - row, c - column, 1
        while (r, c) in flat:
            r, c, count = r + down, c + right, count + 1
        if not inside(row - down, column - right) and not inside(r, c) and count >= 3:
            best = max(best, count)
print(best)
