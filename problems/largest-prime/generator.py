from math import isqrt

from judge.kit.generator import generator


@generator
def generate(rng, mode="random", most=10**6, n=None):
    if mode == "after-square":  # just above the square of a prime: the slowest composite to expose
        root = rng.integer(isqrt(most) // 2, isqrt(most) - 1)
        while any(root % factor == 0 for factor in range(2, isqrt(root) + 1)):
            root -= 1
        n = root * root + 1
    print(n or rng.integer(3, most))
