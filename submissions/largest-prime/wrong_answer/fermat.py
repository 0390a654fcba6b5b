"""Trusts Fermat's test."""


def is_prime(n):
    return n == 2 or pow(2, n - 1, n) == 1


n = int(input()) - 1
while not is_prime(n):
    n -= 1
print(n)
