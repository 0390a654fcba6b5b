"""Divides by the numbers below 1,000, then trusts Fermat's test for several bases."""


def is_prime(n):
    if any(n % factor == 0 for factor in range(2, min(n, 1000))):
        return False
    return n < 1000 or all(pow(base, n - 1, n) == 1 for base in (2, 3, 5, 7, 11, 13))


n = int(input()) - 1
while not is_prime(n):
    n -= 1
print(n)
