"""Miller-Rabin with bases that are exact only below 4,759,123,141."""


def passes(n, base):
    exponent = n - 1
    while exponent % 2 == 0:
        exponent //= 2
        if pow(base, exponent, n) == n - 1:
            return True
    return pow(base, exponent, n) == 1


def is_prime(n):
    return all(n == base or passes(n, base) for base in (2, 7, 61))


n = int(input()) - 1
while not is_prime(n):
    n -= 1
print(n)
