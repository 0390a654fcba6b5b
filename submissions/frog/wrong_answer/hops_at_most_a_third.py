"""Takes three landings to need three hops within the field, where two are enough."""

from bisect import bisect_right

WIDE = 1 << 27


def main():
    rows, columns = map(int, input().split())
    pairs = (map(int, input().split()) for _ in range(int(input())))
    plants = sorted(row * WIDE + column for row, column in pairs)
    flat = set(plants)

    def inside(place):
        return 1 <= place // WIDE <= rows and 1 <= place % WIDE <= columns

    best, hops, scaled = 2, 0, []
    for index, first in enumerate(plants):
        if hops != best:
            hops, scaled = best, [best * plant for plant in plants]
        shift = first * (1 - hops)
        end = bisect_right(scaled, plants[-1] - shift)
        for far in flat.intersection([shift + second for second in scaled[index + 1 : end]]):
            hop = (far - first) // hops
            down, right = (first + hop) // WIDE - first // WIDE, (first + hop) % WIDE - first % WIDE
            if 3 * down <= rows and 3 * abs(right) <= columns and not inside(first - hop):
                place = first
                while place in flat:
                    place += hop
                if not inside(place):
                    best = max(best, (place - first) // hop)
    print(best if best > 2 else 0)


main()
