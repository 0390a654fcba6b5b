"""Try each number of cocks: the two equations then fix the hens and the chicks."""

birds, coins = map(int, input().split())
ways = []
for cocks in range(coins // 5 + 1):
    hens, rest = divmod(3 * coins - birds - 14 * cocks, 8)
    chicks = birds - cocks - hens
    if rest == 0 and hens >= 0 and chicks >= 0:
        ways.append(f"{cocks} {hens} {chicks}")
print("\n".join(ways) or "NONE")
