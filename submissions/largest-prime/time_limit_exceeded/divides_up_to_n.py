"""Divides by every odd number below the candidate."""


def is_prime(n):
    return n == 2 or (n % 2 and all(n % factor for factor in range(3, n, 2)))


n = int(input()) - 1
while not is_prime(n):
    n -= 1
print(n)
