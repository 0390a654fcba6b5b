"""Tries every pair of cocks and hens."""

birds, coins = map(int, input().split())
ways = []
for cocks in range(coins // 5 + 1):
    for hens in range(coins // 3 + 1):
        chicks = birds - cocks - hens
        if chicks >= 0 and 15 * cocks + 9 * hens + chicks == 3 * coins:
            ways.append(f"{cocks} {hens} {chicks}")
print("\n".join(ways) or "NONE")
