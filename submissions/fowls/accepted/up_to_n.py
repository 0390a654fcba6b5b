"""Tries every number of cocks up to N."""

birds, coins = map(int, input().split())
ways = []
for cocks in range(birds + 1):
    hens, rest = divmod(3 * coins - birds - 14 * cocks, 8)
    chicks = birds - cocks - hens
    if rest == 0 and hens >= 0 and chicks >= 0:
        ways.append(f"{cocks} {hens} {chicks}")
print("\n".join(ways) or "NONE")
