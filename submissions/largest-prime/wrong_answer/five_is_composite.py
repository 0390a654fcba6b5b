"""Skips the multiples of 2, 3 and 5, and makes an exception only for 2 and 3."""

from math import gcd, isqrt


def is_prime(n):
    return n < 4 or (gcd(n, 30) == 1 and all(n % factor for factor in range(7, isqrt(n) + 1, 2)))


n = int(input()) - 1
while not is_prime(n):
    n -= 1
print(n)
