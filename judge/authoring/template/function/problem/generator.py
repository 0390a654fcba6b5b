from judge.kit.generator import generator


@generator
def generate(rng, mode="random", most=20):
    count = most if mode == "largest" else rng.integer(1, most)
    highest = rng.choice([1000, -1])
    print(count)
    print(*(rng.integer(-1000, highest) for _ in range(count)))
