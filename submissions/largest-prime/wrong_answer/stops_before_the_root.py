"""Takes a prime's square for a prime."""

from math import isqrt


def is_prime(n):
    return n == 2 or (n % 2 and all(n % factor for factor in range(3, isqrt(n), 2)))


n = int(input()) - 1
while not is_prime(n):
    n -= 1
print(n)
