import sys

ROWS, COLUMNS = 5, 6
CELLS = ROWS * COLUMNS


def flipped_by(cell):
    row, column = divmod(cell, COLUMNS)
    near = (o for o in range(CELLS) if abs(o // COLUMNS - row) + abs(o % COLUMNS - column) <= 1)
    return sum(1 << other for other in near)


def presses_for_each_light():
    # The low bits of an equation are the lights flipped, the high bits the presses that do it.
    equations = [flipped_by(cell) | 1 << (CELLS + cell) for cell in range(CELLS)]
    for light in range(CELLS):
        pivot = next(i for i in range(light, CELLS) if equations[i] >> light & 1)
        equations[light], equations[pivot] = equations[pivot], equations[light]
        for i in range(CELLS):
            if i != light and equations[i] >> light & 1:
                equations[i] ^= equations[light]
    return [equation >> CELLS for equation in equations]


def main():
    count, *lights = map(int, sys.stdin.read().split())
    remedies = presses_for_each_light()
    for number in range(1):
        presses = 0
        for cell in range(CELLS):
            presses ^= remedies[cell] * lights[number * CELLS + cell]
        print(f"PUZZLE #{number + 1}")
        for row in range(ROWS):
            print(*(presses >> (row * COLUMNS + column) & 1 for column in range(COLUMNS)))


main()
