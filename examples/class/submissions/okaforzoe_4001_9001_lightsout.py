def solve(board):
    for guess in range(64):
        presses, above, row = [], 0, guess
        for lights in board:
            presses.append(row)
            above, row = row, (lights ^ above ^ row ^ (row << 1) ^ (row >> 1)) & 63
        if row == 0:
            return presses
    return None


for number in range(1, int(input()) + 1):
    board = [int("".join(input().split()), 2) for _ in range(5)]
    print(f"PUZZLE #{number}")
    for row in solve(board):
        print(" ".join(f"{row:06b}"))
