"""Sieve the thousand numbers below N: no gap between primes below 10**12 is that long."""

from math import isqrt

n = int(input())
low = max(n - 1000, 2)
left = set(range(low, n))
for factor in range(2, isqrt(n) + 1):
    left.difference_update(range(max(factor * factor, low + -low % factor), n, factor))
print(max(left))
