"""Try every hop from every plant, straight from the statement. For small fields only."""

rows, columns = map(int, input().split())
flat = {tuple(map(int, input().split())) for _ in range(int(input()))}
field = {(r, c) for r in range(1, rows + 1) for c in range(1, columns + 1)}
best = 0
for row, column in flat:
    for down in range(rows):
        for right in range(-columns, columns):
            steps = range(-max(rows, columns), max(rows, columns))
            path = field & {(row + step * down, column + step * right) for step in steps}
            if len(path) >= 3 and path <= flat:
                best = max(best, len(path))
print(best)
