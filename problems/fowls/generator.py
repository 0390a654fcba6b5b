from judge.kit.generator import generator


@generator
def generate(rng, mode="solvable", most=300, birds=None, coins=None):
    if birds:
        print(birds, coins)
    elif mode == "any" or rng.chance(0.2):
        print(rng.integer(1, most), rng.integer(1, most))
    else:
        cocks, hens, threes = (rng.integer(0, most // 9) for _ in range(3))
        print(max(cocks + hens + 3 * threes, 1), max(5 * cocks + 3 * hens + threes, 1))
