def main():
    rows, columns = map(int, input().split())
    plants = sorted(tuple(map(int, input().split())) for _ in range(int(input())))
    flat = set(plants)
    best = 2
    for index, (row, column) in enumerate(plants):
        for second_row, second_column in plants[index + 1 :]:
            down, right = second_row - row, second_column - column
            if row + best * down > rows:
                break
            if not 1 <= column + best * right <= columns:
                continue
            if row - down >= 1 and 1 <= column - right <= columns:
                continue
            r, c, count = second_row + down, second_column + right, 2
            while (r, c) in flat:
                r, c, count = r + down, c + right, count + 1
            best = max(best, count)
    print(best if best > 2 else 0)


main()
