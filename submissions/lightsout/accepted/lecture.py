"""The lecture's method as a beginner writes it: a deep copy per guess, a space after each value."""

import copy


def press(lights, row, column):
    for r, c in [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]:
        if 0 <= row + r < 5 and 0 <= column + c < 6:
            lights[row + r][column + c] = 1 - lights[row + r][column + c]


def solve(board):
    for guess in range(64):
        lights = copy.deepcopy(board)
        presses = [[0] * 6 for _ in range(5)]
        for row in range(5):
            for column in range(6):
                if row == 0:
                    presses[row][column] = guess >> column & 1
                else:
                    presses[row][column] = lights[row - 1][column]
                if presses[row][column]:
                    press(lights, row, column)
        if sum(lights[4]) == 0:
            return presses
    return None


for number in range(int(input())):
    board = [list(map(int, input().split())) for _ in range(5)]
    print("PUZZLE #" + str(number + 1))
    for row in solve(board):
        for value in row:
            print(value, end=" ")
        print()
