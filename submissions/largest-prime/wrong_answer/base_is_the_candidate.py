"""Miller-Rabin, in which a prime fails for the base that equals it."""


def passes(n, base):
    exponent = n - 1
    while exponent % 2 == 0:
        exponent //= 2
        if pow(base, exponent, n) == n - 1:
            return True
    return pow(base, exponent, n) == 1


def is_prime(n):
    return n < 4 or all(passes(n, base) for base in (2, 3, 5, 7, 11, 13, 17))


n = int(input()) - 1
while not is_prime(n):
    n -= 1
print(n)
