"""Sieves everything below N."""

n = int(input())
prime = [True] * n
for factor in range(2, int(n**0.5) + 1):
    if prime[factor]:
        prime[factor * factor :: factor] = [False] * len(range(factor * factor, n, factor))
print(next(k for k in range(n - 1, 1, -1) if prime[k]))
