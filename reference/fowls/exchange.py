"""Find the way with the fewest chicks, then keep trading 7 hens for 4 cocks and 3 chicks."""

birds, coins = map(int, input().split())
for chicks in range(0, birds + 1, 3):
    others, left = birds - chicks, coins - chicks // 3
    if 3 * others <= left <= 5 * others and (left - 3 * others) % 2 == 0:
        cocks = (left - 3 * others) // 2
        for trades in range((others - cocks) // 7 + 1):
            print(cocks + 4 * trades, others - cocks - 7 * trades, chicks + 3 * trades)
        break
else:
    print("NONE")
