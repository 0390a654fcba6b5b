"""List what every way of pressing each half of the board does, and find two that fit."""

import sys


def effects(cells):
    found = {0: 0}
    for cell in cells:
        near = [o for o in range(30) if abs(o // 6 - cell // 6) + abs(o % 6 - cell % 6) < 2]
        flips = sum(1 << other for other in near)
        found.update({lights ^ flips: presses | 1 << cell for lights, presses in found.items()})
    return found


board = sum(int(light) << cell for cell, light in enumerate(sys.stdin.read().split()))
top, bottom = effects(range(15)), effects(range(15, 30))
(answer,) = [top[lights] | bottom[lights ^ board] for lights in top if lights ^ board in bottom]
for row in range(5):
    print(*(answer >> (6 * row + column) & 1 for column in range(6)))
